"""A byte-level BPE tokenizer, as llama.cpp reads it."""

import json
from typing import Any

from gguf import GGUFWriter, TokenType

from restyle.errors import RestyleError

_WORDS = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|%s"
    r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)
# llama.cpp takes no pattern, only a name: by the steps, and whether a known word skips the merges.
_PRE_TOKENIZERS: dict[tuple[tuple[str, ...], bool], str] = {
    (("gpt-2",), False): "gpt-2",
    (("digits", "gpt-2"), False): "smollm",
    ((_WORDS % r"\p{N}{1,3}", "bytes"), False): "dbrx",
    ((_WORDS % r"\p{N}{1,3}", "bytes"), True): "llama-bpe",
    ((_WORDS % r"\p{N}", "bytes"), False): "qwen2",
}
_HARMLESS_NORMALIZERS = (None, {"type": "NFC"}, {"type": "Sequence", "normalizers": []})


def add_tokenizer(writer: GGUFWriter, tokenizer: Any, size: int) -> None:
    """`size` is the network's, which may have rows for no token."""
    parts = json.loads(tokenizer.backend_tokenizer.to_str()) if tokenizer.is_fast else {}
    if not (pre_tokenizer := _name_of(parts)):
        raise RestyleError(
            "--format gguf takes a tokenizer like that of Granite, Llama 3, SmolLM or Qwen, and this base "
            "has another. Export it without --format, and give that folder to llama.cpp's converter."
        )
    tokens = {number: (token, TokenType.NORMAL) for token, number in parts["model"]["vocab"].items()}
    for added in parts["added_tokens"]:
        kind = TokenType.CONTROL if added["special"] else TokenType.USER_DEFINED
        tokens[added["id"]] = added["content"], kind
    listed = [tokens.get(number, (f"[PAD{number}]", TokenType.UNUSED)) for number in range(size)]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(pre_tokenizer)
    writer.add_token_list([token for token, _ in listed])
    writer.add_token_types([kind for _, kind in listed])
    writer.add_token_merges([" ".join(pair) for pair in parts["model"]["merges"]])
    writer.add_eos_token_id(tokenizer.eos_token_id)
    writer.add_bos_token_id(tokenizer.eos_token_id if tokenizer.bos_token is None else tokenizer.bos_token_id)
    writer.add_add_bos_token(False)  # the template has it, if training did


def _name_of(parts: dict[str, Any]) -> str | None:
    if not (splitter := parts.get("pre_tokenizer")) or parts["normalizer"] not in _HARMLESS_NORMALIZERS:
        return None
    steps, model = tuple(map(_step, splitter.get("pretokenizers", [splitter]))), parts["model"]
    return _PRE_TOKENIZERS.get((steps, model["ignore_merges"])) if model["type"] == "BPE" else None


def _step(settings: dict[str, Any]) -> str:
    match settings:
        case {"type": "ByteLevel", "add_prefix_space": False, "use_regex": splits}:
            return "gpt-2" if splits else "bytes"
        case {"type": "Digits", "individual_digits": True}:
            return "digits"
        case {"type": "Split", "pattern": {"Regex": pattern}}:
            return pattern
    return "other"
