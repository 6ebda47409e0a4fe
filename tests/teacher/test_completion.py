import pytest
import torch
from transformers import AttentionInterface, AutoModelForCausalLM, LlamaConfig

from restyle.models.teacher.completion import ATTENTION, Completer, attend

STOPS = [1, 2, 3]
DEVICES = [
    "cpu",
    pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")),
]


def language_model(attention, key_heads):
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 48, "num_hidden_layers": 2, "num_attention_heads": 4}
    config = LlamaConfig(vocab_size=40, num_key_value_heads=key_heads, initializer_range=0.4, **sizes)
    return AutoModelForCausalLM.from_config(config, attn_implementation=attention).eval()


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("key_heads", [4, 2])
def test_a_shared_prompt_gives_what_generate_gives_for_each_text_alone(key_heads, device):
    AttentionInterface.register(ATTENTION, attend)
    ours, plain = language_model(ATTENTION, key_heads).to(device), language_model("eager", key_heads)
    prompt, *starts = (
        torch.randint(4, 40, [length]).tolist() for length in (11, 1, 2, 3, 5, 5, 8, 9, 200, 4)
    )
    limits = [4 + row for row in range(len(starts))]
    found = Completer(ours, prompt, STOPS, torch.device(device)).complete(starts, limits)
    for start, limit, completion in zip(starts, limits, found, strict=True):
        ids = torch.tensor([prompt + start])
        written = plain.generate(ids, max_new_tokens=limit, eos_token_id=STOPS)[0, ids.shape[1] :].tolist()
        assert completion.tokens == written
        assert completion.ended == (written[-1] in STOPS)
    assert {completion.ended for completion in found} == {True, False}
