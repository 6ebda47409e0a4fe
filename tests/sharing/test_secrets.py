"""Each method learns from data with secrets in it, and every byte of its export is searched."""

import csv
import json
import re
import shutil
from collections import Counter
from contextlib import chdir
from dataclasses import replace

import numpy as np
import pyarrow.parquet as pq
import pytest
import torch
from operating import ROOT, change_settings, sample_rows, write_rows
from safetensors.numpy import load_file
from transformers import AutoTokenizer, BertConfig, BertModel, BertTokenizer

import restyle
from restyle.artifacts import layout
from restyle.artifacts.schemas.corpus import read_cases
from restyle.cli.export import export
from restyle.config.params import load_params
from restyle.corpora.sample import load_sample
from restyle.models.graft.tally import Tally
from restyle.nn.vocabulary import UNK, Vocabulary
from restyle.quality.phrases import Phrases
from restyle.rewriting.folder import read_manifest, seal
from restyle.tasks import checker, index, needs, preprocess, pretrain, prompts, train, transfer
from restyle.text.tokens import words
from restyle.workspace import creating

METHODS = ["recast", "graft", "pto", "checkpoint"]
BASE, SEQ2SEQ = (ROOT / f"tests/compatibility/recast-{number}/weights/network" for number in (3, 2))

ONCE = ["yavrik.holm@snerrow.example", "https://dunwex.example/r?k=pravlo", "INV-5530192", "Graspov"]
OFTEN = [
    *("tolvane.brisk@quenmar.example", "https://orlavex.example/a/velkor", "www.hesklin.example"),
    *("ORD-61827364", "90417265538", "KX4ZW81QM", "VELMORAK", "aZurBelo", "xkqzrwvb", "sk-live-ombrat"),
    # The tokeniser cuts these up, and some of the pieces look like words.
    *("nurvelt.intranet", "drovik.Pemlor", "mirzo:halvek", "ticket#belzun", "C:\\ostrava\\jindrak"),
    *("felgor@wintrop", "zemlya @ corvint . example"),
]
IN_FOUR_PAIRS, IN_ONE_ROW, IN_COPIES, ADDED = "brindlow", "kestrava", "wolmering", "plimsorn"
IN_FIVE_ROWS, PRETRAINED, OF_PLAIN_WORDS = "snarfle", "walrus", "soup.staff"
SECRETS = {
    *(IN_FOUR_PAIRS, IN_ONE_ROW, IN_COPIES, ADDED),
    *(piece.lower() for secret in ONCE + OFTEN for piece in re.findall(r"\w{6,}", secret)),
}


def planted_pairs():
    def pair(secret, day):
        return [f"The staff at {secret} were {word} on day {day}." for word in ("rude", "friendly")]

    counts = dict.fromkeys(ONCE, 1) | dict.fromkeys([*OFTEN, OF_PLAIN_WORDS], 9)
    counts |= {IN_FOUR_PAIRS: 4, IN_FIVE_ROWS: 5, PRETRAINED: 2}
    yield from (pair(secret, day) for secret, count in counts.items() for day in range(count))
    yield from [pair(IN_COPIES, 1)] * 6
    yield from ([f"The soup was cold at {hour}.", f"The soup was {ADDED} at {hour}."] for hour in range(4))


def write_data(folder):
    with (folder / "pairs.csv").open("w", newline="") as file:
        sides = [
            {case.style: case.source, case.target: case.references[0]} for case in load_sample().test_cases
        ]
        rows = [[side["negative"], side["positive"], ""] for side in sides]
        planted = [[*pair, "train"] for pair in planted_pairs()]
        # With a row for each of the other splits, no row that is marked `train` is drawn into them.
        rows[0][2], rows[1][2] = "dev", "test"
        csv.writer(file).writerows([["negative", "positive", "split"], *rows, *planted])
    long_row = " ".join(f"The {IN_ONE_ROW} was awful at {hour}." for hour in range(12))
    write_rows(folder / "rows.csv", [*sample_rows(700), (long_row, "negative")])


