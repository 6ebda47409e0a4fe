"""The release gate's word on a model, as the first screen gives it."""

from typing import NamedTuple

from restyle.artifacts import layout
from restyle.artifacts.disk import read_json
from restyle.config.params import Params
from restyle.errors import RestyleError
from restyle.releases.candidate import describe_candidate
from restyle.releases.decision import Scored, decide, is_excusable, reasons_today
from restyle.releases.records import Event, GateVerdict
from restyle.releases.store import last_decision
from restyle.tasks.report.artifacts import Artifacts

_PASSED = "It clearly beats a copy of the input"


class Ruling(NamedTuple):
    verdict: GateVerdict  # by today's scores and verdicts
    sentence: str
    why: str
    next_step: str = ""
    is_refused: bool = False


def ruling_on(params: Params, artifacts: Artifacts, name: str) -> Ruling:
    """Only `restyle retrain` runs the live model and the user's examples, so those wait for its record."""
    verdict = decide(params, artifacts.calibrations, artifacts.readers, Scored.stored(name))
    event = _recorded(params, artifacts, name) or _refusal_of_the_data(artifacts)
    if not (event and event.verdict):
        return _before_the_gate(params, verdict, name, artifacts.live)
    if event.release is None:
        return _refused(verdict, name, event.verdict)
    return _released(verdict, name, event, event.verdict, artifacts.live)


def _before_the_gate(params: Params, verdict: GateVerdict, name: str, live: int | None) -> Ruling:
    retrain = f"With `release.system: {name}`, " * (name != params.release.system) + "`restyle retrain`"
    not_yet, decides = f"Do not ship `{name}` yet: the gate has more to test.", f"{retrain} decides."
    if live and is_excusable(verdict):
        why = f"It can pass only by being more honest than release {live}, since {_joined(verdict)}."
        return Ruling(verdict, not_yet, why, decides)
    if verdict.reasons:
        return _refused(verdict, name, verdict)
    untested = {f"release {live}": live, "release.gate.examples": params.release.gate.examples}
    if waiting := " or ".join(what for what, exists in untested.items() if exists):
        return Ruling(verdict, not_yet, f"{_PASSED}, but has not been tested against {waiting}.", decides)
    trying = f"To try it first: `restyle serve --model {(layout.MODELS / name).as_posix()}`"
    sentence = f"Ship `{name}`: it passes the release gate."
    return Ruling(verdict, sentence, f"{_PASSED}.", f"{retrain} releases it. {trying}")


def _refused(verdict: GateVerdict, name: str, refusal: GateVerdict) -> Ruling:
    why = f"It is refused, since {_joined(refusal)}."
    return Ruling(verdict, f"Do not ship `{name}`.", why, is_refused=True)


def _released(
    verdict: GateVerdict, name: str, event: Event, recorded: GateVerdict, live: int | None
) -> Ruling:
    if reasons := reasons_today(recorded, verdict):
        why = f"It was released, but {reasons}."
        can_undo = event.release == live and bool(event.previous)
        undo = "`restyle releases rollback` goes back to the release before it." * can_undo
        sentence = f"Do not ship `{name}`, though it is release {event.release}."
        return Ruling(verdict, sentence, why, undo, is_refused=True)
    compared = f"was not clearly worse than release {event.previous}"
    passed = f"It {compared}" if recorded.for_honesty else _PASSED + f", and {compared}" * bool(recorded.live)
    why = " ".join([f"{passed}.", *recorded.notes])
    if event.release != live:
        other = f"release {live}" if live else "no release"
        return Ruling(verdict, f"`{name}` passed as release {event.release}, but {other} is live.", why)
    only = f" only in place of release {event.previous}, which overstated its rewrites" * recorded.for_honesty
    serve = f"`restyle serve --model {(layout.RELEASES / 'live').as_posix()}` serves it."
    return Ruling(verdict, f"Ship `{name}`{only}: it is release {live}, which is live.", why, serve)


def _recorded(params: Params, artifacts: Artifacts, name: str) -> Event | None:
    try:
        candidate = describe_candidate(params, first=artifacts.live is None, name=name)
    except (RestyleError, OSError):  # a clone may have the scores without the model
        return None
    return last_decision(artifacts.events, candidate)


def _refusal_of_the_data(artifacts: Artifacts) -> Event | None:
    """If that was the gate's last word on today's data. It came before any training, so it names no model."""
    data_hash = read_json(layout.SUMMARY).get("data_hash")
    last = next((event for event in reversed(artifacts.events) if event.data_hash == data_hash), None)
    return last if last and not (last.model or last.release) and last.previous == artifacts.live else None


def _joined(verdict: GateVerdict) -> str:
    return "; ".join(verdict.reasons)
