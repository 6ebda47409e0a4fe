"""Awkward texts, and what must hold of any rewrite of them."""

import re

from hypothesis import strategies as st

from restyle.text.tokens import tokenize, word_set

PLAIN = sorted(word_set("the a an soup staff was is can will am i it not very good bad awful rude and but"))
MARKS = ["n't", "'s", "'m", "'ll", "ca", "wo", ",", ".", "!"]
SPECIAL = ["<unk>", "_num_", "</s>", "num_num", "99", "", "two words", "http://made.up/", "{x}"]
PROTECTED = [
    *sorted(
        word_set("https://example.com/bad?x=1 bad.cook@example.org @rude_cook #awful $12.50 3/4 %s 😕 拉面")
    ),
    *[
        "March 3rd, 2021",
        '<a title="bad soup">',
        "{name}",
        "{{ bad soup }}",
        "at Zanzibar Grill",
        "cold bread",
    ],
]
KEEP = ["cold bread"]

words = st.sampled_from([*PLAIN, "The", "RUDE", "wasn’t", "can't", "won't", "I'm", "it's", "(bad)", "“bad”"])
spaces = st.sampled_from([" ", " ", " ", " ", "  ", ", ", ". ", "! ", "\r\n", "\t", " — "])
phrases = st.tuples(words | words | st.sampled_from(PROTECTED), spaces).map("".join)
texts = st.lists(phrases, max_size=14).map("".join)

_INLINE = [
    "@",
    "@",
    "*@*",
    "**@**",
    "_@_",
    "~~@~~",
    "[@](bad)",
    "<b>@</b>",
    "`bad @`",
    "![bad](x) @",
    "@&nbsp;it",
]
_BLOCKS = ["@.", "# @", "- @\n- it", "> @.", "1. @!", "```\n@\n```", "| @ |\n|-|", "<script>@</script>"]


def _wrapped(forms, inner):
    return st.tuples(st.sampled_from(forms), inner).map(lambda drawn: drawn[0].replace("@", drawn[1]))


_clauses = st.lists(st.sampled_from(PLAIN), min_size=1, max_size=3).map(" ".join)
_lines = st.lists(_wrapped(_INLINE, _clauses | _wrapped(_INLINE, _clauses)), min_size=1, max_size=3).map(
    " ".join
)
marked_up = st.lists(_wrapped(_BLOCKS, _lines), min_size=1, max_size=3).map("\n\n".join)


def check_edits(rewrite):
    text, limit = rewrite.source, len(rewrite.source)
    for edit in reversed(rewrite.edits):
        assert 0 <= edit.start <= edit.end <= limit
        assert rewrite.source[edit.start : edit.end] == edit.old != edit.new
        text, limit = text[: edit.start] + edit.new + text[edit.end :], edit.start
    assert text == rewrite.text
    assert re.findall(r"[\r\n\t]", text) == re.findall(r"[\r\n\t]", rewrite.source)
    assert 0 <= rewrite.confidence <= 1
    assert rewrite.status != ("already" if rewrite.edits else "changed")


def facts(text):
    return [text[token.start : token.end] for token in tokenize(text) if token.locked]


def check_promises(model, batch, strength):
    options = {"to": model.styles[1], "strength": strength, "keep": KEEP}
    rewrites = model.transfer_many(batch, **options)
    assert rewrites == [model.transfer(text, **options) for text in batch]
    for rewrite in rewrites:
        check_edits(rewrite)
        for span in (span.removeprefix("at ") for span in PROTECTED):
            assert rewrite.text.count(span) == rewrite.source.count(span)
        assert not any(special in rewrite.text for special in filter(None, SPECIAL))
        assert not re.search(r"(?i)\b(ca|wo)\b|\bn['’]t|\b(am|can|will)n['’]t", rewrite.text)
