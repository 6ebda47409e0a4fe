"""The retraining flow: rerun what is stale, gate, report and release."""

from contextlib import chdir
from pathlib import Path
from uuid import UUID

from prefect import State, flow, task
from prefect.artifacts import create_markdown_artifact
from prefect.runtime import flow_run
from prefect.states import Completed

from restyle.flows.pipeline import locked_workspace, side_by_side
from restyle.flows.plan import make_plan
from restyle.flows.records import close_killed_runs
from restyle.flows.retrain import earlier_decision, release_plan
from restyle.flows.stages import run_plan
from restyle.releases import wording
from restyle.releases.candidate import describe_candidate
from restyle.releases.records import Event, Verdict
from restyle.releases.store import Candidate, Releases
from restyle.tasks.guard import sweep_drafts
from restyle.workspace import layout
from restyle.workspace.params import Params

_SEEN = layout.STATE / "candidate-seen.parquet"


@flow(name="restyle-retrain", persist_result=False)
def retrain(workspace: str, workers: int | None = None) -> State:
    with chdir(workspace), locked_workspace() as params:
        close_killed_runs(own=UUID(flow_run.id))
        workers = side_by_side(params, workers)
        if (plan := release_plan(params)).stale:
            run_plan(plan, workers)
        releases, earlier = Releases(), earlier_decision(params)
        if plan.stale or not earlier:
            # Before the release, so that a run that fails has left the live model alone.
            _report(params)
        if earlier:
            return _finish("Unchanged", wording.nothing_new(earlier, releases.live()), earlier)
        live = releases.live()
        candidate = describe_candidate(params, first=live is None)
        event = _release(candidate, _gate(params, candidate, live), live, params.release.keep)
        return _finish(event.action.title(), wording.headline(event), event)


@task(name="gate", persist_result=False)
def _gate(params: Params, candidate: Candidate, live: int | None) -> Verdict:
    from restyle.releases.gate import examine  # loads torch, which a run with nothing new does without
    from restyle.releases.seen import record_seen

    record_seen([layout.TRAIN, layout.DEV], _SEEN)  # dev rows choose checkpoints and calibrate
    return examine(params, candidate.folder, _SEEN, None if live is None else Releases().folder(live))


@task(name="release", persist_result=False)
def _release(candidate: Candidate, verdict: Verdict, live: int | None, keep: int) -> Event:
    releases = Releases()
    sweep_drafts(releases.root)
    event = releases.decide(candidate, verdict, against=live, seen=_SEEN)
    releases.prune(keep)
    return event


@task(name="report", persist_result=False)
def _report(params: Params) -> None:
    """Of the scores that are up to date. Other systems may hold back the report's own stage."""
    from restyle.tasks.report.build import build

    behind = {stage.partition("@")[2] for stage in make_plan().stale}
    current = {
        section: {name: entry for name, entry in getattr(params, section).items() if name not in behind}
        for section in ("systems", "variants", "external")
    }
    build(params.model_copy(update=current), stale=behind)


def _finish(name: str, message: str, event: Event) -> State:
    text = f"{message}\n\n{wording.comparison(event)}"
    create_markdown_artifact(text, key="restyle-gate", description=f"{name}: {Path.cwd()}")
    print(message if name == "Unchanged" else text, flush=True)
    return Completed(name=name, message=message)
