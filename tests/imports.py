"""The package's modules and what each imports, read from the source."""

import ast
from pathlib import Path

ROOT = Path(__file__).parents[1]
LINKED = ("models", "tasks", "flows")


def _modules():
    for folder in ("restyle", *LINKED):
        for path in (ROOT / folder).rglob("*.py"):
            parts = path.relative_to(ROOT).with_suffix("").parts
            if folder != "restyle" or parts[1] not in LINKED:
                yield (
                    ".".join(parts if folder == "restyle" else ("restyle", *parts)).removesuffix(".__init__"),
                    path,
                )


MODULES = dict(_modules())


def imports_of(module):
    """Also those inside functions. Each is a module, or a name in one."""
    for node in ast.walk(ast.parse(MODULES[module].read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{module} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
