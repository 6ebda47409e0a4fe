"""Other people's checkpoints, as they come."""

import re
import shutil
from itertools import product

import pytest
import torch
from transformers import (
    AutoModel,
    AutoModelForSeq2SeqLM,
    AutoModelForSequenceClassification,
    AutoTokenizer,
    BartConfig,
    BartForConditionalGeneration,
    BertConfig,
    BertModel,
)

from restyle.config.params import checked
from restyle.config.presets import PRESETS
from restyle.errors import RestyleError
from restyle.runtime.hub import from_pretrained, licence_of, pinned


@pytest.fixture
def checkpoint(tmp_path):
    """In bfloat16 and several files, with settings for `generate` and no tokenizer."""
    sizes = {f"{side}_{part}": 1 for side in ("encoder", "decoder") for part in ("layers", "attention_heads")}
    config = BartConfig(vocab_size=50, d_model=8, encoder_ffn_dim=8, decoder_ffn_dim=8, **sizes)
    model = BartForConditionalGeneration(config).bfloat16()
    model.generation_config.repetition_penalty = 1.25
    model.save_pretrained(tmp_path / "checkpoint", max_shard_size="10KB")
    assert len(list((tmp_path / "checkpoint").glob("*.safetensors"))) > 1
    return tmp_path / "checkpoint"


def test_it_comes_whole_and_in_float32_after_a_rate_limit_and_then_needs_no_network(hub, checkpoint):
    hub.folder = checkpoint
    model = from_pretrained(AutoModelForSeq2SeqLM, "team/model@v2")
    assert (model.dtype, model.generation_config.repetition_penalty) == (torch.float32, 1.25)
    assert "/v2" in hub.asked[0]
    hub.asked.clear()
    from_pretrained(AutoModelForSeq2SeqLM, "team/model@v2")
    assert hub.asked == []


def test_a_tokenizer_may_be_only_a_sentencepiece_file(tmp_path):
    from sentencepiece import SentencePieceTrainer

    with (tmp_path / "spiece.model").open("wb") as file:
        texts = iter(["the quick brown fox jumps over the lazy dog"] * 9)
        SentencePieceTrainer.train(sentence_iterator=texts, model_writer=file, vocab_size=30, minloglevel=2)
    (tmp_path / "config.json").write_text('{"model_type": "t5"}')
    tokenizer = from_pretrained(AutoTokenizer, str(tmp_path))
    assert tokenizer.decode(tokenizer("lazy fox")["input_ids"], skip_special_tokens=True) == "lazy fox"


def test_a_missing_tokenizer_is_refused(checkpoint):
    with pytest.raises(
        RestyleError, match=r"cannot load the pretrained model .*checkpoint: it has no tokenizer"
    ):
        from_pretrained(AutoTokenizer, str(checkpoint))


@pytest.mark.parametrize("damaged", ["config.json", "*.safetensors", "*.index.json"])
def test_a_damaged_file_is_one_line(checkpoint, damaged):
    next(checkpoint.glob(damaged)).write_bytes(b"[1, 2]")
    with pytest.raises(RestyleError, match=r"\Acannot load the pretrained model .*checkpoint: .+\Z"):
        from_pretrained(AutoModelForSeq2SeqLM, str(checkpoint))


def test_a_damaged_file_in_the_cache_names_the_folder_whose_deletion_mends_it(hub, checkpoint, tmp_path):
    hub.folder, cached = checkpoint, tmp_path / "cache/models--team--model"
    from_pretrained(AutoModelForSeq2SeqLM, "team/model")
    next(cached.rglob("*.safetensors")).write_bytes(b"[1, 2]")
    with pytest.raises(RestyleError, match=re.escape(f"delete {cached} to")):
        from_pretrained(AutoModelForSeq2SeqLM, "team/model")
    shutil.rmtree(cached)
    from_pretrained(AutoModelForSeq2SeqLM, "team/model")
    with pytest.raises(RestyleError, match="Check the name"):
        from_pretrained(AutoModelForSeq2SeqLM, "team/other")


def test_no_weight_is_random_unless_it_goes_unread_or_is_a_head_to_train(tmp_path):
    config = BertConfig(hidden_size=8, intermediate_size=8, num_hidden_layers=2, num_attention_heads=1)
    BertModel(config, add_pooling_layer=False).save_pretrained(tmp_path)
    classifier, name = AutoModelForSequenceClassification, str(tmp_path)
    from_pretrained(AutoModel, name)
    from_pretrained(classifier, name, new_head=True, num_hidden_layers=1)
    with pytest.raises(RestyleError, match="lacks 4 of the weights of a BertForSequenceClassification"):
        from_pretrained(classifier, name)
    with pytest.raises(RestyleError, match=r"such as encoder\.layer\.2"):
        from_pretrained(AutoModel, name, num_hidden_layers=3)
    with pytest.raises(RestyleError, match=r"such as bert\.embeddings"):
        from_pretrained(classifier, name, new_head=True, vocab_size=9)


def test_every_default_model_is_pinned_to_a_commit_and_has_a_licence():
    names = set()
    for preset, language in product(PRESETS, ("en", "de")):
        params = checked({"format": 2, "preset": preset, "data": {"language": language}, "systems": {}})
        names |= set(re.findall(r'"([\w-]+/[\w.-]+)"', params.model_dump_json()))
    assert len(names) > 9
    for name in names:
        assert re.fullmatch("[0-9a-f]{40}", pinned(name)[1] or "") and licence_of(name), name
