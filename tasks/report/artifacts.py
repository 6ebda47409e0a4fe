"""The workspace's artifacts as DuckDB tables.

They are chosen by `params.yaml`, since a removed system's files stay on disk, and handed over as Arrow
tables, since DuckDB would read a path as a pattern.
"""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from restyle.artifacts import layout
from restyle.artifacts.disk import read_json
from restyle.artifacts.parquet import read_table
from restyle.artifacts.schemas.corpus import CASES
from restyle.artifacts.schemas.outputs import OUTPUTS
from restyle.artifacts.schemas.scores import SCORES, SWEEP_SCORES
from restyle.artifacts.schemas.training import CURVES
from restyle.config.params import Params
from restyle.errors import RestyleError
from restyle.metrics import ratings
from restyle.metrics.database import connect
from restyle.metrics.facts import HUMAN_SCORES, SWEPT_SCORES
from restyle.nn.config import PretrainConfig
from restyle.tasks.report.entries import ENTRIES, entries, flags_of_runs, runs_table
from restyle.tasks.report.estimates import by_strength, estimate

_QUERIES = Path(__file__).parent / "queries"
_NOTHING_SCORED = "there are no scores to report yet: make them with `restyle run`"
_STAGES = pa.schema(
    [
        ("stage", pa.string()),
        ("position", pa.int32()),
        ("step", pa.string()),
        ("owner", pa.string()),
        *(
            (name, pa.float64())
            for name in ("cpu_seconds", "peak_megabytes", "sentences_per_cpu_second", "teachers_share")
        ),
    ]
)


class Artifacts:
    def __init__(self, params: Params, stale: Collection[str] = ()) -> None:
        """The scores of the runs in `stale` count as missing."""
        if not layout.TEST_CASES.exists():
            raise RestyleError(_NOTHING_SCORED)
        cases = read_table(layout.TEST_CASES, CASES)
        wanted = entries(params, read_json(layout.SUMMARY))
        runs = {entry["system"]: _runs(params, entry) for entry in wanted}
        found = {
            run: table
            for entry in wanted
            for run in runs[entry["system"]]
            if run not in stale and (table := _scores(run, entry, cases))
        }
        # A row needs its first run, which is the one whose rewrites are shown.
        scores = {system: found[system] for system in runs if system in found}
        if not scores:
            raise RestyleError(_NOTHING_SCORED)
        by_run = {system: {run: found[run] for run in runs[system] if run in found} for system in scores}
        expected = (run for entry in wanted if entry["kind"] != "human" for run in runs[entry["system"]])
        self.unscored = [run for run in expected if run not in found]
        self.has_seeds = params.has_seeds
        ours = [entry["system"] for entry in wanted if entry["system"] in scores and entry["kind"] == "ours"]
        our_runs = [run for system in ours for run in by_run[system]]
        self.without_attempts = [run for run in our_runs if found[run]["attempt"].null_count]
        seeds = {system: len(by_run[system]) for system in ours if self.has_seeds}
        scored = [
            entry | {"flags": flags_of_runs(params, by_run[system]), "seeds": seeds.get(system)}
            for entry in wanted
            if (system := entry["system"]) in scores
        ]
        # Scores from an earlier release have no `usable`.
        self.headline = "joint" if any(table["usable"].null_count for table in found.values()) else "usable"
        labels, masks = zip(*_directions(cases), strict=True)
        stages = _stages(params, our_runs)
        tables = {
            "cases": cases.append_column("case", pa.array(range(len(cases)), pa.int32())),
            "entries": pa.Table.from_pylist(scored, ENTRIES),
            "runs": runs_table(params, our_runs),
            "directions": pa.table({"direction": range(len(labels)), "label": list(labels)}),
            "scores": _stacked(scores, SCORES),
            "outputs": _stacked(_existing(layout.OUTPUTS, ours, OUTPUTS), OUTPUTS),
            "estimates": estimate(scored, by_run, masks, params.report.resamples, params.seed),
            "strengths": by_strength(_existing(SWEPT_SCORES, ours, SWEEP_SCORES)),
            "stages": stages,
            "curves": _stacked(
                _existing(layout.CURVES, stages["stage"].to_pylist(), CURVES), CURVES, "stage"
            ),
            "rating_key": ratings.read_key(),
            "ratings": ratings.read_ratings(),
        }
        self._database = connect()
        for name, table in tables.items():
            self._database.register(name, table)
        self._database.execute("SET VARIABLE headline = ?", [self.headline])
        self._database.execute("SET VARIABLE min_quality = ?", [params.checking.min_quality])

    def query(self, name: str, **parameters: Any) -> list[dict[str, Any]]:
        """The rows of `queries/NAME.sql`."""
        result = self._database.execute((_QUERIES / f"{name}.sql").read_text(encoding="utf-8"), parameters)
        columns = [column[0] for column in result.description]
        return [dict(zip(columns, row, strict=True)) for row in result.fetchall()]


