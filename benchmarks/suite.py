"""The suite: eight styles, each rewritten by its style file and by a direct prompt, and read blind.

`run FOLDER` rewrites, and goes on where it stopped. `sheets FOLDER` pools the rewrites with people's and a
copy. Each reader saves `ITEM VERDICT` lines beside their sheet, as `sheet-N.txt`. `score FOLDER` prints CSV.
"""

import argparse
import json
import resource
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

import torch
from reading import Row, area, print_csv, read_verdicts, write_sheets
from scipy.stats import binomtest
from styles import STYLES, as_shown, described, style_named, write_style

import restyle
from restyle.artifacts.disk import read_json, write_json
from restyle.distillation.local import LocalTeacher, shared_teacher
from restyle.distillation.settings import TeacherConfig
from restyle.distillation.templates import Template
from restyle.runtime.devices import choose_device
from restyle.styles.file import read_style
from restyle.styles.terms import Terms
from restyle.text.view import View

SYSTEMS = ("style-file", "direct")


class DirectPrompt(Template):
    """What a user would write by hand: the description as a system message, and each example as a turn."""

    def messages(self, asked: str) -> list[dict[str, str]]:
        file = json.loads(self.opening)
        task = (
            f"Rewrite the user's text in this style: {described(file)} Keep its meaning. "
            "If it already fits the style, repeat it unchanged. Reply with the text alone."
        )
        sides = {"user": "before", "assistant": "after"}
        turns = [(role, example[side]) for example in file["examples"] for role, side in sides.items()]
        return [{"role": role, "content": text} for role, text in [("system", task), *turns, ("user", asked)]]


def run(options: argparse.Namespace) -> None:
    torch.set_num_threads(options.threads)
    teacher = shared_teacher(options.teacher, choose_device("auto"))
    list(teacher.answers(Template("", ("A", "B")), ["Yes."]))  # so that loading it counts for no system
    for name in options.styles:
        style = style_named(name)
        path, cases = (
            write_style(options.folder / name, style),
            style.cases(options.split, options.inputs, options.skip),
        )
        write_json(path.with_name("cases.json"), cases)
        for system in (system for system in options.systems if not path.with_name(f"{system}.json").exists()):
            started, texts = time.process_time(), [source for source, _ in cases]
            if system == "direct":
                rows = _directly(teacher, style.file, texts)
            else:
                rewrites = restyle.load(path, teacher=options.teacher).transfer_many(texts)
                rows = [{"output": r.text, "status": r.status, "quality": r.quality} for r in rewrites]
            cost = {"seconds": time.process_time() - started, "gigabytes": _peak_gigabytes()}
            write_json(path.with_name(f"{system}.json"), {"rows": rows, **cost})
            print(f"{name}, {system}: {cost['seconds']:.0f} CPU-seconds", flush=True)


def _directly(teacher: LocalTeacher, file: dict[str, Any], texts: Sequence[str]) -> list[Row]:
    """By the same decoder, so that it is timed with the same prefix cache and int8 products."""
    batches = teacher.answers(DirectPrompt(json.dumps(file), ("", ""), is_chat=True), texts)
    outputs = {answer.sentence: answer.text for batch in batches for answer in batch}
    return [{"output": outputs[text]} for text in texts]


def _peak_gigabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9


def pooled(folder: Path) -> list[Row]:
    rows = []
    for path in sorted(folder.glob("*/cases.json")):
        cases = read_json(path)
        guide = read_style(path.with_name("style.yaml"))
        terms = Terms(guide.terms, guide.keep, guide.language)
        systems = {system: read_json(path.with_name(f"{system}.json"))["rows"] for system in SYSTEMS}
        systems["copy"] = [{"output": source} for source, _ in cases]
        systems |= {"human": [{"output": reference} for _, reference in cases]} if cases[0][1] else {}
        shown = as_shown(guide.model_dump())
        for system, outputs in systems.items():
            for (source, _), row in zip(cases, outputs, strict=True):
                has_term = bool(terms.found(View.of(row["output"]).text))
                rows.append(row | shown | {"system": system, "source": source, "has_term": has_term})
    return rows


