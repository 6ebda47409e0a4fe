"""Whether a rewrite reads well, in English. The weights were fixed on people's ratings and published outputs.

A rare word surprises a language model even where it fits. So what counts is a token's surprisal in excess of
its unigram surprisal, as in SLOR (Kann et al. 2018).
"""

import math
import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import pairwise

import numpy as np
from scipy.special import expit

from restyle.metrics.surprisal import Surprisal, Surprisals, as_prose

ENDING = "\n"  # read after the text, so that one that breaks off surprises

_USUAL_LENGTH = 15  # tokens
_PARTS = re.compile(r"[^\W\d_]{1,12}|\d+|[^\w\s]{3}")  # words, numbers, and bits of over-long runs
_MOST_EXCUSED = 16.0  # nats
_NATURAL_REPEATS = 0.3  # of a text's pairs of words


def fluency(model: Surprisals, sources: Sequence[str], outputs: Sequence[str]) -> list[float]:
    """From 0 to 1 for each output, and 0.5 or more passes. `model` is GPT-2, with ENDING appended."""
    rows = zip(sources, outputs, model.of(sources), model.of(outputs), strict=True)
    return [
        float(expit(_log_odds(before if before.ids else after, after) - 2.5 * _repetition(source, output)))
        if any(map(str.isalnum, output))
        else 0.0
        for source, output, before, after in rows
    ]


def _log_odds(source: Surprisal, output: Surprisal) -> float:
    """A logistic regression. What is odd in the source excuses as much in the output."""
    before, after = _excess_surprisal(source), _excess_surprisal(output)
    blocks = SequenceMatcher(None, source.ids, output.ids, autojunk=False).get_matching_blocks()
    # Words that the edit did not touch, and that now surprise more, show that it does not fit them.
    rise = sum(max(output.nats[b + n] - source.nats[a + n], 0) for a, b, size in blocks for n in range(size))
    length = min(len(after), _USUAL_LENGTH)
    mean = -1.25 * after.mean() - 0.45 * np.mean(output.nats) + 0.78 * np.mean(source.nats)
    worst = -0.32 * after.max() + 0.2 * before.max()
    ending = 0.25 * min(sum(output.nats[-2:]), _MOST_EXCUSED)  # a reader hardly minds a missing full stop
    size = -0.2 * length + min(1.5 * math.log(len(after) / length), 1)  # a long text's worst token is worse
    return float(mean + worst + ending + size - 0.2 * rise * length / len(after) - 3.45)


def _excess_surprisal(surprisal: Surprisal) -> np.ndarray:
    """GPT-2 numbers its tokens by frequency, after 256 bytes, so Zipf's law gives a token's rarity."""
    return np.array(surprisal.nats) - np.log(np.maximum(np.array(surprisal.ids) - 200, 30)) - 2.4


def _repetition(source: str, output: str) -> float:
    """A language model finds a loop very likely, so loops are counted: new ones, and any long one."""
    (doubled, repeated, _), (now_doubled, now_repeated, pairs) = _repeats(source), _repeats(output)
    new = 0.5 * max(now_doubled - doubled, 0) + 2 * max(now_repeated - repeated, 0) / math.sqrt(pairs + 1)
    return new + 10 * max(now_repeated / (pairs + 1) - _NATURAL_REPEATS, 0) * (now_repeated > 1)


def _repeats(text: str) -> tuple[int, int, int]:
    """How many of its pairs of words are one word twice, how many came before, and how many there are."""
    pairs = list(pairwise(_PARTS.findall(as_prose(text).casefold())))
    return sum(first == second for first, second in pairs), len(pairs) - len(set(pairs)), len(pairs)
