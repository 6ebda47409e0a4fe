"""Only prose is rewritten, and it is read as a reader sees it."""

import json
import re

import pytest
from fake_model import OPPOSITES, TableRewriter, editing, model_of
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from promises import check_edits, marked_up
from rewriters import Hostile, Offering, Reckless

from restyle.text.tokens import words
from restyle.text.view import View

TABLE = editing(TableRewriter(OPPOSITES | {"terrible": "excellent"}))


@pytest.mark.parametrize(
    "pattern",
    [
        "It was @.\n\n```\nprint('bad')\nraise bad\n```\n",
        "It was @.\r\n\r\n~~~ bad\r\nbad\r\n~~~\r\n",
        "It was @.\n\n    raise bad\n",
        "    It was @.\n\n\tAnd @.",
        "It was @, see [my @ notes](bad 'a bad title') and ![bad soup](bad).",
        "See [@ soup][bad] and [bad] and [bad][].\n\n[bad]: bad\n",
        "It was _@_, *@*, __@__, ***@*** and ~~@~~ today.",
        "It was ``a ` bad`` and @.",
        "# A @ day #\n\n> 1. @ soup\n>    and @ bread\n> - [ ] @\n\nA @ title\n---",
        "| @ soup | `bad` |\n|---|---|\n| @ | @ bread |",
        "---\ntitle: bad\n---\nIt was @[^bad].",
        "<p class='bad'>It was @.</p><script>if (bad) show('</p> bad')</script><style>.bad {}</style>",
        "<div>\n\n    <p title='a > bad'>It was <em>@</em>.</p>\n\n    <pre>\nbad\n\nbad</pre>\n</div>",
        "It was @ <!-- a > bad --> and <code>very <b>bad</b></code> and <span translate='no'>bad</span>.",
        "It was @. <script>bad",
        '<string name="bad">It was @</string><string name="x"><![CDATA[@ soup]]></string>',
        "<a><![CDATA[It was <b>@</b>, 2 > 1 and @]]></a><![if x]>@ soup<![endif]><!-- <![CDATA[ bad -->",
        "It was @, and its <title> or <iframe> was <code>bad</code>.",
        "<title>A @ day</title><textarea>bad</textarea>",
        '<p translate="NO">bad</p><p class="a notranslate">bad</p><p translate="yes">@</p>',
        '<ul><li translate="no">bad<ul><li>bad</ul>bad<li>@<li translate="no"><b>bad</b> bad</ul>@',
        '<p translate="no">bad<br>bad<p>@<table><tr><td translate="no">bad<td>@</table>',
        '<div>It was @ <span translate="no">bad</div> @ <img translate="no"> @ <b translate="no">bad',
        '<div translate="no">bad<div>bad</div>bad</div>@',
        '<string translatable="false">bad</string><string translatable="true">@</string>',
        "> [!bad]- A @ title\n> It was @.",
        ':::bad\nIt was @.\n:::\n\n!!! bad "A @ title"',
        "{rating, select, bad {It was @.} other {{n, plural, offset:1 =0 {@ soup} other {# @ {bad} meals}}}}",
        "It was @ for %1$s, %lld and %(bad)s.",
        '{\n "bad": "It was @.\\nIt is \\"@\\".",\n "mood": "bad",\n "bad soup": ["so @"]\n}',
        'msgid "So bad."\nmsgid_plural ""\n"so bad"\nmsgstr[0] "So @."\n\n'
        '#. so bad\nmsgid "bad"\nmsgstr ""\n',
        "The soup was \\emph{so @}, \\bad and @ \\cite[bad]{bad{bad}} \\verb|bad|.",
        "\\begin{quote}@\\end{quote} \\begin{align*} bad \\end{align*} so @",
        ".. error::\n   :class: bad\n\n   The food was @.\n\n"
        ".. bad:: bad\n\n   so bad\n\nSee :bad:`bad`, so @.",
        "It was @::\n\n  raise bad\n\nSo @.\n\n.. _bad: bad\n",
        "It was \\*@\\* &amp; @&nbsp;today, 2 * 3 < 7 <![x",
    ],
)
def test_prose_turns_and_all_else_stays(pattern):
    rewrite = TABLE.transfer(pattern.replace("@", "bad"), "positive")
    assert rewrite.text == pattern.replace("@", "good")
    check_edits(rewrite)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It was a **terrible** and bad meal.", "It was an **excellent** and good meal."),
        ("It was an [awful](x) meal.", "It was a [great](x) meal."),
        ("It was an <a href='x'><b>awful</b></a> meal.", "It was a <a href='x'><b>great</b></a> meal."),
        ("It was aw<b>ful</b>.", "It was <b>great</b>."),
        ("It was <b>aw</b>ful.", "It was <b>great</b>."),
        ("It was &#97;wful, aw\u200bful and aw\xadful.", "It was great, great and great."),
        ("A cold\u2011brew was bad.", "A cold\u2011brew was good."),
        ("It was aw*ul, b@d and C0LD.", "It was great, good and HOT."),
    ],
)
def test_a_word_is_what_a_reader_sees(text, expected):
    assert TABLE.transfer(text, "positive").text == expected


