"""Dropping an editor's harmful edits one by one, since the library would drop the whole candidate."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from restyle.models.words import WordEdit
from restyle.text.tokens import Token, tokenize


def vetted(tokens: Sequence[Token], edits: Iterable[WordEdit]) -> list[WordEdit]:
    """One sentence's harmless edits: in order, merged where they touch, and as small as can be."""
    runs: list[list[WordEdit]] = []
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        reached = runs[-1][-1].end if runs else 0
        if not reached <= edit.start <= edit.end <= len(tokens):
            continue
        edit = _trimmed(tokens, edit)
        if _harms(tokens, edit):
            continue
        if runs and edit.start == reached:
            runs[-1].append(edit)
        else:
            runs.append([edit])
    smallest = (_trimmed(tokens, _merged(run)) for run in runs)
    return [edit for edit in smallest if edit.new or edit.start < edit.end]


def _merged(run: Sequence[WordEdit]) -> WordEdit:
    new = tuple(word for edit in run for word in edit.new)
    evidence = tuple(reason for edit in run for reason in edit.evidence)
    return WordEdit(run[0].start, run[-1].end, new, evidence)


def _trimmed(tokens: Sequence[Token], edit: WordEdit) -> WordEdit:
    start, end, new = edit.start, edit.end, edit.new
    while start < end and new and new[0] == tokens[start].word:
        start, new = start + 1, new[1:]
    while start < end and new and new[-1] == tokens[end - 1].word:
        end, new = end - 1, new[:-1]
    return WordEdit(start, end, new, edit.evidence)


def _harms(tokens: Sequence[Token], edit: WordEdit) -> bool:
    if not all(map(_is_plain, edit.new)):
        return True
    if edit.start < edit.end:
        return any(token.locked for token in tokens[edit.start : edit.end])
    return 0 < edit.start < len(tokens) and tokens[edit.start - 1].locked and tokens[edit.start].locked


@lru_cache(maxsize=1 << 14)
def _is_plain(word: str) -> bool:
    """False for `<unk>` and `_num_`, and for a number or an address, which would be a made-up fact."""
    tokens = tokenize(word)
    return word.split() == [word] and not any(token.locked for token in tokens)
