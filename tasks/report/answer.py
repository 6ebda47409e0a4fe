"""The report's answer: which system to use, whether its lead is beyond noise, and what to beware of."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from restyle.metrics.bootstrap import Comparison, compare
from restyle.metrics.spread import Spread, is_beyond
from restyle.tasks.report.artifacts import Artifacts
from restyle.tasks.report.contents import Contents
from restyle.tasks.report.estimates import UNRANKED_KINDS
from restyle.tasks.report.provenance import Provenance
from restyle.tasks.report.tables import SIGNIFICANCE, Row, Rows

_WORTH_USING = 50  # per cent; under this, most rewrites fail
_MUCH_FASTER = 3  # times
_FEW_SENTENCES = 100
_MOST_NAMED = 3


class Lead(NamedTuple):
    """The best system's, over another."""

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
    def __init__(self, contents: Contents, artifacts: Artifacts, provenance: Provenance) -> None:
        self._contents, self._artifacts, self._provenance = contents, artifacts, provenance
        self._key, self._rows = contents.headline.key, contents.leaderboard.rows
        self._pass = "are usable" if self._key == "usable" else "pass the joint score"
        self._best, *others = _contenders(self._rows)
        self.system: str = self._best["system"]
        self.has_model = self._best["kind"] == "ours"
        self._leads = list(map(self._lead_over, others))
        self._beats_copying = self._best["kind"] in UNRANKED_KINDS or all(
            self._lead_over(row).is_clear for row in self._rows if row["kind"] == "copy"
        )

    def sentence(self) -> str:
        """Systems' names are in backticks, since many are ordinary words."""
        share, name = self._score(self._best), f"`{self.system}`"
        if not share:
            return f"No system here is fit to use: none of the rewrites by {name} {self._pass}."
        rewrites = f"{_per_cent(share)} of its rewrites {self._pass}"
        if share < _WORTH_USING:
            return f"{name} does best, but only {rewrites}; {self._standing()}."
        is_advised = self.has_model and self._beats_copying and not self._best["flags"]
        opening = f"Use {name}" if is_advised else f"{name} does best"
        link = "and" if all(lead.is_clear for lead in self._leads) else "though"
        return f"{opening}: {rewrites}, {link} {self._standing()}."

    def warnings(self) -> Iterator[str]:
        yield from self._provenance.warnings()
        if self._key == "joint":
            yield from self._provenance.warnings_on_joint()
        if (count := self._provenance.test_sentences) < _FEW_SENTENCES:
            yield f"The test set is small ({count}), so every figure and test here is rough."
        if not self._beats_copying:
            yield f"{self.system} is not clearly better than leaving the text as it is."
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
            "Score": self._scores(),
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
        test = compare(np.array(self._best["draws"]), np.array(row["draws"]))
        return Lead(row, test, is_beyond(self._spread(self._best), self._spread(row)))

    def _spread(self, row: Row) -> Spread:
        return Spread(self._score(row), row[self._key]["spread"] or 0.0, row["seeds"] or 1)

    def _standing(self) -> str:
        if not self._leads:
            return "it has no rival to be tested against"
        lead = next((lead for lead in self._leads if not lead.is_clear), self._leads[0])
        if not lead.test.difference:
            return f"`{lead.over['system']}` scores the same"
        why_unclear = "within the spread between seeds" if lead.is_only_within_spread else "within noise"
        verdict = "beyond noise" if lead.is_clear else why_unclear
        return f"its lead of {_points(lead)} over `{lead.over['system']}` is {verdict}"

    def _scores(self) -> str:
        score = self._best[self._key]
        text = f"{score['value']:.1f}%, with a 95% interval from {score['low']:.1f} to {score['high']:.1f}."
        for row in self._rows:
            if row["kind"] == "human" and row is not self._best:
                text += f" People's rewrites score {self._score(row):.1f}%."
        return text

    def _seeds(self) -> str:
        if not (runs := [row for row in self._contents.seeds.rows if row["owner"] == self.system]):
            return ""
        first, spread = runs[0], self._spread(self._best)
        return (
            f"That is the mean of {spread.count} seeds, with a spread of {spread.deviation:.1f} points. "
            f"The model and the rewrites here are of seed {first['seed']}, "
            f"which scores {first[self._key]:.1f}%."
        )

    def _margins(self) -> str:
        parts, unclear = [], [lead for lead in self._leads if not lead.is_clear]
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
            f"It calls {_per_cent(100 - check['answered'])} of its rewrites failed. "
            f"Of the rest, {_per_cent(check['passing'])} {self._pass}."
        )

    def _directions(self) -> str:
        rows = [row for row in self._contents.by_direction.rows if row["system"] == self.system]
        if len(set(map(self._score, rows))) < 2:
            return ""
        worst, best = min(rows, key=self._score), max(rows, key=self._score)
        return (
            f"From {_per_cent(self._score(worst))} for {worst['direction']} "
            f"to {_per_cent(self._score(best))} for {best['direction']}."
        )

    def _speed(self) -> str:
        if not (speed := self._best["speed"]):
            return ""
        text = f"{speed:,.0f} sentences a second." if speed >= 2 else f"{1 / speed:.1f} seconds a sentence."
        faster = (lead for lead in self._leads if (lead.over["speed"] or 0) >= _MUCH_FASTER * speed)
        if lead := next(faster, None):
            cost = f"and {_points(lead)} behind" if lead.is_clear else "and not clearly worse"
            text += f" {lead.over['system']} is {lead.over['speed'] / speed:,.0f} times as fast, {cost}."
        return text

    def _outsider(self) -> str:
        """The best of the outputs that have no model here."""
        outsiders = (row for row in self._rows if row["kind"] not in ("ours", *UNRANKED_KINDS))
        if not self.has_model or not (row := next(outsiders, None)):
            return ""
        lead = self._lead_over(row)
        side = "behind it" if lead.test.difference > 0 else "ahead of it"
        is_apart = lead.is_beyond_noise and lead.is_beyond_spread
        within = "within its spread between seeds" if lead.is_beyond_noise else "within noise of it"
        verdict = f"{_points(lead)} {side}" if is_apart else within
        return f"{row['system']}, which has no model here, scores {self._score(row):.1f}%: {verdict}."


def _contenders(rows: Rows) -> Rows:
    """Best first. Ours come before outputs that cannot be run here, and a flagged system comes last."""
    rivals = [row for row in rows if row["kind"] not in UNRANKED_KINDS]
    rivals = [row for row in rivals if row["kind"] == "ours"] or rivals
    rivals = [row for row in rivals if not row["flags"]] or rivals
    return rivals or sorted(rows, key=lambda row: row["kind"] == "human")[:1]


def _per_cent(share: float) -> str:
    """Never rounded to all or none."""
    return f"{share:.0f}%" if 1 <= share <= 99 or share in (0, 100) else f"{share:.1f}%"


def _points(lead: Lead) -> str:
    return f"{abs(lead.test.difference):.1f} points"


def _listed(names: Sequence[str]) -> str:
    if len(names) > _MOST_NAMED + 1:
        names = [*names[:_MOST_NAMED], f"{len(names) - _MOST_NAMED} others"]
    return " or ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
