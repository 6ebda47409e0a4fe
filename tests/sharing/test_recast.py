"""The stored recasts, exported for other programs."""

import re

import pytest
from gguf import GGUFReader
from jinja2 import TemplateError
from operating import ROOT
from transformers import AutoTokenizer
from typer.testing import CliRunner

import restyle
from restyle.artifacts.disk import read_json
from restyle.cli.app import app
from restyle.cli.export import export
from restyle.models.recast.prompting import Encoder
from restyle.rewriting.folder import read_manifest

STORED = ROOT / "tests/compatibility"
RECAST, TEXT = STORED / "recast-3", "The staff were rude."


@pytest.fixture(scope="module")
def exports(tmp_path_factory):
    folder = tmp_path_factory.mktemp("exports")
    for name in ("recast-2", "recast-3"):
        export(STORED / name, folder / name)
    return folder


@pytest.mark.parametrize("name", ["recast-2", "recast-3"])
def test_the_code_on_the_card_rewrites(exports, name, capsys):
    card = (exports / name / "README.md").read_text()
    for program in re.findall(r"```python\n(.*?)```", card, re.DOTALL):
        exec(program.replace("Your text.", TEXT), {"MODEL": str(exports / name)})
    expected = restyle.load(STORED / name).transfer(TEXT, "positive")
    ours, plain = capsys.readouterr().out.splitlines()
    assert ours.startswith(f"{expected.text} {expected.status} ")
    assert re.fullmatch(r"The staff were (?!rude)[a-z ]+\.", plain)
    assert ("each style's description" in card) == (name == "recast-3")
    assert ("how often each style uses" in card) == (name == "recast-2")


def test_the_chat_template_gives_the_tokens_of_training(exports):
    tokenizer = AutoTokenizer.from_pretrained(exports / "recast-3")
    encoder = Encoder(tokenizer, read_json(RECAST / "weights/recast.json")["templates"])

    def asked(*styles):
        system = [{"role": "system", "content": style} for style in styles]
        return tokenizer.apply_chat_template([*system, {"role": "user", "content": TEXT}])["input_ids"]

    for target, style in enumerate(read_manifest(RECAST).styles):
        assert asked(style) == encoder.prompts[target] + encoder.start(encoder.bare([TEXT])[0], target)
    assert asked() == asked("positive") != asked("negative")
    with pytest.raises(TemplateError, match="name of a style: negative, positive"):
        asked("positve")


def test_an_export_exports_to_the_same_files(exports, tmp_path):
    export(exports / "recast-3", tmp_path / "again")
    assert read_manifest(tmp_path / "again").files == read_manifest(exports / "recast-3").files
    for name, model in {"first": RECAST, "second": exports / "recast-3"}.items():
        export(model, tmp_path / name, "gguf")
    assert (tmp_path / "first/model.gguf").read_bytes() == (tmp_path / "second/model.gguf").read_bytes()


def test_a_gguf_export_has_three_files_and_a_card_of_its_own(tmp_path):
    arguments = ["export", f"--model={RECAST}", f"--output={tmp_path}", "--format=gguf"]
    assert CliRunner().invoke(app, arguments, catch_exceptions=False).exit_code == 0
    assert {path.name for path in tmp_path.iterdir()} == {"model.gguf", "Modelfile", "README.md"}
    template = GGUFReader(tmp_path / "model.gguf").fields["tokenizer.chat_template"].contents()
    assert all(f'"{style}"' in template for style in read_manifest(RECAST).styles)
    card = (tmp_path / "README.md").read_text()
    assert "llama-server --model model.gguf" in card and "each style's description" in card
    assert not any(claim in card for claim in ("restyle.load", "`failed`", "It lists"))


@pytest.mark.parametrize(
    ("model", "said"),
    [
        ("recast-2", "is of an earlier release"),
        ("export-2", "takes only recast, and this model's method is graft"),
    ],
)
def test_no_other_model_becomes_a_gguf_file(tmp_path, model, said):
    with pytest.raises(restyle.RestyleError, match=said):
        export(STORED / model, tmp_path / "shared", "gguf")
    assert not (tmp_path / "shared").exists()
