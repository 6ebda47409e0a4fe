"""Numbers that are written in English words."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import compress, count

from restyle.text.tokens import NUMBER, word_set

_SIMPLE = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety"
)
_VALUES = dict(zip(_SIMPLE.split(), [*range(20), *range(20, 100, 10)], strict=True))
_NUMBERS = (word_set(_SIMPLE) - {"one"}) | word_set(
    "hundred thousand million billion trillion dozen "
    "hundreds thousands millions billions dozens twice thrice half "
    "second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth thirtieth fortieth fiftieth sixtieth "
    "seventieth eightieth ninetieth hundredth thousandth millionth thirds fifths"
)
# These count nothing, and most of them carry a style.
_IDIOMS = word_set(
    "no-one one-sided one-dimensional one-of-a-kind second-rate third-rate half-hearted half-heartedly "
    "half-baked half-assed half-decent"
)
_IDIOMATIC_PAIRS = {
    ("second", "to"),
    ("second", "rate"),
    ("third", "rate"),
    ("half", "bad"),
    ("think", "twice"),
}
_LINKS = {("and",), ("and", "a"), ("point",)}  # within one number: `two and a half`

_POSSESSIVES = word_set("the my our your his her their its")
_BEFORE_PRONOUN = word_set("no this that any every some each which another")
_AFTER_PRONOUN = word_set("'s another who that i you we they can ca could should would must might may")
_DETERMINERS = _POSSESSIVES | word_set("a an this that another")
_NOT_NOUNS = word_set("is was has had will in on at to for with from by and but or so here there ever too")


def _is_number(word: str) -> bool:
    parts = word.split("-")
    return word not in _IDIOMS and (not _NUMBERS.isdisjoint(parts) or (len(parts) > 1 and "one" in parts))


def value_of(word: str) -> str:
    """`six-man` counts as `six` does."""
    parts = [part for part in word.split("-") if part in _NUMBERS or part == "one"]
    return (
        str(sum(map(_VALUES.__getitem__, parts)))
        if parts and _VALUES.keys() >= {*parts}
        else "-".join(parts) or word
    )


def number_spans(words: Sequence[str]) -> list[slice]:
    spans: list[slice] = []
    for place in compress(count(), map(_may_count, words)):
        if _counts(words, place):
            start = place - (place > 0 and words[place - 1] == "minus")
            if spans and (spans[-1].stop == place or tuple(words[spans[-1].stop : place]) in _LINKS):
                start = spans.pop().start
            spans.append(slice(start, place + 1))
    return spans


@lru_cache(maxsize=1 << 16)
def _may_count(word: str) -> bool:
    return word in ("one", "first") or _is_number(word)


def _counts(words: Sequence[str], place: int) -> bool:
    """Whether the word is a number here: `one star` has one, and `no one` or `one of the worst` has not."""

    def near(offset: int) -> str:
        return words[place + offset] if 0 <= place + offset < len(words) else ""

    word, before, after = near(0), near(-1), near(1)
    if word == "first":
        return before in _POSSESSIVES or _is_number(before)
    if word != "one":
        return _IDIOMATIC_PAIRS.isdisjoint([(before, word), (word, after)])
    if _is_number(before) or _is_number(after):
        return True
    if after == "of":
        return near(2) == NUMBER or _is_number(near(2))
    if before in _BEFORE_PRONOUN or after in _AFTER_PRONOUN:
        return False
    ends_phrase = after in _NOT_NOUNS or not after[:1].isalpha()
    return not (ends_phrase and before not in _NOT_NOUNS and _DETERMINERS & {near(-2), near(-3)})  # a bad one
