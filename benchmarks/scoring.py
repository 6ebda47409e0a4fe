"""The CPU time of the stages that score, and how far their scores move, beside another checkout of restyle.

Run it in a workspace after `restyle run judges external`. Both checkouts get its judges and outputs, and take
turns. They work in FOLDER, where a stage that has been measured is not run again.
"""

import argparse
import os
from pathlib import Path

import yaml
from processes import cost_of

from restyle.artifacts import layout
from restyle.artifacts.disk import read_json, write_json, write_link, write_text
from restyle.artifacts.parquet import read_table
from restyle.artifacts.schemas.scores import SCORES
from restyle.config.params import Params, load_params
from restyle.metrics.facts import HUMAN_SCORES
from restyle.metrics.summary import summarise

ROOT = Path(__file__).resolve().parents[1]
HUMAN = "human"  # the stage evaluate-cases, which also reads the sources for all the others


def prepare(root: Path, checkout: Path, params: Params) -> None:
    """A checkout's own params.yaml has the format that its code reads."""
    settings = yaml.safe_load((checkout / layout.PARAMS).read_bytes())
    judges = params.evaluation.model_dump(mode="json", include={"models", "fluency_model"})
    settings["evaluation"] = settings.get("evaluation", {}) | judges | {"keeps": params.keeps}
    settings["external"] = {name: {"kind": "added"} for name in params.external}
    write_text(root / layout.PARAMS, yaml.safe_dump(settings | {"threads": 1, "device": "cpu"}))
    for folder in (layout.CORPUS, layout.JUDGES, layout.OUTPUTS):
        write_link(root / folder, folder.resolve())


def seconds_of(name: str, root: Path, checkout: Path) -> float:
    """Of the stage's whole process, with its imports."""
    record = root / "seconds" / f"{name}.json"
    if not record.exists():
        stage = ["evaluate", *[name] * (name != HUMAN)]
        environment = os.environ | {"PYTHONPATH": str(checkout)}
        cost = cost_of("restyle.tasks", *stage, cwd=root, env=environment, stdout=None)
        write_json(record, cost.cpu_seconds)
    return read_json(record)


def largest_move(name: str, roots: list[Path]) -> float:
    path = HUMAN_SCORES if name == HUMAN else layout.SCORES / f"{name}.parquet"
    before, after = (summarise(read_table(root / path, SCORES)) for root in roots)
    moves = (abs((after[measure] or 0) - value) for measure, value in before.items() if value is not None)
    return max(moves, default=0.0)  # a test set may have no human rewrites


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("baseline", type=Path, help="the other checkout")
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", help="entries of `external`; by default the published ones")
    options, params = parser.parse_args(), load_params()
    published = [name for name, entry in params.external.items() if entry.kind == "published"]
    checkouts = {options.folder / "baseline": options.baseline.resolve(), options.folder / "current": ROOT}
    for root, checkout in checkouts.items():
        prepare(root, checkout, params)

    def show(name: str, before: float, after: float, move: float) -> None:
        print(f"{name},{before:.1f},{after:.1f},{after / before:.3f},{move:.3f}", flush=True)

    print("system,baseline_seconds,seconds,ratio,largest_move")
    rows = []
    for name in (HUMAN, *(options.names or published)):
        before, after = (seconds_of(name, root, checkout) for root, checkout in checkouts.items())
        rows.append((before, after, largest_move(name, list(checkouts))))
        show(name, *rows[-1])
    befores, afters, moves = zip(*rows, strict=True)
    show("all", sum(befores), sum(afters), max(moves))


if __name__ == "__main__":
    main()
