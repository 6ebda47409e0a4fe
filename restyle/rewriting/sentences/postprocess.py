"""From what a model wrote to a candidate that is written as its passage was."""

import re
from collections.abc import Callable, Container, Iterator, Sequence
from difflib import SequenceMatcher, get_close_matches
from itertools import pairwise, takewhile

from restyle.method import Candidate, Passage
from restyle.results import edited
from restyle.rewriting.sentences.masking import Masked, Masker
from restyle.rewriting.sentences.spelling import OutputToken, as_written
from restyle.rewriting.words.rendering import render
from restyle.text.protection import is_literal
from restyle.text.tokens import NUMBER, Token, is_clinging
from restyle.text.words import WordEdit

# A mask is shown between spaces, which would hide which quotation mark opens and which closes.
_ENCLOSED_MASK = re.compile(r"""(?<!\S)(["'“‘]) ?(X\d+) ?(["'”’])(?!\w)""")
_STOPS = (".", "!", "?")
_RESPELT = 0.85  # the likeness of `Christmas` to `chrismas`, and not of `Austria` to `Algeria`


def postprocess(
    passage: Passage,
    masked: Masked,
    output: str,
    masker: Masker,
    is_made_up: Callable[[OutputToken, bool], bool],
) -> Candidate | None:
    """None if a number or anything protected is lost, or a word `is_made_up`, given whether it opens it."""
    output = _ENCLOSED_MASK.sub(r"\1\2\3", output)
    tokens = masker.language.tokenize(output)
    # Code and placeholders are all `OPAQUE` in a passage, so only their masks show that two have swapped.
    spelt = (output[token.start : token.end] for token in tokens)
    if [mask for mask in spelt if mask in masked.hidden] != list(masked.hidden):
        return None
    written = list(_tokens(passage, masked, output, tokens))
    if not passage.closes and passage.tokens[-1].word not in _STOPS:
        written = _left_open(passage, written, masker.language.joints)
    if not written or (places := _aligned(passage, written)) is None:
        return None
    known = [token.word for token in passage.tokens]
    # A model makes a whole sentence of a part, which then fits the rest only if its ends are as they were.
    ends = ((0, passage.opens), (-1, passage.closes))
    if passage.is_free and any(written[at].word != known[at] for at, is_end in ends if not is_end):
        return None
    if not passage.is_free and not masker.language.keeps_numbers(known, [token.word for token in written]):
        return None
    for before, token, place in zip([None, *written], written, places, strict=False):
        opens = before is None or before.word in (*_STOPS, "``")
        if place is None and token.locked:
            return None
        is_new = place is None and token.word not in known and is_made_up(token, opens)
        if is_new and not (passage.is_free and get_close_matches(token.word, known, 1, _RESPELT)):
            return None
    if masker.cased:
        return Candidate(as_written(passage, written, places, masker))
    # Letter case is no part of these styles, so it follows the passage's, as it does for a word editor.
    edits = render(passage.text, passage.tokens, _word_edits(passage, written, places), passage.habits)
    return Candidate(edited(passage.text, edits), stretches=edits)


def _tokens(passage: Passage, masked: Masked, output: str, tokens: Sequence[Token]) -> Iterator[OutputToken]:
    source, end = passage.text, 0
    for token in tokens:
        spelling, spaced, end = output[token.start : token.end], token.start > end, token.end
        if spelling in masked.hidden:
            yield from (
                OutputToken(t.word, source[t.start : t.end], spaced, True) for t in masked.hidden[spelling]
            )
        else:
            locked = is_literal(token) if passage.is_free else token.locked
            yield OutputToken(token.word, spelling, spaced, locked, is_clinging(output, token))


def _left_open(passage: Passage, written: list[OutputToken], joints: Container[str]) -> list[OutputToken]:
    """A model ends a piece of a long sentence with a stop, in place of what joins it to the next."""
    written = written[:-1] if written and written[-1].word in _STOPS else written
    if not written or written[-1].word in joints:
        return written
    text, ending = passage.text, list(takewhile(lambda token: token.word in joints, reversed(passage.tokens)))
    return written + [
        OutputToken(t.word, text[t.start : t.end], text[t.start - 1].isspace(), False, is_clinging(text, t))
        for t in reversed(ending)
    ]


def _aligned(passage: Passage, written: Sequence[OutputToken]) -> list[int | None] | None:
    """The passage's token that each written one is, or None unless every protected run is there, in order."""
    old = [_key(token.word, passage.text[token.start : token.end]) for token in passage.tokens]
    new = [_key(token.word, token.spelling) for token in written]
    places = _matched(old, new, range(len(old)), range(len(new)))
    runs = _protected_runs(passage.tokens)
    found = {place: index for index, place in enumerate(places)}
    if all(p in found and found[p] - found[run[0]] == p - run[0] for run in runs for p in run):
        return places
    places, read = [], 0
    for run in runs:  # the longest match passed over one, so they come first
        starts = (
            i for i in range(len(places), len(new)) if new[i : i + len(run)] == old[run.start : run.stop]
        )
        if (start := next(starts, None)) is None:
            return None
        places += [*_matched(old, new, range(read, run.start), range(len(places), start)), *run]
        read = run.stop
    return places + _matched(old, new, range(read, len(old)), range(len(places), len(new)))


def _key(word: str, spelling: str) -> str:
    return spelling if word == NUMBER else '"' if word in ("``", "''") else word


def _protected_runs(tokens: Sequence[Token]) -> list[range]:
    locked = [False, *(token.locked for token in tokens), False]
    bounds = [place for place, (left, right) in enumerate(pairwise(locked)) if left != right]
    return list(map(range, bounds[::2], bounds[1::2]))


def _matched(old: Sequence[str], new: Sequence[str], read: range, wrote: range) -> list[int | None]:
    places: list[int | None] = [None] * len(wrote)
    matcher = SequenceMatcher(
        None, old[read.start : read.stop], new[wrote.start : wrote.stop], autojunk=False
    )
    for start, first, size in matcher.get_matching_blocks():
        places[first : first + size] = read[start : start + size]
    return places


def _word_edits(
    passage: Passage, written: Sequence[OutputToken], places: Sequence[int | None]
) -> list[WordEdit]:
    kept = [(place, index) for index, place in enumerate(places) if place is not None]
    return [
        WordEdit(place + 1, next_place, tuple(token.word for token in written[index + 1 : next_index]))
        for (place, index), (next_place, next_index) in pairwise(
            [(-1, -1), *kept, (len(passage.tokens), len(written))]
        )
        if (next_place, next_index) != (place + 1, index + 1)
    ]
