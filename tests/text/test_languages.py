"""Tokens, sentences and edits in a language that is named, and is not English."""

import time
from dataclasses import replace

import pyarrow as pa
import pytest
import torch
from fake_model import STYLES, TableRewriter, editing
from hypothesis import given
from hypothesis import strategies as st

from restyle.nn.vocabulary import is_writable
from restyle.rewriting.folder import read_lexicon, write_folder
from restyle.text.counting import lexicon_of
from restyle.text.languages import ENGLISH, OTHER, language_named
from restyle.text.sentences import split_sentences

ANY = language_named("zh")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("米饭太硬，等了2小时！", "米饭 太 硬 , 等 了 _num_ 小时 !"),
        ("𠮷味道……看example.com味道。", "𠮷 味道 ... 看 example.com 味道 ."),
        ("看https://a.cn/米饭，味道", "看 https://a.cn/米饭 , 味道"),
        ("「スープ」の態度、", "`` スープ '' の 態度 ,"),
        ("อาหารไม่อร่อย ๕๐ บาท", "อาหาร ไม่ อร่อย _num_ บาท"),
        ("Wie geht's, z.B. St. Gallen?", "wie geht's , z.b. st . gallen ?"),
    ],
)
def test_words(text, expected):
    assert " ".join(ANY.words(text)) == expected


def test_a_model_that_names_no_language_keeps_its_tokens():
    assert (
        OTHER.words("米饭太硬，geht's")
        == ENGLISH.words("米饭太硬，geht's")
        == ("米饭太硬", "，", "geht", "'s")
    )


@given(st.text() | st.text("好吃𠮷のーไม่ a1.。，@#/:「\n"))
def test_tokens_and_sentences_leave_out_only_white_space(text):
    tokens = ANY.tokenize(text)
    assert len(ANY.treebank(text).split()) == len(tokens)
    for spans in ([token[:2] for token in tokens], split_sentences(text, ANY)):
        assert "".join("".join(text[start:end] for start, end in spans).split()) == "".join(text.split())


