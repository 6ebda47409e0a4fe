"""A style's student, trained as a user would train it: by `restyle init` and `restyle run`."""

import csv
import subprocess
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from styles import STUDENT, Pair, Style, write_style

from restyle.artifacts.disk import read_json
from restyle.corpora.records import Split, split_of

PAIRS = 500


def trained_student(folder: Path, style: Style) -> tuple[Path, float]:
    """Its model folder, and the CPU-minutes of its training with the teacher's work.

    House starts from its style file and texts, and the others from people's pairs and their description.
    """
    name = style.file["name"]
    home = write_style(folder / name, style).parent
    if not (home / "workspace").exists():
        if style.texts:
            _write(home / "texts.csv", [("text",), *zip(style.texts)])
            given = ["--style", "style.yaml", "--data", "texts.csv"]
        else:
            _write(home / "pairs.csv", _table(name, style.train[:PAIRS]))
            given = [
                "--pairs",
                "pairs.csv",
                "--to",
                name,
                "--describe",
                f"{name}={style.file['description']}",
            ]
        _restyle(home, "init", "workspace", *given)
    if not (home / STUDENT).exists():
        run_stage(home / "workspace", "transfer@recast")
    costs = (read_json(path) for path in (home / "workspace/data/costs").glob("*.json"))
    return home / STUDENT, sum(cost["cpu_seconds"] for cost in costs) / 60


def run_stage(workspace: Path, stage: str) -> None:
    _restyle(workspace, "run", stage, "--workers", "1")


def _table(name: str, pairs: Sequence[Pair]) -> list[Sequence[str]]:
    """Pairs that are a benchmark's training rows would all be training rows again."""
    if any(split_of(source) != Split.TRAIN for source, _ in pairs):
        return [("original", name), *pairs]
    return [("original", name, "split"), *((*pair, split_of(pair[1]).name.lower()) for pair in pairs)]


def _write(path: Path, rows: Iterable[Sequence[str]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)


def _restyle(folder: Path, *arguments: str) -> None:
    """It prints to standard error, so that a script's CSV stays clean."""
    subprocess.run([sys.executable, "-m", "restyle", *arguments], cwd=folder, check=True, stdout=2)
