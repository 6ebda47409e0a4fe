"""The code that can change a stage's result: its module, all that it imports, and the files they name."""

import ast
import hashlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from restyle.artifacts.layout import PACKAGE

# These carry settings, files and errors around a stage, and compute none of its result.
_PLUMBING = (
    *("config/", "workspace/", "errors.py", "artifacts/layout.py", "artifacts/disk.py"),
    *("runtime/progress.py", "runtime/devices.py", "tasks/costs.py", "tasks/resumable.py"),
)


def code_hash(*modules: str) -> str:
    """`modules` are named from the package down, as `tasks.train` is."""
    digest = hashlib.sha256()
    for name in code_files(*modules):
        digest.update(name.encode() + b"\0" + (PACKAGE / name).read_bytes())
    return digest.hexdigest()[:16]


def training_modules(method: str) -> list[str]:
    return ["tasks.index", "tasks.train", f"models.{method}.train"]


def rewriting_modules(*methods: str) -> list[str]:
    return ["tasks.transfer", *(f"models.{method}.decode" for method in methods)]


def code_files(*modules: str) -> list[str]:
    found: set[str] = set()
    waiting = list(filter(None, map(_file_of, modules)))
    while waiting:
        name = waiting.pop()
        if name not in found and not name.startswith(_PLUMBING) and Path(name).name != "settings.py":
            found.add(name)
            waiting += _used_by(name) if name.endswith(".py") else ()
    return sorted(found)


def _file_of(module: str) -> str | None:
    stem = module.replace(".", "/")
    return next((name for name in (f"{stem}.py", f"{stem}/__init__.py") if (PACKAGE / name).is_file()), None)


@cache
def _used_by(name: str) -> list[str]:
    path, used = PACKAGE / name, []
    data = {entry.name: entry for entry in path.parent.iterdir() if not _is_code(entry)}
    for node in _nodes_that_run(ast.parse(path.read_bytes())):
        if isinstance(node, ast.ImportFrom) and node.module and f"{node.module}.".startswith("restyle."):
            modules = (f"{node.module}.{alias.name}".removeprefix("restyle.") for alias in node.names)
            used += [_file_of(module) or _file_of(module.rpartition(".")[0]) for module in modules]
        elif isinstance(node, ast.Constant) and (entry := data.get(str(node.value))):
            files = filter(Path.is_file, [entry, *entry.rglob("[!.]*")])
            used += [file.relative_to(PACKAGE).as_posix() for file in files]
    return list(filter(None, used))


def _is_code(path: Path) -> bool:
    return path.suffix == ".py" or (path / "__init__.py").exists() or path.name == "__pycache__"


def _nodes_that_run(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    is_for_types = isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"
    for child in () if is_for_types else ast.iter_child_nodes(node):
        yield from _nodes_that_run(child)
