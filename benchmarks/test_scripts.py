"""Run each script on a few sentences, to see that it still works. Nothing is timed.

`pytest benchmarks`, after `./quickstart`. The scripts share this process, and so one import of torch.
"""

import csv
import json
import re
import runpy
import shutil
import sys
from collections.abc import Callable, Iterable, Sequence
from itertools import product
from pathlib import Path

import pytest

from restyle.artifacts import layout
from restyle.artifacts.disk import write_link
from restyle.artifacts.parquet import write_table
from restyle.artifacts.schemas.corpus import CASES, read_cases
from restyle.artifacts.schemas.pairs import TEACHER, Pair, read_pairs, write_pairs
from restyle.config.params import load_params
from restyle.corpora.outputs import write_outputs
from restyle.corpora.records import Split, split_of
from restyle.distillation.settings import ENDPOINT, MODEL
from restyle.tasks import preprocess

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
STORED = ROOT / "tests/compatibility"
GRAFT = ROOT / layout.MODELS / "graft"

Run = Callable[..., str]


@pytest.fixture
def run(monkeypatch: pytest.MonkeyPatch, capsys: pytest.CaptureFixture[str]) -> Run:
    """What a script prints. It starts in the checkout, which is the sample's workspace."""
    assert GRAFT.exists(), "run ./quickstart first"
    monkeypatch.chdir(ROOT)
    monkeypatch.syspath_prepend(HERE)

    def printed(script: str, *arguments: object) -> str:
        monkeypatch.setattr(sys, "argv", [script, *map(str, arguments)])
        try:
            runpy.run_path(str(HERE / script), run_name="__main__")
        except SystemExit as ending:
            assert not ending.code
        return capsys.readouterr().out

    return printed


@pytest.fixture(scope="module")
def pairs() -> list[Pair]:
    return [
        Pair(case.source, case.references[0], case.style, case.target, TEACHER, doubt=number % 5)
        for number, case in enumerate(read_cases(ROOT / layout.TEST_CASES))
    ]


@pytest.fixture
def sentences(tmp_path: Path) -> Path:
    return write_rows(tmp_path / "sentences.txt", [["The soup was cold."], ["The staff were rude."]])


def write_rows(path: Path, rows: Iterable[Sequence[object]], separator: str = "\t") -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=separator, lineterminator="\n").writerows(rows)
    return path


def by_system(printed: str) -> dict[str, dict[str, str]]:
    return {row["system"]: row for row in csv.DictReader(printed.splitlines())}


def accept_every_other_item(folder: Path) -> None:
    items = {row["item"] for row in json.loads((folder / "key.json").read_text())}
    write_rows(folder / "sheet-1.txt", [(item, "ok" if item % 2 else "style") for item in items])


def test_every_script_is_run() -> None:
    scripts = {path.name for path in HERE.glob("*.py") if '\nif __name__ == "__main__"' in path.read_text()}
    named = set(re.findall(r'run\(\s*"(\w+\.py)"', Path(__file__).read_text()))
    assert scripts == named | {"results.py"}  # it writes the docs, so tests/test_results.py runs it


def test_agreement(run: Run, pairs: list[Pair], tmp_path: Path) -> None:
    good = [(pair.source, pair.output, 5, 5) for pair in pairs[:12]]
    bad = [(pair.source, "Of of table the an it.", 1, 1) for pair in pairs[:12]]
    write_rows(tmp_path / "mir_yelp.tsv", [("source", "output", "meaning", "fluency"), *good, *bad])
    table = by_system(run("agreement.py", tmp_path, "--only=mir_yelp"))
    assert float(table["meaning: meaning"]["mir_yelp"]) > 0.5
    assert float(table["fluency: fluency"]["mir_yelp"]) > 0.5


def test_checker_of_a_word_editor(run: Run, tmp_path: Path) -> None:
    run("checker.py", "sheets", tmp_path / "sheets", "graft", "--inputs=15")
    accept_every_other_item(tmp_path / "sheets")
    assert "Regression(" in run("checker.py", "fit", tmp_path / "sheets")


