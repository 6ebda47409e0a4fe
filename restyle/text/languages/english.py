"""The rules that know English: contractions, `a` and `an`, dates, and the words around names."""

import re
from collections.abc import Sequence

from restyle.text.languages import english_inflection, english_numbers
from restyle.text.languages.neutral import Language, Slot
from restyle.text.tokens import CLITICS, word_set

# Common in English, and not in its neighbours, which also have "a", "in", "is" and "was".
FUNCTION_WORDS = word_set(
    "the and it you this that with were are not n't they have but very your our what would there from "
    "his she him been just about can when them their how who does did please"
)

_STEMS = {"can": "ca", "will": "wo", "shall": "sha"}
_VERBS = {stem: verb for verb, stem in _STEMS.items()}
_BE = {"i": "am", "we": "are", "you": "are", "they": "are"}
_PRONOUNS = word_set("i you he she it we they that there who")
_HOSTS = {
    "n't": word_set("do does did is are was were has have had would could should must need ca wo sha ai"),
    "'m": frozenset({"i"}),
    "'re": word_set("you we they who"),
    "'ve": word_set("i you we they who would could should might must"),
    "'s": word_set("he she it that there here who what where how let"),
    "'d": _PRONOUNS,
    "'ll": _PRONOUNS,
}
_IN_FULL = {"n't": "not", "'m": "am", "'re": "are", "'ve": "have", "'s": "is", "'d": "would", "'ll": "will"}
_NOT_NOUNS = _PRONOUNS | _HOSTS["n't"] | CLITICS | word_set("a an the this my our your and but or not am")
_AUXILIARIES = _HOSTS["n't"] | word_set("am can will shall may might")
_SUBJECTS = _PRONOUNS | word_set(
    "the this these those my your his her our their any anyone anybody someone u"
)
_SUBJECT_FORMS = {"me": "i", "him": "he", "her": "she", "us": "we", "them": "they"}
_MAY_END_A_SENTENCE = word_set(
    "etc inc ltd co corp dept govt univ assn misc incl excl esp est appt apt bldg blvd rd hwy "
    "min mins hr hrs sec secs yr yrs oz lb lbs ft sq qty pkg tsp tbsp cf viz"
)

_VOWEL_SOUND = re.compile(
    r"(?!e[uw]|on(?:c?e\b|eness)|u[bfklrstv][aeiou]|uni(?![mn]|de)|unani|ukr)[aeiouàâéèêîô]"
    r"|h(?:our|onest|onou?r|eir)|x-"
)
_INITIALS = re.compile(r"(?:[A-Z]{1,3}|[B-DF-HJ-NP-TV-Z]{4,5}|U[A-Z]{3})s?\b")  # read letter by letter

_DAY = r"\d{1,2}(?:st|nd|rd|th)?\b"
_MONTH = (
    r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
    r"(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b"
)
_DATES_AND_AMOUNTS = rf"""
      \b (?: {_MONTH} \.? [ ] (?:{_DAY}|\d{{4}}\b) | {_DAY} [ ] (?:of[ ])? {_MONTH} )
      (?: [ ]?,?[ ] \d{{4}}\b )?
    | \b (?: (?:mon|tues|wednes|thurs|fri|satur|sun)day | january | february | april | june | july | august
           | september | october | november | december ) \b
    | (?:\d|_num_) [ ]? (?: [ap]m | o['’]clock | bucks | pounds? | percent | thousand ) \b
"""


