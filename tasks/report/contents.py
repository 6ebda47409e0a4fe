"""Which tables the report has, and what is said under them."""

from collections.abc import Mapping, Sequence
from typing import Any

from restyle.metrics.agreement import ordinal_alpha
from restyle.tasks.report.artifacts import Artifacts
from restyle.tasks.report.provenance import Provenance
from restyle.tasks.report.tables import Column, Table
from restyle.workspace.schemas.scores import ASPECTS

Rows = Sequence[Mapping[str, Any]]

_SYSTEM = Column("system", "System")
_LEARNT = Column("learnt_from", "Learnt from")
_USABLE = Column(
    "usable", "Usable", 1, "Per cent of rewrites that pass Style, Meaning and Fluency", with_interval=True
)
_JOINT = Column(
    "joint",
    "Joint",
    1,
    "Per cent that pass Style, Fluent and Kept, which favour small edits",
    with_interval=True,
)
_ACCURACY = Column("accuracy", "Acc.", 1, "Per cent that the style judge gives to the target style")
_SPEED = Column("speed", "Sent./s", 1, "Sentences rewritten in a CPU-second")
_SECONDS = Column("seconds", "Seconds a sentence", 3, "Of the CPU, and of waiting for a served teacher")
_PPL_PAPER = Column("ppl_paper", "PPL (TSST)", 0, "The same with </s> scored but not counted, as TSST has it")
_GM = Column("gm", "GM", 2, "Fourth root of accuracy x self-BLEU x BLEU-1ref / ln PPL (TSST)")
_BUDGET = Column("budget_share", "Budget %", 0, "Training examples allowed, against the preset's")


