"""Both ways of completing texts after a shared prompt, against plain transformers."""

import pytest
import torch
from restyle.distillation.prefix_cache import (
    ATTENTION,
    COVERED,
    PrefixCachedDecoder,
    attend,
    is_covered,
    most_tokens,
)
from tiny_teachers import plainly, tiny_config, tiny_model
from transformers import AttentionInterface

from restyle.distillation.generate import PlainDecoder

STOPS = list(range(1, 7))
CUDA = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")


def check(decoder, model, config, device):
    torch.manual_seed(1)
    prompt, *starts = (torch.randint(9, 100, [length]).tolist() for length in (11, 1, 2, 5, 5, 5, 9, 200, 4))
    limits = [4 + row for row in range(len(starts))]
    found = decoder(model.to(device), prompt, STOPS, torch.device(device)).complete(starts, limits)
    plain = tiny_model(config).to(device)
    for start, limit, completion in zip(starts, limits, found, strict=True):
        tokens, log_probability = plainly(plain, prompt + start, limit, STOPS)
        assert completion == (tokens, tokens[-1] in STOPS, pytest.approx(log_probability, abs=5e-3))
    assert {completion.ended for completion in found} == {True, False}


def long_rope(tokens):
    factors = {"short_factor": [1.5] * 4, "long_factor": [9.0] * 4}
    rope = {"rope_type": "longrope", "original_max_position_embeddings": tokens, **factors}
    return {"rope_parameters": rope, "original_max_position_embeddings": tokens}


@pytest.mark.parametrize(
    ("architecture", "changes", "device"),
    [
        *((name, {}, "cpu") for name in sorted(COVERED)),
        ("llama", {"num_key_value_heads": 4}, "cpu"),
        ("llama", {"rope_parameters": {"rope_type": "yarn", "factor": 4.0}}, "cpu"),
        ("phi3", long_rope(4096), "cpu"),
        *(pytest.param(name, {}, "cuda", marks=CUDA) for name in ("granite", "gemma3")),
    ],
)
def test_a_shared_prompt_gives_what_generate_gives_for_each_text_alone(architecture, changes, device):
    AttentionInterface.register(ATTENTION, attend)
    assert is_covered(tiny_config(architecture, **changes))
    model = tiny_model(tiny_config(architecture, **changes), attn_implementation=ATTENTION)
    check(PrefixCachedDecoder, model, tiny_config(architecture, **changes), device)


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=CUDA)])
@pytest.mark.parametrize("architecture", ["gemma4", "falcon_h1"], ids=["with a cached prompt", "recurrent"])
def test_so_does_the_plain_decoder_whatever_the_checkpoint_asks_for(architecture, device):
    model = tiny_model(tiny_config(architecture))
    model.generation_config.update(do_sample=True, repetition_penalty=3.0, min_new_tokens=30)
    check(PlainDecoder, model, tiny_config(architecture), device)


@pytest.mark.parametrize(
    ("architecture", "changes"),
    [
        ("llama", {"rope_parameters": {"rope_type": "dynamic", "factor": 2.0}}),
        ("llama", {"quantization_config": {"quant_method": "bitsandbytes"}}),
        ("phi3", long_rope(16)),
        ("gemma3", {"attn_logit_softcapping": 5.0}),
        ("gemma3_text", {"use_bidirectional_attention": True}),
    ],
)
def test_a_setting_that_the_shared_prompt_would_ignore_is_not_covered(architecture, changes):
    assert not is_covered(tiny_config(architecture, **changes))


def test_it_stops_short_of_where_long_rope_changes():
    assert most_tokens(tiny_config("phi3", max_position_embeddings=9000, **long_rope(4096))) == 4096
