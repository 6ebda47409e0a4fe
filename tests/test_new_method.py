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
from small_judges import small_judges

from restyle.artifacts.parquet import read_table
from restyle.artifacts.schemas.outputs import OUTPUTS

pytestmark = pytest.mark.slow

# It learns how each style is typed, which is nothing that lower-case words could show.
FILES = {
    "models/typist/config.py": """
from restyle.settings import MethodConfig

class Config(MethodConfig):
    pass
""",
    "models/typist/method.py": """
from restyle.method import Method
from restyle.models.typist.config import Config
from restyle.settings import Settings

class Decoding(Settings):
    certainty: float = 5.0

METHOD = Method("typist", Config, Decoding)
""",
    "models/typist/train.py": """
from restyle.artifacts.disk import write_json

def train(config, corpus, pretrained, index, run, folder):
    examples = dict(zip(corpus.train.styles, corpus.train.texts))
    write_json(folder / "examples.json", [examples[style] for style in sorted(examples)])
""",
    "models/typist/decode.py": """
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
    package = shutil.copytree(ROOT / "restyle", tmp_path / "site/restyle")
    documented = re.findall(
        r"```python\n# (\S+)\n(.*?)```", (ROOT / "docs/extending.md").read_text(), re.DOTALL
    )
    for name, source in (*FILES.items(), *documented):
        (package / name).parent.mkdir(exist_ok=True)
        (package / name).with_name("__init__.py").touch()
        (package / name).write_text(source)
    texts = [text.rstrip(".!") for text, _ in sample_rows(700)]
    rows = [(text.lower(), "chat") if n % 2 else (f"{text}.", "prose") for n, text in enumerate(texts)]
    write_rows(tmp_path / "rows.csv", rows)
    root, env = tmp_path / "work", {"PYTHONPATH": str(package.parent)}
    call(tmp_path, *RESTYLE, "init", root, "--data", "rows.csv", "--preset", "quick", env=env)
    systems = {name: {"method": name} for name in ("typist", "capitals")}
    changes = {"systems": systems, "variants": {}, "release.system": "typist"}
    change_settings(root, changes | {"external": {}} | SHORT_TRAINING | small_judges(tmp_path_factory))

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

    call(root, *RESTYLE, "run", "transfer@capitals", env=env)
    outputs = read_table(root / "data/outputs/capitals.parquet", OUTPUTS).to_pylist()
    assert {(row["target"], row["attempt"][0].isupper()) for row in outputs} == {
        ("chat", False),
        ("prose", True),
    }