def scores(folder: Path) -> list[Row]:
    """A row for each system, and `worse-p`: the sign test of the style file against the direct prompt."""
    rows = read_verdicts(folder / "sheets")
    table: list[Row] = []
    styles = [name for name in STYLES if any(row["target"] == name for row in rows)]

    def of(system: str, name: str) -> list[Row]:
        return [row for row in rows if (row["system"], row["target"]) == (system, name)]

    for system in (*SYSTEMS, "human", "copy"):
        shares = {name: _percent(found) for name in styles if (found := of(system, name))}
        if shares:
            table.append({"system": system, **shares, "mean": fmean(shares.values())})
        if system in SYSTEMS:
            costs = [read_json(folder / name / f"{system}.json") for name in styles]
            texts = sum(len(cost["rows"]) for cost in costs)
            table[-1]["seconds_a_text"] = sum(cost["seconds"] for cost in costs) / texts
            table[-1]["gigabytes"] = max(cost["gigabytes"] for cost in costs)
    ours = {name: of(SYSTEMS[0], name) for name in styles}
    tests = {name: _worse(ours[name], of("direct", name)) for name in styles}
    vouched = {name: [row for row in ours[name] if row["status"] != "failed"] for name in styles}
    good = {name: [row for row in ours[name] if row["ok"]] for name in styles}
    by_style = {
        "worse-p": tests,
        "vouched-acceptable": {name: _percent(vouched[name]) for name in styles},
        "acceptable-vouched": {
            name: _percent(good[name], lambda r: r["status"] != "failed") for name in styles
        },
        "vouched-with-term": {name: sum(row["has_term"] for row in vouched[name]) for name in styles},
        "good-left-alone": {name: _left_alone(ours[name], of("copy", name)) for name in styles},
        "area": {
            name: area(ours[name], "quality") for name in styles if 0 < len(good[name]) < len(ours[name])
        },
    }
    for label, figures in by_style.items():
        known = {name: value for name, value in figures.items() if value is not None}
        table.append({"system": label, **known} | ({"mean": fmean(known.values())} if known else {}))
    return [{key: v if isinstance(v, str) else round(v, 3) for key, v in row.items()} for row in table]


def _percent(rows: Sequence[Row], test: Any = lambda row: row["ok"]) -> float:
    return 100 * sum(map(test, rows)) / max(len(rows), 1)


def _worse(ours: Sequence[Row], theirs: Sequence[Row]) -> float:
    """The one-sided p-value of McNemar's exact test."""
    wins = [one["ok"] for one, other in zip(ours, theirs, strict=True) if one["ok"] != other["ok"]]
    return binomtest(sum(wins), len(wins), alternative="less").pvalue if wins else 1.0


def _left_alone(ours: Sequence[Row], copies: Sequence[Row]) -> float | None:
    """Of the sources that have the style already, the share that is `already`."""
    good = [row for row, copy in zip(ours, copies, strict=True) if copy["ok"]]
    return _percent(good, lambda row: row["status"] == "already") if good else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=("run", "sheets", "score"))
    parser.add_argument("folder", type=Path)
    parser.add_argument("--split", choices=("dev", "test"), default="dev")
    parser.add_argument("--inputs", type=int, default=50, help="of each style, and twice as many of house")
    parser.add_argument("--skip", type=int, default=0, help="so many inputs, which have been read before")
    parser.add_argument("--styles", nargs="+", choices=STYLES, default=STYLES)
    parser.add_argument("--systems", nargs="+", choices=SYSTEMS, default=SYSTEMS)
    parser.add_argument("--teacher", default=TeacherConfig().model)
    parser.add_argument("--threads", type=int, default=1)
    options = parser.parse_args()
    if options.step == "run":
        run(options)
    elif options.step == "sheets":
        write_sheets(options.folder / "sheets", pooled(options.folder))
    else:
        print_csv(scores(options.folder))


if __name__ == "__main__":
    main()
