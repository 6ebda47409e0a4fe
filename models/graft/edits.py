"""Sentences, edits and swaps as tuples of the lexicon's word ids."""

from typing import NamedTuple

from restyle.nn.lexicon import Sentence

MAX_SPAN = 3


class Swap(NamedTuple):
    source: int
    target: int
    old: Sentence
    new: Sentence
    probability: float  # of `new`, given `old`
    contexts: int  # that the two share in the corpus; 0 for a swap that comes from word vectors


class Edit(NamedTuple):
    start: int
    end: int
    new: Sentence


Edits = tuple[Edit, ...]  # from left to right


class EditProblem(NamedTuple):
    sentence: Sentence
    source: int
    target: int
    locked: tuple[bool, ...] = ()


Example = tuple[EditProblem, Edits]  # for the editor to learn


def edited(sentence: Sentence, edits: Edits) -> Sentence:
    for start, end, new in reversed(edits):
        sentence = sentence[:start] + new + sentence[end:]
    return sentence


def undoing(sentence: Sentence, edits: Edits) -> Edits:
    """The edits that take `edited(sentence, edits)` back to `sentence`."""
    inverse, shift = [], 0
    for start, end, new in edits:
        inverse.append(Edit(start + shift, start + shift + len(new), sentence[start:end]))
        shift += len(new) - (end - start)
    return tuple(inverse)


def clash(first: Edit, second: Edit) -> bool:
    """Whether two edits overlap, or are so close that one of them would add or delete beside the other."""
    if first.end < second.start or second.end < first.start:
        return False
    touching = first.end == second.start or second.end == first.start
    return not (touching and all(edit.new and edit.end > edit.start for edit in (first, second)))
