"""A method that rewrites whole sentences, added to a copy of the package with no change to any file."""

import json
import re
import shutil

import httpx
import pytest
from operating import (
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

pytestmark = pytest.mark.slow

# It learns how each style is typed, which is nothing that lower-case words could show.
FILES = {
    "models/typist/core/config.py": """
from restyle.settings import MethodConfig

class Config(MethodConfig):
    pass
""",
    "models/typist/settings.py": """
from restyle.settings import Settings

class Decoding(Settings):
    certainty: float = 5.0
""",
    "methods/typist/core/training.py": """
from restyle.artifacts.disk import write_json

def train(config, corpus, pretrained, index, run, folder):
    examples = dict(zip(corpus.train.styles, corpus.train.texts))
    write_json(folder / "examples.json", [examples[style] for style in sorted(examples)])
""",
    "methods/typist/loading.py": """
import torch
from restyle.method import Candidate
from restyle.artifacts.disk import read_json

class Typist:
    long_sentences = False

    def __init__(self, examples, certainty):
        self.examples, self.certainty = examples, certainty

    def style_logits(self, sentences):
        alike = [[own.text[0].isupper() == like[0].isupper() for like in self.examples] for own in sentences]
        return self.certainty * torch.tensor(alike)

    def rewrite(self, passages, strength):
        return [self.candidates(own.text.rstrip("."), self.examples[own.target]) for own in passages]

    def candidates(self, text, like):
        whole, first = (str.capitalize, str.upper) if like[0].isupper() else (str.lower, str.lower)
        end = "." * like.endswith(".")
        return [Candidate(own + end, evidence=(like,)) for own in (whole(text), first(text[0]) + text[1:])]

def load(folder, decoding, device):
    return Typist(read_json(folder / "examples.json"), decoding.certainty)
""",
}


def test_it_trains_is_scored_is_released_and_is_served(tmp_path, prefect_url):
    package = shutil.copytree(ROOT / "restyle", tmp_path / "site/restyle")
    shutil.copy(ROOT / "params.yaml", package)
    for name, source in FILES.items():
        (package / name).parent.mkdir(parents=True, exist_ok=True)
        (package / name).write_text(source)
    texts = [text.rstrip(".!") for text, _ in sample_rows(700)]
    rows = [(text.lower(), "chat") if n % 2 else (f"{text}.", "prose") for n, text in enumerate(texts)]
    write_rows(tmp_path / "rows.csv", rows)
    root, env = tmp_path / "work", {"PYTHONPATH": str(package.parent)}
    call(tmp_path, *RESTYLE, "init", root, "--data", "rows.csv", "--preset", "quick", env=env)
    changes = {"systems": {"typist": {"method": "typist"}}, "variants": {}, "release.system": "typist"}
    change_settings(root, changes | {"external": {}} | SHORT_TRAINING)

    assert call(root, *RESTYLE, "retrain", env=env).startswith("Release 1 is live.")
    assert not (root / "data/pretrained").exists()
    assert json.loads((root / "reports/metrics.json").read_text())["typist"]["accuracy"] > 90

    with started(root, *RESTYLE, "serve", "--evidence", "--port", "0", env=env) as server:
        url = wait_until(lambda: re.search(r"at (http\S+)", server.log.read_text()), server)[1]
        request = {"texts": ["we love {Name} and our WiFi"], "to": "prose", "keep": ["wifi"]}
        (found,) = httpx.post(f"{url}/transfer", json=request, timeout=60, trust_env=False).json()["rewrites"]
    assert (found["text"], found["status"]) == ("We love {Name} and our WiFi.", "changed")
    assert [(edit["old"], edit["new"]) for edit in found["edits"]] == [("we", "We"), ("", ".")]
    assert found["edits"][0]["evidence"][0] in dict(rows)
