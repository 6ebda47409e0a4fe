"""Every use of DVC that its documented API and commands do not cover.

pyproject.toml holds DVC to the version that these are known to work with, and tests/flows/test_internals.py
tries each.
"""

import json
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

import networkx
from dvc.config import Config
from dvc.dependency import ParamsDependency
from dvc.exceptions import DvcException
from dvc.lock import make_lock
from dvc.repo import Repo

from restyle.artifacts import layout
from restyle.errors import RestyleError
from restyle.runtime.lifetime import is_running
from restyle.workspace.links import missing_data

DVC_LOCK = Path("dvc.lock")


@contextmanager
def stage_graph() -> Iterator[tuple[networkx.DiGraph, Callable[[str], bool]]]:
    """Every stage, with an edge to each that it needs, and a test of whether one has changed."""
    with _repo() as repo, repo.lock:
        _drop_dead_claims(Path(repo.tmp_dir, "rwlock"))
        _never_cache_users_hashes(repo)
        graph = _load_graph(repo)
        graph = graph.subgraph(stage for stage in graph if not stage.is_data_source)  # see `track`
        stages = {stage.addressing: stage for stage in graph}

        def has_changed(name: str) -> bool:
            if name == "preprocess" and (fault := missing_data(Path.cwd())):
                raise RestyleError(fault)
            return stages[name].changed()

        yield networkx.relabel_nodes(graph, lambda stage: stage.addressing), has_changed


def outdated_stages(is_current: Callable[[str, Any], bool]) -> set[str]:
    """Those whose files are not what dvc.lock's inputs and today's settings made, and all after them.

    `is_current` is given each setting's key and its value in dvc.lock. Missing files and the code do not
    count, so a clone has the same answer. It takes no claim on a file, so a running stage may ask.
    Nor do new verdicts count, or reviewing a system would take it out of the report.
    """

    def differs(entry: Any) -> bool:
        if isinstance(entry, ParamsDependency):
            return not all(is_current(*setting) for setting in (entry.hash_info.value or {}).items())
        path = Path(entry.def_path)
        is_result = not path.is_relative_to(layout.STATE) and path != layout.VERDICTS
        return is_result and entry.hash_info and entry.exists and entry.changed_checksum()

    with _repo() as repo, repo.lock:
        graph = _load_graph(repo)
        stages = filter(_has_locked_settings, graph)  # an earlier release's entries cannot be checked
        changed = [stage for stage in stages if any(map(differs, (*stage.deps, *stage.outs)))]
        later = (other for stage in changed for other in networkx.ancestors(graph, stage))
        return {stage.addressing for stage in (*changed, *later)}


def track(files: Sequence[Path]) -> None:
    """`dvc add` those that are new or have changed, but none that the user has committed to git."""
    with _repo() as repo:
        _never_cache_users_hashes(repo)
        repo.scm_context.quiet = True
        for file in files:
            pointer = Path(f"{file}.dvc")
            with repo.lock:  # which `add` takes for itself
                is_current = pointer.exists() and not repo.stage.load_one(str(pointer)).changed()
            if not is_current and not repo.scm.is_tracked(str(file.absolute())):
                repo.add(str(file))


def hash_users_files_afresh() -> None:
    """From now on, in every `dvc` command in this workspace."""
    with _repo() as repo:
        _never_cache_users_hashes(repo)


def dvc_lock(root: Path = Path()) -> AbstractContextManager[Any]:
    """While it is held, no `dvc` rewrites dvc.lock."""
    return make_lock(str(root / ".dvc/tmp/lock"), wait=True)


def default_remote() -> dict[str, Any] | None:
    """Its address and committed settings. Secrets in config.local stay on this machine."""
    config = Config(str(Path(".dvc").absolute()))
    if not (name := config["core"].get("remote")):
        return None
    return {**config.read("repo")["remote"].get(name, {}), "url": config["remote"][name]["url"]}


def configure_without_git(root: Path, remote: Mapping[str, Any]) -> None:
    with Config(str(root / ".dvc")).edit() as config:
        config["core"] = {"no_scm": True, "analytics": False, "check_update": False, "remote": "shared"}
        config["remote"] = {"shared": dict(remote)}


@contextmanager
def _repo() -> Iterator[Any]:
    try:
        with Repo(str(Path.cwd()), _wait_for_lock=True) as repo:
            yield repo
    except DvcException as error:
        raise RestyleError(f"DVC: {' '.join(str(error).split())}") from error


def _has_locked_settings(stage: Any) -> bool:
    return any(isinstance(entry, ParamsDependency) and entry.hash_info.value for entry in stage.deps)


def _never_cache_users_hashes(repo: Any) -> None:
    """DVC reuses a file's hash while its inode, size and mtime stay, as they can under `cp -p`.

    No setting turns that off. A trigger in its SQLite table of hashes does, for plain `dvc` too.
    """
    users = (layout.RAW, layout.RAW_LINK, layout.ADDED, layout.EXAMPLES)
    paths = (Path(repo.root_dir, path) for path in users)
    literals = ["'" + str(path).replace("'", "''") + "'" for path in paths]  # a trigger takes no parameters

    def is_users(row: str) -> str:
        return " OR ".join(f"instr({row}.key, {literal}) = 1" for literal in literals)

    hashes = repo.state.hashes
    with hashes.transact(retry=True):
        hashes._sql("DROP TRIGGER IF EXISTS restyle_users_files")
        hashes._sql(
            "CREATE TRIGGER restyle_users_files BEFORE INSERT ON Cache "
            f"WHEN {is_users('NEW')} BEGIN SELECT RAISE(IGNORE); END"
        )
        hashes._sql(f"DELETE FROM Cache WHERE {is_users('Cache')}")


def _load_graph(repo: Any) -> networkx.DiGraph:
    """DVC rewrites its lock file in place, so a crash or a full disk can leave half of one."""
    try:
        return repo.index.graph
    except DvcException as error:
        if Path(getattr(error, "path", None) or "").name != DVC_LOCK.name:
            raise
    kept = DVC_LOCK.replace(layout.STATE / "damaged-dvc.lock")
    print(
        f"{DVC_LOCK} was damaged and is now {kept}. Finished stages return from the cache.", file=sys.stderr
    )
    return repo.index.graph


def _drop_dead_claims(rwlock: Path) -> None:
    """DVC lists the files in use here. It fails on half a list, and trusts any process with a listed id."""
    if not rwlock.exists():
        return
    try:
        claims = json.loads(rwlock.read_bytes())
    except ValueError:
        print(f"{rwlock} was damaged and has been reset. Nothing is lost.", file=sys.stderr)
        claims = {}
    readers = [claim for listed in claims.get("read", {}).values() for claim in listed]
    for claim in (*readers, *claims.get("write", {}).values()):
        if is_running(claim["pid"], since=rwlock.stat().st_mtime):
            raise RestyleError(
                f"DVC is running in this workspace (process {claim['pid']}). Wait for it to end, or stop it."
            )
    rwlock.unlink()
