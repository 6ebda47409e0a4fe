"""One text, cut into the passages that a method rewrites and the pieces that a classifier reads."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice, pairwise

from restyle.method import Passage, Piece
from restyle.results import Edit
from restyle.text.diffs import smallest_edit
from restyle.text.habits import Habits
from restyle.text.languages.neutral import Language
from restyle.text.lexicon import Lexicon
from restyle.text.marked import marked_spans
from restyle.text.markup.cuts import is_cut
from restyle.text.masks import unmasked
from restyle.text.placing import keeps_structure
from restyle.text.protection import OPENING_LETTER, literal_sentences, protected_phrases, protected_sentences
from restyle.text.quotations import is_emphasis, short_quotations
from restyle.text.sentences import BREAK, sentences_of
from restyle.text.tokens import Token
from restyle.text.view import View
from restyle.text.wording import Wording
from restyle.text.words import MAX_WORDS, has_word, pieces

_LONGEST_CONTEXT = 300  # characters
_ENDS = (".", "!", "?", ":", "...")

_Pieces = list[tuple[slice, Wording]]


class Document:
    """Its `text` is what a reader sees of the source. All places and edits here are of that."""

    def __init__(
        self,
        source: str,
        lexicon: Lexicon,
        keep: re.Pattern[str] | None,
        *,
        is_free: bool = False,
        may_edit_quotation: Callable[[str], bool] | None = None,
    ) -> None:
        """`is_free` is as in `Passage`, for a large model that needs no corpus to read a text."""
        self.view, self._lexicon, self._language = View.of(source), lexicon, lexicon.language
        text, self.unread = (self.view.text, set()) if is_free else unmasked(self.view.text, lexicon)
        if text != self.view.text:
            self.view = replace(self.view, text=text)
        self.text, self._is_free = text, is_free
        phrases = protected_phrases(text, lexicon.language, keep, only_code=is_free)
        phrases += [
            (start, end)
            for start, end in short_quotations(text)
            if not is_emphasis(text, start, end, lexicon)
            and not (may_edit_quotation and may_edit_quotation(text[start:end]))
        ]
        if keep and not self.view.is_plain:  # a phrase may be given as it is written
            phrases += [self.view.shown(*match.span(1)) for match in keep.finditer(source)]
        self._inside_phrases = {place for start, end in phrases for place in range(start + 1, end)}
        if OPENING_LETTER.match(text):
            self._inside_phrases.add(0)
        if is_free:
            self._sentences = literal_sentences(text, lexicon.language, phrases)
        else:
            self._sentences = protected_sentences(text, lexicon, phrases)
        self._pieces = [_pieces(text, tokens, self._language) for tokens in self._sentences]
        self.wordings = [wording for cut in self._pieces for _, wording in cut]

    def passages(
        self,
        target: int,
        source_of: Callable[[Wording], int | None],
        *,
        long_sentences: bool,
        stands_alone: Callable[[str], bool] = lambda sentence: False,
    ) -> Iterator[tuple[int, Passage]]:
        """What there is to rewrite, each with its offset. `source_of` gives None for a piece to leave."""
        habits = Habits.of(self.text, self._sentences, self._language, self._lexicon.capitals_in(target))
        # Networks read lower case, so they would take `sie` for the `Sie` that they are to remove.
        unstyled = self._lexicon.twofold - habits.capitals if habits.cased else ()

        def passage(
            tokens: Sequence[Token], parts: list[Piece], opens: bool = True, closes: bool = True
        ) -> tuple[int, Passage]:
            start, end = tokens[0].start, tokens[-1].end
            moved = (
                [Token(t.start - start, t.end - start, t.word, t.locked) for t in tokens] if start else tokens
            )
            found = Passage(self.text[start:end], moved, parts, target, habits, opens, closes)
            if not self._is_free:
                return start, found
            return start, replace(
                found,
                opens=opens and start not in self._run_ons,
                closes=closes and end not in self._run_ons,
                is_free=True,
                context=self._before(start),
                marked=tuple(islice(marked_spans(self.view.part(start, end)), MAX_WORDS)),
            )

        units = self._runs(stands_alone) if self._is_free else zip(self._sentences, self._pieces, strict=True)
        for tokens, cut in units:
            if self.unread and any(token.start in self.unread for token in tokens):
                continue
            if unstyled:
                tokens = [
                    t._replace(locked=True) if self.text[t.start : t.end] in unstyled else t for t in tokens
                ]
            wanted = [
                Piece(part, source)
                for part, wording in cut
                if _is_editable(tokens[part]) and (source := source_of(wording)) is not None
            ]
            if not long_sentences:
                for part, source in wanted:
                    clear = _clear_of_split_spans(tokens, part)
                    ends = not part.start, part.stop >= len(tokens)
                    yield passage(clear, [Piece(slice(0, len(clear)), source)], *ends)
            elif wanted:
                yield passage(tokens, wanted)

    def placed(self, edits: Sequence[Edit], offset: int, passage: Passage) -> list[Edit] | None:
        """A passage's edits as edits of the text, or None if they part a phrase or harm its markup."""
        placed = [replace(e, start=e.start + offset, end=e.end + offset) if offset else e for e in edits]
        if not placed or any(edit.start in self._inside_phrases for edit in placed):
            return None if placed else []
        # A passage may touch the word before or after it, as in `Bad.The soup`.
        text, end = self.text, offset + len(passage.text)
        if (first := placed[0]).start == offset and self._wants_space(text[offset - 1 : offset]):
            placed[0] = smallest_edit(text, offset, first.end, " " + first.new, first.evidence)
        if (last := placed[-1]).end == end and self._wants_space(text[end : end + 1]):
            placed[-1] = smallest_edit(text, last.start, end, last.new + " ", last.evidence)
        placed = [edit for edit in placed if edit.old != edit.new]
        return placed if keeps_structure(self.view, placed, offset, end) else None

    def _runs(self, stands_alone: Callable[[str], bool]) -> Iterator[tuple[Sequence[Token], _Pieces]]:
        """As many sentences of a paragraph as make one piece, so that each is read with its neighbours."""
        runs: list[list[Token]] = []
        is_open = False
        for tokens in self._sentences:
            is_alone = stands_alone(self.text[tokens[0].start : tokens[-1].end])
            fits = is_open and len(runs[-1]) + len(tokens) <= MAX_WORDS
            if fits and not is_alone and not BREAK.search(self.text, runs[-1][-1].end, tokens[0].start):
                runs[-1] += tokens
            else:
                runs.append(list(tokens))
            is_open = not is_alone
        return ((run, _pieces(self.text, run, self._language)) for run in runs)

    @cached_property
    def _run_ons(self) -> set[int]:
        """Both sides of each break that markup makes in a sentence, as an ICU `plural` or a `<link>` does."""
        found: set[int] = set()
        for (*_, last), (first, *_) in pairwise(self._sentences):
            markup = self.view.source[slice(*self.view.around(last.end, first.start))]
            if last.word not in _ENDS and is_cut(markup, self.text[first.start]):
                found |= {last.end, first.start}
        return found

    def _before(self, place: int) -> str:
        """The sentence that comes before a place, or as much of it as does."""
        if not (count := bisect_left(self._sentences, place, key=lambda tokens: tokens[0].start)):
            return ""
        tokens = self._sentences[count - 1]
        end = min(tokens[-1].end, place)
        return self.text[max(tokens[0].start, end - _LONGEST_CONTEXT) : end].strip()

    def _wants_space(self, letter: str) -> bool:
        return letter.isalnum() and not self._language.is_unspaced(letter)


def wordings_of(text: str, language: Language) -> list[Wording]:
    sentences = sentences_of(text, language)
    return [wording for tokens in sentences for _, wording in _pieces(text, tokens, language)]


def _pieces(text: str, tokens: Sequence[Token], language: Language) -> _Pieces:
    words = [token.word for token in tokens]
    parts = pieces(words, language.joints)
    return [(part, Wording.of(text, tokens[part])) for part in parts if has_word(words[part])]


def _clear_of_split_spans(tokens: Sequence[Token], part: slice) -> Sequence[Token]:
    """Without any protected span that goes on in the next piece, or words could be put inside it."""
    start, stop = part.start, part.stop
    while start and tokens[start - 1].locked and tokens[start].locked:
        start += 1
    while stop < len(tokens) and tokens[stop].locked and tokens[stop - 1].locked:
        stop -= 1
    return tokens[start:stop]


def _is_editable(tokens: Sequence[Token]) -> bool:
    return any(token.word[0].isalpha() and not token.locked for token in tokens)
