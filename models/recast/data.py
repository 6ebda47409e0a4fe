"""Pairs as the student's training examples, and the shortlist of tokens that it may write."""

import math
import random
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from restyle.artifacts.schemas.pairs import ALSO_TAUGHT, USER, Pair, both_ways
from restyle.models.recast.model import MOST_TOKENS
from restyle.models.recast.prompting import Encoder
from restyle.nn.batching import Ids
from restyle.rewriting.sentences.masking import Masker, is_unusual
from restyle.text.tokens import Token
from restyle.text.view import View

# Shares of the pairs that are given a placeholder, since few corpora have enough to teach copying one.
_HIDDEN_WORD, _ADDED_MARK = 0.06, 0.03
_MARKS = ("{a} %s", "%s {a}", "{a} %s {b}")
_MOST_REPEATS = 3  # of a pair of the user's
_FEWEST_FINEST = 0.25  # of the pairs that lead to a style, or the student would forget it


class Example(NamedTuple):
    prompt: tuple[int, ...]
    start: Ids
    reply: Ids  # with its stop


def weighted(pairs: Sequence[Pair]) -> list[Pair]:
    """The user's pairs and corrections count most, so they are repeated where others outnumber them."""
    given = [pair for pair in pairs if pair.origin == USER]
    repeats = min((len(pairs) - len(given)) // max(len(given), 1), _MOST_REPEATS)
    return [*pairs, *given * (repeats - 1)]


def finest_of(pairs: Sequence[Pair], targets: Sequence[str]) -> list[Pair]:
    """The pairs into each style on which fine-tuning ends.

    A generated pair counts only in its own direction: reversed, it asks for words that its source gives no
    hint of. The user's count both ways, unless the teacher has rewritten their source.
    """
    found = []
    for style in targets:
        every = both_ways(pairs, [style])
        given = both_ways(
            (pair for pair in pairs if pair.origin == USER and pair.reason != ALSO_TAUGHT), [style]
        )
        finest = [pair for pair in pairs if pair.origin != USER and pair.target == style] + given
        lacking, chosen = max(math.ceil(_FEWEST_FINEST * len(every)) - len(finest), 0), set(finest)
        found += finest + [pair for pair in every if pair not in chosen][:lacking]
    return found


def with_unchanged(pairs: Sequence[Pair], share: float, seed: int) -> list[Pair]:
    """Some rewrites are their own sources too, so that the student learns to leave good text alone."""
    good = random.Random(seed).sample(pairs, min(round(share * len(pairs)), len(pairs)))
    return [*pairs, *(pair._replace(source=pair.output) for pair in good)]


class Examples(NamedTuple):
    """Makes them of pairs. One is left out if a text is too long, or if it reorders what is masked."""

    styles: Sequence[str]
    masker: Masker
    encoder: Encoder
    seed: int

    def of(self, pairs: Sequence[Pair]) -> list[Example]:
        draw, encoder, found = random.Random(self.seed), self.encoder, []
        for pair in pairs:
            if not (texts := masked_pair(pair[:2], self.masker, draw)):
                continue
            source, output = encoder.bare(texts)
            if max(len(source), len(output)) <= MOST_TOKENS:
                target = self.styles.index(pair.target)
                prompt, start = tuple(encoder.prompts[target]), encoder.start(source, target)
                found.append(Example(prompt, start, [*output, encoder.stop]))
        return found


def shortlist_of(examples: Sequence[Example], encoder: Encoder, general: int) -> list[int]:
    """What a rewrite may have besides its source's tokens. Tokenizers list theirs commonest first."""
    tokenizer = encoder.tokenizer
    common = set(range(min(general, len(tokenizer)))).difference(tokenizer.all_special_ids)
    return sorted(common.union(*(example.reply for example in examples)))


def masked_pair(written: Sequence[str], masker: Masker, draw: random.Random) -> list[str] | None:
    """A source and its rewrite, or None if their placeholders would stand for different things."""
    texts = [View.of(text).text for text in written]  # as a passage is shown
    # A corpus that is careless of capitals is careless of full stops, and a rewrite should keep its source's.
    if not masker.cased and (bare := texts[1].rstrip(" .!"))[-1:].islower():
        texts[1] = bare + _ending(texts[0])
    if (luck := draw.random()) < _ADDED_MARK:
        pattern = draw.choice(_MARKS)
        texts = [pattern % text for text in texts]
    sides = [(text, masker.language.tokenize(text)) for text in texts]
    counts = [Counter(text[token.start : token.end] for token in tokens) for text, tokens in sides]
    shared = [spelling for spelling, uses in counts[0].items() if counts[1][spelling] == uses]
    text, tokens = sides[0]
    unusual = {text[token.start : token.end] for token in tokens if is_unusual(text, token)}
    hidden = unusual.intersection(shared)
    if luck > 1 - _HIDDEN_WORD and (words := [word for word in shared if len(word) > 3]):
        hidden.add(draw.choice(words))

    def masked(text: str, tokens: Sequence[Token]) -> tuple[str, list[str]]:
        found = masker.mask(text, tokens, lambda token: text[token.start : token.end] in hidden)
        return found.text, [text[token.start : token.end] for run in found.hidden.values() for token in run]

    (source, old), (output, new) = (masked(*side) for side in sides)
    return [source, output] if old == new else None


def _ending(text: str) -> str:
    return text[len(text.rstrip(" .!?")) :]
