"""Phrase swaps: what one style says where another, in the same surroundings, says something else."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from restyle.models.graft.edits import MAX_SPAN, Swap
from restyle.nn.corpus import Corpus
from restyle.nn.lexicon import Lexicon, Sentence, rows_by_style
from restyle.nn.vocabulary import BOS, EOS, SPECIALS

_BITS = 21  # for a word in a packed phrase
_WIDE_CONTEXT_FROM = 50_000  # sentences; fewer too seldom share two words on each side
_FILLERS_A_CONTEXT = 15
_LEAST_GAP = 1.7  # log-odds that a swap must move towards the target
_STYLED = 1.0  # log-odds from which a word counts as carrying a style
_FUNCTION_WORDS = 100  # the commonest, which a swap may remove although they carry no style
_SWAPS_A_PHRASE = 24
_ANALOGIES = 8
_ANALOGY_WEIGHT = 0.5  # of all a word's analogies together, against its mined swaps
_DELETION_SHARE = 0.1


class Mined(NamedTuple):
    weight: float
    contexts: int


@dataclass(frozen=True)
class Fillers:
    """How often each phrase stands in each context, in one style. All three are [N]."""

    contexts: np.ndarray
    phrases: np.ndarray
    counts: np.ndarray


def mine_swaps(corpus: Corpus, lexicon: Lexicon) -> Iterator[Swap]:
    """For each ordered pair of styles and each old phrase, its likeliest new ones."""
    sentences = [[corpus.train.ids[row] for row in rows] for rows in rows_by_style(corpus)]
    styles = range(len(corpus.styles))
    widths = (2,) if sum(map(len, sentences)) >= _WIDE_CONTEXT_FROM else (1, 2)
    writable = corpus.vocabulary.writable().numpy()
    fillers = [count_fillers(sentences[style], widths, writable) for style in styles]
    for target in styles:
        in_target = np.bincount(np.concatenate(sentences[target]), minlength=len(writable)) * writable
        for source in (style for style in styles if style != target):
            log_odds = lexicon.style_log_odds(source, target)
            mined = shared_fillers(fillers[source], fillers[target], log_odds)
            analogies = analogous_words(lexicon, log_odds, in_target)
            for old in sorted(mined.keys() | analogies.keys()):
                yield from _blend(source, target, old, mined.get(old, {}), analogies.get(old, {}), lexicon)


def count_fillers(sentences: Sequence[Sequence[int]], widths: Sequence[int], writable: np.ndarray) -> Fillers:
    """Every phrase of 0 to MAX_SPAN words, with the words on each side of it, in each of `widths`."""
    text = np.array([word for ids in sentences for word in (BOS, BOS, *ids, EOS, EOS)] + [BOS] * 4, np.uint64)
    starts = np.flatnonzero((text[1:] != BOS) & (text[:-1] != EOS)) + 1
    packed = np.zeros(len(starts), np.uint64)
    contexts, phrases = [], []
    for length in range(MAX_SPAN + 1):
        for width in widths:
            context = np.zeros(len(starts), np.uint64)
            for offset in (*range(-width, 0), *range(length, length + width)):
                context = context * np.uint64(1_000_003) + text[starts + offset]
            contexts.append(context)
            phrases.append(packed)
        longer = writable[text[starts + length]]
        starts = starts[longer]
        packed = packed[longer] << np.uint64(_BITS) | text[starts + length]
    context, phrase = np.concatenate(contexts), np.concatenate(phrases)
    _, first, counts = np.unique(
        context * np.uint64(0x9E3779B97F4A7C15) + phrase, return_index=True, return_counts=True
    )
    return Fillers(context[first], phrase[first], counts)


def shared_fillers(
    source: Fillers, target: Fillers, log_odds: np.ndarray
) -> dict[Sentence, dict[Sentence, Mined]]:
    """Pairs of phrases that share two contexts or more, and that differ in style and at both ends."""
    contexts = np.intersect1d(source.contexts, target.contexts)
    olds, old_counts = _matrix(source, contexts)
    news, new_counts = _matrix(target, contexts)
    removable = (olds < len(SPECIALS) + _FUNCTION_WORDS) | (log_odds[olds] > _STYLED / 2)
    old_rows = np.flatnonzero(removable.all(1) & ((old_counts > 0).sum(0) >= 2))
    new_rows = np.flatnonzero((log_odds[news].sum(1) < _STYLED / 2) & ((new_counts > 0).sum(0) >= 2))
    olds, news = olds[old_rows], news[new_rows]
    old_counts, new_counts = old_counts[:, old_rows], _commonest(new_counts[:, new_rows])

    # A context that takes any filler says little about each; so does a filler that fits anywhere.
    new_weights = sparse.diags_array(new_counts.sum(1).clip(min=1) ** -0.5) @ new_counts
    new_weights = new_weights @ sparse.diags_array(new_weights.sum(0).clip(min=1) ** -0.3)
    weights = (old_counts.T @ new_weights).tocsr().sorted_indices().tocoo()
    support = (old_counts.sign().T @ new_counts.sign()).tocsr().sorted_indices().data
    old, new = olds[weights.row], news[weights.col]
    keep = (support >= 2) & (log_odds[old].sum(1) - log_odds[new].sum(1) >= _LEAST_GAP)
    keep &= (_first(old) != _first(new)) & (old[:, -1] != new[:, -1])

    mined: dict[Sentence, dict[Sentence, Mined]] = defaultdict(dict)
    for before, after, weight, seen in zip(
        *(a[keep].tolist() for a in (old, new, weights.data, support)), strict=True
    ):
        mined[tuple(filter(None, before))][tuple(filter(None, after))] = Mined(weight, int(seen))
    return mined


def analogous_words(
    lexicon: Lexicon, log_odds: np.ndarray, in_target: np.ndarray
) -> dict[Sentence, dict[Sentence, float]]:
    """For each styled word, shares for deleting it and for the nearest words of the other style."""
    olds = np.flatnonzero((log_odds >= _STYLED) & (lexicon.counts.numpy() > 0))
    news = np.flatnonzero((log_odds[: len(in_target)] <= -_STYLED / 2) & (in_target > 0))
    vectors = lexicon.vectors.numpy()
    prior = 0.5 * np.log(in_target[news]) + 0.5 * np.minimum(-log_odds[news], 3)
    analogies = {}
    for old in olds.tolist():
        logits = 10 * vectors[news] @ vectors[old] + prior
        best = np.argsort(-logits, kind="stable")[:_ANALOGIES]
        shares = np.exp(logits[best]) / np.exp(logits[best]).sum() * (1 - _DELETION_SHARE)
        options: dict[Sentence, float] = {
            (new,): share for new, share in zip(news[best].tolist(), shares, strict=True)
        }
        analogies[(old,)] = options | {(): _DELETION_SHARE}
    return analogies  # type: ignore[return-value]


def _blend(
    source: int,
    target: int,
    old: Sentence,
    mined: dict[Sentence, Mined],
    analogies: dict[Sentence, float],
    lexicon: Lexicon,
) -> Iterator[Swap]:
    """The corpus decides where it has the evidence, and general knowledge where it has not."""
    weights = {new: found.weight * 0.5 ** max(len(new) - 1, 0) for new, found in mined.items()}
    if len(old) == 1:
        vectors = lexicon.vectors.numpy()
        for new in weights:
            weights[new] *= float(np.exp(4 * (vectors[list(new)] @ vectors[old[0]]).max(initial=0) - 1))
    prior = max(_ANALOGY_WEIGHT, sum(weights.values()) / 4)
    for new, share in analogies.items():
        weights[new] = weights.get(new, 0) + prior * share
    best = sorted(weights, key=weights.__getitem__, reverse=True)[:_SWAPS_A_PHRASE]
    total = sum(weights[new] for new in best) + _ANALOGY_WEIGHT  # what is seldom seen stays unlikely
    for new in best:
        yield Swap(
            source, target, old, new, float(weights[new] / total), mined[new].contexts if new in mined else 0
        )


def _matrix(fillers: Fillers, contexts: np.ndarray) -> tuple[np.ndarray, sparse.csr_array]:
    """Phrases [P, MAX_SPAN], padded with 0 in front, and the roots of their counts [contexts, P]."""
    shared = np.isin(fillers.contexts, contexts)
    packed, columns = np.unique(fillers.phrases[shared], return_inverse=True)
    rows = np.searchsorted(contexts, fillers.contexts[shared])
    counts = sparse.csr_array((fillers.counts[shared] ** 0.5, (rows, columns)), (len(contexts), len(packed)))
    shifts = np.arange(MAX_SPAN)[::-1] * _BITS
    return packed.astype(np.int64)[:, None] >> shifts & (1 << _BITS) - 1, counts


def _commonest(counts: sparse.csr_array) -> sparse.csr_array:
    """Only each context's commonest fillers: all pairs of all of them would be quadratic."""
    entries = counts.tocoo()
    order = np.lexsort((-entries.data, entries.row))
    rows = entries.row[order]
    kept = order[np.arange(len(rows)) - np.searchsorted(rows, rows) < _FILLERS_A_CONTEXT]
    return sparse.csr_array((entries.data[kept], (entries.row[kept], entries.col[kept])), counts.shape)


def _first(phrases: np.ndarray) -> np.ndarray:
    return phrases[np.arange(len(phrases)), (phrases > 0).argmax(1)]
