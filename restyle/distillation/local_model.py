"""Whether a pretrained model can be a teacher here, and how it will run. All is decided from its config."""

import sys
from functools import partial
from typing import Any, NamedTuple

import psutil
import torch
from torch import nn

from restyle.errors import RestyleError
from restyle.nn.causal.attention import attention_option, is_covered
from restyle.nn.quantization import Format, fastest_format, to_int8
from restyle.runtime.devices import has_memory
from restyle.runtime.hub import first_line, from_pretrained

BATCH_BYTES = 1.5e9  # for a batch's keys and values


class Plan(NamedTuple):
    name: str
    config: Any
    parameters: int
    device: torch.device
    form: Format

    def load(self) -> Any:
        """The download is here."""
        from transformers import AutoModelForCausalLM

        options = attention_option(self.config)
        dtype = "auto" if self.form == "int8" or _is_quantized(self.config) else self.form
        opened = partial(from_pretrained, AutoModelForCausalLM, self.name, dtype=dtype, **options)
        model = opened()
        if self.form == "int8":
            to_int8(model, opened)
        return model.to(self.device).requires_grad_(False)


def plan_for(name: str, device: torch.device) -> Plan:
    """On `device`, or on the CPU if that is a GPU with too little memory."""
    from transformers import AutoConfig

    config = from_pretrained(AutoConfig, name)
    meta_model = _without_weights(name, config)
    form = _format(config, device)
    if not has_memory(device, (_bytes(meta_model, form) + BATCH_BYTES) / 1e9):
        print(f"the GPU has too little memory for {name}, which will run on the CPU", file=sys.stderr)
        device = torch.device("cpu")
        form = _format(config, device)
    if device.type != "cuda":
        memory = psutil.virtual_memory().total
        if _bytes(meta_model, form) + BATCH_BYTES > memory:
            form = min(form, "bfloat16", key=partial(_bytes, meta_model))  # slow, but it may fit
        if _bytes(meta_model, form) > memory:
            raise RestyleError(
                f"the teacher {name} needs over {_bytes(meta_model, form) / 1e9:.1f} GB of memory, and this "
                f"machine has {memory / 1e9:.1f}: name a smaller one, or a served one with teacher.endpoint"
            )
    return Plan(name, config, meta_model.num_parameters(), device, form)


def _without_weights(name: str, config: Any) -> Any:
    from transformers import MODEL_FOR_CAUSAL_LM_MAPPING, MODEL_FOR_MASKED_LM_MAPPING, AutoModelForCausalLM

    # transformers would load half of BART as one, and BERT though it was trained to read both ways.
    is_encoder = type(config) in MODEL_FOR_MASKED_LM_MAPPING and not getattr(config, "is_decoder", False)
    if type(config) not in MODEL_FOR_CAUSAL_LM_MAPPING or config.is_encoder_decoder or is_encoder:
        raise RestyleError(
            f"the teacher must be a causal language model, and {name} is of the type {config.model_type}"
        )
    try:
        with torch.device("meta"):
            return AutoModelForCausalLM.from_config(config, trust_remote_code=False)
    except Exception as error:  # each architecture has its own, for a package that it lacks or a bad setting
        raise RestyleError(f"cannot load the pretrained model {name}: {first_line(error)}") from error


def _format(config: Any, device: torch.device) -> Format:
    """Only a covered model runs in int8. Others may read a linear layer's weight, or subclass it."""
    if _is_quantized(config):  # it keeps its own format, and without its kernels is widened to 16 bits
        return "bfloat16"
    form = fastest_format(device)
    return "float32" if form == "int8" and not is_covered(config) else form


def _is_quantized(config: Any) -> bool:
    return bool(getattr(config, "quantization_config", None))


def _bytes(meta_model: Any, form: Format) -> int:
    if form != "int8":
        return meta_model.num_parameters() * getattr(torch, form).itemsize
    return sum(
        weight.numel() * (1 if isinstance(module, nn.Linear) else 4)
        for module in meta_model.modules()
        for weight in module.parameters(recurse=False)
    )
