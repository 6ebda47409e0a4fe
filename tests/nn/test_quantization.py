import pytest
import torch

from restyle.nn import quantization
from restyle.nn.quantization import Int8Linear, fastest_format, to_int8

CPU = torch.device("cpu")


@pytest.fixture(params=[True, False], ids=["vnni", "fbgemm"])
def either_product(request, monkeypatch):
    if not (
        quantization._has_vnni() if request.param else "fbgemm" in torch.backends.quantized.supported_engines
    ):
        pytest.skip("this CPU cannot run it")
    monkeypatch.setattr(quantization, "_has_vnni", lambda: request.param)
    torch.manual_seed(0)


@pytest.mark.parametrize("inputs", [64, 50])
def test_int8_is_near_the_true_product_and_blind_to_other_rows(either_product, inputs):
    weight, bias, rows = torch.randn(24, inputs), torch.randn(24), torch.randn(2, 9, inputs)
    rows[0, 0] *= 1000
    layer, true = Int8Linear(weight, bias), rows @ weight.T + bias
    assert ((layer(rows) - true).norm(dim=2) / true.norm(dim=2)).max() < 0.03
    assert torch.equal(layer(rows[1, 3:5]), layer(rows)[1, 3:5])


def test_embeddings_are_not_copied_and_give_float32(either_product):
    network = torch.nn.Sequential(torch.nn.Embedding(9, 32), torch.nn.LayerNorm(32)).half()
    table, ids = network[0].weight, torch.tensor([[3, 8, 3]])
    to_int8(network)
    assert network[0].weight.data_ptr() == table.data_ptr()
    assert torch.equal(network(ids), torch.nn.functional.layer_norm(table.float()[ids], [32]))


def test_the_largest_products_do_not_overflow(either_product):
    assert Int8Linear(torch.ones(4, 50))(torch.ones(1, 50))[0].tolist() == pytest.approx([50] * 4)


@pytest.mark.parametrize(
    ("abilities", "form"),
    [({"avx512_vnni": True, "bf16": True}, "int8"), ({"bf16": True}, "bfloat16"), ({}, "float32")],
)
def test_the_format_is_one_that_the_cpu_has_instructions_for(monkeypatch, abilities, form):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: abilities)
    monkeypatch.setattr(torch.backends.mkldnn, "is_available", lambda: True)
    monkeypatch.setattr(quantization, "_has_int8_operators", lambda: True)
    assert fastest_format(CPU) == form


def test_a_mac_has_the_instructions_for_bfloat16_and_no_library_that_uses_them(monkeypatch):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"neon": True, "bf16": True})
    monkeypatch.setattr(torch.backends.mkldnn, "is_available", lambda: False)
    assert fastest_format(CPU) == "float32"


@pytest.mark.skipif("fbgemm" not in torch.backends.quantized.supported_engines, reason="needs an x86 CPU")
def test_a_torch_that_has_dropped_its_quantised_tensors_runs_in_float32(monkeypatch):
    def dropped(*_):
        raise AttributeError("module 'torch' has no attribute '_make_per_channel_quantized_tensor'")

    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx2": True})
    assert fastest_format(CPU) == "int8"
    monkeypatch.setattr(torch, "_make_per_channel_quantized_tensor", dropped)
    assert fastest_format(CPU) == "float32"
