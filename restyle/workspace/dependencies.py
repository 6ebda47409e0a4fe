"""The code that can change a stage's result: its module, all that it imports, and the files they name.

Imports are followed within restyle, and within the top-level package of a plugin.
"""

import ast
import hashlib
import threading
from collections.abc import Iterator, Mapping
from functools import cache, partial
from importlib.machinery import EXTENSION_SUFFIXES
from importlib.util import resolve_name
from pathlib import Path
from typing import NamedTuple

from restyle.artifacts.layout import PACKAGE
from restyle.method import METHODS, method_named
from restyle.metrics.custom import metric_named
from restyle.runtime.plugins import plugin_named

# These carry settings, files and errors around a stage, and compute none of its result.
_PLUMBING = (
    *("config/", "workspace/", "errors.py", "artifacts/layout.py", "artifacts/disk.py"),
    *("runtime/progress.py", "runtime/devices.py", "runtime/plugins.py", "tasks/costs.py"),
    "tasks/resumable.py",
)
_PARSING = threading.Lock()  # before Python 3.11.8, threads that parse at once can fail (CPython gh-106905)


class PluginModule(NamedTuple):
    name: str  # in full
    package: str  # the plugin's top-level package
    source: Path  # where that is


Module = str | PluginModule  # ours are named from the package down, as `tasks.train` is


def code_hash(*modules: Module) -> str:
    digest = hashlib.sha256()
    for name, path in code_files(*modules).items():
        digest.update(name.encode() + b"\0" + path.read_bytes())
    return digest.hexdigest()[:16]


def training_modules(method: str) -> list[Module]:
    if method in METHODS:
        return ["tasks.index", "tasks.train", f"models.{method}.train"]
    found = method_named(method)
    own = _of_plugin("method", method, f"{found.package}.train", found.config.__module__)
    return ["tasks.index", "tasks.train", *own]


def rewriting_modules(*methods: str) -> list[Module]:
    modules: list[Module] = ["tasks.transfer"]
    for method in methods:
        if method in METHODS:
            modules.append(f"models.{method}.decode")
        else:
            decode = f"{method_named(method).package}.decode"
            modules += _of_plugin("method", method, decode, plugin_named("method", method).entry.module)
    return modules


def metric_modules(metric: str) -> list[Module]:
    metric_named(metric)
    return ["tasks.metric", *_of_plugin("metric", metric, plugin_named("metric", metric).entry.module)]


def _of_plugin(kind: str, name: str, *modules: str) -> list[PluginModule]:
    plugin = plugin_named(kind, name)
    return [PluginModule(module, plugin.entry.module.partition(".")[0], plugin.source) for module in modules]


def code_files(*modules: Module) -> dict[str, Path]:
    """In order, by names that do not depend on where the packages are installed."""
    roots = {module.package: module.source for module in modules if isinstance(module, PluginModule)}
    roots["restyle"] = PACKAGE
    waiting = [f"restyle.{module}" if isinstance(module, str) else module.name for module in modules]
    found: dict[str, Path] = {}
    seen: set[str] = set()
    file_of = cache(partial(_file_of, roots=roots))
    while waiting:
        if (module := waiting.pop()) in seen or (path := file_of(module)) is None:
            continue
        seen.add(module)
        top = module.partition(".")[0]
        name = _name_of(path, top, roots[top])
        if top == "restyle" and (name.startswith(_PLUMBING) or path.name == "settings.py"):
            continue
        found[name] = path
        if path.suffix == ".py":
            package = module if path.stem == "__init__" else module.rpartition(".")[0]
            imports, files = _used_by(path, path.read_bytes(), package)
            waiting += (next(filter(file_of, names), "") for names in imports)
            found |= {_name_of(file, top, roots[top]): file for file in files}
    return dict(sorted(found.items()))


def _name_of(path: Path, package: str, root: Path) -> str:
    name = path.relative_to(root.parent if root.is_file() else root).as_posix()
    return name if package == "restyle" else f"{package}:{name}"


def _file_of(module: str, roots: Mapping[str, Path]) -> Path | None:
    top, *parts = module.split(".")
    if top not in roots or roots[top].is_file():
        return None if parts else roots.get(top)
    stem = roots[top].joinpath(*parts)
    suffixes = [".py"] if top == "restyle" else [".py", *EXTENSION_SUFFIXES]
    alone = [stem.with_name(stem.name + suffix) for suffix in suffixes if parts]
    return next(filter(Path.is_file, [*alone, stem / "__init__.py"]), None)


@cache
def _used_by(path: Path, source: bytes, package: str) -> tuple[list[tuple[str, ...]], list[Path]]:
    """Each import, as the modules that it may mean, and the data files."""
    imports: list[tuple[str, ...]] = []
    files: list[Path] = []
    # A lone module's neighbours are all of site-packages.
    data = {e.name: e for e in path.parent.iterdir() if not _is_code(e) and (package or e.is_file())}
    try:
        with _PARSING:
            tree = ast.parse(source)
        for node in _nodes_that_run(tree):
            if isinstance(node, ast.ImportFrom):
                origin = resolve_name("." * node.level + (node.module or ""), package)
                imports += [(f"{origin}.{alias.name}", origin) for alias in node.names]
            elif isinstance(node, ast.Import):
                imports += [(name,) for alias in node.names for name in _bound_by(alias)]
            elif isinstance(node, ast.Constant) and (entry := data.get(str(node.value).partition("/")[0])):
                files += filter(Path.is_file, [entry, *entry.rglob("[!.]*")])
    except (SyntaxError, ImportError):  # the stage that imports it says so, and its repair changes the hash
        pass
    return imports, [file for file in files if file.suffix != ".pyc"]


def _bound_by(alias: ast.alias) -> list[str]:
    """`import a.b` gives `a` as well."""
    parts = alias.name.split(".")
    return [".".join(parts[:end]) for end in range(len(parts) if alias.asname else 1, len(parts) + 1)]


def _is_code(path: Path) -> bool:
    return path.suffix == ".py" or (path / "__init__.py").exists() or path.name == "__pycache__"


def _nodes_that_run(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    is_for_types = isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"
    for child in () if is_for_types else ast.iter_child_nodes(node):
        yield from _nodes_that_run(child)
