"""Which stages must run, and in what order, as DVC sees it."""

import difflib
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import networkx

from restyle.config.params import Params
from restyle.errors import RestyleError
from restyle.flows.commands import Dvc
from restyle.workspace.dvc_internals import stage_graph

_CONFIG = "config"


def system_trained_by(stage: str) -> str | None:
    kind, _, name = stage.partition("@")
    return name if kind in ("index", "train") else None


@dataclass(frozen=True)
class Plan:
    """`graph` has every stage, with an edge to each that it needs.

    `stale` are those to run, after which all of `wanted` are up to date.
    """

    graph: networkx.DiGraph
    stale: tuple[str, ...]
    wanted: tuple[str, ...] = ()

    def needs(self, stage: str) -> list[str]:
        return sorted(self.graph.successors(stage))

    def waits_for(self, stage: str) -> set[str]:
        return networkx.descendants(self.graph, stage) & set(self.stale)

    def split_after(self, stage: str) -> tuple["Plan", "Plan"]:
        """That stage with what it needs, and the rest. In a graph that lacks it, all comes first."""
        early = {stage, *self.waits_for(stage)} if stage in self.graph else set(self.stale)
        return (
            Plan(self.graph, tuple(name for name in self.stale if name in early)),
            Plan(self.graph, tuple(name for name in self.stale if name not in early), self.wanted),
        )


def with_every_seed(targets: Sequence[str], params: Params) -> list[str]:
    """A system or variant stands for all its runs."""
    return [*targets, *(run for run in params.runs if run not in targets and params.owner_of(run) in targets)]


def make_plan(targets: Sequence[str] = (), *, upstream: bool = True) -> Plan:
    """The targets' stages that changed, and those after them. With `upstream`, also what the targets need."""
    with ExitStack() as stack:
        graph, has_changed = stack.enter_context(stage_graph())
        if _CONFIG in graph and any(map(has_changed, (_CONFIG, *networkx.descendants(graph, _CONFIG)))):
            stack.close()
            Dvc(Path.cwd()).run("repro", _CONFIG)  # until it has run, every stage after it would seem stale
            graph, has_changed = stack.enter_context(stage_graph())
        named = [name for target in targets for name in _stages_named(target, graph)] or list(graph)
        wanted = set(named)
        if upstream:
            wanted.update(*(networkx.descendants(graph, name) for name in tuple(wanted)))
        changed = set(filter(has_changed, wanted))  # one look at every stage, instead of a `dvc` for each
    stale = wanted & changed.union(*(networkx.ancestors(graph, name) for name in changed))
    # One target after another, so that a run that is stopped has finished some of them.
    order = dict.fromkeys(stage for name in named for stage in networkx.dfs_postorder_nodes(graph, name))
    in_order = tuple(name for name in order if name in wanted)
    return Plan(graph, tuple(name for name in in_order if name in stale), in_order)


def _stages_named(target: str, stages: Iterable[str]) -> list[str]:
    """A stage (`train@pto`), or all the stages of a kind (`train`) or of a system (`pto`)."""
    if found := [stage for stage in stages if target in (stage, *stage.split("@"))]:
        return found
    names = {name for stage in stages for name in (stage, *stage.split("@"))}
    close = difflib.get_close_matches(target, names, n=1)
    hint = f"did you mean {close[0]}?" if close else "`dvc stage list` shows the stages"
    raise RestyleError(f"no stage or system is named {target!r}; {hint}")