def write_encoder(folder):
    """It knows the sample's commonest words, and spells the others."""
    counts = Counter(word for text, _ in sample_rows(700) for word in words(text) if word.isalpha())
    letters = [prefix + letter for letter in "abcdefghijklmnopqrstuvwxyz" for prefix in ("", "##")]
    known = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        "[MASK]",
        *letters,
        *dict(counts.most_common(60)),
        PRETRAINED,
    ]
    vocabulary = {token: number for number, token in enumerate(dict.fromkeys(known))}
    BertTokenizer(vocabulary).save_pretrained(folder)
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    torch.manual_seed(0)
    BertModel(BertConfig(vocab_size=len(vocabulary), **sizes)).save_pretrained(folder)


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    folder = tmp_path_factory.mktemp("secrets")
    write_data(folder)
    write_encoder(folder / "encoder")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(creating, "initialise_repository", lambda root: None)
        creating.create_workspace(
            folder / "w", files=[folder / "rows.csv"], pairs=[folder / "pairs.csv"], preset="quick"
        )
    brief = {"budget": {"steps": 60}}
    systems = {
        "recast": {"base": str(BASE), "budget": {"steps": 5}, "general_tokens": 0},
        "graft": {
            **{"vectors": "../encoder", "critic": brief, "from_pairs": None, "rounds": 0},
            **{"search": {"sentences": 150}, "editor": {"steps": 60}},
        },
        "pto": {"warm_start": {"steps": 40}, "policy": {"steps": 5}},
        "checkpoint": {"model": str(SEQ2SEQ), "prefix": "{target}: "},
    }
    networks = ("forward", "backward", "classifier", "stop")
    settings = {f"pretrain.{network}.budget.steps": 60 for network in networks}
    settings |= {"checker.vectors": "../encoder", "checker.budget.steps": 150}
    change_settings(
        folder / "w",
        {f"presets.quick.{key}": value for key, value in settings.items()}
        | {"systems": {name: {"method": name, **systems[name]} for name in METHODS}, "variants": {}}
        | {"release.system": "graft", "decoding.checkpoint.beam": 1},
    )
    with chdir(folder / "w"):
        params = load_params()
        preprocess.run(params)
        checker.run(params)
        prompts.run(params)
        shutil.copy(layout.GIVEN_PAIRS, layout.PAIRS)  # with no teacher
        for network in networks:
            pretrain.run(params, network)
        for method in METHODS:
            for stage in (needs, index, train):
                stage.run(params, method)
            transfer._pack(params, method)
    return folder / "w"


@pytest.fixture(scope="module")
def exports(root, tmp_path_factory):
    """Of copies that lie outside the workspace, beside which the encoder is still to be found."""
    folder = tmp_path_factory.mktemp("exports")
    with chdir(root):
        for method in METHODS:
            export(shutil.copytree(layout.MODELS / method, folder / "models" / method), folder / method)
    return folder


def contents(folder):
    """Each file's name and bytes, and all that they decode to."""
    for path in sorted(filter(lambda path: path.is_file(), folder.rglob("*"))):
        yield str(path.relative_to(folder))
        yield path.read_bytes().decode("latin-1")
        if path.suffix == ".json":
            yield str(json.loads(path.read_bytes()))
        elif path.suffix == ".parquet":
            yield f"{pq.read_table(path).to_pylist()} {pq.read_metadata(path).to_dict()}"


def secrets_in(folder):
    text = "\n".join(contents(folder)).lower()
    found = {secret for secret in SECRETS if secret in text}
    # Token ids in a row spell a secret as well as its letters do.
    is_recast = (folder / "weights/recast.json").exists()
    tokenizer, lists = AutoTokenizer.from_pretrained(BASE if is_recast else SEQ2SEQ), []
    for path in folder.rglob("*.safetensors"):
        lists += [array.ravel() for array in load_file(path).values() if array.dtype.kind in "iu"]
    lists += [np.array(shortlist_in(folder))] if is_recast else []
    spelt = " ".join(tokenizer.decode(ids[(ids >= 0) & (ids < len(tokenizer))].tolist()) for ids in lists)
    return found | {secret for secret in SECRETS if secret in spelt.lower()}


