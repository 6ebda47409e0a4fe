"""Where a text uses a style's forbidden terms, and what is written in their place."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from restyle.results import Edit
from restyle.styles.phrases import Phrases, Unit, folded, units_of
from restyle.text.languages import language_named
from restyle.text.languages.neutral import Language
from restyle.text.languages.unspaced import RUN
from restyle.text.markup.placeholders import placeholders
from restyle.text.sentences import split_sentences
from restyle.text.tokens import CLINGING, Span, not_prose

_NOT_PROSE = re.compile(
    rf"""
      (?P<code>
        {not_prose(path_ends="，。、；！？）」")}
      | `[^`\s][^`\n]*+` | \[ [\w ]++ \] (?!\()                       # code, and [First Name]
      )
    | (?P<lead> (?<![\w.)-]) (?: --? | \.{{1,2}}/ | ~/ | [/\\.] ) )?  # --login, /login, .login
      \w++ (?>(?:-\w++)*)
      (?P<joined> (?>(?: (?: [./\\=&?]{{1,2}}+ | :: | -> ) \w++ (?>(?:-\w++)*) )+) )?
      (?P<tail> [/\\=] | \( (?!e?s\)) )?                              # login/ and login(), but not login(s)
    """,
    re.VERBOSE | re.IGNORECASE,
)
# Of those, what may be prose after all: `login/logout`, and a button's `[Log in]`.
_SLASHED = re.compile(r"([^\W\d_]++(?:-[^\W\d_]++)?)/([^\W\d_]++(?:-[^\W\d_]++)?)")
_LABEL = re.compile(r"\[([A-Z][a-z][A-Za-z ]*+)\]")
_SHARED = 3  # letters at one end, which make two words a pair
_WORD = re.compile(r"\S++")
_SPACE = re.compile(r"\s++")
_OPENING = frozenset("\"'‘«([")


class TermUse(NamedTuple):
    start: int
    end: int
    term: str  # as the style has it
    replacement: str  # as it would be written there, or "" if the sentence must be reworded


class _Form(NamedTuple):
    """A term, or an inflection of one."""

    term: str
    spelling: str
    replacement: str


class Terms:
    """Texts are those of a `View`, in which markup is hidden. `language` is a language or its code."""

    def __init__(self, terms: Mapping[str, str], keep: Iterable[str], language: Language | str) -> None:
        self._language = language_named(language) if isinstance(language, str) else language
        self._keep = Phrases((name, folded(name)) for name in keep)
        self._forms = Phrases((form.spelling, form) for form in self._forms_of(terms))
        self._is_empty = not terms

    def found(self, text: str) -> list[TermUse]:
        """In order, and clear of each other."""
        return [use for use, _ in self._uses(text)]

    def replacements(self, text: str) -> list[Edit]:
        """For each use that has a replacement, and for an article before it that must agree."""
        return [edit for _, edits in self._uses(text) for edit in edits]

    def _forms_of(self, terms: Mapping[str, str]) -> Iterator[_Form]:
        """What the style lists comes first, and so wins over an inflection that is spelt like it."""
        safe = {term: new if self._names(term) <= self._names(new) else "" for term, new in terms.items()}
        yield from (_Form(term, term, new) for term, new in safe.items())
        wanted = set(map(folded, terms.values()))  # `doc: docs` does not forbid `docs`
        for term, new in safe.items():
            is_respelt = folded(term) == folded(new)
            for spelling, inflected in self._language.inflections(term, new).items():
                is_same = folded(spelling) == folded(inflected)
                if is_same if is_respelt else not is_same and folded(spelling) not in wanted:
                    yield _Form(term, spelling, inflected)

    def _names(self, phrase: str) -> set[str]:
        return {name for _, _, name in self._keep.within(units_of(phrase))}

    def _uses(self, text: str) -> Iterator[tuple[TermUse, list[Edit]]]:
        if self._is_empty:
            return
        reading, free = _Reading(text, self._language, self._keep, self._forms), 0
        for first, unit in enumerate(reading.units):
            for last, form in self._forms.at(reading.units, first) if first >= free else ():
                if (new := reading.replacement(first, last, form)) is None:
                    continue
                start, end = unit.start, reading.units[last].end
                if new != text[start:end]:  # it may be right already, if only letter case is at stake
                    evidence = (f"the term {form.term!r}",)
                    article = reading.article(free, first, form.replacement, evidence)
                    edits = [*article, Edit(start, end, text[start:end], new, evidence)] if new else []
                    yield TermUse(start, end, form.term, new), edits
                free = last + 1
                break


class _Reading:
    """One text. What takes time is worked out only if a term turns up."""

    def __init__(self, text: str, language: Language, keep: Phrases[str], forms: Phrases[_Form]) -> None:
        self.text, self.units, self._language = text, units_of(text), language
        self._keep, self._forms = keep, forms

    def replacement(self, first: int, last: int, form: _Form) -> str | None:
        """For the units from `first` to `last`. None if they are no use of the term after all."""
        start, end = self.units[first].start, self.units[last].end
        is_name = (start, end) in self._names and folded(form.spelling) != folded(form.replacement)
        if is_name or (is_prose := self._is_prose(start, end)) is False:
            return None
        is_compound = self._joint(first, -1) == "-" or self._joint(last, 1) == "-"
        ending = "'" + self.units[last + 2].folded if self._joint(last, 1) == "'" else ""
        if (is_compound and " " in form.spelling) or self._is_stem(last, ending):  # `log in-app`, `can't`
            return None
        meant = self._language.is_meant(
            form.term.lower(),
            self._unit(first - 1).folded,
            form.spelling.lower(),
            self._unit(last + 1).folded,
        )
        if meant is False:
            return None
        fits = not (is_compound and " " in form.replacement) and ending in ("", *self._language.possessives)
        if form.replacement[:1] in CLINGING:  # a comma for a dash would need other spaces around it
            fits = not self.units[first].gap and bool(self._unit(last + 1).gap)
        if folded(form.spelling) == folded(form.replacement) or (meant and fits and form.replacement):
            new = self._punctuated(self._cased(form, start, end), start, end)
            return new if is_prose or new == self.text[start:end] else ""
        return ""

    def article(self, free: int, first: int, following: str, evidence: tuple[str, ...]) -> list[Edit]:
        """The word before a replacement, if it takes another form there. Units before `free` are taken."""
        place = first - 1 - (self._unit(first - 1).folded in _OPENING)
        if place < free or self.units[place + 1].gap != " " or self._joint(place, -1):
            return []
        start, end, word, _ = self.units[place]
        if self._is_inside[end] or (start, end) in self._names:
            return []
        old, new = self.text[start:end], self._language.agreeing(word, following)
        beside = self.text[self.units[first].start : self.units[first].end]
        if old[0].isupper():
            if beside[0].islower() and not self._opens_sentence(start):  # `plan A`
                return []
            new = (
                new.upper() if beside.isupper() and self.text[end : end + 40].isupper() else new.capitalize()
            )
        return [Edit(start, end, old, new, evidence)] if new.lower() != word else []

    def _is_prose(self, start: int, end: int) -> bool | None:
        """None where it may as well be a path, a placeholder or a link's label."""
        if self._is_inside[start] or self._is_inside[end]:
            return False
        if not (around := self._doubtful.get(start) or self._doubtful.get(end)):
            return True
        if around.re is _LABEL:  # one that is filled in has a capital on each word, as `[User Name]` has
            return None if around.span(1) == (start, end) or not _is_title(around[1]) else False
        if start < around.start() or around.end() < end:  # `log in/log out`
            return True
        left, right = around[1].lower(), around[2].lower()
        is_pair = left[:_SHARED] == right[:_SHARED] or left[-_SHARED:] == right[-_SHARED:]
        if is_pair or all(self._forms.at(units_of(word), 0) for word in (left, right)):
            return True
        return None if start == around.start() else False  # a path mostly ends in it: `auth/login`

    def _cased(self, form: _Form, start: int, end: int) -> str:
        """Capitals that the term itself has, as `FAQ` does, say nothing of its place."""
        written, spelling, new = self.text[start:end], form.spelling, form.replacement
        if written.isupper() and sum(map(str.isalpha, written)) > 1 and not spelling.isupper():
            new = _WORD.sub(lambda word: word[0].upper() if word[0].islower() else word[0], new)
        elif _is_title(written) and not _is_title(spelling):
            new = _WORD.sub(_capitalised, new)
        elif written[0].isupper() and (not spelling[0].isupper() or self._opens_sentence(start)):
            new = _WORD.sub(_capitalised, new, count=1)
        gaps = _SPACE.findall(written)
        return _SPACE.sub(lambda _: gaps.pop(0), new) if len(gaps) == len(_SPACE.findall(new)) else new

    def _punctuated(self, new: str, start: int, end: int) -> str:
        """The stop of `etc.` may be the sentence's too, and a word for `%` needs a space."""
        if new.endswith("."):
            new = new.removesuffix(".") if self.text.startswith(".", end) else new
        elif self.text[end - 1] == "." and end in self._sentence_ends:
            new += "."
        before, after = self.text[max(start - 1, 0) : start], self.text[end : end + 1]
        return " " * _would_join(before, new[:1]) + new + " " * _would_join(new[-1:], after)

    def _unit(self, place: int) -> Unit:
        return self.units[place] if 0 <= place < len(self.units) else Unit(0, 0, "", " ")

    def _joint(self, place: int, step: int) -> str:
        """The hyphen or apostrophe that joins a unit to a word on that side of it."""
        mark, word = self._unit(place + step), self._unit(place + 2 * step)
        is_joined = not mark.gap and not (word if step > 0 else self.units[place]).gap
        return mark.folded if is_joined and mark.folded in ("-", "'") and word.folded[:1].isalnum() else ""

    def _is_stem(self, last: int, ending: str) -> bool:
        return bool(ending) and self.units[last].folded[-1] + ending in self._language.endings

    def _opens_sentence(self, start: int) -> bool:
        return start in self._sentences or (
            self.text[start - 1] in "“\"'‘«([" and start - 1 in self._sentences
        )

    @cached_property
    def _sentences(self) -> dict[int, int]:
        """The end of each, by its start."""
        return dict(split_sentences(self.text, self._language))

    @cached_property
    def _sentence_ends(self) -> set[int]:
        return set(self._sentences.values())

    @cached_property
    def _names(self) -> set[Span]:
        return {(start, end) for start, end, _ in self._keep.within(self.units)}

    @cached_property
    def _not_prose(self) -> dict[Span, re.Match[str] | None]:
        """Each with a match if it may be prose after all."""
        masked = RUN.sub(lambda run: " " * len(run[0]), self.text)  # an address ends at such letters
        spans = (found.span() for found in _NOT_PROSE.finditer(masked) if found.lastgroup)
        return {span: _SLASHED.fullmatch(masked, *span) or _LABEL.fullmatch(masked, *span) for span in spans}

    @cached_property
    def _doubtful(self) -> dict[int, re.Match[str]]:
        """By each place inside them."""
        found = filter(None, self._not_prose.values())
        return {place: match for match in found for place in range(match.start() + 1, match.end())}

    @cached_property
    def _is_inside(self) -> bytearray:
        """For each place between characters. A term may hold a whole address or name, but no part of one."""
        code = (span for span, may_be_prose in self._not_prose.items() if not may_be_prose)
        inside = bytearray(len(self.text) + 1)
        for start, end in (*code, *placeholders(self.text), *self._names):
            inside[start + 1 : end] = b"\1" * (end - start - 1)
        return inside


def _is_title(phrase: str) -> bool:
    return len(words := phrase.split()) > 1 and all(word[0].isupper() for word in words)


def _capitalised(word: re.Match[str]) -> str:
    """`iPhone` stays as it is."""
    return word[0].capitalize() if word[0].islower() else word[0]


def _would_join(left: str, right: str) -> bool:
    return left.isalnum() and right.isalnum() and not RUN.search(left + right)
