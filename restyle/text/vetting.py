"""A method's edits are not taken on trust."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from restyle.models.rewriter import WordEdit
from restyle.text.tokens import Token, tokenize


def vetted(tokens: Sequence[Token], edits: Iterable[WordEdit]) -> list[WordEdit]:
    """One sentence's harmless edits: in order, merged where they touch, and as small as can be."""
    kept: list[WordEdit] = []
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        if not (kept[-1].end if kept else 0) <= edit.start <= edit.end <= len(tokens):
            continue
        edit = _trimmed(tokens, edit)
        if _harms(tokens, edit):
            continue
        if kept and kept[-1].end == edit.start:
            last = kept.pop()
            edit = WordEdit(last.start, edit.end, last.new + edit.new, last.evidence + edit.evidence)
        kept.append(edit)
    smallest = (_trimmed(tokens, edit) for edit in kept)
    return [edit for edit in smallest if edit.new or edit.start < edit.end]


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
