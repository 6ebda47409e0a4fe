"""Which tables the report has, and what is said under them."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from restyle.artifacts.schemas.scores import ASPECTS
from restyle.metrics.custom import PREFIX
from restyle.metrics.ratings import ordinal_alpha
from restyle.tasks.report.artifacts import Artifacts
from restyle.tasks.report.columns import (
    ACCEPTABLE,
    ACCURACY,
    BUDGET,
    CHECKED_ACCURACY,
    DIRECTION,
    GM,
    HEADLINES,
    JOINT,
    LEARNT,
    MINUTES,
    PPL_PAPER,
    REMARKS,
    SECONDS,
    SEEDS,
    SPEED,
    SYSTEM,
    bleus,
    headline_and_tests,
    metric_column,
    other_measures,
)
from restyle.tasks.report.estimates import UNRANKED_KINDS
from restyle.tasks.report.history import History
from restyle.tasks.report.provenance import Provenance
from restyle.tasks.report.tables import SIGNIFICANCE, Column, Row, Rows, Table

WITHIN_SPREAD = "within the spread"

STRENGTH = "Strength is the option of that name: at 0 a model edits as little as it can, and at 1 as much."
LEAST_QUALITY = (
    "Least quality is the setting checking.min_quality: a rewrite that the model itself rates lower is "
    "called failed, and is not answered."
)

_MARKS = (
    "Bold is the best figure in its column, and italics are those that a paired test cannot tell from it "
    f"(p at least {SIGNIFICANCE}). Low and high are the ends of a 95% interval, by bootstrap. "
    "That of Acceptable also allows for the judges' error."
)
_SPREAD = (
    "A row with several seeds is their mean, and ± is their spread: the sample standard deviation. "
    "A difference counts only if it is also larger than the two rows' spreads together."
)
_MARKS_WITH_SEEDS = "Figures within the spread of the best are in italics too."
_ATTEMPTS = (
    "Acceptable, accuracy, BLEU, chrF, perplexity, unknown words and GM are of every attempt, as in the "
    "papers, while Usable, Joint, their tests and Acc. checked are of what a user gets, after the checker "
    "has left some sentences alone."
)
_FIRST_SEED = "A system with several seeds is shown by its first."


class Board(NamedTuple):
    """The page's leaderboard of one direction, or of all: two tables, so that each fits on paper."""

    direction: str
    ranking: Table
    measures: Table


