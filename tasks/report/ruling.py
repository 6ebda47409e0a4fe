"""The release gate's word on a model, as the first screen gives it."""

from typing import NamedTuple

from restyle.artifacts import layout
from restyle.config.params import Params
from restyle.errors import RestyleError
from restyle.releases.candidate import describe_candidate
from restyle.releases.decision import Scored, decide
from restyle.releases.records import Event, GateVerdict
from restyle.releases.store import last_decision
from restyle.tasks.report.artifacts import Artifacts


class Ruling(NamedTuple):
    verdict: GateVerdict  # by today's scores and verdicts
    sentence: str
    why: str
    next_step: str = ""
    is_refused: bool = False


def ruling_on(params: Params, artifacts: Artifacts, name: str) -> Ruling:
    """Only `restyle retrain` runs the live model and the user's examples, so those wait for its record."""
    verdict = decide(params, artifacts.calibrations, artifacts.readers, Scored.stored(name))
    live = next((event.release for event in reversed(artifacts.events) if event.release), None)
    event = _recorded(params, artifacts, name, live)
    recorded = event.verdict if event else None
    if event and event.release and verdict.reasons:
        why = f"It was released, but today it would be refused, since {_joined(verdict)}."
        undo = "`restyle releases rollback` goes back to the release before it." * (
            event.release == live and bool(event.previous)
        )
        return Ruling(
            verdict, f"Do not ship `{name}`, though it is release {event.release}.", why, undo, True
        )
    if refusal := next((found for found in (recorded, verdict) if found and found.reasons), None):
        return Ruling(
            verdict, f"Do not ship `{name}`.", f"It is refused, since {_joined(refusal)}.", "", True
        )
    passed = "It clearly beats a copy of the input"
    if event and recorded:
        compared = f", and was not clearly worse than release {event.previous}" * bool(recorded.live)
        why = " ".join([f"{passed}{compared}.", *recorded.notes])
        if event.release != live:
            return Ruling(
                verdict, f"`{name}` passed as release {event.release}, but release {live} is live.", why
            )
        serve = f"`restyle serve --model {(layout.RELEASES / 'live').as_posix()}` serves it."
        return Ruling(verdict, f"Ship `{name}`: it is release {live}, which is live.", why, serve)
    retrain = (
        "`restyle retrain`"
        if name == params.release.system
        else f"With `release.system: {name}`, `restyle retrain`"
    )
    waiting = [f"release {live}"] * bool(live) + ["release.gate.examples"] * bool(
        params.release.gate.examples
    )
    if waiting:
        why = f"{passed}, but has not been tested against {' or '.join(waiting)}."
        return Ruling(
            verdict, f"Do not ship `{name}` yet: the gate has more to test.", why, f"{retrain} decides."
        )
    trying = f"To try it first: `restyle serve --model {(layout.MODELS / name).as_posix()}`"
    return Ruling(
        verdict,
        f"Ship `{name}`: it passes the release gate.",
        f"{passed}.",
        f"{retrain} releases it. {trying}",
    )


def _recorded(params: Params, artifacts: Artifacts, name: str, live: int | None) -> Event | None:
    try:
        candidate = describe_candidate(params, first=live is None, name=name)
    except (RestyleError, OSError):  # a clone may have the scores without the model
        return None
    return last_decision(artifacts.events, candidate)


def _joined(verdict: GateVerdict) -> str:
    return "; ".join(verdict.reasons)
