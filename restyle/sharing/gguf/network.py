"""A network's sizes and tensors, as llama.cpp names and arranges them."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from gguf import MODEL_ARCH, GGMLQuantizationType, GGUFWriter, get_tensor_name_map, quantize
from gguf.constants import GGML_QUANT_SIZES, GGML_QUANT_VERSION, LlamaFileType
from safetensors import safe_open

from restyle.errors import RestyleError

_ARCHITECTURES = {
    "granite": MODEL_ARCH.GRANITE,
    "granitemoehybrid": MODEL_ARCH.GRANITE,  # Granite 4, if it is neither a mixture nor a hybrid
    "llama": MODEL_ARCH.LLAMA,
    "qwen2": MODEL_ARCH.QWEN2,
    "qwen3": MODEL_ARCH.QWEN3,
}
_ROTATE_NEIGHBOURS = (MODEL_ARCH.GRANITE, MODEL_ARCH.LLAMA)  # where transformers rotates a head's halves
_TYPE = GGMLQuantizationType.Q8_0
_CONTEXT = 4096  # ample for a passage; llama.cpp reserves memory for all of it


def architecture_of(config: Any) -> MODEL_ARCH:
    if config.model_type not in _ARCHITECTURES:
        raise RestyleError(
            f"--format gguf takes a base of the Granite, Llama or Qwen family, and this one is of the type "
            f"{config.model_type}. Export it without --format, and give that folder to llama.cpp's converter."
        )
    rope = (config.rope_parameters or {}).get("rope_type")
    unusual = {
        "experts": getattr(config, "num_local_experts", 0),
        "a sliding window": getattr(config, "sliding_window", None),
        "biases": getattr(config, "attention_bias", False) or getattr(config, "mlp_bias", False),
        f"the activation {config.hidden_act}": config.hidden_act != "silu",
        "no rotary positions": getattr(config, "position_embedding_type", "rope") != "rope",
        f"positions scaled by {rope}": rope != "default" and (config.model_type, rope) != ("llama", "llama3"),
    }
    if feature := next((feature for feature, has in unusual.items() if has), None):
        raise RestyleError(
            f"--format gguf takes no base with {feature}. "
            "Export it without --format, and give that folder to llama.cpp's converter."
        )
    return _ARCHITECTURES[config.model_type]


def add_network(writer: GGUFWriter, folder: Path, config: Any) -> None:
    architecture = architecture_of(config)
    _add_sizes(writer, config)
    if architecture == MODEL_ARCH.GRANITE:
        writer.add_attention_scale(config.attention_multiplier)
        writer.add_embedding_scale(config.embedding_multiplier)
        writer.add_residual_scale(config.residual_multiplier)
        writer.add_logit_scale(config.logits_scaling)
    if config.rope_parameters["rope_type"] == "llama3":
        writer.add_tensor("rope_freqs.weight", _rope_factors(config))
    writer.add_file_type(LlamaFileType.MOSTLY_Q8_0)
    writer.add_quantization_version(GGML_QUANT_VERSION)
    names = get_tensor_name_map(architecture, config.num_hidden_layers)
    for name, tensor in _tensors(folder):
        if architecture in _ROTATE_NEIGHBOURS and name.endswith(("q_proj.weight", "k_proj.weight")):
            halves = tensor.reshape(-1, 2, _head_size(config) // 2, tensor.shape[1])
            tensor = halves.swapaxes(1, 2).reshape(tensor.shape)
        if not (theirs := names.get_name(name, try_suffixes=(".weight", ".bias"))):
            raise RestyleError(f"--format gguf takes no base with a weight such as {name}")
        kind = _type_for(tensor)
        writer.add_tensor(theirs, quantize(tensor, kind), raw_dtype=kind)


def _add_sizes(writer: GGUFWriter, config: Any) -> None:
    writer.add_vocab_size(config.vocab_size)
    writer.add_context_length(min(config.max_position_embeddings, _CONTEXT))
    writer.add_block_count(config.num_hidden_layers)
    writer.add_embedding_length(config.hidden_size)
    writer.add_feed_forward_length(getattr(config, "shared_intermediate_size", config.intermediate_size))
    writer.add_head_count(config.num_attention_heads)
    writer.add_head_count_kv(config.num_key_value_heads)
    writer.add_key_length(_head_size(config))
    writer.add_value_length(_head_size(config))
    writer.add_rope_dimension_count(_head_size(config))
    writer.add_rope_freq_base(config.rope_parameters["rope_theta"])
    writer.add_layer_norm_rms_eps(config.rms_norm_eps)


def _head_size(config: Any) -> int:
    return getattr(config, "head_dim", None) or config.hidden_size // config.num_attention_heads


def _rope_factors(config: Any) -> np.ndarray:
    """By how much Llama 3 slows each rotation."""
    from transformers.modeling_rope_utils import ROPE_INIT_FUNCTIONS

    size, (slowed, _) = _head_size(config), ROPE_INIT_FUNCTIONS["llama3"](config)
    plain = float(config.rope_parameters["rope_theta"]) ** -(np.arange(0, size, 2) / size)
    return (plain / slowed.numpy()).astype(np.float32)


def _tensors(folder: Path) -> Iterator[tuple[str, np.ndarray]]:
    """Granite 4's feed-forward layers come as Llama has them."""
    for path in sorted(folder.glob("*.safetensors")):
        with safe_open(path, "pt") as file:
            for name in file.keys():  # noqa: SIM118
                tensor = file.get_tensor(name).float().numpy()
                if name.endswith("shared_mlp.input_linear.weight"):
                    for part, half in zip(("gate", "up"), np.split(tensor, 2), strict=True):
                        yield name.replace("shared_mlp.input_linear", f"mlp.{part}_proj"), half
                else:
                    yield name.replace("shared_mlp.output_linear", "mlp.down_proj"), tensor


def _type_for(tensor: np.ndarray) -> GGMLQuantizationType:
    """A row is quantised in whole blocks."""
    if tensor.ndim == 1:
        return GGMLQuantizationType.F32
    return GGMLQuantizationType.F16 if tensor.shape[1] % GGML_QUANT_SIZES[_TYPE][0] else _TYPE
