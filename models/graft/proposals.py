"""Random sets of edits, drawn from the mined swaps that fit a sentence."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from restyle.models.graft.edits import MAX_SPAN, Edit, EditProblem, Edits, Swap, clash
from restyle.nn.lexicon import Lexicon, Sentence
from restyle.nn.vocabulary import BOS, EOS

_INSERTION_SHARE = 0.15
_STYLED = 1.5  # log-odds from which a word that is left standing calls for another edit
_DRAWS = 20  # of options for one set


class Bigrams:
    """How much more often than by chance two words are neighbours in one style."""

    def __init__(self, sentences: Sequence[Sentence], words: int) -> None:
        text = np.array([word for sentence in sentences for word in (BOS, *sentence, EOS)])
        self._words, self._counts = words, np.bincount(text, minlength=words) / len(text) ** 0.5
        self._keys, self._together = np.unique(text[:-1] * words + text[1:], return_counts=True)

    def fit(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        keys = left * self._words + right
        found = np.searchsorted(self._keys, keys).clip(max=len(self._keys) - 1)
        together = np.where(self._keys[found] == keys, self._together[found], 0)
        return np.log((together + 0.3) / (self._counts[left] * self._counts[right] + 0.3)).clip(-5, 2)


class Options:
    """The single edits that are open to one sentence, and the odds of trying each."""

    def __init__(
        self, places: np.ndarray, news: list[Sentence], odds: np.ndarray, log_odds: np.ndarray
    ) -> None:
        self._places, self._news, self._cumulative = places.tolist(), news, odds.cumsum() / odds.sum()
        self._styled = set(np.flatnonzero(log_odds >= _STYLED).tolist())

    def _draw(self, random: np.random.Generator, count: int) -> Iterator[Edit]:
        for index in np.searchsorted(self._cumulative[:-1], random.random(count)).tolist():
            start, end = self._places[index]
            yield Edit(start, end, self._news[index])

    def sample(self, random: np.random.Generator, begun: Edits = ()) -> Edits:
        """An edit, unless there are some already, and mostly further ones for the styled words still left."""
        edits, left = list(begun), self._left_by(begun)
        for edit in self._draw(random, _DRAWS):
            span = set(range(edit.start, edit.end))
            if edits and (not span & left or any(clash(edit, other) for other in edits)):
                continue
            edits.append(edit)
            left -= span
            if not left or random.random() < (0.15 if span else 0.6):
                break
        return tuple(sorted(edits))

    def mutate(self, edits: Edits, random: np.random.Generator) -> Edits:
        """Finish the edits, drop one, or bring in another in place of those that it clashes with."""
        luck = random.random()
        if luck < 0.4 and self._left_by(edits):
            return self.sample(random, edits)
        if luck > 0.85 and len(edits) > 1:
            dropped = random.integers(len(edits))
            return edits[:dropped] + edits[dropped + 1 :]
        (new,) = self._draw(random, 1)
        return tuple(sorted([new, *(edit for edit in edits if not clash(edit, new))]))

    def _left_by(self, edits: Edits) -> set[int]:
        return self._styled.difference(*(range(edit.start, edit.end) for edit in edits))


class Proposer:
    def __init__(
        self, swaps: Iterable[Swap], lexicon: Lexicon, by_style: Sequence[Sequence[Sentence]]
    ) -> None:
        self._lexicon = lexicon
        self._bigrams = [Bigrams(sentences, len(lexicon.vocabulary)) for sentences in by_style]
        grouped = defaultdict(list)
        for swap in swaps:
            grouped[swap.source, swap.target, swap.old].append(swap)
        self._table = {
            key: (
                [swap.new for swap in group],
                np.array([(swap.new[0], swap.new[-1]) if swap.new else (0, 0) for swap in group]),
                np.log([swap.probability for swap in group]),
            )
            for key, group in grouped.items()
        }

    def options(self, problem: EditProblem) -> Options | None:
        sentence, source, target, _ = problem
        spans = [
            (start, end)
            for start in range(len(sentence) + 1)
            for end in range(start, min(start + MAX_SPAN, len(sentence)) + 1)
            if (source, target, sentence[start:end]) in self._table
        ]
        if not spans:
            return None
        news, ends, priors = zip(*(self._table[source, target, sentence[a:b]] for a, b in spans), strict=True)
        places = np.repeat(spans, [len(new) for new in news], axis=0)
        (start, end), (first, last) = places.T, np.concatenate(ends).T
        padded, bigrams = np.array([BOS, *sentence, EOS]), self._bigrams[target]
        left, right = padded[start], padded[end + 1]
        fit = np.where(
            first > 0, bigrams.fit(left, first) + bigrams.fit(last, right), 2 * bigrams.fit(left, right)
        )

        # Removing a styled word is the point of an edit; removing any other word counts against it.
        log_odds = self._lexicon.style_log_odds(source, target)[list(sentence)]
        worth = np.concatenate([[0], (log_odds.clip(0, 3) - 2).cumsum()])
        odds = np.exp(0.7 * np.concatenate(priors) + 0.6 * fit + 0.8 * (worth[end] - worth[start]))
        inserts = start == end
        if inserts.any() and not inserts.all():
            odds[inserts] *= _INSERTION_SHARE * odds[~inserts].sum() / odds[inserts].sum()
        return Options(places, [new for group in news for new in group], odds, log_odds)
