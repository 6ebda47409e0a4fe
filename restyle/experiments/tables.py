"""An experiment's records as tables: Markdown in the paper's layout, and CSV."""

import csv
import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

from restyle.experiments.catalogue import HUMAN, Experiment, Measure, Part, Row, runs_of
from restyle.experiments.records import Record, Records
from restyle.metrics.spread import Spread, is_beyond, spread_of

LEGEND = (
    "The figures in parentheses are the paper's, under its own judges. The others are under ours, as the "
    "mean ± the standard deviation over seeds. A difference is beyond the spread if it is more than the sum "
    "of the two deviations."
)
_DIGITS = {"accuracy": 1, "self_bleu": 2, "ref_bleu": 2, "ppl_paper": 0, "gm": 2, "topic_fit": 1}


@dataclass(frozen=True)
class Result:
    """A row with the runs that it has so far."""

    row: Row
    outputs: str  # whose they are
    wanted: int
    done: dict[str, Record]

    @property
    def spreads(self) -> dict[str, Spread]:
        scores = [record.scores for record in self.done.values()]
        shared = [key for key in _DIGITS if scores and all(key in run for run in scores)]
        return {key: spread_of(run[key] for run in scores) for key in shared}


def results_of(part: Part, records: Records) -> list[Result]:
    kinds = {name: entry.kind for name, entry in records.params.external.items()}
    whose = {None: "none: the paper's figures", HUMAN: "people's"} | kinds
    results = []
    for row in part.rows:
        runs = runs_of(records.params, row)
        done = {run: record for run in runs if (record := records.get(run))}
        results.append(Result(row, whose.get(row.system, "ours"), len(runs), done))
    return results


def as_markdown(experiment: Experiment, part: Part, results: Sequence[Result]) -> str:
    titles = experiment.measures
    lines = [[part.title, "Outputs", "Runs", *titles.values()]]
    for result in results:
        spreads, reported = result.spreads, experiment.reported(result.row)
        cells = [_cell(key, spreads.get(key), reported.get(key)) for key in titles]
        lines.append([result.row.title, result.outputs, _progress(result), *cells])
    if full := _full(part, results):
        lines[0].append(f"Beyond the spread, against {full.row.title}")
        for line, result in zip(lines[1:], results, strict=True):
            differences = _differences(experiment, result, full)
            line.append(", ".join(f"{titles[key]} {way}" for key, way in (differences or {}).items()))
            line[-1] = line[-1] or "nothing" * (differences is not None)
    return "".join(_aligned(lines, figures=range(3, 3 + len(titles))))


def as_csv(experiment: Experiment, part: Part, results: Sequence[Result]) -> str:
    """`benchmarks/results.py` takes this form. `NAME_reported` is the paper's figure."""
    columns = [key + end for key in _DIGITS for end in ("", "_spread", "_reported")]
    text, full = io.StringIO(), _full(part, results)
    writer = csv.DictWriter(
        text, ["system", "learnt_from", "seeds", *columns, "minutes", "differs"], lineterminator="\n"
    )
    writer.writeheader()
    for result in results:
        row = {"system": result.row.system or result.row.title.lower(), "seeds": str(len(result.done))}
        row["learnt_from"] = "labels" * (result.outputs in ("ours", "published"))
        for key, spread in result.spreads.items():
            row[key] = f"{spread.mean:.3f}"
            row[f"{key}_spread"] = f"{spread.deviation:.3f}" * (spread.count > 1)
        reported = experiment.reported(result.row)
        row |= {f"{key}_reported": figure for key, figure in reported.items() if figure != "N/A"}
        if minutes := [sum(run.cpu_minutes.values()) for run in result.done.values() if run.cpu_minutes]:
            row["minutes"] = f"{fmean(minutes):.1f}"
        row["differs"] = " ".join((full and _differences(experiment, result, full)) or ())
        writer.writerow(row)
    return text.getvalue()


def _full(part: Part, results: Sequence[Result]) -> Result | None:
    return next((result for result in results if part.full and result.row.system == part.full), None)


def _differences(experiment: Experiment, result: Result, full: Result) -> dict[Measure, str] | None:
    """None where there is nothing to compare: one run shows no spread."""
    if result is full or min(len(result.done), len(full.done)) < 2:
        return None
    spreads, others = result.spreads, full.spreads
    return {
        key: "higher" if spreads[key].mean > others[key].mean else "lower"
        for key in experiment.measures
        if key in spreads and key in others and is_beyond(spreads[key], others[key])
    }


def _progress(result: Result) -> str:
    if missing := result.wanted - len(result.done):
        return f"{missing} of {result.wanted} missing"
    return str(result.wanted or "")


def _cell(key: str, spread: Spread | None, reported: str | None) -> str:
    parts = [f"{spread.mean:z.{_DIGITS[key]}f}"] if spread else []
    parts += [f"± {spread.deviation:.{_DIGITS[key]}f}"] if spread and spread.count > 1 else []
    return " ".join([*parts, f"({reported})"] if reported else parts)


def _aligned(lines: list[list[str]], figures: range) -> Iterator[str]:
    """Padded, so that it can be read in a terminal too."""
    widths = [max(3, *map(len, column)) for column in zip(*lines, strict=True)]
    rule = ["-" * (width - 1) + (":" if place in figures else "-") for place, width in enumerate(widths)]
    for line in (lines[0], rule, *lines[1:]):
        cells = (
            cell.rjust(widths[place]) if place in figures else cell.ljust(widths[place])
            for place, cell in enumerate(line)
        )
        yield f"| {' | '.join(cells)} |\n"
