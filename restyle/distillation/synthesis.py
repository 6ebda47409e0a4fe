"""Texts that the teacher writes, like the user's own, when those are too few to learn from."""

import random
from collections.abc import Iterator, Sequence
from itertools import cycle

from restyle.distillation.prompts import one_line, shots
from restyle.distillation.protocol import Teacher
from restyle.distillation.reply_filter import lack_of
from restyle.distillation.scoring import ask
from restyle.distillation.templates import Template
from restyle.text.fingerprints import fingerprint
from restyle.text.view import View

_TASK = "Each text is followed by another from the same source, which is about something else.\n\n"
_LABELS = ("Text", "Another")
_SHOTS, _ROUND, _MOST_ROUNDS = 6, 64, 40
_AGAINST_COPYING = -3.0  # nats


def written_texts(teacher: Teacher, texts: Sequence[str], drafts: Sequence[str]) -> Iterator[str]:
    """Each is new, and follows one that is known. The prompt shows `drafts`, which need a rewrite, doing so.

    The teacher is greedy, so each round has other examples. It stops when a round brings nothing new.
    """
    known, drafts = ([one_line(View.of(text).text) for text in given] for given in (texts, drafts or texts))
    known, draw = list(dict.fromkeys([*known, *drafts])), random.Random(0)
    seen, seeds = set(map(fingerprint, known)), list(known)
    for _ in range(_MOST_ROUNDS):
        examples = zip(_some(draw, seeds, _SHOTS), cycle(_some(draw, drafts, _SHOTS)), strict=False)
        prompt = Template(_TASK + shots(list(examples), _LABELS), _LABELS, biases=(_AGAINST_COPYING,))
        # The user's own come first, since the teacher drifts from texts of its own.
        asked, before = _some(draw, known[: max(len(seeds), 2 * _ROUND)], _ROUND), len(known)
        for answer in sorted(ask(teacher, prompt, asked, lack_of), key=lambda answer: answer.sentence):
            text = one_line(answer.text.removeprefix(prompt.label))
            if not lack_of(answer) and text and fingerprint(text) not in seen:
                seen.add(fingerprint(text))
                known.append(text)
                yield text
        if len(known) == before:
            return


def _some(draw: random.Random, texts: Sequence[str], most: int) -> list[str]:
    return draw.sample(texts, min(most, len(texts)))