def _runs(params: Params, entry: Mapping[str, Any]) -> list[str]:
    return list(params.runs_of(entry["system"])) if entry["kind"] == "ours" else [entry["system"]]


def _scores(run: str, entry: Mapping[str, Any], cases: pa.Table) -> pa.Table | None:
    """None if they are missing, or of another test set."""
    is_human = entry["kind"] == "human"
    path = HUMAN_SCORES if is_human else layout.SCORES / f"{run}.parquet"
    if not path.exists():
        return None
    scores, key = read_table(path, SCORES), ["source", "target"]
    if is_human:
        cases = cases.filter(np.array([bool(references) for references in cases["references"].to_pylist()]))
    return scores if scores.select(key).equals(cases.select(key)) else None


def _directions(cases: pa.Table) -> list[tuple[str, np.ndarray]]:
    """A label and a mask for all the cases, then for each direction if there are several."""
    pairs = list(zip(cases["style"].to_pylist(), cases["target"].to_pylist(), strict=True))
    apart = [(" → ".join(pair), np.array([other == pair for other in pairs])) for pair in sorted(set(pairs))]
    return apart if len(apart) == 1 else [("All directions", np.ones(len(cases), bool)), *apart]


def _stages(params: Params, ours: list[str]) -> pa.Table:
    systems = list(map(params.system_of, ours))
    trained = dict.fromkeys(
        [*systems, *(member for system in systems for member in params.training_of(system).members)]
    )
    needed = {name for system in trained for name in params.training_of(system).needs}
    extras = [f"extra-{name}" for name in params.evaluation.extra_judges]
    stages = [
        *(("pretrain", name) for name in PretrainConfig.model_fields if name in needed),
        *(("judges", name) for name in ("style", "ngram", *extras)),
        ("checker", "checker"),
        # A small start's checker, which every system has, learns from the teacher too.
        *[("teacher", "checker" if params.is_small_start else "pairs")]
        * (params.is_small_start or "pairs" in needed),
        *[("pairs", "pairs")] * ("pairs" in needed),
        *(("offers", name) for name in params.pairs.systems if "pairs" in needed),
        *((step, system) for system in trained for step in ("index", "train")),
        *(("transfer", name) for name in ours),
    ]
    rows = []
    for position, (step, owner) in enumerate(stages):
        stage = step if step in ("checker", "teacher", "pairs") else f"{step}-{owner}"
        path = layout.COSTS / f"{stage}.json"
        cost = read_json(path) if path.exists() else {}
        rows.append(cost | {"stage": stage, "position": position, "step": step, "owner": owner})
    return pa.Table.from_pylist(rows, _STAGES)


def _existing(folder: Path, names: list[str], schema: pa.Schema) -> dict[str, pa.Table]:
    paths = {name: folder / f"{name}.parquet" for name in names}
    return {name: read_table(path, schema) for name, path in paths.items() if path.exists()}


def _stacked(tables: Mapping[str, pa.Table], schema: pa.Schema, key: str = "system") -> pa.Table:
    """One table, with each part's name under `key` and its rows' numbers under `line`."""
    return pa.concat_tables(
        table.append_column(key, pa.repeat(name, len(table))).append_column(
            "line", pa.array(range(len(table)), pa.int32())
        )
        for name, table in (tables or {"": schema.empty_table()}).items()
    )
