"""A teacher on this machine, through transformers."""

import time
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache, partial
from typing import Any

import torch

from restyle.errors import RestyleError, Unavailable
from restyle.models.precision import fastest_format, has_bfloat16, seconds_for, to_int8
from restyle.models.teacher.completion import ATTENTION, Completer, attend
from restyle.runtime.hub import from_pretrained
from restyle.runtime.progress import in_words
from restyle.teaching.prompts import Prompt
from restyle.teaching.protocol import Answer

_MEMORY = 1.5e9  # bytes, for a batch's keys and values
_PROMPTS_KEPT = 4


class LocalTeacher:
    """It is loaded only when it is first asked."""

    def __init__(self, name: str, device: torch.device) -> None:
        self._name, self._device, self._format = name, device, fastest_format(device)
        self._completer = lru_cache(_PROMPTS_KEPT)(self._having_read)

    def identity(self, prompt: Prompt) -> list[object]:
        return [self._name, prompt.opening, prompt.label]

    def estimate(self, questions: dict[Prompt, list[str]]) -> str:
        texts = (prompt.after_opening(sentence) for prompt, own in questions.items() for sentence in own)
        return in_words(seconds_for(self._size, 2 * sum(len(self._encode(t)) for t in texts), self._device))

    def answers(self, prompt: Prompt, sentences: Sequence[str]) -> Iterator[list[Answer]]:
        try:
            completer = self._completer(prompt)
        except RestyleError as error:
            raise Unavailable(str(error)) from error
        starts = {sentence: self._encode(prompt.after_opening(sentence)) for sentence in sentences}
        for batch in _batches(starts, self._tokens_in_a_batch):
            started = time.process_time()
            found = completer.complete([starts[s] for s in batch], [_limit(starts[s]) for s in batch])
            seconds = round((time.process_time() - started) / len(batch), 3)
            texts = (self._tokenizer.decode(own.tokens, skip_special_tokens=True) for own in found)
            yield [
                Answer(
                    sentence,
                    text.partition("\n")[0].strip(),
                    own.ended,
                    round(-own.log_probability, 2),
                    seconds,
                )
                for sentence, text, own in zip(batch, texts, found, strict=True)
            ]

    def _having_read(self, prompt: Prompt) -> Completer:
        opening = self._tokenizer(prompt.opening, split_special_tokens=True)["input_ids"]
        return Completer(self._model, opening, self._stops, self._device, halved=has_bfloat16(self._device))

    def _encode(self, text: str) -> list[int]:
        return self._tokenizer(text, add_special_tokens=False, split_special_tokens=True)["input_ids"]

    @cached_property
    def _tokenizer(self) -> Any:
        from transformers import AutoTokenizer

        return from_pretrained(AutoTokenizer, self._name)

    @cached_property
    def _stops(self) -> list[int]:
        texts = self._tokenizer.batch_decode([[token] for token in range(len(self._tokenizer))])
        return [token for token, text in enumerate(texts) if "\n" in text] + self._tokenizer.all_special_ids

    @cached_property
    def _size(self) -> int:
        from transformers import AutoConfig, AutoModelForCausalLM

        with torch.device("meta"):
            return AutoModelForCausalLM.from_config(from_pretrained(AutoConfig, self._name)).num_parameters()

    @cached_property
    def _model(self) -> Any:
        from transformers import AttentionInterface, AutoModelForCausalLM

        AttentionInterface.register(ATTENTION, attend)
        kind = "auto" if self._format == "int8" else self._format
        opened = partial(
            from_pretrained, AutoModelForCausalLM, self._name, attn_implementation=ATTENTION, dtype=kind
        )
        model = opened()
        if self._format == "int8":
            to_int8(model, opened)
        return model.to(self._device).requires_grad_(False)

    @cached_property
    def _tokens_in_a_batch(self) -> float:
        config = self._model.config
        shared = (
            getattr(config, "num_key_value_heads", config.num_attention_heads) / config.num_attention_heads
        )
        return _MEMORY / (8 * config.num_hidden_layers * config.hidden_size * shared)


def _limit(start: Sequence[int]) -> int:
    return round(1.3 * len(start)) + 7


def _batches(starts: dict[str, list[int]], tokens: float) -> Iterator[list[str]]:
    batch: list[str] = []
    for sentence in sorted(starts, key=lambda own: len(starts[own])):
        if batch and len(batch) * (len(starts[sentence]) + _limit(starts[sentence])) > tokens:
            yield batch
            batch = []
        batch.append(sentence)
    if batch:
        yield batch
