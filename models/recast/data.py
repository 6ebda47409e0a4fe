"""Pairs as the student's training examples, and the shortlist of tokens that it may write."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from restyle.artifacts.schemas.pairs import Pair
from restyle.models.recast.encoding import Encoder
from restyle.models.recast.model import MOST_TOKENS
from restyle.nn.batching import Ids
from restyle.rewriting.sentences.masking import Masker, is_unusual
from restyle.text.tokens import Token

# Shares of the pairs that are given a placeholder, since few corpora have enough to teach copying one.
_HIDDEN_WORD, _ADDED_MARK = 0.06, 0.03
_MARKS = ("{a} %s", "%s {a}", "{a} %s {b}")


class Example(NamedTuple):
    source: Ids
    target: Ids


def examples_of(
    pairs: Iterable[Pair], styles: Sequence[str], masker: Masker, encoder: Encoder, seed: int
) -> list[Example]:
    draw, pairs = random.Random(seed), list(pairs)
    masked = [_masked(pair, masker, draw) for pair in pairs]
    sources = encoder.sources([source for source, _ in masked], [styles.index(pair.target) for pair in pairs])
    examples = map(Example, sources, encoder.bare([output for _, output in masked]))
    return [example for example in examples if max(map(len, example)) <= MOST_TOKENS]


def shortlist_of(examples: Sequence[Example], encoder: Encoder, general: int) -> list[int]:
    """What a rewrite may have that its source has not: what the pairs add, and common words in lower case."""
    added = Counter(token for source, target in examples for token in set(target).difference(source))
    tokenizer = encoder.tokenizer
    # Tokenizers list their tokens commonest first.
    texts = tokenizer.batch_decode([[token] for token in range(len(tokenizer))])
    common = [token for token, text in enumerate(texts) if text.islower() and text.strip().isalpha()]
    barred = {*tokenizer.all_special_ids}
    return sorted({*added, *common[:general]} - barred)


def _masked(pair: Pair, masker: Masker, draw: random.Random) -> tuple[str, str]:
    texts = [pair.source, pair.output]
    # A corpus without capitals is careless of full stops too, and a rewrite should keep its source's.
    if not masker.cased:
        texts[1] = texts[1].rstrip(" .!?") + _ending(pair.source)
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

    def masked(text: str, tokens: Sequence[Token]) -> str:
        return masker.mask(text, tokens, lambda token: text[token.start : token.end] in hidden).text

    return masked(*sides[0]), masked(*sides[1])


def _ending(text: str) -> str:
    return text[len(text.rstrip(" .!?")) :]
