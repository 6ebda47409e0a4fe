"""What the retraining flow does: rerun what is stale, gate, report, release and push."""

from dataclasses import replace
from pathlib import Path

from prefect import State, task
from prefect.artifacts import create_markdown_artifact
from prefect.states import Completed

from restyle.artifacts import layout
from restyle.artifacts.parquet import write_table
from restyle.artifacts.schemas.corpus import CASES
from restyle.config.params import Params
from restyle.errors import RestyleError
from restyle.flows.redaction import redact, redacted_errors
from restyle.flows.results import check_remote, push_results
from restyle.flows.retrain import (
    Live,
    check_data,
    earlier_decision,
    nothing_new,
    release_plan,
    repair_releases,
)
from restyle.flows.stages import run_plan
from restyle.releases import wording
from restyle.releases.candidate import describe_candidate
from restyle.releases.records import Event, GateVerdict
from restyle.releases.store import ReleaseCandidate, Releases
from restyle.tasks.guard import READS_RAW_DATA, sweep_drafts
from restyle.tasks.report.summary import PAGE
from restyle.workspace.staleness import stale_runs

_SEEN = layout.STATE / "candidate-seen.parquet"
_CASES = layout.STATE / "candidate-cases.parquet"


def train_and_release(params: Params, workers: int, accept_data_loss: bool) -> State:
    """Call in a flow, with the workspace's lock."""
    check_remote(params)
    releases, live = Releases(), repair_releases()
    reading, training = release_plan(params).split_after(READS_RAW_DATA)
    run_plan(reading, workers)
    if (data := check_data(live, accept_data_loss)).reasons:
        earlier = releases.earlier_refusal(data.reasons, data.data_hash)
        event = earlier or releases.refuse_data(data.reasons, data.data_hash, data.sentences)
        return _finish(params, event, live, is_new=not earlier)
    run_plan(training, workers)
    if reading.stale or training.stale:
        live = repair_releases()  # hours may have passed
    if earlier := earlier_decision(params, live):
        return _finish(params, earlier, live, is_new=False)
    candidate = describe_candidate(params, first=live.intact is None)
    candidate = replace(candidate, sentences=data.sentences, accepted_loss=data.accepted_loss, cases=_CASES)
    event = _release(params, candidate, _gate(params, live.intact), live.number)
    return _finish(params, event, live if event.release is None else Live(event.release, None), is_new=True)


@task(name="gate", persist_result=False)
@redacted_errors()
def _gate(params: Params, live: int | None) -> GateVerdict:
    from restyle.releases.gate import run_gate  # loads torch, which a run with nothing new does without
    from restyle.releases.seen import record_seen

    corrections = [layout.CORRECTED_SENTENCES] * layout.CORRECTED_SENTENCES.exists()
    record_seen([layout.TRAIN, layout.DEV, *corrections], _SEEN)  # dev rows choose checkpoints and calibrate
    verdict, cases = run_gate(params, _SEEN, None if live is None else Releases().folder(live))
    write_table(_CASES, CASES, [case._asdict() for case in cases])
    return verdict


@task(name="release", persist_result=False)
@redacted_errors()
def _release(params: Params, candidate: ReleaseCandidate, verdict: GateVerdict, live: int | None) -> Event:
    from restyle.tasks.report.build import build

    releases, stale = Releases(), stale_runs(params)
    sweep_drafts(releases.root)
    event = releases.decide(
        candidate,
        verdict,
        against=live,
        seen=_SEEN,
        reporter=lambda folder, events: build(params, stale, folder, events),
    )
    releases.prune(params.release.keep)
    return event


def _finish(params: Params, event: Event, live: Live, *, is_new: bool) -> State:
    if live.damage:
        refusal = f" {wording.headline(event)}" if event.release is None else ""
        raise RestyleError(
            f"{live.damage}. Nothing can take the place of release {live.number}: restore it from a backup, "
            f"or choose another with `restyle releases rollback NUMBER`.{refusal}"
        )
    name = event.action.title() if is_new else "Unchanged"
    message = wording.headline(event) if is_new else nothing_new(params, event, live)
    text = f"{message}\n\n{wording.comparison(event)}".rstrip()
    create_markdown_artifact(redact(text), key="restyle-gate", description=f"{name}: {Path.cwd()}")
    print(text if is_new else message, flush=True)
    if is_new and event.report:
        print(f"Report: {(layout.RELEASES / event.report / PAGE.name).resolve()}", flush=True)
    # A refusal's reasons may quote the user's examples.
    outcome = f"release {event.release}" if event.release else "a refusal"
    push_results(params, f"Retrain {params.release.system}: {outcome}", is_new=is_new)
    return Completed(name=name, message=redact(message))
