"""Which stages must run, and in what order, as DVC sees it."""

import difflib
import json
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import networkx
from dvc.exceptions import DvcException
from dvc.repo import Repo

from restyle import layout
from restyle.errors import RestyleError
from restyle.tasks.lifetime import is_running

DVC_LOCK = Path("dvc.lock")


def system_trained_by(stage: str) -> str | None:
    kind, _, name = stage.partition("@")
    return name if kind in ("index", "train") else None


@dataclass(frozen=True)
class Plan:
    """`graph` has every stage, with an edge to each that it needs; `stale` are those to run."""

    graph: networkx.DiGraph
    stale: tuple[str, ...]

    def needs(self, stage: str) -> list[str]:
        return sorted(self.graph.successors(stage))

    def waits_for(self, stage: str) -> set[str]:
        return networkx.descendants(self.graph, stage) & set(self.stale)

    def without(self, stages: Iterable[str]) -> "Plan":
        """Leave out these stages, and all that need them."""
        dropped = {name for stage in stages for name in (stage, *networkx.ancestors(self.graph, stage))}
        return Plan(self.graph, tuple(stage for stage in self.stale if stage not in dropped))


def make_plan(targets: Sequence[str] = (), *, upstream: bool = True) -> Plan:
    """The targets' stages that changed, and those after them. With `upstream`, also what the targets need."""
    try:
        with Repo(str(Path.cwd()), _wait_for_lock=True) as repo, repo.lock:
            _drop_dead_claims(Path(repo.tmp_dir, "rwlock"))
            stages = _load_graph(repo)
            graph = networkx.relabel_nodes(stages, {stage: stage.addressing for stage in stages})
            wanted = {name for target in targets for name in _stages_named(target, graph)} or set(graph)
            if upstream:
                wanted.update(*(networkx.descendants(graph, name) for name in tuple(wanted)))
            # One look at every stage here, instead of a `dvc` process for each.
            changed = {stage.addressing for stage in stages if stage.addressing in wanted and stage.changed()}
    except DvcException as error:
        raise RestyleError(f"DVC: {' '.join(str(error).split())}") from error
    stale = wanted & changed.union(*(networkx.ancestors(graph, name) for name in changed))
    return Plan(graph, tuple(name for name in networkx.dfs_postorder_nodes(graph) if name in stale))


def _stages_named(target: str, stages: Iterable[str]) -> list[str]:
    """A stage (`train@pto`), or all the stages of a kind (`train`) or of a system (`pto`)."""
    if found := [stage for stage in stages if target in (stage, *stage.split("@"))]:
        return found
    names = {name for stage in stages for name in (stage, *stage.split("@"))}
    close = difflib.get_close_matches(target, names, n=1)
    hint = f"did you mean {close[0]}?" if close else "`dvc stage list` shows the stages"
    raise RestyleError(f"no stage or system is named {target!r}; {hint}")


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
