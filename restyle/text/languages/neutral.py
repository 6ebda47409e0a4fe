"""What is asked of a language, and the answers that assume none."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from restyle.text import tokens
from restyle.text.tokens import Token, word_set

# Shortened words whose full stop seldom ends a sentence. Titles such as `dr.` are single tokens already.
_SHORTENED = word_set("jan feb apr aug sep sept oct nov dec approx ave capt gen gov lt rep rev sen sgt")
# Many languages in Latin letters have such plurals. A short word with an `s` is often another word.
_MAY_TAKE_S = re.compile(r"[a-zà-ÿ]{4}\Z", re.IGNORECASE)
_QUESTION_PARTICLES = ("吗", "嗎", "呢", "か", "까", "ไหม")


@dataclass(slots=True)
class Slot:
    """One token of a rewritten sentence."""

    word: str
    place: int | None  # the source token that it is, or whose place it takes
    kept: bool = False  # True while it is that very token
    locked: bool = False

    def become(self, word: str) -> None:
        if word != self.word and not self.locked:
            self.word, self.kept = word, False

    def follows(self, other: "Slot") -> bool:
        """Whether the two were neighbours in the source too."""
        return self.kept and other.kept and other.place is not None and self.place == other.place + 1


class Language:
    """As it stands, it is that of a corpus that is not English and names no other. Its tokens are English."""

    code = "und"  # ISO 639's "undetermined"
    learns_capitals = False  # from its corpus, and does not take them to be used as in English
    joints = word_set(", ; -- ...")  # between clauses
    spaced_marks: frozenset[str] = frozenset()  # are set off from the word before
    protected: re.Pattern[str] | None = None  # dates and amounts that are written with its words
    abbreviations = _SHORTENED.union(tokens.TITLES)  # all that its rules list

    # For telling a teacher's rewrite from its reply. With no `orders`, any sentence may be one.
    orders: frozenset[str] = frozenset()
    asides: re.Pattern[str] | None = None  # an assistant's words about its task

    # For telling a name's capitals from others.
    capitals_mark_names = False
    always_capital: frozenset[str] = frozenset()
    endings: frozenset[str] = frozenset()  # tokens that end a word which is never a name
    possessives: frozenset[str] = frozenset()
    inside_names = word_set("& de la van von - .")
    before_names: frozenset[str] = frozenset()
    after_subjects: frozenset[str] = frozenset()
    before_emphasis = word_set(", : -- ...")
    lower_in_titles: frozenset[str] = frozenset()

    # Patterns, for finding a rating.
    out_of, stars = "/", "[★⭐]"

    # For the guards on meaning.
    negators: frozenset[str] = frozenset()
    near_negators: frozenset[str] = frozenset()  # may stand for one, as `unable` does
    not_negated: frozenset[str] = frozenset()  # a negator before one denies nothing: `not only`
    articles: frozenset[str] = frozenset()
    interrogatives: frozenset[str] = frozenset()
    request: re.Pattern[str] | None = None  # an order in the form of a question, with its `verb`
    courtesies: frozenset[str] = frozenset()  # may come before an order's verb
    order_marks_roles = False  # who does a thing stands before the verb, and to whom after it
    symmetric: frozenset[str] = frozenset()  # what they join may change places
    agent_marker: str | None = None  # stands before who does a thing, in a passive
    subject_forms: Mapping[str, str] = {}  # of pronouns

    def tokenize(self, text: str) -> list[Token]:
        return tokens.tokenize(text)

    def words(self, text: str) -> tuple[str, ...]:
        return tokens.words(text)

    def treebank(self, text: str) -> str:
        return tokens.treebank(text)

    def spaced_out(self, text: str) -> str:
        """With white space between all its words."""
        return text

    def is_unspaced(self, word: str) -> bool:
        """Whether the word is written with no space on either side."""
        return False

    def pauses(self, written: Sequence[Token]) -> tuple[int, ...]:
        """The tokens that follow a space where the script needs none, unless most of them do."""
        joints = {
            place: left.end < right.start
            for place, (left, right) in enumerate(pairwise(written), 1)
            if self.is_unspaced(left.word) and self.is_unspaced(right.word)
        }
        spaced = tuple(place for place, is_spaced in joints.items() if is_spaced)
        return spaced if 2 * len(spaced) <= len(joints) + 1 else ()

    def has_no_stops(self, word: str) -> bool:
        """Whether the word's script ends a sentence with a space alone."""
        return False

    def is_shortened(self, written: str) -> bool:
        """Whether a full stop after it seldom ends a sentence."""
        word = tokens.reading(written)[0]
        is_initial = len(word) == 1 and word != "i" and written[0].isupper()
        return is_initial or word in _SHORTENED

    def goes_on(self, written: str, following: str) -> bool:
        """Whether a sentence goes on from one word, past a full stop, to the other."""
        return False

    def reads_as_question(self, clause: Sequence[str]) -> bool:
        """By its words alone."""
        return clause[0] in self.interrogatives or clause[-1].endswith(_QUESTION_PARTICLES)

    def marks_as_in(self, text: str) -> Mapping[str, str]:
        """The forms that new punctuation takes in a text, where they are not those of ASCII."""
        return {}

    def number_spans(self, words: Sequence[str]) -> list[slice]:
        """The numbers that a sentence writes in words."""
        return []

    def number_value(self, word: str) -> str:
        """Of a word in one of those spans: in digits, if it is simple."""
        return word

    def numbers_in(self, words: Sequence[str]) -> list[str]:
        return [" ".join(words[span]) for span in self.number_spans(words)]

    def keeps_numbers(self, old: Sequence[str], new: Sequence[str]) -> bool:
        """Whether a rewrite has its source's numbers in words, in order, and no others."""
        before, after = self.numbers_in(old), self.numbers_in(new)
        if before == after:
            return True
        # The `one` of `no one` is not made up, even if it looks like a number without its `no`.
        spare = Counter(old) - Counter(word for number in before for word in number.split())
        rest = iter(after)
        return all(number in rest for number in before) and Counter(after) - Counter(before) <= spare

    def agreeing(self, word: str, following: str) -> str:
        """The form that a word takes before another."""
        return word

    def inflections(self, term: str, replacement: str) -> dict[str, str]:
        """A term's other forms, each with the replacement's, or "" where that is not known."""
        return {term + ending: "" for ending in ("s", "es")} if _MAY_TAKE_S.search(term) else {}

    def is_meant(self, term: str, before: str, form: str, after: str) -> bool | None:
        """Whether a form of a term, between those two words, is that term. None if it may be."""
        return True

    def is_orphan(self, previous: Slot, slot: Slot, source: list[str]) -> bool:
        """Whether a token makes no sense now that the one before it in `source` is gone."""
        return False

    def join(self, before: list[Slot], slot: Slot, source: list[str]) -> None:
        """Mend a token and the last of those `before` it, which an edit has made neighbours."""
