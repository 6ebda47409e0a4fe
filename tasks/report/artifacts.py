"""The workspace's artifacts as the DuckDB views that `views.py` declares.

They are chosen by `params.yaml`, since a removed system's files stay on disk, and handed over as Arrow
tables, since DuckDB would read a path as a pattern.
"""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from restyle.artifacts import layout
from restyle.artifacts.disk import read_json
from restyle.artifacts.parquet import read_table
from restyle.artifacts.schemas.corpus import CASES
from restyle.artifacts.schemas.outputs import OUTPUTS
from restyle.artifacts.schemas.scores import PASS, SCORES, SWEEP_SCORES
from restyle.artifacts.schemas.training import CURVES
from restyle.config.params import Params
from restyle.errors import RestyleError
from restyle.metrics import ratings, verdicts
from restyle.metrics.calibration import Calibrations
from restyle.metrics.database import connect
from restyle.metrics.facts import HUMAN_SCORES, SWEPT_SCORES
from restyle.metrics.sample import sampled_cases
from restyle.nn.config import PretrainConfig
from restyle.releases.readers import workspace_readers
from restyle.releases.records import Event
from restyle.releases.rows import release_rows
from restyle.releases.store import Releases
from restyle.tasks.report.entries import entries, flags_of_runs, runs_table
from restyle.tasks.report.estimates import HEADLINES, by_strength, estimate
from restyle.tasks.report.metrics import with_metrics
from restyle.tasks.report.summary import NO_SCORES
from restyle.tasks.report.views import VIEWS, Part

QUERIES = Path(__file__).parent / "queries"


class Artifacts:
    def __init__(
        self,
        params: Params,
        stale: Collection[str] = (),
        *,
        events: Sequence[Event] | None = None,
        may_be_empty: bool = False,
    ) -> None:
        """The scores of the runs in `stale` are left out. `events` stands for the stored release history."""
        has_corpus = layout.TEST_CASES.exists()
        cases = read_table(layout.TEST_CASES, CASES) if has_corpus else CASES.empty_table()
        wanted = entries(params, read_json(layout.SUMMARY)) if has_corpus else []
        runs = {entry["system"]: _runs(params, entry) for entry in wanted}
        found = {
            run: table
            for entry in wanted
            for run in runs[entry["system"]]
            if run not in stale and (table := _scores(params, run, entry, cases))
        }
        # A row needs its first run, which is the one whose rewrites are shown.
        by_run = {
            system: {run: found[run] for run in names if run in found}
            for system, names in runs.items()
            if system in found
        }
        if not by_run and not may_be_empty:
            raise RestyleError(NO_SCORES)
        left_out = [run for run in (*params.runs, *params.external) if run not in found]
        self.stale = [run for run in left_out if run in stale]
        self.unscored = [run for run in left_out if run not in stale]
        self.has_seeds, self.metrics = params.has_seeds, list(params.metrics)
        ours = [entry["system"] for entry in wanted if entry["system"] in by_run and entry["kind"] == "ours"]
        our_runs = [run for system in ours for run in by_run[system]]
        self.without_attempts = [run for run in our_runs if found[run]["attempt"].null_count]
        seeds = {system: len(by_run[system]) for system in ours if self.has_seeds}
        scored = [
            entry
            | {"flags": flags_of_runs(params, by_run[system]), "seeds": seeds.get(system)}
            | {"sample": len(found[system]) if system in ours and len(found[system]) < len(cases) else None}
            for entry in wanted
            if (system := entry["system"]) in by_run
        ]
        self.headline = next(key for key in HEADLINES if not any(t[key].null_count for t in found.values()))
        is_estimated = self.headline == "acceptable" and bool(found)
        self.calibrations = Calibrations.read() if is_estimated else Calibrations()
        self.readers = workspace_readers(params, self.calibrations, found.values(), may_skip=True)
        self._chances = {run: self.readers.of_attempts(table) for run, table in found.items() if is_estimated}
        settings = {
            "headline": self.headline,
            "pass_mark": PASS,
            "min_quality": params.checking.min_quality,
            "explorer_sentences": min(params.report.explorer_sentences, len(cases)),
        }
        directions = _directions(cases) if by_run else []
        costs = _costs(params, our_runs) if by_run else []
        self.environments = [cost.get("environment") for cost in costs if "cpu_seconds" in cost]
        keys = {run: {"system": system, "run": run} for system in by_run for run in by_run[system]}
        outputs = _existing(
            layout.OUTPUTS, [run for run in keys if run in (*our_runs, *params.external)], OUTPUTS
        )
        curves = _existing(layout.CURVES, [cost["stage"] for cost in costs], CURVES)
        masks = [mask for _, mask in directions]

        self.database = connect()
        self.register(
            "scores", *(_labelled(self._with_chances(run, found[run]), key) for run, key in keys.items())
        )
        self.register(
            "outputs", *(_labelled(_placed(params, run, table), keys[run]) for run, table in outputs.items())
        )
        self.register("cases", _numbered(cases))
        by_run, values, self.metric_gaps = with_metrics(params, by_run)
        self.register(
            "metrics", *(_labelled(table, keys[run] | {"metric": name}) for run, name, table in values)
        )
        self._estimate = partial(
            estimate,
            scored,
            by_run,
            chances=self._chances,
            resamples=params.report.resamples,
            seed=params.seed,
        )
        self._rows = {system: found[system]["case"].to_numpy() for system in by_run}
        self._count = len(cases)
        self.register("estimates", self._estimate(masks))
        self.register("directions", [{"direction": n, "label": d[0]} for n, d in enumerate(directions)])
        self.register("entries", scored)
        self.register("runs", runs_table(params, our_runs))
        self.register("strengths", by_strength(_existing(SWEPT_SCORES, ours, SWEEP_SCORES)))
        self.register("costs", costs)
        self.register(
            "curves",
            *(
                _labelled(_numbered(table, "line"), {key: cost[key] for key in ("system", "run", "stage")})
                for cost in costs
                if (table := curves.get(cost["stage"]))
            ),
        )
        self.register("rating_key", ratings.read_key())
        self.register("ratings", ratings.read_ratings())
        self.register("verdicts", verdicts.verdict_table(verdicts.read_verdicts()))
        self.events = events or Releases().recovered_events()
        self.live = (events[-1].release or events[-1].previous) if events else Releases().live()
        self.register("releases", release_rows(Releases(), self.events))
        self.register("settings", [settings])

    def on_rows_of(self, system: str) -> dict[str, dict[str, float]]:
        """The headline figure, on the test rows that one system was scored on, of each that has them all."""
        rows = self._rows[system]
        found = self._estimate([np.isin(np.arange(self._count), rows)]).to_pylist()
        return {
            row["system"]: {part: row[part] for part in ("value", "low", "high", "spread")}
            for row in found
            if row["measure"] == self.headline and np.isin(rows, self._rows[row["system"]]).all()
        }

    def _with_chances(self, run: str, scores: pa.Table) -> pa.Table:
        if self._chances:
            columns = pa.array(self._chances[run].values), pa.array(self.readers.of_sources(scores).values)
        else:
            columns = scores[self.headline].cast(pa.float64()), pa.nulls(len(scores), pa.float64())
        return scores.append_column("chance", columns[0]).append_column("source_chance", columns[1])

    def register(self, view: str, *parts: Part) -> None:
        self.database.register(view, VIEWS[view].table(parts))

    def query(self, name: str, **parameters: Any) -> list[dict[str, Any]]:
        """The rows of `queries/NAME.sql`, which is given those of the parameters that it names."""
        [statement] = self.database.extract_statements((QUERIES / f"{name}.sql").read_text(encoding="utf-8"))
        result = self.database.execute(
            statement, {key: parameters[key] for key in statement.named_parameters}
        )
        columns = [column[0] for column in result.description]
        return [dict(zip(columns, row, strict=True)) for row in result.fetchall()]


