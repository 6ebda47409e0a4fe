"""One person's way through some rewrites. All that it knows of their progress is on the disk."""

from collections.abc import Mapping, Sequence

from restyle.metrics.ratings import read_ratings, store_ratings, withdraw_rating
from restyle.metrics.reading import Item, Standard
from restyle.metrics.verdicts import Verdict, read_verdicts, store_verdicts
from restyle.text.fingerprints import hash_of


class Review:
    def __init__(self, items: Sequence[Item], rater: str, standard: Standard, *, scales: bool) -> None:
        """With `scales`, each verdict comes with the papers' ratings."""
        shuffled = sorted(items, key=lambda item: hash_of(f"{rater} {item.code}"))
        self.items = {item.code: item for item in shuffled}
        self.rater, self.standard, self.scales = rater, standard, scales

    def done(self) -> list[Verdict]:
        """Oldest first."""
        ours = [v for v in read_verdicts() if v.key[:2] == (self.rater, False) and v.item in self.items]
        if not self.scales:
            return ours
        rated = {row["item"] for row in read_ratings().to_pylist() if row["rater"] == self.rater}
        return [verdict for verdict in ours if verdict.item in rated]

    def record(self, code: str, accepted: bool, correction: str | None, ratings: Mapping[str, int]) -> None:
        verdict = self.items[code].verdict(self.rater, accepted)
        if self.scales:
            store_ratings([{"rater": self.rater, "item": code, **ratings}])
            if not (accepted or correction):  # it may have been corrected in a review without scales
                correction = self._correction(verdict)
        store_verdicts([verdict._replace(correction=correction)])

    def withdraw(self, code: str) -> None:
        verdict = self.items[code].verdict(self.rater, accepted=False)
        if self.scales:
            withdraw_rating(self.rater, code)
        # With scales the rewrite comes again for want of its ratings, so a correction need not be lost.
        if not (self.scales and self._correction(verdict)):
            store_verdicts(withdrawn=[verdict])

    def _correction(self, verdict: Verdict) -> str | None:
        return next((old.correction for old in read_verdicts() if old.key == verdict.key), None)
