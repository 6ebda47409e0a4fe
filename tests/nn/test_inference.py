import pytest
import torch
from transformers import BertConfig, BertModel, GPT2Config, GPT2Model

from restyle.nn import inference
from restyle.nn.quantization import has_bfloat16

NETWORKS = {
    "gpt2": lambda: GPT2Model(GPT2Config(vocab_size=50, n_embd=16, n_layer=2, n_head=2)),
    "gpt2-relu": lambda: GPT2Model(
        GPT2Config(vocab_size=50, n_embd=16, n_layer=2, n_head=2, activation_function="relu")
    ),
    "bert": lambda: BertModel(
        BertConfig(hidden_size=16, num_hidden_layers=2, num_attention_heads=2, intermediate_size=24)
    ),
}


@pytest.mark.parametrize("by_onednn", [True, False])
@pytest.mark.parametrize("kind", NETWORKS)
@torch.no_grad()
def test_the_outputs_change_only_by_rounding(kind, by_onednn, monkeypatch):
    if by_onednn and not torch.cpu.get_capabilities().get("avx2"):
        pytest.skip("needs an x86 CPU")
    if not by_onednn:
        monkeypatch.setattr(inference, "_has_onednn_linear", lambda: False)
    torch.manual_seed(0)
    network, ids = NETWORKS[kind]().eval(), torch.randint(50, (3, 7))
    for weights in network.parameters():
        weights.normal_(std=0.5)
    expected = network(ids).last_hidden_state
    inference.optimise_for_inference(network)
    if by_onednn:
        monkeypatch.delattr(torch.nn.functional, "linear")
    torch.testing.assert_close(network(ids).last_hidden_state, expected, atol=2e-5, rtol=0)


@pytest.mark.parametrize("kind", NETWORKS)
@torch.no_grad()
def test_bfloat16_is_near_and_is_used_only_where_the_cpu_has_it(kind):
    torch.manual_seed(0)
    network, ids = NETWORKS[kind]().eval(), torch.randint(50, (3, 7))
    for weights in network.parameters():
        weights.normal_(std=0.5)
    expected = network(ids).last_hidden_state
    inference.optimise_for_inference(network, bfloat16=True)
    error = (network(ids).last_hidden_state - expected).norm() / expected.norm()
    assert error < 0.02 and (error > 1e-4) == has_bfloat16(torch.device("cpu"))
