"""A teacher on this machine, through transformers."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import torch

from restyle.models.precision import fastest_format, seconds_for, to_int8
from restyle.models.teacher.completion import ATTENTION, Completer, attend
from restyle.runtime.hub import from_pretrained
from restyle.teaching.prompts import Prompt

_MEMORY_TOKENS = 4500  # of a batch, whose keys and values take 0.4 MB each in the default model


class Answer(NamedTuple):
    sentence: str
    text: str
    ended: bool  # False if it was cut off
    doubt: float


class LocalTeacher:
    """It is loaded only when it is first asked."""

    def __init__(self, name: str, device: torch.device) -> None:
        self.name, self._device, self._format = name, device, fastest_format(device)

    def seconds_for(self, prompt: Prompt, sentences: Sequence[str]) -> float:
        tokens = 2 * sum(len(self._encode(prompt.after_opening(sentence))) for sentence in sentences)
        return seconds_for(self._size, tokens, self._device)

    def answers(self, prompt: Prompt, sentences: Sequence[str]) -> Iterator[list[Answer]]:
        """A batch at a time, and shortest first."""
        opening = self._tokenizer(prompt.opening, split_special_tokens=True)["input_ids"]
        completer = Completer(self._model, opening, self._stops, self._device)
        starts = {sentence: self._encode(prompt.after_opening(sentence)) for sentence in sentences}
        for batch in _batches(starts):
            found = completer.complete([starts[s] for s in batch], [_limit(starts[s]) for s in batch])
            texts = (self._tokenizer.decode(own.tokens).strip() for own in found)
            yield [
                Answer(sentence, text, own.ended, round(-own.log_probability, 2))
                for sentence, text, own in zip(batch, texts, found, strict=True)
            ]

    def _encode(self, text: str) -> list[int]:
        return self._tokenizer(text, add_special_tokens=False, split_special_tokens=True)["input_ids"]

    @cached_property
    def _tokenizer(self) -> Any:
        from transformers import AutoTokenizer

        return from_pretrained(AutoTokenizer, self.name)

    @cached_property
    def _stops(self) -> list[int]:
        texts = self._tokenizer.batch_decode([[token] for token in range(len(self._tokenizer))])
        return [token for token, text in enumerate(texts) if "\n" in text] + self._tokenizer.all_special_ids

    @cached_property
    def _size(self) -> int:
        from transformers import AutoConfig, AutoModelForCausalLM

        with torch.device("meta"):
            return AutoModelForCausalLM.from_config(from_pretrained(AutoConfig, self.name)).num_parameters()

    @cached_property
    def _model(self) -> Any:
        from transformers import AttentionInterface, AutoModelForCausalLM

        AttentionInterface.register(ATTENTION, attend)
        kind = "auto" if self._format == "int8" else self._format
        model = from_pretrained(AutoModelForCausalLM, self.name, attn_implementation=ATTENTION, dtype=kind)
        if self._format == "int8":
            to_int8(model)
        return model.to(self._device).requires_grad_(False)


def _limit(start: Sequence[int]) -> int:
    return round(1.2 * len(start)) + 3


def _batches(starts: dict[str, list[int]]) -> Iterator[list[str]]:
    batch: list[str] = []
    for sentence in sorted(starts, key=lambda own: len(starts[own])):
        if batch and len(batch) * (len(starts[sentence]) + _limit(starts[sentence])) > _MEMORY_TOKENS:
            yield batch
            batch = []
        batch.append(sentence)
    if batch:
        yield batch
