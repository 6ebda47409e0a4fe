"""Other people's sequence-to-sequence models, as recast's base and as a `checkpoint`."""

import json
import shutil
from itertools import product
from pathlib import Path
from types import SimpleNamespace

import pytest
import torch
from operating import ROOT
from restyle.models.recast.lattice import Beam
from restyle.models.recast.search import SearchProblem, search
from sentencepiece import SentencePieceProcessor, SentencePieceTrainer
from transformers import (
    AutoConfig,
    AutoModelForSeq2SeqLM,
    AutoTokenizer,
    GenerationConfig,
    MarianTokenizer,
)

from restyle.artifacts import layout
from restyle.artifacts.schemas.pairs import Pair
from restyle.config.presets import resolve
from restyle.errors import RestyleError
from restyle.models.checkpoint import decode as checkpoint
from restyle.models.checkpoint import train as copying
from restyle.models.checkpoint.config import Config as CheckpointConfig
from restyle.models.checkpoint.method import Decoding as CheckpointDecoding
from restyle.models.recast import decode, train
from restyle.models.recast.config import Config
from restyle.models.recast.data import examples_of, shortlist_of
from restyle.models.recast.fine_tune import fine_tune
from restyle.models.recast.lora import adapt
from restyle.models.recast.method import Decoding
from restyle.nn.corpus import Split
from restyle.nn.loop import Run
from restyle.rewriting.sentences import files
from restyle.rewriting.sentences.adapter import Direction
from restyle.text.languages import ENGLISH

pytestmark = pytest.mark.filterwarnings("ignore:Recommended. pip install sacremoses")

CPU, STYLES = torch.device("cpu"), ("negative", "positive")
STORED = ROOT / "tests/compatibility/recast-2"
PAIRS = [
    Pair(f"the {thing} was {bad} .", f"the {thing} was {good} .", *STYLES)
    for thing, (bad, good) in product(("soup", "staff"), (("rude", "kind"), ("cold", "warm")))
]
TEXTS = [text for pair in PAIRS for text in pair[:2]]
WORDS = [tuple(text.split()) for text in TEXTS]
CORPUS = SimpleNamespace(styles=STYLES, train=Split(TEXTS, WORDS, [], [0, 1] * len(PAIRS)))
BUDGET = {"steps": 60, "epochs": 99, "batch": 4, "rate": 0.03}


def config_for(base):
    style_classifier = {"embedding": 8, "hidden": 8, "unknown": 0.0, "budget": BUDGET | {"steps": 2}}
    rounds = {"rounds": 0, "sentences": 1, "revision": BUDGET}
    return Config(base=str(base), rank=8, general_tokens=0, budget=BUDGET, critic=style_classifier, **rounds)


def untaught(base):
    return train._before_fine_tuning(config_for(base), CORPUS, ENGLISH, PAIRS, Run())


def change_json(path, changes):
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


@pytest.fixture
def base(tmp_path):
    return shutil.copytree(STORED / "weights/network", tmp_path / "base")


@pytest.fixture
def marian(tmp_path):
    pieces, vocabulary = str(tmp_path / "pieces.spm"), tmp_path / "vocab.json"
    with Path(pieces).open("wb") as file:
        options = {"model_type": "word", "hard_vocab_limit": False, "minloglevel": 2}
        texts = iter([*TEXTS, "positive: The soup was rude. kind. cold. warm."])
        SentencePieceTrainer.train(sentence_iterator=texts, model_writer=file, **options)
    reader = SentencePieceProcessor(pieces)
    tokens = ["</s>", "<unk>", *map(reader.id_to_piece, range(3, len(reader)))]
    vocabulary.write_text(json.dumps({token: number for number, token in enumerate([*tokens, "<pad>"])}))
    MarianTokenizer(pieces, pieces, str(vocabulary)).save_pretrained(tmp_path / "marian")

    sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 64}
    both = {f"{side}_{name}": size for name, size in sizes.items() for side in ("encoder", "decoder")}
    ends = {"eos_token_id": 0, "pad_token_id": len(tokens), "decoder_start_token_id": len(tokens)}
    config = AutoConfig.for_model(
        "marian", vocab_size=len(tokens) + 1, d_model=32, init_std=0.2, **both, **ends
    )
    torch.manual_seed(0)
    AutoModelForSeq2SeqLM.from_config(config).save_pretrained(tmp_path / "marian")
    return tmp_path / "marian"


