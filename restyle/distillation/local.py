"""A teacher on this machine, through transformers."""

import sys
import threading
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import chain
from typing import Any
from weakref import WeakValueDictionary

import torch
from jinja2 import TemplateError

from restyle.distillation.generate import PlainDecoder
from restyle.distillation.local_model import BATCH_BYTES, Plan, plan_for
from restyle.distillation.prompts import Prompt, one_line
from restyle.distillation.protocol import Answer, Variant
from restyle.distillation.questions import Question
from restyle.distillation.settings import TeacherConfig
from restyle.distillation.templates import AnyPrompt, Template
from restyle.errors import RestyleError, Unavailable
from restyle.limits import chunks
from restyle.nn.batching import batched
from restyle.nn.causal.attention import is_covered, most_tokens
from restyle.nn.causal.decoder import Completion, Decoder, Request
from restyle.nn.causal.special_tokens import bare_tokens, defused
from restyle.nn.quantization import has_bfloat16, seconds_for
from restyle.runtime.hub import first_line, from_pretrained, revision_of
from restyle.runtime.progress import in_words

_PROMPTS_KEPT = 6  # two style files'
_SENTENCES_JUDGED_AT_ONCE = 32
_TOKENS_IN_A_PLAIN_BATCH = 2000  # `PlainDecoder` bounds its own memory; this is how often answers are kept


