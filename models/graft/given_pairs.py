"""The user's pairs as graft's edits, where the editor could have made them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import product
from typing import NamedTuple

from restyle.models.graft.edits import MAX_SPAN, Edit, EditProblem, Edits, Example, Swap
from restyle.nn.lexicon import Lexicon, Sentence
from restyle.nn.vocabulary import is_writable
from restyle.text.words import Words

_MOST_EDITS = 4
_MINED_USES = 2  # what all of a phrase's mined swaps are worth, against its uses in pairs


class WordPair(NamedTuple):
    old: Words
    new: Words
    source: int
    target: int


def examples_of(pairs: Iterable[WordPair], lexicon: Lexicon) -> Iterator[Example]:
    for old, new, source, target in pairs:
        edits = []
        for kind, start, end, first, last in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
            if kind == "equal" or not any(word[0].isalnum() for word in (*old[start:end], *new[first:last])):
                continue
            if last - first > MAX_SPAN or not all(
                is_writable(w) and w in lexicon.vocabulary for w in new[first:last]
            ):
                break
            edits.append(Edit(start, min(end, start + MAX_SPAN), lexicon.encode(new[first:last])))
            edits += [Edit(at, min(end, at + MAX_SPAN), ()) for at in range(start + MAX_SPAN, end, MAX_SPAN)]
        else:
            if 0 < len(edits) <= _MOST_EDITS:
                yield EditProblem(lexicon.encode(old), source, target), tuple(edits)


def word_by_word(edits: Edits) -> Edits:
    """Words that are replaced one for one are an edit each, so that few pairs teach many combinations."""
    return tuple(
        part
        for start, end, new in edits
        for part in (
            [Edit(place, place + 1, (word,)) for place, word in enumerate(new, start)]
            if len(new) == end - start
            else [Edit(start, end, new)]
        )
    )


def replacements_in(examples: Iterable[Example]) -> list[tuple[int, int]]:
    """Each old word, with each new one that stands in its place."""
    swaps = ((problem.sentence[start:end], new) for problem, edits in examples for start, end, new in edits)
    return sorted({pair for old, new in swaps for pair in product(old, new)})


def with_swaps_of(examples: Iterable[Example], mined: Sequence[Swap]) -> list[Swap]:
    """The more often the pairs change a phrase, the less its mined swaps count."""
    uses: dict[tuple[int, int, Sentence], Counter] = defaultdict(Counter)
    for (sentence, source, target, _), edits in examples:
        for start, end, new in edits:
            if start < end:
                uses[source, target, sentence[start:end]][new] += 1
    merged = {}
    for swap in mined:
        share = _MINED_USES / (_MINED_USES + uses.get(swap[:3], Counter()).total())
        merged[swap[:4]] = swap._replace(probability=swap.probability * share)
    for phrase, new_counts in uses.items():
        for new, count in new_counts.items():
            before = merged.get(key := (*phrase, new), Swap(*phrase, new, 0.0, 0))
            probability = before.probability + count / (_MINED_USES + new_counts.total())
            merged[key] = Swap(*key, probability, before.contexts + count)
    return list(merged.values())
