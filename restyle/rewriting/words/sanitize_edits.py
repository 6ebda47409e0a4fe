"""Dropping an editor's harmful edits one by one, since `constraints.py` would drop the whole candidate."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from restyle.text.languages.neutral import Language
from restyle.text.tokens import Token, tokenize
from restyle.text.words import WordEdit, disturbs, trimmed

_CONTEXT = 5  # words on each side of an edit, which is enough to tell whether `one` is a number


def sanitize_edits(tokens: Sequence[Token], edits: Iterable[WordEdit], language: Language) -> list[WordEdit]:
    """One sentence's harmless edits: in order, merged where they touch, and as small as can be."""
    words, locked = [token.word for token in tokens], locks(tokens, language)
    runs: list[list[WordEdit]] = []
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        reached = runs[-1][-1].end if runs else 0
        if not reached <= edit.start <= edit.end <= len(tokens):
            continue
        edit = _trimmed(words, edit)
        if not all(map(_is_plain, edit.new)) or disturbs(locked, edit.start, edit.end):
            continue
        if runs and edit.start == reached:
            runs[-1].append(edit)
        else:
            runs.append([edit])
    minimal = (_trimmed(words, _merged(run)) for run in runs)
    changes = (edit for edit in minimal if edit.new or edit.start < edit.end)
    return [edit for edit in changes if _keeps_numbers(words, edit, language)]


def locks(tokens: Sequence[Token], language: Language) -> list[bool]:
    """What an editor must leave: protected tokens, and numbers in words, whose case may still change."""
    locked = [token.locked for token in tokens]
    for span in language.number_spans([token.word for token in tokens]):
        locked[span] = [True] * (span.stop - span.start)
    return locked


def _keeps_numbers(words: Sequence[str], edit: WordEdit, language: Language) -> bool:
    """An edit may add one, or join two, as it does if it deletes the middle of `twenty or five`."""
    before, after = words[max(edit.start - _CONTEXT, 0) : edit.start], words[edit.end : edit.end + _CONTEXT]
    old = [*before, *words[edit.start : edit.end], *after]
    return language.keeps_numbers(old, [*before, *edit.new, *after])


def _merged(run: Sequence[WordEdit]) -> WordEdit:
    new = tuple(word for edit in run for word in edit.new)
    evidence = tuple(reason for edit in run for reason in edit.evidence)
    return WordEdit(run[0].start, run[-1].end, new, evidence)


def _trimmed(words: Sequence[str], edit: WordEdit) -> WordEdit:
    return WordEdit(*trimmed(words, edit.start, edit.end, edit.new), edit.evidence)


@lru_cache(maxsize=1 << 14)
def _is_plain(word: str) -> bool:
    """False for `<unk>` and `_num_`, and for a number or an address, which would be a made-up fact."""
    tokens = tokenize(word)
    return word.split() == [word] and not any(token.locked for token in tokens)
