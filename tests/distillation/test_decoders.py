"""Both ways of completing texts after a shared prompt, against plain transformers."""

import math

import pytest
import torch
from tiny_teachers import plainly, tiny_config, tiny_model

from restyle.distillation.generate import PlainDecoder
from restyle.nn.causal import decoder as packed
from restyle.nn.causal.attention import COVERED, attention_option, is_covered, most_tokens
from restyle.nn.causal.decoder import Decoder, Request
from restyle.nn.causal.drafts import continuation
from restyle.nn.causal.shortlist import Shortlist, take_output_layer
from restyle.nn.quantization import fastest_format, to_int8

CPU = torch.device("cpu")
STOPS = list(range(1, 7))
BIASES = (0.0, 2.0, 4.0, -3.0, math.inf)
CUDA = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")


def drawn(*lengths):
    generator = torch.Generator().manual_seed(1)
    return [torch.randint(9, 100, [length], generator=generator).tolist() for length in lengths]


def packed_model(architecture, **changes):
    config = tiny_config(architecture, **changes)
    assert is_covered(config)
    return tiny_model(config, **attention_option(config))


def check(decoder, model, config, device, prompt_length=11):
    """With no draft, with a right one, and with one that goes wrong and comes right again."""
    prompt, *starts = drawn(prompt_length, 1, 2, 5, 5, 5, 9, 200, 4)
    limits, plain = [4 + row for row in range(len(starts))], tiny_model(config).to(device)
    expected = [plainly(plain, prompt + s, limit, STOPS) for s, limit in zip(starts, limits, strict=True)]
    decoder = decoder(model.to(device), prompt, STOPS, torch.device(device))
    for draft_of in (lambda _: (), lambda tokens: tokens, lambda tokens: [*tokens[:2], 8, *tokens[2:], 1]):
        drafts = [draft_of(tokens) for tokens, _ in expected]
        found = decoder.complete(list(map(Request, starts, limits, drafts)))
        assert [(c.tokens, c.ended, sum(c.log_probs)) for (c,) in found] == [
            (tokens, tokens[-1] in STOPS, pytest.approx(total, abs=5e-3)) for tokens, total in expected
        ]
    assert {tokens[-1] in STOPS for tokens, _ in expected} == {True, False}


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
    check(Decoder, packed_model(architecture, **changes), tiny_config(architecture, **changes), device)


@pytest.mark.parametrize("architecture", ["llama", "gemma3_text"], ids=["whole", "with a sliding window"])
def test_starts_that_begin_alike_give_a_token_the_probability_that_each_gives_it_alone(architecture):
    prompt, beginning, one, other, long = drawn(11, 9, 3, 5, 300)
    groups = [[beginning + one, beginning + other, beginning], [long], [one, other]]
    plain = tiny_model(tiny_config(architecture))
    expected = [
        plain(torch.tensor([prompt + start])).logits[0, -1].log_softmax(0)[42].item()
        for starts in groups
        for start in starts
    ]
    for decoder, model in ((Decoder, packed_model(architecture)), (PlainDecoder, plain)):
        found = decoder(model, prompt, STOPS, CPU).log_probs_of(42, groups)
        assert found == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("architecture", ["llama", "gemma3_text"], ids=["whole", "with a sliding window"])
def test_a_prompt_that_is_read_in_several_passes_gives_what_generate_gives(architecture):
    length = 2 * packed._TOKENS_IN_A_PASS + 3
    check(Decoder, packed_model(architecture), tiny_config(architecture), "cpu", length)


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=CUDA)])
@pytest.mark.parametrize("architecture", ["gemma4", "falcon_h1"], ids=["with a cached prompt", "recurrent"])
def test_so_does_the_plain_decoder_whatever_the_checkpoint_asks_for(architecture, device):
    model = tiny_model(tiny_config(architecture))
    model.generation_config.update(do_sample=True, repetition_penalty=3.0, min_new_tokens=30)
    check(PlainDecoder, model, tiny_config(architecture), device)


PROMPT, *SOURCES = drawn(11, 1, 4, 9, 9, 14)
SOURCES.append([20, 21, 22, 20, 21, 23, 20, 21, 22])  # in which a copy could lose its place
REQUESTS = [Request(source, len(source) + 4, [*source, STOPS[0]]) for source in SOURCES]


@torch.no_grad()
def by_a_loop(model, request, bias, allowed=range(100)):
    """One token at a time, with no cache."""
    tokens, log_probs = [], []
    while len(tokens) < request.limit and not set(tokens) & set(STOPS):
        logits = model(torch.tensor([[*PROMPT, *request.start, *tokens]])).logits[0, -1]
        logits[sorted(set(range(100)).difference(allowed))] = -math.inf
        scores = logits.log_softmax(0)
        biased = scores.clone()
        biased[continuation(request.source, tokens)[0][:1]] += bias
        tokens.append(int(biased.argmax()))
        log_probs.append(scores[tokens[-1]].item())
    return tokens, tokens[-1] in STOPS, pytest.approx(log_probs, abs=2e-3)


