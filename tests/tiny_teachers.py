"""Random causal language models of real architectures, and what plain transformers writes with them."""

import string

import torch
from tokenizers import Tokenizer, decoders, models
from transformers import AutoConfig, AutoModelForCausalLM, PreTrainedTokenizerFast

WINDOW = 6  # tokens: far fewer than a prompt has

_SIZES = {
    "vocab_size": 100,
    "hidden_size": 32,
    "intermediate_size": 32,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "initializer_range": 0.4,
    "bos_token_id": 0,
    "eos_token_id": 0,
    "pad_token_id": 0,
    "tie_word_embeddings": False,  # or a random model only repeats its last token
}
_GROUPED = {"num_key_value_heads": 2, "head_dim": 8}
_MIXED = {"sliding_window": WINDOW, "layer_types": ["sliding_attention", "full_attention"]}
_SETTINGS = {
    "cohere2": _GROUPED | _MIXED,
    "falcon": {},
    "falcon_h1": _GROUPED
    | {"mamba_d_ssm": 32, "mamba_n_heads": 4, "mamba_d_state": 4, "mamba_chunk_size": 16},
    "gemma3_text": _GROUPED | _MIXED,
    "gemma4_text": _GROUPED
    | {
        "sliding_window": WINDOW,
        "layer_types": 2 * _MIXED["layer_types"],
        "num_hidden_layers": 4,
        "num_kv_shared_layers": 2,
        "global_head_dim": 16,
        "vocab_size_per_layer_input": 100,
        "hidden_size_per_layer_input": 4,
    },
    "gpt2": {},
    "gpt_neox": {},
    "gpt_oss": _GROUPED | _MIXED | {"num_local_experts": 4, "num_experts_per_tok": 2},
    "granite": {"num_key_value_heads": 2, "attention_multiplier": 0.2, "logits_scaling": 2.0},
    "granitemoehybrid": {
        "num_key_value_heads": 2,
        "layer_types": ["attention", "attention"],
        "position_embedding_type": "rope",
        "num_local_experts": 0,
        "shared_intermediate_size": 32,
        "mamba_n_heads": 4,
        "attention_multiplier": 0.2,
        "logits_scaling": 2.0,
    },
    "ministral": _GROUPED | _MIXED,
    "mistral": _GROUPED | {"sliding_window": WINDOW},
    "mixtral": _GROUPED | {"sliding_window": WINDOW},
    "olmo3": _GROUPED | _MIXED,
    "opt": {"ffn_dim": 32, "init_std": 0.4},
    "phi3": _GROUPED | {"sliding_window": WINDOW},
    "qwen2": _GROUPED | _MIXED | {"use_sliding_window": True},
    "qwen3": _GROUPED | _MIXED | {"use_sliding_window": True},
    "qwen3_moe": _GROUPED
    | {"use_sliding_window": True, "sliding_window": WINDOW, "num_experts": 8, "moe_intermediate_size": 8},
    "smollm3": _GROUPED | _MIXED | {"use_sliding_window": True},
    "stablelm": {"num_key_value_heads": 2},
}
_VISION = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
_WITH_IMAGES = {
    "gemma3": {"vision_config": _VISION | {"image_size": 8, "patch_size": 4}, "mm_tokens_per_image": 4},
    "gemma4": {},
}


def tiny_config(architecture, **changes):
    if architecture in _WITH_IMAGES:  # the settings of its text are a level down
        text = _SIZES | _SETTINGS[f"{architecture}_text"] | changes
        others = _WITH_IMAGES[architecture] | {"tie_word_embeddings": False, "initializer_range": 0.4}
        return AutoConfig.for_model(architecture, text_config=text, **others)
    return AutoConfig.for_model(architecture, **_SIZES | _SETTINGS.get(architecture, _GROUPED) | changes)


def tiny_model(config, **options):
    torch.manual_seed(0)
    return AutoModelForCausalLM.from_config(config, **options).eval()


def tokenizer_of_letters(normalizer=None):
    letters = ["<s>", *string.printable[:97], "é", "ü"]
    backend = Tokenizer(models.BPE({letter: token for token, letter in enumerate(letters)}, []))
    backend.normalizer, backend.decoder = normalizer, decoders.Fuse()
    return PreTrainedTokenizerFast(tokenizer_object=backend, eos_token="<s>")


def plainly(model, ids, limit, stops):
    """The tokens that follow one text, and the log of their probability."""
    ids = torch.tensor([ids], device=model.device)
    options = {"eos_token_id": stops, "output_logits": True, "return_dict_in_generate": True}
    written = model.generate(ids, attention_mask=torch.ones_like(ids), max_new_tokens=limit, **options)
    total = sum(logits.log_softmax(1).max().item() for logits in written.logits)
    return written.sequences[0, ids.shape[1] :].tolist(), total