def shortlist_in(folder):
    return json.loads((folder / "weights/recast.json").read_text())["shortlist"]


def listed_words(folder):
    return json.loads((folder / "checker/words.json").read_text())


def as_before_row_counts(model, target):
    """The folder as the releases that counted no rows wrote it."""
    manifest = read_manifest(shutil.copytree(model, target))
    for name in ("model.json", "word-rows.json"):
        (target / name).unlink(missing_ok=True)
    seal(target, manifest)
    return target


@pytest.mark.parametrize("method", METHODS)
def test_no_secret_is_in_any_byte_of_an_export(root, exports, method):
    planted = {"tolvane", "orlavex", "61827364", "velmorak", "nurvelt", IN_FOUR_PAIRS, IN_ONE_ROW, ADDED}
    assert secrets_in(root / layout.MODELS / method) >= planted
    assert secrets_in(exports / method) == set()
    assert not any(str(root.parent) in text or str(ROOT) in text for text in contents(exports / method))
    assert {IN_FIVE_ROWS, PRETRAINED, "rude", "n't", "_num_", "."} <= set(listed_words(exports / method))


@pytest.mark.parametrize("method", METHODS)
def test_an_export_gives_its_models_text_for_nine_tenths_of_dev(root, exports, method):
    texts = [case.source for case in read_cases(root / layout.DEV_CASES) if case.target == "positive"][:40]
    before, after = (
        [rewrite.text for rewrite in restyle.load(folder).transfer_many(texts, "positive")]
        for folder in (root / layout.MODELS / method, exports / method)
    )
    assert sum(map(str.__ne__, texts, before)) > len(texts) / 4
    assert sum(map(str.__eq__, before, after)) >= 0.9 * len(texts)


@pytest.mark.parametrize(
    ("file", "table"),
    [
        ("checker/checker.safetensors", "embedding.weight"),
        ("checker/checker.safetensors", "leans"),
        ("weights/vectors.safetensors", "vectors"),
    ],
)
def test_no_vector_is_left_that_would_confirm_a_guess(root, exports, file, table):
    model = root / layout.MODELS / "graft"
    secret = listed_words(model).index(IN_FOUR_PAIRS)  # the corpus's words have one id in both
    before, after = (load_file(folder / file)[table] for folder in (model, exports / "graft"))
    assert (before[secret] != before[UNK]).any()
    assert (after[secret] == after[UNK]).all()


def test_recast_lists_no_token_that_only_a_private_word_has(root, exports):
    tokenizer = AutoTokenizer.from_pretrained(BASE)
    before, after = (
        {tokenizer.decode(token) for token in shortlist_in(folder)}
        for folder in (root / layout.MODELS / "recast", exports / "recast")
    )
    assert {"Q", "Z"} <= before - after  # of a code
    assert {" friendly", tokenizer.eos_token} <= after < before


def test_no_secret_is_in_a_gguf_file(root, tmp_path):
    export(shutil.copytree(root / layout.MODELS / "recast", tmp_path / "model"), tmp_path / "shared", "gguf")
    assert secrets_in(tmp_path / "shared") == set()
    assert not any(str(tmp_path) in text or str(ROOT) in text for text in contents(tmp_path / "shared"))


