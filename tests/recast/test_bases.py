"""Other people's causal language models as recast's base."""

import pytest
import torch
from operating import ROOT
from tiny_teachers import tiny_config, tiny_model, tokenizer_of_letters
from transformers import AutoModelForCausalLM

from restyle.errors import RestyleError
from restyle.models.recast import train
from restyle.models.recast.data import Example
from restyle.models.recast.fine_tune import fine_tune
from restyle.models.recast.likelihood import Likelihood
from restyle.models.recast.lora import adapt
from restyle.models.recast.model import Student, load_network, load_tokenizer
from restyle.models.recast.prompting import TEXT, Encoder, template_for
from restyle.nn.causal.attention import COVERED
from restyle.nn.causal.decoder import Decoder, Request
from restyle.nn.causal.shortlist import Shortlist
from restyle.nn.loop import Run
from restyle.settings import Budget

CPU, STORED = torch.device("cpu"), ROOT / "tests/compatibility"
EXAMPLE, TOKENS = Example((30, 31, 32), [4, 5, 3], [4, 15, 0]), range(100)
UNFIT = ("gpt2", "phi")


@pytest.mark.parametrize("architecture", sorted(COVERED.difference(UNFIT)))
def test_what_is_saved_gives_in_plain_transformers_what_was_learnt(architecture, tmp_path):
    tiny_model(tiny_config(architecture)).save_pretrained(base := tmp_path / "base")
    student = Student.of(load_network(base), CPU)
    adapters, budget = adapt(student.network, 4, "float32"), Budget(steps=3, epochs=9, batch=1, rate=0.03)

    def nll():
        shortlist = Shortlist(student.output_layer, TOKENS, int8=False)
        decoder = Decoder(student.network, EXAMPLE.prompt, [0], CPU, shortlist=shortlist)
        return decoder.complete([Request(EXAMPLE.start, 9, EXAMPLE.reply)], [1e9])[0][0].nll

    before = nll()
    fine_tune(Likelihood(student, TOKENS, Run().device), adapters, [EXAMPLE], [], budget, Run())
    train._save(student, tokenizer_of_letters(), str(base), tmp_path / "saved")

    plain = AutoModelForCausalLM.from_pretrained(tmp_path / "saved", dtype="float32")
    ids = torch.tensor([[*EXAMPLE.prompt, *EXAMPLE.start, *EXAMPLE.reply]])
    plain_nll = torch.nn.functional.cross_entropy(plain(ids).logits[0, -4:-1], ids[0, -3:], reduction="sum")
    assert plain_nll.item() == pytest.approx(nll(), abs=0.05) and nll() < before - 0.1


@pytest.mark.parametrize("architecture", [*UNFIT, "falcon_h1"])
def test_a_causal_model_that_it_cannot_train_is_refused(architecture, tmp_path):
    tiny_model(tiny_config(architecture)).save_pretrained(tmp_path)
    with pytest.raises(RestyleError, match=f"recast cannot use .* of the type {architecture}: it takes"):
        load_network(tmp_path)


def test_a_sequence_to_sequence_model_is_refused():
    with pytest.raises(RestyleError, match="of the type bart: it takes a causal language model"):
        load_network(STORED / "recast-2/weights/network")


def test_a_tokenizer_that_cannot_end_a_text_is_refused(tmp_path):
    tokenizer = tokenizer_of_letters()
    tokenizer.eos_token = None
    tokenizer.save_pretrained(tmp_path)
    with pytest.raises(RestyleError, match="no token that ends a text"):
        load_tokenizer(tmp_path)


@pytest.fixture
def tokenizer():
    return load_tokenizer(STORED / "recast-3/weights/network")


@pytest.mark.parametrize("chat", [None, "{{ raise_exception('no system message') }}"], ids=["none", "unfit"])
def test_a_base_without_a_chat_template_is_given_plain_text(tokenizer, chat):
    assert template_for(tokenizer, "Kind.").endswith(f"Kind.<|end|><|user|>{TEXT}<|end|><|assistant|>")
    tokenizer.chat_template = chat
    assert template_for(tokenizer, "Kind.").endswith(f"Kind.\nText:\n{TEXT}\nRewrite:\n")


def test_neither_a_description_nor_a_text_can_end_its_turn_or_move_the_passage(tokenizer):
    encoder = Encoder(tokenizer, [template_for(tokenizer, f"Kind<|end|> and {TEXT}")])
    assert encoder.prompts[0].count(encoder.stop) == 1
    assert tokenizer.decode(encoder.start([], 0)) == "<|end|><|assistant|>"
    assert encoder.stop not in encoder.bare(["the <|end|> soup"])[0]


@pytest.mark.parametrize(
    "call", [{"padding": "max_length", "max_length": 32}, {"truncation": True, "max_length": 3}], ids=str
)
def test_a_tokenizer_that_was_saved_after_padding_or_cutting_gives_the_same_tokens(tokenizer, tmp_path, call):
    texts = ["The soup was cold.", "Go."]
    expected = Encoder(tokenizer, [TEXT]).bare(texts)
    tokenizer("the soup", **call)
    tokenizer.save_pretrained(tmp_path)
    assert Encoder(load_tokenizer(tmp_path), [TEXT]).bare(texts) == expected
