"""The report's answer: whether to ship a model, how it stands among the others, and what to beware of."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from restyle.config.params import Params
from restyle.metrics.bootstrap import Comparison, compare
from restyle.metrics.spread import Spread, is_beyond
from restyle.releases.wording import estimate, per_cent
from restyle.tasks.report.artifacts import Artifacts
from restyle.tasks.report.basis import basis
from restyle.tasks.report.contents import Contents
from restyle.tasks.report.estimates import UNRANKED_KINDS, is_ranked
from restyle.tasks.report.provenance import Provenance
from restyle.tasks.report.ruling import ruling_on
from restyle.tasks.report.tables import SIGNIFICANCE, Row, Rows

_PASSING = {"acceptable": "would be accepted", "usable": "are usable", "joint": "pass the joint score"}
_MOST = 50  # per cent
_MUCH_FASTER = 3  # times
_FEW_SENTENCES = 100
_MOST_NAMED = 3


class Lead(NamedTuple):
    """That of the system in question over another, which may be negative."""

    over: Row
    test: Comparison
    is_beyond_spread: bool

    @property
    def is_beyond_noise(self) -> bool:
        return self.test.p < SIGNIFICANCE

    @property
    def is_only_within_spread(self) -> bool:
        return self.is_beyond_noise and not self.is_beyond_spread

    @property
    def is_clear(self) -> bool:
        return self.test.difference > 0 and self.is_beyond_noise and self.is_beyond_spread


class Answer:
    """It is of `release.system` or, if that has no scores, of the best system that has a model."""

    def __init__(
        self, params: Params, contents: Contents, artifacts: Artifacts, provenance: Provenance
    ) -> None:
        self._contents, self._artifacts, self._provenance = contents, artifacts, provenance
        self._key, self._rows = contents.headline.key, contents.leaderboard.rows
        self._pass = _PASSING[self._key]
        contenders = _contenders(self._rows)
        named = (
            row for row in self._rows if row["system"] == params.release.system and row["kind"] == "ours"
        )
        self._subject = next(named, contenders[0])
        self.system: str = self._subject["system"]
        others = [row for row in contenders if row is not self._subject and is_ranked(self._subject)]
        self._leads = list(map(self._lead_over, others))
        self._has_model = self._subject["kind"] == "ours"
        self._ruling = (
            ruling_on(params, artifacts, self.system)
            if self._has_model and self._key == "acceptable"
            else None
        )

    def sentence(self) -> str:
        """Whether to ship. Systems' names are in backticks, since many are ordinary words."""
        if self._ruling:
            return " ".join(filter(None, [self._ruling.sentence, self._leader()]))
        if self._has_model:
            return "These scores are from an earlier version, and cannot say what to ship: run `restyle run`."
        return "There is no model here to ship."

    def estimate(self) -> str:
        if not self._ruling:
            return f"Of the rewrites by `{self.system}`, {per_cent(self._score(self._subject))} {self._pass}."
        verdict = self._ruling.verdict
        is_poor = ((verdict.candidate or {})["acceptable"] or 0) < _MOST
        advice = " That is under half of the rewrites, so have a person check each one." * is_poor
        return estimate(verdict, f"`{self.system}`'s") + advice

    def grounds(self) -> dict[str, str]:
        """Why, on what evidence, and what to do next, by heading."""
        if not self._ruling:
            return {}
        found = {
            "The gate": self._ruling.why,
            "It rests on": basis(self._artifacts.calibrations, self._ruling.verdict),
            "Its teacher": self._teacher(),
            "Next": self._ruling.next_step,
        }
        return {heading: text for heading, text in found.items() if text}

    def warnings(self) -> Iterator[str]:
        yield from self._provenance.warnings()
        if self._key == "joint":
            yield from self._provenance.warnings_on_joint()
        if (count := self._provenance.test_sentences) < _FEW_SENTENCES:
            yield f"The test set is small ({count}), so every figure and test here is rough."
        if self._ruling and self._ruling.is_refused:
            yield f"The release gate refuses {self.system}."
        for row in self._rows:
            if row["flags"] and row["kind"] != "copy":
                yield f"{row['system']} {' and '.join(row['flags'])}."
        if earlier := self._artifacts.without_attempts:
            yield (
                f"The scores of {', '.join(earlier)} are from an earlier release, so even their accuracy and "
                "BLEU are of what the checker let through, and their settings may not be those shown here. "
                "To score every attempt: restyle run"
            )
        if stale := self._artifacts.stale:
            yield (
                f"Left out as out of date, since other settings or data made them: {', '.join(stale)}. "
                "To renew them: restyle run"
            )
        if unscored := self._artifacts.unscored:
            yield (
                f"Left out, for want of scores on this test set: {', '.join(unscored)}. "
                "To make them: restyle run"
            )

    def details(self) -> dict[str, str]:
        """What a reader would ask next, by heading."""
        found = {
            "People": self._people(),
            "Seeds": self._seeds(),
            "Lead": self._margins(),
            "Its own check": self._self_check(),
            "Directions": self._directions(),
            "Speed": self._speed(),
            "Made elsewhere": self._outsider(),
        }
        return {heading: text for heading, text in found.items() if text}

    def _score(self, row: Row) -> float:
        return row[self._key]["value"]

    def _lead_over(self, row: Row) -> Lead:
        test = compare(np.array(self._subject["draws"]), np.array(row["draws"]))
        return Lead(row, test, is_beyond(self._spread(self._subject), self._spread(row)))

    def _spread(self, row: Row) -> Spread:
        return Spread(self._score(row), row[self._key]["spread"] or 0.0, row["seeds"] or 1)

    def _leader(self) -> str:
        """Whatever scores higher, be it ours or not."""
        first = next((row for row in self._rows if is_ranked(row) and not row["flags"]), self._subject)
        if not is_ranked(self._subject) or (lead := self._lead_over(first)).test.difference >= 0:
            return ""
        is_apart = lead.is_beyond_noise and lead.is_beyond_spread
        outside = ", which has no model here," * (first["kind"] != "ours")
        doubt = "" if is_apart else ", which may be noise"
        return f"`{first['system']}`{outside} scores {_points(lead)} higher{doubt}."

    def _teacher(self) -> str:
        rows = {row["system"]: row for row in self._contents.worth.rows}
        teacher = next((row for row in rows.values() if row["method"] == "prompted"), None)
        if not teacher or (student := rows.get(self.system, teacher)) is teacher:
            return ""
        count = teacher["sample"] or self._provenance.test_sentences
        theirs, ours = (
            f"{per_cent(self._score(row))} at {_pace(row['speed'])}" for row in (teacher, student)
        )
        return f"On the same {count:,} rows, `{teacher['system']}` has {theirs}, and `{self.system}` {ours}."

    def _people(self) -> str:
        rows = (row for row in self._rows if row["kind"] == "human" and row is not self._subject)
        return next((f"Their rewrites score {self._score(row):.1f}%." for row in rows), "")

    def _seeds(self) -> str:
        if not (runs := [row for row in self._contents.seeds.rows if row["owner"] == self.system]):
            return ""
        first, spread = runs[0], self._spread(self._subject)
        return (
            f"The mean of {spread.count} seeds is {self._score(self._subject):.1f}%, with a spread of "
            f"{spread.deviation:.1f} points. The model and the rewrites here are of seed {first['seed']}, "
            f"which scores {first[self._key]:.1f}%."
        )

    def _margins(self) -> str:
        parts = []
        unclear = [lead for lead in self._leads if not (lead.is_beyond_noise and lead.is_beyond_spread)]
        if tied := [lead.over["system"] for lead in unclear if not lead.is_only_within_spread]:
            parts.append(f"A paired test cannot tell it from {_listed(tied)}.")
        if close := [lead.over["system"] for lead in unclear if lead.is_only_within_spread]:
            parts.append(f"The spread between seeds is too wide to tell it from {_listed(close)}.")
        if lead := next((lead for lead in self._leads if lead.is_clear), None):
            parts.append(
                f"It is ahead of {lead.over['system']} by {lead.test.low:.1f} to {lead.test.high:.1f} points "
                f"(p={lead.test.p:.2g})."
            )
        return " ".join(parts)

    def _self_check(self) -> str:
        checks = {row["system"]: row for row in self._artifacts.query("self_check")}
        if not (check := checks.get(self.system)):
            return ""
        if check["answered"] in (0, 100):
            return f"It calls {'none' if check['answered'] else 'all'} of its rewrites failed."
        return (
            f"It calls {per_cent(100 - check['answered'])} of its rewrites failed. "
            f"Of the rest, {per_cent(check['passing'])} {self._pass}."
        )

    def _directions(self) -> str:
        rows = [row for row in self._contents.by_direction.rows if row["system"] == self.system]
        if len(set(map(self._score, rows))) < 2:
            return ""
        worst, best = min(rows, key=self._score), max(rows, key=self._score)
        return (
            f"From {per_cent(self._score(worst))} for {worst['direction']} "
            f"to {per_cent(self._score(best))} for {best['direction']}."
        )

    def _speed(self) -> str:
        if not (speed := self._subject["speed"]):
            return ""
        text = f"{_pace(speed)}."
        faster = (lead for lead in self._leads if (lead.over["speed"] or 0) >= _MUCH_FASTER * speed)
        if lead := next(faster, None):
            cost = f"and {_points(lead)} behind" if lead.is_clear else "and not clearly worse"
            text += f" {lead.over['system']} is {lead.over['speed'] / speed:,.0f} times as fast, {cost}."
        return text

    def _outsider(self) -> str:
        """The best of the outputs that have no model here."""
        outsiders = (row for row in self._rows if row["kind"] not in ("ours", *UNRANKED_KINDS))
        if not self._has_model or self._subject["sample"] or not (row := next(outsiders, None)):
            return ""
        lead = self._lead_over(row)
        side = "behind it" if lead.test.difference > 0 else "ahead of it"
        is_apart = lead.is_beyond_noise and lead.is_beyond_spread
        within = "within its spread between seeds" if lead.is_beyond_noise else "within noise of it"
        verdict = f"{_points(lead)} {side}" if is_apart else within
        return f"{row['system']}, which has no model here, scores {self._score(row):.1f}%: {verdict}."


def _contenders(rows: Rows) -> Rows:
    """Best first. Ours come before outputs that cannot be run here, and a flagged system comes last."""
    rivals = [row for row in rows if is_ranked(row)]
    rivals = [row for row in rivals if row["kind"] == "ours"] or rivals
    rivals = [row for row in rivals if not row["flags"]] or rivals
    return rivals or sorted(rows, key=lambda row: row["kind"] == "human")[:1]


def _pace(speed: float) -> str:
    return f"{speed:,.0f} sentences a second" if speed >= 2 else f"{1 / speed:.1f} seconds a sentence"


def _points(lead: Lead) -> str:
    return f"{abs(lead.test.difference):.1f} points"


def _listed(names: Sequence[str]) -> str:
    if len(names) > _MOST_NAMED + 1:
        names = [*names[:_MOST_NAMED], f"{len(names) - _MOST_NAMED} others"]
    return " or ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