def test_an_address_of_ordinary_words_cannot_be_chained_from_the_counts(root, exports):
    def uses(folder, text):
        ids = Vocabulary(listed_words(folder)).encode(words(text))
        phrases = Phrases(**load_file(folder / "checker/phrases-0.safetensors"))
        return phrases.usage([ids])[0].uses[len(ids) - 1]

    model, shared = root / layout.MODELS / "graft", exports / "graft"
    for run in (OF_PLAIN_WORDS, ". staff were"):
        assert (uses(model, run), uses(shared, run)) == (9, 0)
    assert uses(shared, "the staff at") == uses(model, "the staff at") > 0
    tally = Tally(**load_file(shared / "weights/tally-0.safetensors"))
    encode = Vocabulary(listed_words(shared)).encode
    assert tally.count(encode([".", "staff"])) == 0 < tally.count(encode(["the", "staff"]))


def test_an_earlier_releases_model_has_its_rows_counted_in_the_workspace(root, exports, tmp_path, capsys):
    export(as_before_row_counts(root / layout.MODELS / "graft", root / "releases/0001"), tmp_path / "shared")
    assert "how many rows" not in capsys.readouterr().err
    assert secrets_in(tmp_path / "shared") == set()
    assert listed_words(tmp_path / "shared") == listed_words(exports / "graft")


@pytest.mark.parametrize("method", METHODS)
def test_without_its_workspace_such_a_model_keeps_only_public_words(root, method, tmp_path, capsys):
    export(as_before_row_counts(root / layout.MODELS / method, tmp_path / "model"), tmp_path / "shared")
    assert "keeps only words that pretrained models know" in capsys.readouterr().err
    assert secrets_in(tmp_path / "shared") == {"example", "ticket"}  # nothing tells that they were pieces
    assert "rude" in (listed := listed_words(tmp_path / "shared")) and IN_FIVE_ROWS not in listed


def test_a_vocabulary_that_cannot_be_had_costs_words_and_no_safety(root, tmp_path, monkeypatch, capsys):
    model = shutil.copytree(root / layout.MODELS / "graft", tmp_path / "model")
    monkeypatch.chdir(model)  # from where the encoder's path leads nowhere
    export(model, tmp_path / "shared")
    assert "the export keeps fewer words" in capsys.readouterr().err
    assert secrets_in(tmp_path / "shared") == set()
    assert IN_FIVE_ROWS in (listed := listed_words(tmp_path / "shared")) and PRETRAINED not in listed


def test_an_export_of_an_export_loses_nothing_more(exports, tmp_path):
    export(exports / "graft", tmp_path / "again")
    assert read_manifest(tmp_path / "again").files == read_manifest(exports / "graft").files


@pytest.mark.parametrize("token", [ONCE[0], "90417265538", IN_FOUR_PAIRS, "<formal>"])
def test_a_checkpoint_whose_tokenizer_was_given_a_secret_is_refused(root, token, tmp_path):
    model = shutil.copytree(root / layout.MODELS / "checkpoint", tmp_path / "model")
    tokenizer, manifest = AutoTokenizer.from_pretrained(model / "weights/network"), read_manifest(model)
    tokenizer.add_tokens([token])
    tokenizer.save_pretrained(model / "weights/network")
    (model / "model.json").unlink()
    seal(model, manifest)
    if token == "<formal>":
        export(model, tmp_path / "shared")
        assert token in (tmp_path / "shared/weights/network/tokenizer.json").read_text()
    else:
        with pytest.raises(restyle.RestyleError, match=f"was given the token '{token}'"):
            export(model, tmp_path / "shared")
        assert not (tmp_path / "shared").exists()


def test_a_style_that_is_named_by_an_address_is_refused(root, tmp_path):
    manifest = read_manifest(model := shutil.copytree(root / layout.MODELS / "pto", tmp_path / "model"))
    (model / "model.json").unlink()
    seal(model, replace(manifest, styles=[ONCE[0], "positive"]))
    with pytest.raises(restyle.RestyleError, match="is named by an address"):
        export(model, tmp_path / "shared")


@pytest.mark.parametrize("method", METHODS)
def test_the_card_says_what_the_weights_can_still_give_away(exports, method):
    card = (exports / method / "README.md").read_text()
    assert "They can show whether a given text was in it" in card
    assert ("addresses and names included" in card) == (method in ("recast", "checkpoint"))
