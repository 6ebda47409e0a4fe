"""The suite: eight styles, each rewritten by its style file, its student and a direct prompt, and read blind.

`run FOLDER` trains and rewrites, and goes on where it stopped. `sheets FOLDER` pools the rewrites with
people's and a copy. Each reader saves `ITEM VERDICT` lines beside their sheet, as `sheet-N.txt`.
`score FOLDER` prints CSV. Rewrites that were made elsewhere are pooled too, from any `STYLE/NAME.json`.
"""

import argparse
import json
import resource
import time
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

import torch
from reading import Row, area, print_csv, read_verdicts, write_sheets
from scipy.stats import binomtest
from students import trained_student
from styles import STYLES, Style, as_shown, described, style_named, write_style

import restyle
from restyle.artifacts.disk import read_json, write_json
from restyle.distillation.local import LocalTeacher, shared_teacher
from restyle.distillation.settings import TeacherConfig
from restyle.distillation.templates import Template
from restyle.nn.causal.decoder import Request
from restyle.runtime.devices import choose_device
from restyle.styles.file import read_style
from restyle.styles.terms import Terms
from restyle.text.view import View

SYSTEMS = ("style-file", "direct", "student")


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


class WithoutDrafts(LocalTeacher):
    """As a user's script decodes, a token at a time. It has the same prefix cache, batches and int8."""

    def _requests(self, prompt: Any, sentences: Sequence[str]) -> dict[str, Request]:
        return {text: r._replace(source=()) for text, r in super()._requests(prompt, sentences).items()}


def run(options: argparse.Namespace) -> None:
    torch.set_num_threads(options.threads)
    for system in options.systems:
        kind = {"direct": WithoutDrafts, "style-file": shared_teacher}.get(system)
        if teacher := kind and kind(options.teacher, choose_device("auto")):
            list(teacher.answers(Template("", ("A", "B")), ["Yes."]))  # so that loading it is not timed
        for name in options.styles:
            style = style_named(name)
            path = write_style(options.folder / name, style)
            cases = style.cases(options.split, options.inputs, options.skip)
            write_json(path.with_name("cases.json"), cases)
            if not path.with_name(f"{system}.json").exists():
                found = _rewritten(system, teacher, style, path, [source for source, _ in cases], options)
                write_json(path.with_name(f"{system}.json"), found)
                print(f"{name}, {system}: {found['seconds']:.0f} CPU-seconds", flush=True)
        del teacher


def _rewritten(
    system: str, teacher: Any, style: Style, path: Path, texts: Sequence[str], options: argparse.Namespace
) -> Row:
    cost = {}
    if system == "student":
        if style.texts and options.split == "test":  # so none need be held out
            style = style._replace(texts=[text for text, _ in style.dev])
        folder, cost["training_minutes"] = trained_student(options.students or options.folder, style)
        model = restyle.load(folder)
    elif system == "style-file":
        model = restyle.load(path, teacher=options.teacher)
    started = time.process_time()
    if system == "direct":
        batches = teacher.answers(DirectPrompt(json.dumps(style.file), ("", ""), is_chat=True), texts)
        outputs = {answer.sentence: answer.text for batch in batches for answer in batch}
        rows: list[Row] = [{"output": outputs[text]} for text in texts]
    else:
        rows = [
            {"output": r.text, "status": r.status, "quality": r.quality} for r in model.transfer_many(texts)
        ]
    cost |= {"seconds": time.process_time() - started, "gigabytes": _peak_gigabytes()}
    if system == "student":
        vouched = [row["output"] for row in rows if row["status"] != "failed"]
        cost["second_pass"] = _percent(model.transfer_many(vouched), lambda r: r.status == "changed")
    return {"rows": rows, **cost}


def _peak_gigabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9


def pooled(folder: Path) -> list[Row]:
    rows = []
    for path in sorted(folder.glob("*/cases.json")):
        cases = read_json(path)
        guide = read_style(path.with_name("style.yaml"))
        terms = Terms(guide.terms, guide.keep, guide.language)
        files = (file for file in sorted(path.parent.glob("*.json")) if file != path)
        systems = {file.stem: read_json(file)["rows"] for file in files}
        systems["copy"] = [{"output": source} for source, _ in cases]
        systems |= {"human": [{"output": reference} for _, reference in cases]} if cases[0][1] else {}
        shown = as_shown(guide.model_dump())
        for system, outputs in systems.items():
            for (source, _), row in zip(cases, outputs, strict=True):
                has_term = bool(terms.found(View.of(row["output"]).text))
                rows.append(row | shown | {"system": system, "source": source, "has_term": has_term})
    return rows


