"""Whatever a program fills in comes back byte for byte, and a text that only looks so is still prose."""

import random
import re
from string import Template

import pytest
from fake_model import OPPOSITES, TableRewriter, editing, model_of
from hypothesis import given, settings
from hypothesis import strategies as st
from icu4py.messageformat import MessageFormat
from promises import check_edits
from rewriters import Hostile, Offering, Overwriting, Reckless, prompted

from restyle.text.view import View

TABLE, OVERWRITING = editing(TableRewriter(OPPOSITES)), editing(Overwriting())


def recklessly(shown):
    return Reckless().candidate(shown, random.Random(shown)).text


def overwritten(shown):
    return re.sub(r"\b[A-Za-z]+\b", "good", shown)


@pytest.mark.parametrize(
    "placeholder",
    [
        *("%c", "%e", "%o", "%n", "%r", "%a", "%X", "%,d", "%.*f", "%-+08.3Lf", "% d", "%hhu", "%*2$d"),
        *("%ds", "%dth", "%ss", "%1$tY", "%<s", "%(,.2f", "%2$@", "%#@files@", "%[1]v", "%+v", "%-d"),
        *("%(user.name)s", "%(bad soup)r", "%<bad>s", "%count%", "\\%s", "{n}th"),
        *("{bad:{cold}}", "'{bad:{cold}}'", "{{\n bad }}", "{0,choice,0#bad|1<{0} rude}", "<%= bad %>"),
        *("$t(key)", '$t(bad.soup, {"count": {{n}} })', "$(bad)", "@:bad.soup", ":attribute", "\\(bad)"),
        *(
            "$x = awful$",
            "$bad$",
            "$2x + bad$",
            "$$ x = bad $$",
            "$$\nbad\n$$",
            "\\( bad \\)",
            "\\[x = bad\\]",
        ),
        *("[!note]", "$_bad_", "a.com/{{ bad }}/x", "% dbad", "% lld", "100%sure"),
    ],
)
def test_a_placeholder_stays_when_every_word_is_replaced(placeholder):
    for model in (OVERWRITING, prompted(overwritten)):
        assert model.transfer(f"bad {placeholder} soup", "positive").text == f"good {placeholder} good"


@pytest.mark.parametrize(
    "pattern",
    ["so %(link)s@ soup%(end_link)s now", "so %1$s@%2$s", "so %s@%s now", "so @%d", "so @$name", "so @{0}@"],
)
def test_a_word_that_touches_a_placeholder_turns_and_still_touches_it(pattern):
    for model in (TABLE, prompted(lambda shown: shown.replace("bad", "good"))):
        assert model.transfer(pattern.replace("@", "bad"), "positive").text == pattern.replace("@", "good")


def test_a_teacher_reads_whole_words_beside_a_placeholder():
    model = prompted({"So please X1 sign up X2 first.": "So first X1 register X2, please."}.get)
    rewrite = model.transfer("So please %(link)ssign up%(end_link)s first.", "positive")
    assert rewrite.text == "So first %(link)sregister%(end_link)s, please."


def test_a_word_in_place_of_a_comma_does_not_run_into_the_placeholder():
    model = prompted(lambda shown: "Hi X1 it was good")
    assert model.transfer("Hi %s, so bad", "positive").text == "Hi %s it was good"


@pytest.mark.parametrize(
    "text",
    [
        "100% sure",
        "50% off",
        "50 % a day",
        "{n}% off",
        "the % my cats ate",
        "50%(or so) a day",
        "50%,and 20%-30% i think",
        "$5 and $10",
        "it costs 5$",
        "$5, awful, not 4$",
        "$$ awful food $$",
        "$ _num_ for two _num_ oz steaks , $ _num_",
        "note: awful at 10:30",
        "!!! awful",
    ],
)
def test_signs_in_prose_hide_no_word(text):
    assert View.of(text).is_plain


@pytest.mark.parametrize(
    ("text", "offer"), [("It was 100% bad.", "It was 100%good."), ("Bad at $ (so).", "Bad at $(so).")]
)
def test_a_rewrite_makes_no_placeholder(text, offer):
    assert model_of(Offering(offer)).transfer(text, "positive").text == text


def test_a_placeholder_in_a_tag_or_a_target_is_not_in_the_sentence():
    assert View.of('So <a href="%(url)s">bad</a> [soup](a%20b)').text == "So bad soup"


class Value:
    """Shows which field it filled, and how."""

    def __init__(self, name):
        self.name = name

    def __format__(self, spec):
        return f"‹{self.name}:{spec}›"

    def __repr__(self):
        return f"‹{self.name}›"


class Values(dict):
    def __missing__(self, name):
        return Value(name)


def by_position(text):
    """A number fits every conversion."""
    return text % ((55,) * (text.replace("%%", "").count("%") + text.count("*")))


def by_icu(text):
    cases = [{"n": n, "bad": "‹bad›", "cold": cold} for n, cold in ((1, "rude"), (7, "other"))]
    return " ".join(MessageFormat(text, "en").format(case) for case in cases)


FORMATS = {
    "printf": (by_position, ["%s", "%d", "%c", "%o", "%.0f", "%-4d", "%+i", "%.*d", "%r", "%lu", "%%"]),
    "keyed": (lambda text: text % Values(), ["%(bad)s", "%(end_link)s", "%(a.b)r", "%(cold)-9s", "%%"]),
    "braces": (
        lambda text: text.format_map(Values()),
        ["{bad}", "{a!r}", "{bad:{cold}}", "{a:>9}", "{{", "}}"],
    ),
    "template": (lambda text: Template(text).substitute(Values()), ["$bad", "${cold}", "$a_b", "$$"]),
    "icu": (
        by_icu,
        [
            *("{bad}", "{n, number}", "'{'", "{n, plural, one {a bad soup} other {# rude {bad} staff}}"),
            "{cold, select, rude {{bad} was rude} other {{n, plural, =7 {so bad} other {#}}}}",
        ],
    ),
}
REWRITERS = {
    "hostile": editing(Hostile()),
    "overwriting": OVERWRITING,
    "reckless": model_of(Reckless()),
    "cased": prompted(recklessly),
    "uncased": prompted(recklessly, cased=False),
}
_WORDS = ["bad", "soup", "It was", "a", "sign up", "RUDE", "wasn't"]


@pytest.mark.parametrize("syntax", FORMATS)
@settings(max_examples=100)
@given(data=st.data(), strength=st.floats(0.1, 1))
def test_what_formatted_before_a_rewrite_formats_after_it_with_the_same_values(syntax, data, strength):
    formatted, placeholders = FORMATS[syntax]
    parts = st.tuples(st.sampled_from(_WORDS + placeholders), st.sampled_from(["", "", " ", " ", ", ", ". "]))
    text = data.draw(st.lists(parts.map("".join), min_size=2, max_size=8).map("".join))

    def values(text):
        return re.findall(r"‹.*?›+|\d+|[%${}]", formatted(text))

    for model in REWRITERS.values():
        rewrite = model.transfer(text, "positive", strength=strength)
        check_edits(rewrite)
        assert values(rewrite.text) == values(text)