class Contents:
    def __init__(self, artifacts: Artifacts, provenance: Provenance) -> None:
        self._artifacts, self._provenance = artifacts, provenance
        references = provenance.data["references"]
        self._bleus = [
            Column("self_bleu", "Self-BLEU", 1, "BLEU against the source"),
            Column("ref_bleu", "BLEU-1ref", 1, "BLEU against the first human rewrite"),
            Column("multi_bleu", f"BLEU-{references}ref", 1, "BLEU against all the human rewrites"),
        ][: 1 + min(references, 2)]
        self.content = self._bleus[-1]  # the best measure of content that this data allows

        self.headline = _USABLE if artifacts.headline == "usable" else _JOINT
        rows = self._rows("leaderboard")
        together = [row for row in rows if row["direction_number"] == 0]
        self.leaderboard = self._leaderboard("leaderboard", together[0]["direction"], together)
        apart = rows[len(together) :]
        self.directions = [
            self._leaderboard("leaderboard", own[0]["direction"], own)
            for number in sorted({row["direction_number"] for row in apart})
            if (own := [row for row in apart if row["direction_number"] == number])
        ]
        by_direction = [Column("direction", "Direction"), *self._measures()]
        self.by_direction = Table("directions", "Each direction", by_direction, apart, self.leaderboard.notes)
        self.strengths = self._table(
            "strengths",
            "Style and content by strength",
            [_SYSTEM, Column("strength", "Strength", 2), _ACCURACY, *self._bleus],
            "On an evenly spaced part of the test set.",
        )
        self.answered = self._table(
            "answered",
            "Usable against answered",
            [
                _SYSTEM,
                Column("min_quality", "Least quality", 2),
                Column("answered", "Answered %", 1),
                Column("usable", "Usable % of those", 1),
            ],
        )
        self.worth = self._worth(together)
        self.cascades = self._table(
            "cascades",
            "A cascade at other thresholds",
            [
                _SYSTEM,
                Column("pass_below", "Pass below", 2),
                Column("passed_on", "Reach the last %", 0),
                Column("usable", "Usable", 1),
                _SECONDS,
            ],
            "Estimated from its members' own rewrites of each whole text.",
        )
        short = [*dict.fromkeys([self.headline, _JOINT]), _ACCURACY, *self._bleus, _PPL_PAPER, _GM]
        gain = [
            Column("gain", "Change", 1, f"In {self.headline.title}", with_interval=True),
            Column("p", "p", 3),
        ]
        self.ablations = self._table(
            "ablations",
            "Ablations and variants",
            [_SYSTEM, _LEARNT, Column("changes", "Differs by"), _BUDGET, short[0], *gain, *short[1:]],
            f"Change and p compare a row's {self.headline.title} with that of the first row of its group.",
        )
        self.neighbours = self._table(
            "neighbours", "Sentences retrieved, K", [_SYSTEM, Column("k", "K", 0), _BUDGET, *short]
        )
        self.ratings = self._ratings()
        cost = [Column("cpu_seconds", "CPU-seconds", 0), Column("peak_megabytes", "Peak MB", 0), _SPEED]
        self.costs = Table(
            "costs", "Cost of each stage", [Column("stage", "Stage"), *cost], self._rows("costs")
        )
        facts = [{"what": what, "value": value} for what, value in provenance.facts()]
        self.provenance = Table(
            "provenance", "Provenance", [Column("what", "What"), Column("value", "Value")], facts
        )

    def files(self) -> list[Table]:
        """The tables that are written beside the page. None holds a sentence of the corpus."""
        tables = (
            self.leaderboard,
            self.by_direction,
            self.strengths,
            self.answered,
            self.worth,
            self.cascades,
            self.ablations,
            self.neighbours,
        )
        return [table for table in (*tables, self.ratings, self.costs, self.provenance) if table.rows]

    def _rows(self, query: str) -> Rows:
        rows = self._artifacts.query(query)
        is_shortened = any(map(_is_shortened, rows))
        for row in rows:
            row |= row.get("measures", {})
            if not self._provenance.is_english and "measures" in row:
                row |= dict.fromkeys(("fluency", "fluent"), "not measured")
            if is_shortened and row["budget"] is not None:
                row["budget_share"] = 100 * row["budget"]
            if "flags" in row:
                shorter = ["shorter budget"] if _is_shortened(row) else []
                row["remarks"] = "; ".join(row["flags"] + shorter)
        return rows

    def _table(self, name: str, title: str, columns: Sequence[Column], *notes: str) -> Table:
        rows = self._rows(name)
        if any("budget_share" in row for row in rows):
            notes += ("Rows with a budget under 100% trained for less than the preset asks.",)
        return Table(name, title, columns, rows, [*notes, *self._provenance.caption()])

    def _measures(self) -> list[Column]:
        opinions = [
            Column(
                f"{measure}_{judge}", f"{title} ({judge})", 1, f"The same, with {judge} as the style judge"
            )
            for judge in self._provenance.extra_judges
            for measure, title in (("accuracy", "Acc."), ("joint", "Joint"))
        ]
        return [
            _SYSTEM,
            _LEARNT,
            self.headline,
            Column("p", "p", 3, f"Paired bootstrap test of {self.headline.title} against the best system's"),
            Column("style", "Style", 1, "The whole has the target style, and no clause the source's"),
            Column(
                "meaning", "Meaning", 1, f"Pretrained models find the source's {self._provenance.keeps} kept"
            ),
            Column("fluency", "Fluency", 1, "Its words fit their places, and it does not repeat itself"),
            *[_JOINT] * (self.headline != _JOINT),
            Column(
                "fluent", "Fluent", 1, "For Joint: a language model finds it about as likely as its source"
            ),
            Column("kept", "Kept", 1, "For Joint: the source's words are still there"),
            _ACCURACY,
            *opinions,
            *self._bleus,
            Column("ppl", "PPL", 0, "Perplexity under the target style's n-gram model"),
            _PPL_PAPER,
            Column("unknown", "Unk. %", 1, "Per cent of words that the n-gram model has not seen"),
            _GM,
        ]

    def _leaderboard(self, name: str, direction: str, rows: Rows) -> Table:
        minutes = Column(
            "minutes", "Train min.", 1, "CPU-minutes of training, with the shared networks' and the checker's"
        )
        notes = [
            f"{self.headline.title}: {self.headline.meaning.lower()}. Intervals are 95%, by "
            "bootstrap. The best system is in bold, and those that a paired test cannot tell from it "
            "(p at least 0.05) are in italics."
        ]
        if any(row["kind"] == "human" for row in rows):
            notes.append(
                "The human row is each sentence's first reference, scored against its other references."
            )
        columns = [*self._measures(), minutes, _SPEED, Column("remarks", "Remarks")]
        return Table(name, direction, columns, rows, [*notes, *self._provenance.caption()])

    def _worth(self, rows: Rows) -> Table:
        """Each of our systems beside the teacher, if that is one of them."""
        key, ours = self.headline.key, [row for row in rows if row["speed"] and self.headline.key in row]
        teacher = next((row for row in ours if row["method"] == "prompted"), None)
        compared = [
            {
                **row,
                "given_up": teacher[key]["value"] - row[key]["value"],
                "seconds": 1 / row["speed"],
                "faster": row["speed"] / teacher["speed"],
                "asked": 100 * (row["teachers_share"] or 0),
            }
            for row in ours
            if teacher
        ]
        columns = [
            *(_SYSTEM, _LEARNT, self.headline),
            Column("given_up", "Points under the teacher", 1),
            _SECONDS,
            Column("faster", "Times as fast", 1),
            Column("asked", "Teacher asked %", 0),
            Column("minutes", "Train min.", 1),
        ]
        note = (
            "Seconds are of the CPU, and of waiting for a served teacher. The judges stand in for a reader."
        )
        return Table("worth", "Against the teacher", columns, compared, [note, *self._provenance.caption()])

    def _ratings(self) -> Table:
        alphas = {row["aspect"]: ordinal_alpha(row["units"]) for row in self._artifacts.query("agreement")}
        agreement = ", ".join(
            f"{aspect} {alpha:.2f}" for aspect, alpha in alphas.items() if alpha is not None
        )
        columns = [
            _SYSTEM,
            Column("rewrites", "Rewrites", 0),
            *(Column(name, f"{name.title()} ({scale[0]}–{scale[-1]})", 2) for name, scale in ASPECTS.items()),
            Column("success", "Success %", 1),
            Column("outdated", "Left out", 0, "Rated rewrites that the system no longer gives"),
        ]
        notes = [
            "Means of people's ratings. A success has 4 or 5 for each of style, content and fluency.",
            f"Krippendorff's alpha (ordinal): {agreement or 'undefined for these ratings'}.",
        ]
        return Table("ratings", "Human ratings", columns, self._rows("ratings"), notes)


def _is_shortened(row: Mapping[str, Any]) -> bool:
    return row.get("budget") is not None and row["budget"] < 1