@pytest.mark.parametrize("unit", ["好", "ไม่", "\u0e48", "@好", "a.好"])
def test_time_is_linear(unit):
    started = time.process_time()
    split_sentences(unit * (50_000 // len(unit)), ANY)
    assert time.process_time() - started < 3


@pytest.mark.parametrize(
    ("code", "marked"),
    [
        ("zh", "太慢了。|2个小时！！|“好”吗?|不好……算了"),
        ("ja", "「まずい。」と言った。|もう行かない"),
        ("th", "ร้านนี้ อาหารไม่อร่อยและพนักงานไม่สุภาพ| ไปกับดร.สมชาย"),
        ("de", "Dr. Weber kam z. B. nie.| Gut."),
        (
            "en",
            "Tea, cake etc. were 5 mins. late at Acme Inc. (again).| We had tea etc.| It was cold.| it was.",
        ),
        ("de", "Tisch Nr. 4 war frei.| 5 Gäste kamen."),
        ("de", "Am 3. Mai gab es den 2. Platz.| Friedrich II. kam vom 1.5. bis 3. 6. zum 100. Mal."),
        ("de", "Wir waren 4.| Der Wirt kam um 8.| Danach nie.| Es war 2019.| Kellner gab es keine."),
        ("de", "Tee bzw. Kaffee usw. kam nach 5 Min. an.| Es gab Brot usw.| Gut."),
        ("da", "Vi kom den 3. maj kl 8.| Maden var kold."),
        ("fr", "Il en a 3.| puis rien.| « Bon. »| Elle rit."),
        ("es", "Hola.| ¿Cómo estás?| ¡Muy bien!| Pues...| ¿Y tú?"),
        ("de", "Er ging.| „Hallo“, rief sie.| »Nein.«| Gut."),
        ("en", "He left.| ‘Go,’ she said.| We had 3.| it was 'fine.'| Bye... 'til then."),
        ("es", "Mira la pág. 7 del núm. 2.| No.| Gracias."),
        ("ru", "Он живёт на ул. Мира.| Да."),
        ("sv", "Vi kom sen.| Maten var kall."),  # in English, a senator
    ],
)
def test_sentences(code, marked):
    text = marked.replace("|", "")
    spans = split_sentences(text, language_named(code))
    assert [text[start:end] for start, end in spans] == [part.strip() for part in marked.split("|")]


def test_a_word_with_vowel_signs_may_be_written():
    assert [is_writable(word) for word in ("อร่อย", "हिन्दी", "\u0e48", "อร่อย5")] == [True, True, False, False]


def learnt(code, *by_style):
    rows = [
        {"text": text, "words": language_named(code).words(text), "style": style}
        for style, text in zip(STYLES, by_style, strict=True)
    ]
    return lexicon_of(pa.Table.from_pylist(rows * 5), STYLES, code)


class Eager(TableRewriter):
    """Finds no sentence in its target style already, and may put several words for one."""

    def style_logits(self, sentences):
        return torch.zeros(len(sentences), 2)

    def _draft(self, request):
        draft = super()._draft(request)
        return replace(draft, edits=tuple(replace(e, new=tuple(e.new[0].split())) for e in draft.edits))


def rewritten(text, table, lexicon, to="positive", **options):
    return editing(Eager(table), STYLES, lexicon).transfer(text, to, **options).text


@pytest.mark.parametrize(
    ("code", "text", "table", "expected"),
    [
        (
            "zh",
            "米饭太硬，等了2小时。味道一般",
            {"硬": "软", "一般": "非常 好"},
            "米饭太软，等了2小时。味道非常好",
        ),
        ("zh", "米饭一般 味道一般", {"一般": "好", "味道": "服务"}, "米饭好 服务好"),
        ("zh", "一般，米饭硬，一般。", {"一般": ""}, "米饭硬。"),
        ("zh", "米饭一般。味道", {"一般": "好 , 香", ".": "!"}, "米饭好，香！味道"),
        ("zh", "米饭一般,味道", {"一般": "好 , 香"}, "米饭好,香,味道"),
        ("zh", "**米饭**一般，{name}一般", {"一般": "好"}, "**米饭**好，{name}好"),
        ("ja", "スープは最悪。", {"最悪": "最高 , 満足"}, "スープは最高、満足。"),
        ("th", "อาหารไม่อร่อย พนักงานไม่สุภาพ", {"ไม่": ""}, "อาหารอร่อย พนักงานสุภาพ"),
    ],
)
def test_edits_are_spaced_and_punctuated_as_the_text_is(code, text, table, expected):
    assert rewritten(text, table, learnt(code, text, text)) == expected


def test_a_phrase_is_kept_though_no_space_is_beside_it():
    text = "米饭一般味道一般"
    assert rewritten(text, {"一般": "好"}, learnt("zh", text, text), keep=["饭一般"]) == "米饭一般味道好"


GERMAN = ("Hast du den Mist, den sie in Bonn sah?", "Haben Sie den Fehler, den Sie in Bonn sahen?")
FORMS = {"hast": "haben", "du": "sie", "mist": "fehler", "bonn": "köln"}


@pytest.mark.parametrize(
    ("text", "to", "expected"),
    [
        ("Hast du Mist in Bonn?", "positive", "Haben Sie Fehler in Bonn?"),
        ("Haben Sie Fehler?", "negative", "Hast du Mist?"),
        ("Haben Sie sie?", "negative", "Hast du sie?"),
        ("HAST DU MIST?", "positive", "HABEN SIE FEHLER?"),
    ],
)
def test_capitals_are_learnt_from_the_corpus(text, to, expected):
    assert rewritten(text, FORMS, learnt("de", *GERMAN), to) == expected


def test_a_model_folder_keeps_the_language_and_its_capitals(tmp_path):
    lexicon = learnt("de", *GERMAN)
    (tmp_path / "weights").mkdir()
    settings = {"method": "graft", "styles": STYLES, "decoding": {}, "temperature": 1.0}
    write_folder(tmp_path / "model", tmp_path / "weights", lexicon=lexicon, **settings)
    assert read_lexicon(tmp_path / "model") == lexicon
    assert lexicon.language.code == "de"
