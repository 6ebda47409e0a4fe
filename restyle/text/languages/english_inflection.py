"""The other forms of an English term and of its replacement. A form that is not certain is ""."""

import re

from restyle.text.tokens import word_set

_PARTICLES = word_set("in out on off up down over back away through")
_LINKS = _PARTICLES | word_set("of to for with from by at as into about and or a an the your")
_DETERMINERS = word_set("a an the these those my our your his their its any all some no each every")
# After these, the `in` of `logged in` cannot be a preposition with an object of its own.
_NO_OBJECTS = word_set(
    "to with without as at from on in by for via using through before after until when while if because "
    "and or but so again first yet now here there too once today every each of is was will can"
)

_NOT_PLURALS = word_set(
    "its his hers ours yours theirs this yes news goods means besides sometimes thus plus"
)
_IRREGULAR = dict(
    pair.split(":")
    for pair in word_set(
        "person:people child:children man:men woman:women foot:feet mouse:mice life:lives half:halves "
        "shelf:shelves leaf:leaves criterion:criteria analysis:analyses hero:heroes quiz:quizzes "
        "do:does go:goes have:has"
    )
)
_UNCOUNTED = word_set(
    "advice data equipment feedback information knowledge media money people research software staff be"
)
_STRONG_VERBS = word_set(
    "be bear beat bend bind blow break bring build buy cast catch choose come cut deal dig do draw drive "
    "eat fall feed feel fight find fly freeze get give go grow hang have hear hide hit hold keep know lay "
    "lead leave lend let lie light lose make meet pay put quit read ride ring rise run say see seek sell "
    "send set shake shoot show shut sing sink sit sleep slide speak speed spend spin split spread stand "
    "steal stick strike sweep swing take teach tear tell think throw wake wear win wind write"
)
_SHORT_SYLLABLE = re.compile(r"(?:qu|[^aeiou])[aeiou][^aeiouwxy]\Z")
_VOWELS = re.compile("(?<!q)u|[aeio]")
_LAST_WORD = re.compile(r"(?<![\w'’])[A-Za-z]++\Z")


def inflections(term: str, replacement: str) -> dict[str, str]:
    if _is_phrasal(words := term.split()):
        return _conjugations(words, replacement.split())
    plural = _plural(term)
    if (
        not plural
        or plural == term
        or plural.lower() in _NOT_PLURALS
        or (len(term) < 3 and term[1:].islower())
    ):
        return {}
    first, *rest = replacement.split() or [""]
    if rest[:1] == ["of"]:  # points of contact
        return {plural: _plural(first) and " ".join([_plural(first), *rest])}
    return {plural: _plural(replacement) if _LINKS.isdisjoint([first, *rest]) else ""}


def is_meant(term: str, before: str, form: str, after: str) -> bool | None:
    """`log in` is not in `the logs in it`, and may or may not be in `logged in Paris`."""
    if not _is_phrasal(term.split()) or "-" in form or after in _NO_OBJECTS or after.endswith("ly"):
        return True
    if not after[:1].isalnum() and after not in ("{", "/"):
        return True
    if form == term:
        return None if before in _DETERMINERS else True
    return False if before in _DETERMINERS and form.split()[0].endswith("s") else None


def _is_phrasal(words: list[str]) -> bool:
    return len(words) == 2 and words[0].isalpha() and words[1].lower() in _PARTICLES


def _conjugations(term: list[str], replacement: list[str]) -> dict[str, str]:
    """Only a replacement that has a particle too is known to be a verb."""
    verb, particle = term
    new = _verb_forms(replacement[0]) if _is_phrasal(replacement) else ("", "", "")
    forms = {}
    for old_verb, new_verb in zip(_verb_forms(verb), new, strict=True):
        if old_verb:
            forms[f"{old_verb} {particle}"] = new_verb and f"{new_verb} {replacement[1]}"
    for ending in ("ed", "ing"):  # either spelling, where `_verb_forms` cannot choose
        for stem in (verb, verb + verb[-1]):
            forms.setdefault(f"{stem}{ending} {particle}", "")
    joined = {old.replace(" ", "-"): new.replace(" ", "-") for old, new in forms.items() if "ed " in old}
    if particle in ("in", "on"):
        forms |= {f"{form}to": "" for form in (" ".join(term), *forms)}
    return forms | joined


def _verb_forms(verb: str) -> tuple[str, str, str]:
    """With -s, -ed and -ing."""
    stem = verb
    if _SHORT_SYLLABLE.search(verb.lower()):
        if len(_VOWELS.findall(verb.lower())) > 1:  # its stress decides: `opened`, but `referred`
            return _plural(verb), "", ""
        stem += verb[-1]
    past = (
        "" if verb.lower() in _STRONG_VERBS else re.sub("(?<=[^aeiou])y$", "i", stem).removesuffix("e") + "ed"
    )
    return _plural(verb), past, re.sub("(?<=.[^eoy])e$", "", re.sub("ie$", "y", stem)) + "ing"


def _plural(phrase: str) -> str:
    """By its last word. A verb's third person is spelt in the same way."""
    if not (last := _LAST_WORD.search(phrase)) or (word := last[0].lower()) in _UNCOUNTED:
        return ""
    if last[0].isupper():
        return phrase + "s"
    if word in _IRREGULAR:
        return phrase[: last.start() + 1] + _IRREGULAR[word][1:]
    if re.search("(?:ss|us|as|x|z|ch|sh)$", word):
        return phrase + "es"
    if word.endswith("s"):
        return phrase
    return phrase[:-1] + "ies" if re.search("[^aeiou]y$", word) else phrase + "s"
