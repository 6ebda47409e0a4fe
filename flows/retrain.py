"""`restyle retrain`: what a run has to do, which is often nothing. That much needs no Prefect."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from restyle.artifacts import layout
from restyle.artifacts.disk import read_json
from restyle.config.params import Params
from restyle.errors import RestyleError
from restyle.flows.pipeline import locked_workspace, parallel_stages
from restyle.flows.plan import Plan, make_plan
from restyle.flows.server import has_external_server, prefect_api
from restyle.releases import wording
from restyle.releases.candidate import describe_candidate
from restyle.releases.data_loss import lost_rows, lost_styles, lost_styles_reason, sentences_by_style
from restyle.releases.records import Event
from restyle.releases.store import Releases
from restyle.rewriting.folder import read_manifest
from restyle.tasks.guard import READS_RAW_DATA
from restyle.workspace.plugins import metric_stages


class Live(NamedTuple):
    """The live release, after all that can be repaired has been."""

    number: int | None
    damage: str | None  # only if there was no release to fall back on

    @property
    def intact(self) -> int | None:
        return None if self.damage else self.number


class DataCheck(NamedTuple):
    data_hash: str
    sentences: dict[str, int]
    reasons: list[str]
    accepted_loss: bool


def retrain_now(workers: int | None, accept_data_loss: bool = False) -> None:
    if not has_external_server():  # a server of the user's should have a record of every run
        with locked_workspace() as params:
            parallel_stages(params, workers)
            live = repair_releases()
            has_duties = live.damage or params.release.push
            if not has_duties and (event := _decided_already(params, live, accept_data_loss)):
                print(nothing_new(params, event, live))
                return
    with prefect_api():
        from restyle.flows.entrypoints import retrain

        retrain(str(Path.cwd()), workers, accept_data_loss)


def nothing_new(params: Params, earlier: Event, live: Live) -> str:
    """With what the report would say of verdicts that came after the release."""
    message = wording.nothing_new(earlier, live.number)
    if not (earlier.release and earlier.verdict and layout.VERDICTS.exists()):
        return message
    # Imported late, since a run with no verdicts does without scipy.
    from restyle.metrics.calibration import Calibrations
    from restyle.releases.decision import Scored, decide, reasons_today
    from restyle.releases.readers import workspace_readers

    calibrations, tested = Calibrations.read(), Scored.stored(params.release.system)
    today = decide(params, calibrations, workspace_readers(params, calibrations, [tested.scores]), tested)
    reasons = reasons_today(earlier.verdict, today)
    return f"{message} The model passed then, but {reasons}." if reasons else message


def _decided_already(params: Params, live: Live, accept_data_loss: bool) -> Event | None:
    reading, training = release_plan(params).split_after(READS_RAW_DATA)
    if reading.stale:
        return None
    if (data := check_data(live, accept_data_loss)).reasons:
        return Releases().earlier_refusal(data.reasons, data.data_hash)
    return None if training.stale else earlier_decision(params, live)


def repair_releases() -> Live:
    releases = Releases()
    damage = releases.repair()
    # The last chance to learn the size of an older release's data. `preprocess` renews a damaged summary.
    with suppress(FileNotFoundError, ValueError, KeyError, TypeError):
        summary = read_json(layout.SUMMARY)
        releases.note_sentences(sentences_by_style(summary), summary["data_hash"])
    return Live(releases.live(), damage)


def check_data(live: Live, accept_data_loss: bool) -> DataCheck:
    """What the gate can tell from the corpus alone, so that no training is spent on a refusal."""
    releases, summary = Releases(), read_json(layout.SUMMARY)
    sentences = sentences_by_style(summary)
    offered = [] if live.intact is None else read_manifest(releases.folder(live.intact)).offered
    if lost := lost_styles(offered, summary["styles"]):
        advice = f"If that is on purpose, delete the link {releases.link} and retrain"
        return DataCheck(summary["data_hash"], sentences, [f"{lost_styles_reason(lost)}. {advice}"], False)
    loss = lost_rows(sentences, releases)
    reasons = [loss] if loss and not accept_data_loss else []
    return DataCheck(summary["data_hash"], sentences, reasons, accept_data_loss and loss is not None)


def release_plan(params: Params) -> Plan:
    """What the released system needs, and its scores, with those of a copy to measure them against."""
    check_system(params)
    name = params.release.system
    copies = [f"evaluate-external@{key}" for key, entry in params.external.items() if entry.kind == "copy"]
    members = params.training_of(params.system_of(name)).members  # which its report compares it with
    scoring = f"evaluate-variant@{name}" if name in params.variants else f"evaluate@{name}"
    stages = [scoring, *(f"evaluate@{member}" for member in members), *copies]
    return make_plan([*stages, *metric_stages(params, stages)])


def releasing(params: Params, system: str) -> Params:
    """The settings as if params.yaml named `system`, so that the plan, the gate and the record agree."""
    params = params.model_copy(update={"release": params.release.model_copy(update={"system": system})})
    check_system(params, named_by="system")
    return params


def check_system(params: Params, named_by: str = "params.yaml: release.system") -> None:
    if params.release.system not in (names := [*params.systems, *params.variants]):
        raise RestyleError(f"{named_by}: must be one of {', '.join(names)}, not {params.release.system!r}")


def earlier_decision(params: Params, live: Live) -> Event | None:
    candidate = describe_candidate(params, first=live.intact is None)
    return Releases().earlier_decision(candidate, live_is_damaged=bool(live.damage))
