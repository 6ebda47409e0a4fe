"""The views that the report's queries and `restyle query` read. docs/sql.md is written from them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import pyarrow as pa

from restyle.artifacts.parquet import column
from restyle.artifacts.schemas.corpus import CASES
from restyle.artifacts.schemas.outputs import OUTPUTS
from restyle.artifacts.schemas.scores import METRIC_VALUES, RATING_KEY, RATINGS, SCORES, VERDICTS
from restyle.artifacts.schemas.training import CURVES
from restyle.tasks.report.entries import ENTRIES, RUN, RUNS, SYSTEM
from restyle.tasks.report.estimates import DIRECTION, ESTIMATES, STRENGTHS

Part: TypeAlias = pa.Table | Sequence[Mapping[str, Any]]

# The files keep these names, which are reserved words of SQL.
_RENAMED = {"case": "case_id", "references": "refs"}


class View(NamedTuple):
    meaning: str
    columns: Iterable[pa.Field]

    def table(self, parts: Iterable[Part] = ()) -> pa.Table:
        """One table of all the parts' rows, with the names that SQL has for the columns."""
        stored = pa.schema(self.columns)
        tables = [
            part.select(stored.names).cast(stored)
            if isinstance(part, pa.Table)
            else pa.Table.from_pylist(part, stored)
            for part in parts
        ]
        whole = pa.concat_tables(tables or [stored.empty_table()])
        return whole.cast(stored).rename_columns([_RENAMED.get(name, name) for name in stored.names])


_CASE = SCORES.field("case")
_STAGE = [
    column("system", pa.string(), "The system or variant. Null for a stage that systems share"),
    RUN,
    column("stage", pa.string(), "Such as `train-pto`, `pretrain-forward` or `checker`"),
]
_COSTS = [
    *_STAGE,
    column("position", pa.int32(), "The stage's place in the pipeline"),
    column("task", pa.string(), "The kind of stage, such as `train`, `transfer` or `judges`"),
    column("owner", pa.string(), "The run, the network or the judge that the stage is for"),
    column("cpu_seconds", pa.float64(), "Its CPU time"),
    column("peak_megabytes", pa.float64(), "Its peak memory"),
    column("sentences_per_cpu_second", pa.float64(), "For `transfer`, the speed of rewriting"),
    column("teachers_share", pa.float64(), "For `transfer`, the teacher's answers for each sentence"),
]
_MEASURES = pa.map_(pa.string(), pa.float64())
_RELEASES = [
    column("system", pa.string(), "The system or variant that was retrained"),
    column("event", pa.int32(), "The event's place in the history, from 1"),
    column("time", pa.timestamp("us"), "When it happened, in UTC"),
    column("action", pa.string(), "`released`, `refused` or `rolled back`"),
    column("release", pa.int32(), "The release that became live. Null for a refusal"),
    column("previous", pa.int32(), "The release that was live before"),
    column("reasons", pa.list_(pa.string()), "Why the gate refused"),
    column("damage", pa.string(), "What was wrong with `previous`, if that caused a rollback"),
    column("acceptable", pa.float64(), "The per cent of the gate's rows that a reader would accept"),
    *(
        column(name, pa.float64(), f"The per cent of the gate's rows that pass `{name}`")
        for name in ("usable", "style", "meaning", "fluency", "joint")
    ),
    column("measures", _MEASURES, "All that the gate measured of the model, as in `measures['self_bleu']`"),
    column("live_measures", _MEASURES, "The same of `previous`, on the same rows"),
    column("p", pa.float64(), "Of a paired test of the two models' `acceptable`, or earlier `usable`"),
    column("notes", pa.list_(pa.string()), "What the gate could not tell"),
    column("gate_rows", pa.int64(), "How many test rows the gate scored"),
    column(
        "judge_accuracy", pa.float64(), "The per cent of held-out sentences that the style judge got right"
    ),
    column("sentences", pa.int64(), "How many sentences the data had, apart from the test set"),
    column("sentences_by_style", pa.map_(pa.string(), pa.int64()), "The same for each style"),
    column("accepted_loss", pa.bool_(), "The data had lost rows, and `--accept-data-loss` was given"),
    column("model", pa.string(), "The model's checksum. Null if the data was refused before training"),
    column("data_hash", pa.string(), "A hash of the data"),
    column("commit", pa.string(), "The workspace's commit"),
    column("judges", pa.string(), "A hash of the judges. Compare scores only where it is the same"),
    column("test_rows", pa.string(), "A hash of the test rows. Compare scores only where it is the same"),
    column("report", pa.string(), "The folder of that retrain's report"),
]
_SETTINGS = [
    column(
        "headline",
        pa.string(),
        "The measure that ranks systems: `acceptable`, or for older scores `usable` or `joint`",
    ),
    column("pass_mark", pa.float64(), "The least `meaning` and `fluency` that pass"),
    column("min_quality", pa.float64(), "`checking.min_quality`"),
    column("explorer_sentences", pa.int64(), "How many test cases the report's page holds"),
]

VIEWS = {
    "scores": View(
        "What the judges say of each run's rewrite of each test case, from `data/scores/`.",
        [
            *(SYSTEM, RUN, *SCORES),
            column(
                "chance",
                pa.float64(),
                "`acceptable`, corrected by the verdicts. For older scores, the headline's 0 or 1",
            ),
            column("source_chance", pa.float64(), "The same for `source_acceptable`. Null for older scores"),
        ],
    ),
    "outputs": View(
        "Each run's rewrite of each test case, from `data/outputs/`. "
        "For outputs made elsewhere, the columns after `output` are null.",
        [SYSTEM, RUN, _CASE, *OUTPUTS],
    ),
    "metrics": View(
        "What each [metric of a plugin](extending.md) says of each rewrite, from `data/scores/metrics/`.",
        [SYSTEM, RUN, _CASE, column("metric", pa.string(), "Its name"), METRIC_VALUES.field("value")],
    ),
    "cases": View("The test set.", [_CASE, *CASES]),
    "estimates": View(
        "Each measure of each system, with its interval and tests. These are the report's figures.", ESTIMATES
    ),
    "directions": View(
        "The directions of `estimates`.", [DIRECTION, column("label", pa.string(), "Its styles")]
    ),
    "entries": View("A row for each system that has scores.", ENTRIES),
    "runs": View("A row for each seed of each system and variant.", RUNS),
    "strengths": View(
        "Each first run's attempts at several strengths, on a part of the test set.", STRENGTHS
    ),
    "curves": View(
        "Each point that training logged, from `data/curves/`.",
        [*_STAGE, *CURVES, column("line", pa.int32(), "The order in which the stage logged its points")],
    ),
    "costs": View("A row for each stage that trains or rewrites, from `data/costs/`.", _COSTS),
    "releases": View(
        "A row for each event of `releases/history.json`. A rollback has the scores and the data of the "
        "release that it went back to. What an earlier version of restyle did not record is null.",
        _RELEASES,
    ),
    "ratings": View("What each rater said of each item.", RATINGS),
    "rating_key": View("Which systems wrote each item.", RATING_KEY),
    "verdicts": View(
        "Each rater's latest verdict on each rewrite, from `ratings/verdicts.parquet`.", VERDICTS
    ),
    "settings": View("One row, with what the report's queries need of the settings.", _SETTINGS),
}