def scores(folder: Path) -> list[Row]:
    """A row for each system, and more for each that has a status."""
    rows, table = read_verdicts(folder / "sheets"), []
    by_system: dict[str, dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for row in sorted(rows, key=lambda row: STYLES.index(row["target"])):
        by_system[row["system"]][row["target"]].append(row)
    for system, ours in by_system.items():
        table.append(_by_style(system, {name: _percent(found) for name, found in ours.items()}))
        files = [folder / name / f"{system}.json" for name in ours]
        costs = [read_json(file) for file in files if file.exists()]
        if costs and "seconds" in costs[0]:
            texts = sum(len(cost["rows"]) for cost in costs)
            table[-1]["seconds_a_text"] = sum(cost["seconds"] for cost in costs) / texts
            table[-1]["gigabytes"] = max(cost["gigabytes"] for cost in costs)
        if all("status" in found[0] for found in ours.values()):
            figures = {name: _of_status(found, by_system, name) for name, found in ours.items()}
            for name, cost in zip(ours, costs, strict=True):
                figures[name] |= {
                    key: cost[key] for key in ("second_pass", "training_minutes") if key in cost
                }
            for label in dict.fromkeys(key for found in figures.values() for key in found):
                known = {name: found[label] for name, found in figures.items() if label in found}
                table.append(_by_style(f"{system}-{label.replace('_', '-')}", known))
    return [{key: v if isinstance(v, str) else round(v, 3) for key, v in row.items()} for row in table]


def _by_style(label: str, figures: dict[str, float]) -> Row:
    return {"system": label, **figures, "mean": fmean(figures.values())}


def _of_status(rows: Sequence[Row], others: dict[str, dict[str, list[Row]]], name: str) -> dict[str, float]:
    """`worse_p` is the sign test against the direct prompt."""
    vouched, good = [row for row in rows if row["status"] != "failed"], [row for row in rows if row["ok"]]
    edited = [row for row in rows if row["output"] != row["source"]]
    in_style = [row for row, copy in zip(rows, others["copy"][name], strict=True) if copy["ok"]]
    figures = {
        "worse_p": _worse(rows, others["direct"][name]) if "direct" in others else None,
        "vouched_acceptable": _percent(vouched) if vouched else None,
        "acceptable_vouched": _percent(good, lambda row: row["status"] != "failed") if good else None,
        "vouched_with_term": sum(row["has_term"] for row in vouched),
        "good_left_alone": _percent(in_style, lambda row: row["status"] == "already") if in_style else None,
        "area": area(edited, "quality") if len({row["ok"] for row in edited}) > 1 else None,
    }
    return {key: value for key, value in figures.items() if value is not None}


def _percent(rows: Sequence[Any], test: Any = lambda row: row["ok"]) -> float:
    return 100 * sum(map(test, rows)) / max(len(rows), 1)


def _worse(ours: Sequence[Row], theirs: Sequence[Row]) -> float:
    """The one-sided p-value of McNemar's exact test."""
    wins = [one["ok"] for one, other in zip(ours, theirs, strict=True) if one["ok"] != other["ok"]]
    return binomtest(sum(wins), len(wins), alternative="less").pvalue if wins else 1.0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=("run", "sheets", "score"))
    parser.add_argument("folder", type=Path)
    parser.add_argument("--split", choices=("dev", "test"), default="dev")
    parser.add_argument("--inputs", type=int, default=50, help="of each style, and twice as many of house")
    parser.add_argument("--skip", type=int, default=0, help="so many inputs, which have been read before")
    parser.add_argument("--styles", nargs="+", choices=STYLES, default=STYLES)
    parser.add_argument("--systems", nargs="+", choices=SYSTEMS, default=SYSTEMS)
    parser.add_argument("--students", type=Path, help="another run's folder, whose students are used")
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