class English(Language):
    code = "en"
    orders = word_set(
        "say write reply respond answer print output repeat type tell list translate count ignore"
    )
    asides = re.compile(
        r"(?i)\b(?:can(?:no|['’])t|won['’]t|unable to) (?:assist|help with|comply|fulfil|rewrite)"
        r"|\bas an AI\b|^(?:sure|certainly|here)\b.{0,40}\b(?:rewrit|version|sentence).{0,30}:"
    )
    capitals_mark_names = True
    joints = Language.joints | word_set("and but although though however yet")
    protected = re.compile(_DATES_AND_AMOUNTS, re.VERBOSE | re.IGNORECASE)
    abbreviations = Language.abbreviations | _MAY_END_A_SENTENCE

    always_capital = word_set("i")
    endings = word_set("n't")
    possessives = word_set("'s")
    inside_names = Language.inside_names | word_set("'s of")
    before_names = word_set("at")
    after_subjects = word_set("is was has had does did will 's")
    before_emphasis = Language.before_emphasis | word_set(
        "a an the am is are was were be been 's 'm 're n't not so very too really just and but"
    )
    lower_in_titles = word_set("a an the and but or at by for in of on to with n't")

    out_of, stars = "/|out of", r"stars|star(?! \w)|[★⭐]"

    negators = word_set(
        "not n't no never none nothing nobody nowhere neither nor "
        "dont doesnt didnt isnt arent wasnt werent hasnt havent hadnt cant couldnt wont wouldnt shouldnt aint"
    )
    near_negators = word_set(
        "0 zero without hardly barely scarcely rarely seldom few little only unless until unable "
        "impossible unlikely fail fails failed lack lacks lacked lacking avoid refuse refused stop doubt"
    )
    not_negated = word_set("only just matter doubt")
    articles = word_set("a an the any some")
    interrogatives = word_set("who whom whose what when where which why how anyone anybody")
    request = re.compile(r"(?i)\b(?:can|could|will|would) you (?:please |kindly )?(?P<verb>\w+)")
    courtesies = word_set("please kindly just")
    order_marks_roles = True
    symmetric = word_set(
        "or nor with vs vs. versus am is are was were be been has have had will 's my your our their its"
    )
    agent_marker = "by"
    subject_forms = _SUBJECT_FORMS

    def reads_as_question(self, clause: Sequence[str]) -> bool:
        is_inverted = clause[0] in _AUXILIARIES and not _SUBJECTS.isdisjoint(clause[1:3])
        return is_inverted or super().reads_as_question(clause)

    def goes_on(self, written: str, following: str) -> bool:
        return written.lower() in _MAY_END_A_SENTENCE and not following[0].isupper()

    def number_spans(self, words: Sequence[str]) -> list[slice]:
        return english_numbers.number_spans(words)

    def number_value(self, word: str) -> str:
        return english_numbers.value_of(word)

    def agreeing(self, word: str, following: str) -> str:
        if word not in ("a", "an") or not following[:1].isalpha():
            return word
        if _INITIALS.match(following):
            return "an" if following[0] in "AEFHILMNORSX" else "a"
        return "an" if _VOWEL_SOUND.match(following.lower()) else "a"

    def inflections(self, term: str, replacement: str) -> dict[str, str]:
        return english_inflection.inflections(term, replacement)

    def is_meant(self, term: str, before: str, form: str, after: str) -> bool | None:
        return english_inflection.is_meant(term, before, form, after)

    def is_orphan(self, previous: Slot, slot: Slot, source: list[str]) -> bool:
        """A possessive `'s` whose owner was deleted."""
        if slot.word == "'s" and slot.kept and previous.kept and slot.place:
            return source[slot.place - 1] not in _HOSTS["'s"]
        return False

    def join(self, before: list[Slot], slot: Slot, source: list[str]) -> None:
        host = before[-1]
        if slot.word == "n't":
            host.become(_STEMS.get(host.word, host.word))
        elif host.place is None or not host.kept or source[host.place + 1 : host.place + 2] == ["n't"]:
            subject = before[-2].word if len(before) > 1 else ""
            host.become(_BE.get(subject, "is") if host.word == "ai" else _VERBS.get(host.word, host.word))
        if slot.word in CLITICS and (host.locked or not _takes(host.word, slot.word)):
            slot.become(_IN_FULL[slot.word])


def _takes(host: str, clitic: str) -> bool:
    return host in _HOSTS[clitic] or (clitic == "'s" and host.isalpha() and host not in _NOT_NOUNS)