@pytest.mark.parametrize(
    ("text", "offer", "expected"),
    [
        ("The staff weren&#39;t friendly.", "The staff were friendly.", "The staff were friendly."),
        ("It was **very bad** soup.", "It was very soup.", "It was **very** soup."),
        ("It was *bad*.", "It was not bad at all.", "It was not *bad* at all."),
        ("It was **so bad**, cold soup.", "It was so good, hot soup.", "It was **so good**, hot soup."),
        ("It was a **bad** meal.", "It was a meal.", None),
        ("It was a <b>bad</b> meal.", "It was a meal.", None),
        ("It was bad [soup](x).", "It was good!soup.", None),
    ],
)
def test_a_whole_sentence_goes_back_around_its_markup_or_not_at_all(text, offer, expected):
    assert model_of(Offering(offer)).transfer(text, "positive").text == (expected or text)


def test_a_sentence_with_a_word_that_cannot_be_read_is_left_and_fails():
    rewrite = TABLE.transfer("The soup was bad and z**q. The staff were rude.", "positive")
    assert (rewrite.text, rewrite.status) == ("The soup was bad and z**q. The staff were friendly.", "failed")


def test_nothing_goes_before_a_callouts_marker_or_after_a_cdata_section():
    model = model_of(Offering(lambda text: f"so {text} indeed"))
    assert model.transfer("> [!note] bad", "positive").text == "> [!note] so bad indeed"
    assert model.transfer("<![CDATA[bad]]>", "positive").text == "<![CDATA[so bad indeed]]>"


def test_keep_may_name_a_phrase_as_it_is_seen_or_as_it_is_written():
    text = "The **cold** soup &amp; bad bread were awful."
    assert TABLE.transfer(text, "positive", keep=["cold soup", "&amp; bad"]).text == text.replace(
        "awful", "great"
    )


def test_the_benchmarks_tokens_are_no_markup():
    assert View.of("`` bad '' , _num_ or _num_ `` cold '' f**k s**t").is_plain


def test_a_long_run_of_combining_marks_is_not_sorted():
    text = "a" + "\u0301\u0316" * 1000
    assert words(text) == (text,)


def structure(text):
    """By another route than ours: what is rendered, less its prose."""
    page = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text)
    return re.findall(r"(?s)<(?:code|script)\b.*?</(?:code|script)>|<[^>]*>", page)


@pytest.mark.parametrize(
    "model", [TABLE, editing(Hostile()), model_of(Reckless())], ids=["table", "hostile", "whole"]
)
@settings(max_examples=100)
@given(text=marked_up, strength=st.floats(0.1, 1))
def test_random_markup_parses_the_same_before_and_after(model, text, strength):
    rewrite = model.transfer(text, "positive", strength=strength)
    check_edits(rewrite)
    assert structure(rewrite.text) == structure(text)
    if model is TABLE and "good" not in text:  # or a sentence may be positive as it is
        assert not set(words(View.of(rewrite.text).text)) & set(OPPOSITES)


@settings(max_examples=300)
@given(
    st.lists(
        st.sampled_from([*"*_`~[]()<>{}|\\&#;!-\n\r\t\0'\" ", "bad", "<b>", "</b>", "<!--", "-->", "    "])
    )
)
def test_any_jumble_of_markup_gives_exact_edits(parts):
    check_edits(editing(Hostile()).transfer("".join(parts), "positive"))


def test_json_stays_json():
    text = json.dumps({"a": "The soup was bad \U0001f600.", "b": "Awful caf\xe9"})
    assert json.loads(TABLE.transfer(text, "positive").text) == {
        "a": "The soup was good \U0001f600.",
        "b": "Great caf\xe9",
    }