def test_marian_learns_is_saved_and_rewrites(marian, tmp_path):
    recast, config, folder = untaught(marian), config_for(marian), tmp_path / "weights"
    examples = examples_of(PAIRS, STYLES, recast.masker, recast.encoder, 0)
    shortlist = sorted({*recast.shortlist, *shortlist_of(examples, recast.encoder, 99)})
    adapters = adapt(recast.student.model, config.rank, "float32")
    fine_tune(recast.student, adapters, examples, [], shortlist, config.budget, Run(), "pairs")
    train._save(recast, config, STYLES, PAIRS, folder)

    recast = decode.load(folder, Decoding(**resolve({})["decoding"]["recast"]), CPU)
    (source,) = recast.encoder.sources(["The soup was rude."], [1])
    ((best, *_),) = search(
        recast.student, shortlist, [SearchProblem(source, dict.fromkeys(source, 0))], Beam(2, 2)
    )
    assert recast.encoder.tokenizer.decode(best.tokens) == "The soup was kind."
    assert recast.student.ends.closing not in recast.encoder.bare(["the </s> soup"])[0]


def test_a_base_with_two_vocabularies_is_refused(marian):
    shutil.copy(marian / "vocab.json", marian / "target_vocab.json")
    change_json(marian / "tokenizer_config.json", {"separate_vocabs": True})
    with pytest.raises(RestyleError, match="reads one vocabulary and writes another"):
        untaught(marian)


def test_a_base_of_another_build_is_refused(base):
    sizes = {"vocab_size": len(AutoTokenizer.from_pretrained(base)), "hidden_size": 8, "intermediate_size": 8}
    side = {"num_hidden_layers": 1, "num_attention_heads": 1, "num_key_value_heads": 1, "head_dim": 8} | sizes
    config = AutoConfig.for_model("t5gemma", encoder=side, decoder=side, vocab_size=sizes["vocab_size"])
    AutoModelForSeq2SeqLM.from_config(config).save_pretrained(base)
    with pytest.raises(RestyleError, match=r"cannot use .*base as its base: it is not built as BART"):
        untaught(base)


@pytest.mark.parametrize(
    "call", [{"padding": "max_length", "max_length": 32}, {"truncation": True, "max_length": 3}], ids=str
)
def test_a_tokenizer_that_was_saved_after_padding_or_cutting_trains_the_same_classifier(base, call):
    plain, tokenizer = untaught(base), AutoTokenizer.from_pretrained(base)
    tokenizer("the soup", **call)
    tokenizer.save_pretrained(base)
    recast = untaught(base)
    assert torch.equal(recast.style_weights, plain.style_weights)
    assert torch.equal(recast.style_classifier.output.weight, plain.style_classifier.output.weight)
    assert recast.student.ends.closing not in recast.encoder.bare(["the </s> soup"])[0]


@pytest.fixture
def written(base, tmp_path, monkeypatch):
    """The candidates of `base` as a checkpoint, with settings from before it is copied, or after."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(files, "read_language", lambda: "en")
    shutil.copytree(STORED / "checker", layout.NEEDS / "checkpoint/checker")

    def written(name, copied_with=None, stored_with=None):
        folder, config = tmp_path / name, CheckpointConfig(model=str(base), prefix="{target}: ")
        change_json(base / "generation_config.json", copied_with or {})
        copying.train(config, CORPUS, None, None, Run(), folder)
        change_json(folder / "network/generation_config.json", stored_with or {})
        (candidates,) = checkpoint.load(folder, CheckpointDecoding(), CPU).write(Direction(0, 1), TEXTS[:1])
        return [candidate.text for candidate in candidates]

    return written


@pytest.mark.parametrize(
    "settings",
    [
        {"min_length": 56},
        {"min_new_tokens": 56},
        {"encoder_no_repeat_ngram_size": 1},
        {"return_dict_in_generate": True},
        {"num_beams": 4, "num_beam_groups": 2, "diversity_penalty": 1.0},
        {"temperature": 0.5},
    ],
    ids=min,
)
def test_a_checkpoint_rewrites_whatever_task_its_settings_were_for(written, settings):
    plain = written("plain")
    assert plain
    assert written("stored", stored_with=settings) == written("copied", copied_with=settings) == plain


def test_a_checkpoint_keeps_the_settings_that_rank_its_rewrites(written, tmp_path):
    written("copy", copied_with={"repetition_penalty": 1.25, "length_penalty": 2.0})
    settings = GenerationConfig.from_pretrained(tmp_path / "copy/network")
    assert (settings.repetition_penalty, settings.length_penalty) == (1.25, 2.0)