class LocalTeacher:
    """It is loaded only when it is first asked."""

    def __init__(self, name: str, device: torch.device) -> None:
        self._name, self._device = name, device
        self._decoder = lru_cache(_PROMPTS_KEPT)(self._decoder_for)
        self._lock = threading.Lock()  # models share a teacher

    def identity(self, prompt: AnyPrompt) -> list[object]:
        told = [list(prompt), None] if isinstance(prompt, Template) else [prompt.opening, prompt.label]
        if self._name == TeacherConfig().model:  # which is pinned, so known answers need none of its files
            return [self._name, *told]
        config = self._plan.config
        # Answers that are stored under a name alone were decoded as if all attention were plain.
        is_plain = is_covered(config) and not getattr(config.get_text_config(), "sliding_window", None)
        model = self._name if is_plain else [self._name, config.model_type]
        return [model, *told, self._revision]

    def estimate(self, questions: dict[Prompt, list[str]]) -> str:
        plan = self._plan
        requests = (r for prompt in questions for r in self._requests(prompt, questions[prompt]).values())
        return in_words(seconds_for(plan.parameters, 2 * sum(len(r.start) for r in requests), plan.device))

    def answers(self, prompt: AnyPrompt, sentences: Sequence[str]) -> Iterator[list[Answer]]:
        try:
            with self._lock:
                batch_tokens = self._tokens_in_a_batch  # by its config, which may rule it out
                decoder, room = self._decoder(tuple(self._shared(prompt)))
        except RestyleError as error:
            raise Unavailable(str(error)) from error
        # A rewrite is about as long as its start, so one that has less room than that is not begun.
        requests = {
            sentence: request._replace(limit=min(request.limit, room - len(request.start)))
            for sentence, request in self._requests(prompt, sentences).items()
            if 2 * len(request.start) <= room
        }
        if too_long := [sentence for sentence in sentences if sentence not in requests]:
            yield [Answer(sentence, "", False, None, 0.0) for sentence in too_long]
        if isinstance(prompt, Template) and prompt.reply:
            yield from self._replies(decoder, prompt.reply, requests)
            return
        biases = prompt.biases if isinstance(prompt, Template) else (0.0,)
        in_order = sorted(requests, key=lambda sentence: len(requests[sentence].start))
        for batch in chunks(in_order, lambda s: requests[s].cells(len(biases)), lambda: batch_tokens):
            started = time.process_time()
            with self._lock:
                found = decoder.complete([requests[sentence] for sentence in batch], biases)
            seconds = round((time.process_time() - started) / len(batch), 3)
            yield [self._answer(*answered, seconds) for answered in zip(batch, found, strict=True)]

    def _replies(
        self, decoder: Decoder | PlainDecoder, reply: str, requests: dict[str, Request]
    ) -> Iterator[list[Answer]]:
        """With the NLL of the reply's first token. Questions about one sentence are read together."""
        groups = defaultdict(list)
        for asked in sorted(requests):
            groups[Question.decoded(asked).sentence].append(asked)
        for batch in batched(list(groups.values()), _SENTENCES_JUDGED_AT_ONCE):
            started, starts = time.process_time(), [[requests[a].start for a in group] for group in batch]
            with self._lock:
                found = decoder.log_probs_of(self._bare(reply)[0], starts)
            seconds = round((time.process_time() - started) / len(found), 3)
            answered = zip(chain.from_iterable(batch), found, strict=True)
            yield [Answer(asked, reply, True, round(-log_prob, 2), seconds) for asked, log_prob in answered]

    def _answer(self, sentence: str, completions: Sequence[Completion], seconds: float) -> Answer:
        first, *others = (Variant(self._text_of(c.tokens), c.ended, round(c.nll, 2)) for c in completions)
        return Answer(sentence, *first, seconds, variants=tuple(others))

    def _text_of(self, tokens: list[int]) -> str:
        return self._tokenizer.decode(tokens, skip_special_tokens=True).partition("\n")[0].strip()

    def _decoder_for(self, opening: tuple[int, ...]) -> tuple[Decoder | PlainDecoder, int]:
        """With the number of tokens that may follow the prompt."""
        plan = self._plan
        most = most_tokens(plan.config)
        if (room := most - len(opening)) <= _limit(()):
            raise RestyleError(
                f"the teacher {self._name} reads at most {most:,} tokens, and its prompt has "
                f"{len(opening):,}: give it fewer or shorter examples, or name another teacher"
            )
        model, stops = self._model, self._stops
        if is_covered(plan.config):
            bf16_cache = has_bfloat16(plan.device)
            return Decoder(model, opening, stops, plan.device, bf16_cache=bf16_cache), room
        try:
            return PlainDecoder(model, opening, stops, plan.device), room
        except Exception as error:  # each architecture has its own, for an input that is not text
            raise RestyleError(f"the teacher {self._name} cannot write: {first_line(error)}") from error

    def _requests(self, prompt: AnyPrompt, sentences: Sequence[str]) -> dict[str, Request]:
        """Each is cut from the tokens of a whole, since those of a part may differ at its ends."""
        shared, requests = len(self._shared(prompt)), {}
        # A copy is encoded after something, since some tokenizers put a space before any text.
        lead, space = (":", " ") if prompt.label else (":\n", "")
        skipped = len(self._bare(lead))
        for asked in sentences:
            start, text = self._tokens(prompt, asked)[shared:], one_line(Question.decoded(asked).sentence)
            copy = self._bare(f"{lead}{space}{text}\n")[skipped:]
            requests[asked] = Request(start, _limit(copy), copy)
        return requests

    def _bare(self, text: str) -> list[int]:
        return bare_tokens(self._tokenizer, [text])[0]

    def _shared(self, prompt: AnyPrompt) -> list[int]:
        """The tokens with which every question begins, less one that might merge with what follows."""
        noted = Question("z", avoid=("z",) * isinstance(prompt, Template))
        one, other = self._tokens(prompt, "A"), self._tokens(prompt, noted.encoded())
        return one[: next(place for place, token in enumerate(one) if token != other[place]) - 1]

    def _tokens(self, prompt: AnyPrompt, asked: str) -> list[int]:
        tokenizer = self._tokenizer
        if isinstance(prompt, Template) and prompt.is_chat and tokenizer.chat_template:
            turns = [
                turn | {"content": defused(tokenizer, turn["content"])} for turn in prompt.messages(asked)
            ]
            with suppress(TemplateError):  # some have no system message
                chat = tokenizer.apply_chat_template(
                    turns, tokenize=False, add_generation_prompt=True, enable_thinking=False
                )
                return tokenizer(chat + prompt.label, add_special_tokens=False)["input_ids"]
        return tokenizer(prompt.text(asked), split_special_tokens=True)["input_ids"]

    @cached_property
    def _revision(self) -> str | None:
        return revision_of(self._name)

    @cached_property
    def _plan(self) -> Plan:
        return plan_for(self._name, self._device)

    @cached_property
    def _model(self) -> Any:
        if sys.stderr.isatty():
            print(f"loading the teacher, {self._name}", file=sys.stderr, flush=True)
        return self._plan.load()

    @cached_property
    def _tokenizer(self) -> Any:
        from transformers import AutoTokenizer

        return from_pretrained(AutoTokenizer, self._name)

    @cached_property
    def _stops(self) -> list[int]:
        texts = self._tokenizer.batch_decode([[token] for token in range(len(self._tokenizer))])
        return [token for token, text in enumerate(texts) if "\n" in text] + self._tokenizer.all_special_ids

    @cached_property
    def _tokens_in_a_batch(self) -> float:
        if not is_covered(self._plan.config):
            return _TOKENS_IN_A_PLAIN_BATCH
        config = self._plan.config.get_text_config()
        shared = (
            getattr(config, "num_key_value_heads", config.num_attention_heads) / config.num_attention_heads
        )
        return BATCH_BYTES / (8 * config.num_hidden_layers * config.hidden_size * shared)


_IN_USE: WeakValueDictionary[tuple[str, torch.device], LocalTeacher] = WeakValueDictionary()


def shared_teacher(name: str, device: torch.device) -> LocalTeacher:
    """One in memory, however many styles are loaded, and however often a style file changes."""
    return _IN_USE.setdefault((name, device), LocalTeacher(name, device))


def _limit(source: Sequence[int]) -> int:
    """The most tokens to generate."""
    return round(1.4 * len(source)) + 14
