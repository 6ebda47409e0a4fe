"""Installed plugins in the real pipeline: those of docs/extending.md, and a method to release and serve."""

import csv
import json
import os
import re
import shutil

import httpx
import pytest
from operating import (
    DVC,
    RESTYLE,
    ROOT,
    SHORT_TRAINING,
    call,
    change_settings,
    sample_rows,
    started,
    wait_until,
    write_rows,
)
from plugins import documented_site, write_distribution
from small_judges import small_judges

from restyle.artifacts.parquet import read_table
from restyle.artifacts.schemas.outputs import OUTPUTS

pytestmark = pytest.mark.slow

# It learns how each style is typed, which is nothing that lower-case words could show.
FILES = {
    "typist/": "",
    "typist/config.py": """
from restyle.settings import MethodConfig

class Config(MethodConfig):
    pass
""",
    "typist/method.py": """
from restyle.method import Method
from typist.config import Config
from restyle.settings import Settings

class Decoding(Settings):
    certainty: float = 5.0

METHOD = Method("typist", Config, Decoding)
""",
    "typist/train.py": """
from restyle.artifacts.disk import write_json

def train(config, corpus, pretrained, index, run, folder):
    examples = dict(zip(corpus.train.styles, corpus.train.texts))
    write_json(folder / "examples.json", [examples[style] for style in sorted(examples)])
""",
    "typist/decode.py": """
import torch
from restyle.method import Candidate
from restyle.artifacts.disk import read_json

class Typist:
    long_sentences = False

    def __init__(self, examples, certainty):
        self.examples, self.certainty = examples, certainty

    def style_logits(self, sentences):
        capitals = [sentence.text[0].isupper() for sentence in sentences]
        alike = [[capital == like[0].isupper() for like in self.examples] for capital in capitals]
        return self.certainty * torch.tensor(alike)

    def rewrite(self, passages, strength):
        return [self.candidates(part.text.rstrip("."), self.examples[part.target]) for part in passages]

    def candidates(self, text, like):
        whole, first = (str.capitalize, str.upper) if like[0].isupper() else (str.lower, str.lower)
        end = "." * like.endswith(".")
        return [Candidate(new + end, evidence=(like,)) for new in (whole(text), first(text[0]) + text[1:])]

def load(folder, decoding, device):
    return Typist(read_json(folder / "examples.json"), decoding.certainty)
""",
}


def test_it_trains_is_scored_is_released_and_is_served(tmp_path, tmp_path_factory, prefect_url):
    site = shutil.copytree(documented_site(tmp_path_factory), tmp_path / "site")
    write_distribution(site, "typist", "[restyle.methods]\ntypist = typist.method:METHOD", FILES)
    texts = [text.rstrip(".!") for text, _ in sample_rows(700)]
    rows = [(text.lower(), "chat") if n % 2 else (f"{text}.", "prose") for n, text in enumerate(texts)]
    write_rows(tmp_path / "rows.csv", rows)
    root, env = tmp_path / "work", {"PYTHONPATH": os.pathsep.join([str(site), str(ROOT)])}
    call(tmp_path, *RESTYLE, "init", root, "--data", "rows.csv", "--preset", "quick", env=env)
    systems = {name: {"method": name} for name in ("typist", "capitals")}
    changes = {"systems": systems, "variants": {}, "release.system": "typist", "metrics.length": {}}
    change_settings(root, changes | {"external": {}} | SHORT_TRAINING | small_judges(tmp_path_factory))

    assert call(root, *RESTYLE, "retrain", env=env).startswith("Release 1 is live.")
    assert not (root / "data/pretrained").exists()
    figures = json.loads((root / "releases/reports/latest/metrics.json").read_text())["typist"]
    assert figures["accuracy"] > 90 and figures["metric_length"] == 1

    with started(root, *RESTYLE, "serve", "--evidence", "--port", "0", env=env) as server:
        url = wait_until(lambda: re.search(r"at (http\S+)", server.log.read_text()), server)[1]
        request = {"texts": ["we love {Name} and our WiFi"], "to": "prose", "keep": ["wifi"]}
        (found,) = httpx.post(f"{url}/transfer", json=request, timeout=60, trust_env=False).json()["rewrites"]
    assert (found["text"], found["status"]) == ("We love {Name} and our WiFi.", "changed")
    assert [(edit["old"], edit["new"]) for edit in found["edits"]] == [("we", "We"), ("", ".")]
    assert found["edits"][0]["evidence"][0] in dict(rows)

    call(root, *RESTYLE, "run", env=env)
    outputs = read_table(root / "data/outputs/capitals.parquet", OUTPUTS).to_pylist()
    assert {(row["target"], row["attempt"][0].isupper()) for row in outputs} == {
        ("chat", False),
        ("prose", True),
    }
    with (root / "reports/tables/leaderboard.csv").open(encoding="utf-8-sig") as file:
        row = next(row for row in csv.DictReader(file) if row["system"] == "capitals")
    assert float(row["usable_low"]) <= float(row["usable"]) <= float(row["usable_high"])
    assert [row[f"metric_length{end}"] for end in ("", "_low", "_high")] == ["1.0"] * 3  # it keeps every word
    assert "Length against the source" in (root / "reports/index.html").read_text()
    assert "typist 2.0, mylab 1.0" in (root / "reports/tables/provenance.csv").read_text()

    # Plain DVC sees an edit to the installed code, and reruns nothing but the metric and the report.
    (site / "mylab/length.py").write_text(
        (site / "mylab/length.py").read_text().replace("[len(", "[3 * len(")
    )
    ran = re.findall(r"Running stage '([\w-]+)", call(root, *DVC, "repro", env=env))
    assert set(ran) == {"config", "metric-length", "metric-length-cases", "report"}
    assert json.loads((root / "reports/metrics.json").read_text())["capitals"]["metric_length"] == 3
