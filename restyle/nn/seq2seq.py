"""A pretrained sequence-to-sequence model, without the settings of the task that it was saved for."""

from pathlib import Path
from typing import Any

from restyle.runtime.hub import from_pretrained

# Which tokens it writes, and how it searches. Any other setting may rule out every rewrite, as a
# summariser's `min_length` does, or change what `generate` returns.
_KEPT = """
    bos_token_id decoder_start_token_id eos_token_id forced_bos_token_id forced_eos_token_id pad_token_id
    bad_words_ids begin_suppress_tokens sequence_bias suppress_tokens
    early_stopping length_penalty max_length max_new_tokens num_beams renormalize_logits
    encoder_repetition_penalty no_repeat_ngram_size repetition_penalty
""".split()  # noqa: SIM905


def load_seq2seq(name: str | Path, **options: Any) -> tuple[Any, Any]:
    """The model and its tokenizer. The options are those of `from_pretrained`, for the model."""
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer, GenerationConfig

    model = from_pretrained(AutoModelForSeq2SeqLM, str(name), **options)
    settings = {key: getattr(model.generation_config, key) for key in _KEPT}
    if settings["early_stopping"] or settings["length_penalty"] not in (None, 1):
        settings["num_beams"] = max(settings["num_beams"] or 1, 2)  # or transformers will not save them
    model.generation_config = GenerationConfig(**settings)
    return model, from_pretrained(AutoTokenizer, str(name))