def _runs(params: Params, entry: Mapping[str, Any]) -> list[str]:
    return list(params.runs_of(entry["system"])) if entry["kind"] == "ours" else [entry["system"]]


def _scores(params: Params, run: str, entry: Mapping[str, Any], cases: pa.Table) -> pa.Table | None:
    """None if they are missing, or of another test set."""
    is_human = entry["kind"] == "human"
    path = HUMAN_SCORES if is_human else layout.SCORES / f"{run}.parquet"
    if not path.exists():
        return None
    scores, key = read_table(path, SCORES), ["source", "target"]
    if is_human:
        cases = cases.filter(np.array([bool(references) for references in cases["references"].to_pylist()]))
    elif most := params.test_rows_of(run):
        cases = cases.take(list(sampled_cases(most)))
    return scores if scores.select(key).equals(cases.select(key)) else None


def _directions(cases: pa.Table) -> list[tuple[str, np.ndarray]]:
    """A label and a mask for all the cases, then for each direction if there are several."""
    pairs = list(zip(cases["style"].to_pylist(), cases["target"].to_pylist(), strict=True))
    apart = [(" → ".join(pair), np.array([other == pair for other in pairs])) for pair in sorted(set(pairs))]
    return apart if len(apart) == 1 else [("All directions", np.ones(len(cases), bool)), *apart]


def _costs(params: Params, ours: list[str]) -> list[dict[str, Any]]:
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
        *((task, system) for system in trained for task in ("index", "train")),
        *(("transfer", name) for name in ours),
        ("evaluate", "cases"),
    ]
    rows = []
    for position, (task, owner) in enumerate(stages):
        stage = task if task in ("checker", "teacher", "pairs") else f"{task}-{owner}"
        path = layout.COSTS / f"{stage}.json"
        run = owner if task in ("index", "train", "transfer") else None
        rows.append(
            (read_json(path) if path.exists() else {})
            | {"system": run and params.owner_of(run), "run": run}
            | {"stage": stage, "position": position, "task": task, "owner": owner}
        )
    return rows


def _existing(folder: Path, names: list[str], schema: pa.Schema) -> dict[str, pa.Table]:
    paths = {name: folder / f"{name}.parquet" for name in names}
    return {name: read_table(path, schema) for name, path in paths.items() if path.exists()}


def _numbered(table: pa.Table, name: str = "case") -> pa.Table:
    return table.append_column(name, pa.array(range(len(table)), pa.int32()))


def _placed(params: Params, run: str, outputs: pa.Table) -> pa.Table:
    """With each row's place in the test set, of which a slow system has only a sample."""
    rows = list(sampled_cases(most)) if (most := params.test_rows_of(run)) else []
    return (
        outputs.append_column("case", pa.array(rows, pa.int32()))
        if len(rows) == len(outputs)
        else _numbered(outputs)
    )


def _labelled(table: pa.Table, labels: Mapping[str, str | None]) -> pa.Table:
    for name, label in labels.items():
        table = table.append_column(name, pa.repeat(pa.scalar(label, pa.string()), len(table)))
    return table