class Contents:
    def __init__(self, artifacts: Artifacts, provenance: Provenance) -> None:
        self._artifacts, self._provenance = artifacts, provenance
        self._bleus = bleus(provenance.data["references"])
        self.content = self._bleus[-1]
        self.headline = HEADLINES[artifacts.headline]
        self._tests = headline_and_tests(self.headline, provenance)
        self._others = [*other_measures(self.headline, provenance), *map(metric_column, artifacts.metrics)]
        self._first_seed = [_FIRST_SEED] * artifacts.has_seeds

        rows = self._rows("leaderboard")
        self.boards = [
            self._board([*group]) for _, group in groupby(rows, lambda row: row["direction_number"])
        ]
        together, measures = self.boards[0].ranking, [SYSTEM, LEARNT, SEEDS, *self._tests, *self._others]
        overall, apart, notes = together.rows, rows[len(together.rows) :], together.notes
        columns = [*measures, MINUTES, SPEED, REMARKS]
        self.leaderboard = self._table("leaderboard", together.title, columns, overall, *notes)
        self.by_direction = self._table("directions", "Each direction", [DIRECTION, *measures], apart, *notes)
        self.strengths = self._table(
            "strengths",
            "Style and content by strength",
            [SYSTEM, Column("strength", "Strength", 2, STRENGTH), ACCURACY, *self._bleus],
            self._rows("strengths"),
            "Of every attempt, on an evenly spaced part of the test set.",
            STRENGTH,
            *self._first_seed,
        )
        self.answered, self.worth, self.cascades = self._answered(), self._worth(), self._cascades()
        self.ablations, self.neighbours = self._ablations()
        self.seeds, self.ratings = self._seeds(), self._ratings()
        self.history = History(artifacts.query("releases"))
        cost = [Column("cpu_seconds", "CPU-seconds", 0), Column("peak_megabytes", "Peak MB", 0), SPEED]
        self.costs = Table(
            "costs", "Cost of each stage", [Column("stage", "Stage"), *cost], self._rows("costs")
        )
        facts = [
            {"what": what, "value": value}
            for what, value in provenance.details(artifacts.environments).items()
        ]
        self.provenance = Table(
            "provenance", "Provenance", [Column("what", "What"), Column("value", "Value")], facts
        )

    def files(self) -> list[Table]:
        """The tables that are written beside the page. None holds a sentence of the corpus."""
        results = self.leaderboard, self.by_direction, self.seeds, self.strengths, self.answered, self.ratings
        comparisons = self.worth, self.cascades, self.ablations, self.neighbours
        records = self.history.events, self.costs, self.provenance
        return [table for table in (*results, *comparisons, *records) if table.rows]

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
                sample = [f"on {row['sample']} of the test rows"] if row["sample"] else []
                row["remarks"] = "; ".join(row["flags"] + shorter + sample)
        return rows

    def _table(
        self,
        name: str,
        title: str,
        columns: Sequence[Column],
        rows: Rows,
        *notes: str,
        sentences: int | None = None,
    ) -> Table:
        if CHECKED_ACCURACY in columns:
            notes += (_ATTEMPTS,)
        if any(column.key.startswith(PREFIX) for column in columns):
            notes += tuple(self._artifacts.metric_gaps)
        if BUDGET in columns and any("budget_share" in row for row in rows):
            notes += ("Rows with a budget under 100% trained for less than the preset asks.",)
        if SEEDS in columns and _SPREAD not in notes and any((row["seeds"] or 0) > 1 for row in rows):
            notes += (_SPREAD, *[_MARKS_WITH_SEEDS] * (_MARKS in notes))
        return Table(name, title, columns, rows, notes, self._provenance.caption(sentences))

    def _board(self, rows: Rows) -> Board:
        direction, count = rows[0]["direction"], rows[0]["sentences"]
        notes = [f"{self.headline.title}: {self.headline.meaning.lower()}.", _MARKS]
        if any(row["kind"] == "human" for row in rows):
            notes.append(
                "The human row is each sentence's first reference, scored against its other references."
            )
        if any(row["kind"] in UNRANKED_KINDS for row in rows):
            notes.append("Neither people's rewrites nor a copy of the input can be the best.")
        ranking = [SYSTEM, SEEDS, *self._tests, MINUTES, SPEED, LEARNT, REMARKS]
        return Board(
            direction,
            self._table("ranking", f"Leaderboard: {direction}", ranking, rows, *notes, sentences=count),
            self._table(
                "measures",
                f"Other measures: {direction}",
                [SYSTEM, SEEDS, *self._others],
                rows,
                _MARKS,
                sentences=count,
            ),
        )

    def _seeds(self) -> Table:
        measures = [column for column in (*self._tests, *self._others) if column.key != "p"]
        columns = [
            SYSTEM._replace(title="Run"),
            Column("owner", "System"),
            Column("seed", "Seed", 0),
            *measures,
        ]
        return self._table("seeds", "Each seed", columns, self._rows("seeds"))

    def _answered(self) -> Table:
        columns = [
            SYSTEM,
            Column("min_quality", "Least quality", 2, LEAST_QUALITY),
            Column("answered", "Answered %", 1),
            Column("acceptable", f"{self.headline.title} % of those", 1),
            *[Column("usable", "Usable % of those", 1)] * (self.headline == ACCEPTABLE),
        ]
        return self._table(
            "answered",
            f"{self.headline.title} against answered",
            columns,
            self._rows("answered"),
            LEAST_QUALITY,
            *self._first_seed,
        )

    def _worth(self) -> Table:
        """Each of our systems beside the teacher, if that is one of them, on the rows that it rewrote."""
        key = self.headline.key
        ours = [row for row in self.leaderboard.rows if row["speed"] and key in row]
        teacher = next((row for row in ours if row["method"] == "prompted"), None)
        figures = self._artifacts.on_rows_of(teacher["system"]) if teacher else {}
        count = teacher and teacher["sample"]
        compared = [
            {
                **row,
                key: figures[row["system"]],
                "given_up": figures[teacher["system"]]["value"] - figures[row["system"]]["value"],
                "seconds": 1 / row["speed"],
                "faster": row["speed"] / teacher["speed"],
                "asked": 100 * (row["teachers_share"] or 0),
            }
            for row in ours
            if teacher and row["system"] in figures
        ]
        columns = [
            *(SYSTEM, LEARNT, SEEDS, self.headline),
            Column("given_up", "Points under the teacher", 1),
            SECONDS,
            Column("faster", "Times as fast", 1),
            Column("asked", "Teacher asked %", 0),
            MINUTES,
        ]
        note = (
            f"The teacher is {teacher and teacher['system']}, and all are scored on the same "
            f"{count or self._provenance.test_sentences:,} test rows. Seconds are of the CPU, and of "
            "waiting for a served teacher. The judges stand in for a reader."
        )
        return self._table("worth", "Against the teacher", columns, compared, note, sentences=count or None)

    def _cascades(self) -> Table:
        columns = [
            SYSTEM,
            Column("pass_below", "Pass below", 2),
            Column("passed_on", "Reach the last %", 0),
            Column("acceptable", self.headline.title, 1),
            *[Column("usable", "Usable", 1)] * (self.headline == ACCEPTABLE),
            SECONDS,
        ]
        note = (
            "A text goes on to the next member while its best quality is under decoding.cascade.pass_below. "
            "Estimated from the members' own rewrites of each whole text."
        )
        return self._table(
            "cascades",
            "A cascade at other thresholds",
            columns,
            self._rows("cascades"),
            note,
            *self._first_seed,
        )

    def _ablations(self) -> tuple[Table, Table]:
        headline, title = self.headline, self.headline.title
        others = [
            *[JOINT._replace(with_interval=False)] * (headline != JOINT),
            ACCURACY,
            CHECKED_ACCURACY,
            *self._bleus,
            PPL_PAPER,
            GM,
        ]
        change = Column("gain", "Change", 1, f"In {title}", with_interval=True)
        changes = [
            *(SYSTEM, LEARNT, Column("changes", "Differs by"), Column("parent", "Against"), BUDGET, SEEDS),
            *(headline._replace(with_interval=False), change, Column("p", "p", 3)),
            *(Column("verdict", "Verdict"), *others),
        ]
        note = f"Change and p compare a row's {title} with that of the system under Against."
        ks = [SYSTEM, Column("k", "K", 0), BUDGET, SEEDS, headline, *others]
        rows = self._rows("ablations")
        if self._artifacts.has_seeds:
            rows = [{**row, "verdict": _verdict(row)} for row in rows]
        return (
            self._table("ablations", "Ablations and variants", changes, rows, note),
            self._table("neighbours", "Sentences retrieved, K", ks, self._rows("neighbours")),
        )

    def _ratings(self) -> Table:
        alphas = {row["aspect"]: ordinal_alpha(row["units"]) for row in self._artifacts.query("agreement")}
        agreement = ", ".join(
            f"{aspect} {alpha:.2f}" for aspect, alpha in alphas.items() if alpha is not None
        )
        columns = [
            SYSTEM,
            Column("rewrites", "Rewrites", 0),
            *(Column(name, f"{name.title()} ({scale[0]}–{scale[-1]})", 2) for name, scale in ASPECTS.items()),
            Column("success", "Success %", 1),
            Column("outdated", "Left out", 0, "Rated rewrites that the system no longer gives"),
        ]
        notes = [
            "Means of people's ratings. A success has 4 or 5 for each of style, content and fluency.",
            f"Krippendorff's alpha (ordinal): {agreement or 'undefined for these ratings'}.",
            *self._first_seed,
        ]
        return Table("ratings", "Human ratings", columns, self._rows("ratings"), notes)


def _verdict(ablation: Row) -> str | None:
    if not ablation["gain"]:
        return None
    if ablation["p"] >= SIGNIFICANCE:
        return "within noise"
    if ablation["is_within_spread"]:
        return WITHIN_SPREAD
    return "better" if ablation["gain"]["value"] > 0 else "worse"


def _is_shortened(row: Row) -> bool:
    return row.get("budget") is not None and row["budget"] < 1