def nearly(found):
    return [[(*c[:2], pytest.approx(c.log_probs, abs=2e-3)) for c in of_one] for of_one in found]


@pytest.mark.parametrize("architecture", ["granitemoehybrid", "gemma3_text"])
def test_each_bias_gives_what_a_plain_loop_gives_with_it_alone(architecture):
    plain = tiny_model(tiny_config(architecture))
    found = Decoder(packed_model(architecture), PROMPT, STOPS, CPU).complete(REQUESTS, BIASES)
    assert found == [[by_a_loop(plain, request, bias) for bias in BIASES] for request in REQUESTS]
    assert PlainDecoder(plain, PROMPT, STOPS, CPU).complete(REQUESTS, BIASES) == nearly(found)
    assert [of_one[-1].tokens for of_one in found] == [request.source for request in REQUESTS]
    assert max(len({tuple(c.tokens) for c in of_one}) for of_one in found) > 2


@pytest.mark.parametrize("architecture", ["llama", "gemma3_text"])
def test_one_block_for_all_texts_as_on_a_gpu_gives_what_a_block_for_each_gives(architecture, monkeypatch):
    decoder = Decoder(packed_model(architecture), PROMPT, STOPS, CPU)
    expected, block, sizes = decoder.complete(REQUESTS, BIASES), decoder._block, []
    monkeypatch.setattr(decoder, "_is_cpu", False)
    monkeypatch.setattr(decoder, "_block", lambda texts, at: sizes.append(len(texts)) or block(texts, at))
    assert decoder.complete(REQUESTS, BIASES) == nearly(expected)
    assert sizes[0] == len(REQUESTS) > sizes[-1]


def shortlisted(tokens, form="float32", **changes):
    model = packed_model("granitemoehybrid", **changes)  # which scales its logits
    shortlist = Shortlist(take_output_layer(model), tokens, int8=form == "int8")
    if form == "int8":
        to_int8(model)
    return Decoder(model, PROMPT, STOPS, CPU, shortlist=shortlist)


def test_a_text_may_have_the_shortlists_tokens_and_its_own_and_no_others():
    listed, plain = [*STOPS[:2], *range(60, 40, -1)], tiny_model(tiny_config("granitemoehybrid"))
    requests = [r._replace(writable=range(10 * row, 10 * row + 20)) for row, r in enumerate(REQUESTS)]
    found = shortlisted(listed).complete(requests, BIASES[:2])
    assert found == [
        [by_a_loop(plain, r, bias, {*listed, *r.source, *r.writable}) for bias in BIASES[:2]]
        for r in requests
    ]
    assert any({*of_one[0].tokens} - {*listed, *r.source} for of_one, r in zip(found, requests, strict=True))


@pytest.mark.skipif(fastest_format(CPU) != "int8", reason="this CPU does not run int8")
@pytest.mark.parametrize("architecture", sorted(COVERED))
def test_int8_gives_the_same_whether_the_weights_were_stored_in_16_bits_or_32(architecture):
    found = []
    for dtype in (torch.float16, torch.float32):
        model = packed_model(architecture).half().to(dtype)
        to_int8(model)
        found.append(Decoder(model, PROMPT, STOPS, CPU).log_probs_of(42, [[source] for source in SOURCES]))
    assert found[0] == found[1]


@pytest.mark.parametrize("form", ["float32", "int8"])
def test_a_batch_gives_what_each_text_gives_alone(form):
    if form == "int8" and fastest_format(CPU) != "int8":
        pytest.skip("this CPU does not run int8")
    # As wide as a real model, since int8 rotates a row in blocks, and very few of those take another path.
    sizes = {"hidden_size": 512, "shared_intermediate_size": 512, "initializer_range": 0.1}
    decoder = shortlisted(range(70), form, **sizes)
    alone = [decoder.complete([request], BIASES)[0] for request in REQUESTS]
    # In float32, the last digits of a product depend on how many rows it has.
    assert decoder.complete(REQUESTS * 4, BIASES) == (alone if form == "int8" else nearly(alone)) * 4


@pytest.mark.parametrize(
    ("architecture", "changes"),
    [
        ("llama", {"rope_parameters": {"rope_type": "dynamic", "factor": 2.0}}),
        ("llama", {"quantization_config": {"quant_method": "bitsandbytes"}}),
        ("phi3", long_rope(16)),
        ("gemma3", {"attn_logit_softcapping": 5.0}),
        ("gemma3_text", {"use_bidirectional_attention": True}),
        ("granitemoehybrid", {"layer_types": ["mamba", "attention"]}),
        ("granitemoehybrid", {"layer_types": None}),  # which means that all are Mamba's
    ],
)
def test_a_setting_that_the_shared_prompt_would_ignore_is_not_covered(architecture, changes):
    assert not is_covered(tiny_config(architecture, **changes))


def test_it_stops_short_of_where_long_rope_changes():
    assert most_tokens(tiny_config("phi3", max_position_embeddings=9000, **long_rope(4096))) == 4096