def test_checker_of_a_teacher(
    run: Run, pairs: list[Pair], tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    for folder in (layout.CORPUS, layout.CHECKER):
        shutil.copytree(folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    write_pairs(layout.TEACHERS_OFFERS, pairs)
    run("checker.py", "sheets", "sheets", TEACHER, "--inputs=15")
    accept_every_other_item(tmp_path / "sheets")
    assert "Regression(" in run("checker.py", "fit", "sheets")


def test_command_line(run: Run, sentences: Path) -> None:
    printed = run("command_line.py", STORED / "recast-3", sentences, "--to=positive")
    assert re.findall(r"(\d+) +[\d.]+ +[\d.]+ +\d+\n", printed) == ["1", "1", "2", "1", "1"]


@pytest.mark.skipif(not shutil.which("llama-server"), reason="llama-server is not on PATH")
def test_gguf_speed(run: Run, sentences: Path) -> None:
    assert re.search(r"\nllama-server +\d+ +[01]\n", run("gguf_speed.py", STORED / "recast-3", sentences))


def test_kept(run: Run) -> None:
    assert re.search(r"Sentences: [\d.]+% agree", run("kept.py", "graft", "pto"))


def test_preprocess(run: Run) -> None:
    assert re.findall(r"([\d,]+) rows \(", run("preprocess.py", 5000)) == ["500", "5,000"]


def test_reading(run: Run, tmp_path: Path) -> None:
    run("reading.py", "sheets", tmp_path / "sheets", "graft", "human", "--inputs=10")
    accept_every_other_item(tmp_path / "sheets")
    table = by_system(run("reading.py", "score", tmp_path / "sheets"))
    assert {name: row["read"] for name, row in table.items()} == {"graft": "20", "human": "20", "all": "40"}


def test_scoring(run: Run, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    """This checkout beside itself, on three cases."""
    cases = read_cases()[:3]
    shutil.copy(layout.PARAMS, tmp_path)
    monkeypatch.chdir(tmp_path)
    write_link(layout.JUDGES, ROOT / layout.JUDGES)
    shutil.copytree(ROOT / layout.CORPUS, layout.CORPUS, copy_function=shutil.copyfile)  # to calibrate on
    write_table(layout.TEST_CASES, CASES, [case._asdict() for case in cases])
    write_outputs(layout.OUTPUTS / "copy.parquet", cases, [case.source for case in cases])
    table = by_system(run("scoring.py", ROOT, "work", "copy"))
    assert list(table) == ["human", "copy", "all"]
    assert float(table["all"]["seconds"]) > 0 and float(table["all"]["largest_move"]) == 0


def test_serving(run: Run, sentences: Path) -> None:
    assert ": 0 errors" in run("serving.py", GRAFT, sentences, "--requests=8", "--clients=2")


def test_speed(run: Run) -> None:
    baseline = STORED / "recast-2/weights/network"
    printed = run("speed.py", "graft", STORED / "recast-3", "--sentences=4", f"--baseline={baseline}")
    assert all(row in printed for row in ("\ngraft ", "generate, greedy", "\ntrain-graft "))


def test_unjudged(run: Run) -> None:
    table = by_system(run("unjudged.py"))
    assert float(table["graft"]["multi_bleu"]) > float(table["copy"]["multi_bleu"])
    assert float(table["graft"]["minutes"]) > 0


def test_workers(run: Run, sentences: Path) -> None:
    assert run("workers.py", GRAFT, sentences, "--rows=10", "--plain").count("with the same output") == 2


@pytest.fixture
def small_suite(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> list[str]:
    """The options for two made-up styles, and a teacher small enough to run here."""
    rows = [("split", "source", "reference")]
    for split, count in (("train", 104), ("test", 4)):
        rows += [(split, f"The awful box {n} is here.", f"The box {n} is here.") for n in range(count)]
    for table in ("neutral_en", "simple_en"):
        write_rows(tmp_path / f"styles/{table}.tsv", rows)
    monkeypatch.setenv("RESTYLE_DATA", str(tmp_path))
    return [
        "--inputs=3",
        "--skip=0",
        "--teacher=HuggingFaceTB/SmolLM2-135M-Instruct",
        "--styles",
        "neutral",
        "plain",
    ]


def read_blind(folder: Path) -> None:
    """As a reader who minds one word."""
    for sheet in folder.glob("sheet-*.tsv"):
        rows = (line.split("\t") for line in sheet.read_text().splitlines()[1:])
        lines = (f"{row[0]} {'style' if 'awful' in row[3] else 'ok'}\n" for row in rows)
        sheet.with_suffix(".txt").write_text("".join(lines))


def test_suite(run: Run, small_suite: list[str], tmp_path: Path) -> None:
    run(
        "suite.py",
        "run",
        tmp_path / "suite",
        "--split=test",
        *small_suite,
        "--systems",
        "style-file",
        "direct",
    )
    run("suite.py", "sheets", tmp_path / "suite")
    read_blind(tmp_path / "suite/sheets")
    table = by_system(run("suite.py", "score", tmp_path / "suite"))
    assert (float(table["human"]["mean"]), float(table["copy"]["mean"])) == (100, 0)
    assert all(float(table[system]["seconds_a_text"]) > 0 for system in ("style-file", "direct"))


@pytest.mark.parametrize("are_all_training_rows", [False, True])
def test_a_students_workspace_holds_some_pairs_out(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch, are_all_training_rows: bool
) -> None:
    """Up to its training, which takes minutes."""
    monkeypatch.syspath_prepend(HERE)
    import students
    from styles import STUDENT, Style

    words = list(map("".join, product("bdfgklmnprst", "aeiou", "bdgnt")))
    made = [(f"The {word} is awful.", f"The {word} is fine.") for word in words]
    made = [pair for pair in made if not are_all_training_rows or split_of(pair[0]) == Split.TRAIN]
    restyle = students._restyle
    monkeypatch.setattr(students, "_restyle", lambda *given: given[1] == "run" or restyle(*given))
    file = {"name": "turned", "description": "The opposite opinion", "examples": []}
    assert students.trained_student(tmp_path, Style(file, made, [], [])) == (tmp_path / "turned" / STUDENT, 0)
    monkeypatch.chdir(tmp_path / "turned/workspace")
    preprocess.run(load_params())
    assert read_cases() and read_cases(layout.DEV_CASES) and read_pairs(layout.GIVEN_PAIRS)


def test_report_estimate(
    run: Run, pairs: list[Pair], tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    """In the sample's workspace, with a reader who rejects every good rewrite."""
    from reading import write_sheets

    style = pairs[0].target
    monkeypatch.setattr("styles.STYLES", (style,))
    rows = [pair._asdict() | {"system": "student"} for pair in pairs if pair.target == style][:24]
    for name, read in {"suite": rows[:4], "others": rows[4:]}.items():
        write_sheets(tmp_path / name / "sheets", read)
        write_rows(tmp_path / name / "sheets/sheet-1.txt", [(item, "style") for item in range(len(read))])
    (tmp_path / "suite" / style).mkdir()
    (tmp_path / "suite" / style / "workspace").symlink_to(ROOT)
    table = by_system(run("report_estimate.py", tmp_path / "suite", tmp_path / "others"))
    before, after = (float(table[f"student-error{when}"][style]) for when in ("", "-after-verdicts"))
    assert 0 < after < before / 2


def test_fixing(run: Run, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    """Its teacher repeats every text, so only the term is mended."""
    from chat_server import chat_server, said

    (tmp_path / "style.yaml").write_text("{name: kind, description: Kind., terms: {awful box: box}}")
    (tmp_path / "a.md").write_text("The awful box is here.\n\nThe awful lid is here.\n\nAll is well.\n")
    with chat_server(said) as server:
        monkeypatch.setenv(MODEL, "mock")
        monkeypatch.setenv(ENDPOINT, server.url)
        run("fixing.py", "sheets", tmp_path / "read", tmp_path / "style.yaml", tmp_path / "a.md")
    read_blind(tmp_path / "read")
    assert run("fixing.py", "score", tmp_path / "read").splitlines()[1].startswith("read,3,2,1,100.0,50.0,0,")


def test_estimator(run: Run, small_suite: list[str], tmp_path: Path) -> None:
    run("estimator.py", "sheets", tmp_path / "fit", *small_suite)
    read_blind(tmp_path / "fit/sheets")
    printed = run("estimator.py", "fit", tmp_path / "fit")
    assert "Weights(style=Regression(bias=" in printed and "\nneutral," in printed


def test_acceptance(run: Run, small_suite: list[str], tmp_path: Path) -> None:
    texts = {"The box is here.": "ok", "The awful box is here.": "style", "Box the is.": "broken"}
    rows = [
        {"target": target, "source": "The awful box is here.", "output": text, "item": item}
        for target in ("neutral", "plain")
        for item, text in enumerate(texts)
    ]
    (tmp_path / "key.json").write_text(json.dumps(rows))
    (tmp_path / "sheet-1.txt").write_text("".join(f"{n} {word}\n" for n, word in enumerate(texts.values())))
    printed = run("acceptance.py", tmp_path, "--cache", tmp_path / "scores.json")
    assert printed.startswith("WEIGHTS = {'style': (") and "\nneutral,candidates,3,33.3," in printed
