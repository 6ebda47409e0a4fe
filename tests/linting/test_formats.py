"""In each format, an edit changes its words and no other byte."""

import codecs
import html
import json
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml
from babel.messages.pofile import read_po
from hypothesis import given, settings
from hypothesis import strategies as st
from sample_files import PO_HEADER, SAMPLES

from restyle.formats.locales import is_in
from restyle.linting.source_file import SourceFile
from restyle.results import Edit
from restyle.text.diffs import diff

SAVED = {
    "as it is": lambda text: text.encode(),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "bom": lambda text: codecs.BOM_UTF8 + text.rstrip().encode(),
    "utf-16": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
}
XLIFF = (
    '<xliff version="1.2"><file source-language="en" target-language="en-US"><body>{}</body></file></xliff>'
)
ANDROID = "<resources><string>So bad.</string></resources>"


def changed(name, content, old, new):
    """The file with the first text that has `old` made to have `new`, or None if it cannot."""
    file = SourceFile.of(Path(name), content.encode(), "utf-8")
    segment = next(segment for segment in file.segments if old in segment.text)
    content, refused = file.changed(
        {segment: diff(segment.text, 0, len(segment.text), segment.text.replace(old, new))}
    )
    return None if refused else content.decode()


@pytest.mark.parametrize("saved", SAVED.values(), ids=SAVED)
@pytest.mark.parametrize("name", SAMPLES)
def test_fix_turns_all_prose_and_nothing_else(run, write, name, saved):
    path = write(name, saved(SAMPLES[name].replace("§", "bad")))
    result = run("fix", name)
    assert path.read_bytes() == saved(SAMPLES[name].replace("§", "good"))
    assert (result.exit_code, result.stdout) == (0, "")
    assert run("check", name).exit_code == 0


words = st.text("abcxyzéß日", min_size=1, max_size=3).map("q{}".format)


@pytest.mark.parametrize("name", SAMPLES)
@settings(max_examples=20)
@given(data=st.data(), saved=st.sampled_from(list(SAVED)), new=words)
def test_one_forced_edit_leaves_every_other_byte(name, data, saved, new):
    first, *rest = SAMPLES[name].split("§")
    fillers = data.draw(st.lists(words, min_size=len(rest), max_size=len(rest)))
    chosen = data.draw(st.integers(0, len(rest) - 1))

    def content(word):
        filled = [*fillers[:chosen], word, *fillers[chosen + 1 :]]
        return SAVED[saved](first + "".join(map(str.__add__, filled, rest)))

    file = SourceFile.of(Path(name), content("forced"), "utf-16-be" if saved == "utf-16" else "utf-8")
    (segment,) = [segment for segment in file.segments if "forced" in segment.text]
    start = segment.text.index("forced")
    assert file.changed({segment: [Edit(start, start + 6, "forced", new)]}) == (content(new), [])


def po_value(text):
    return read_po(text.splitlines())["a"].string


WRITERS = {  # by libraries that know nothing of ours, and the readers that go with them
    "a.json": (lambda text: json.dumps({"a": text}), lambda text: json.loads(text)["a"]),
    **{
        f"{name}.yaml": (
            lambda text, style=style: yaml.safe_dump({"a": text}, default_style=style, width=20),
            lambda text: yaml.safe_load(text)["a"],
        )
        for name, style in {
            "plain": None,
            "single": "'",
            "double": '"',
            "literal": "|",
            "folded": ">",
        }.items()
    },
    "a.po": (lambda text: f'msgid "a"\nmsgstr {json.dumps(text, ensure_ascii=False)}\n', po_value),
    "a.xlf": (
        lambda text: XLIFF.format(
            f"<trans-unit><source>a</source><target>{html.escape(text)}</target></trans-unit>"
        ),
        lambda text: html.unescape(text.partition("<target>")[2].partition("</target>")[0]),
    ),
}
phrases = st.lists(st.sampled_from(["it's", '"so"', "a\\b", "é", "&", "<", "%s", "soup", "😀"]), max_size=5)


@pytest.mark.parametrize("name", WRITERS)
@settings(max_examples=25)
@given(old=phrases, new=phrases)
def test_any_rewording_is_read_back_by_the_formats_own_library(name, old, new):
    dump, load = WRITERS[name]
    old, new = (" ".join(["The", *middle, last, "end."]) for middle, last in ((old, "old"), (new, "new")))
    assert load(changed(name, dump(old), old, new)) == new


@pytest.mark.parametrize(
    ("name", "pattern", "expected"),
    [
        ("a.xml", '<resources><string name="a">So §</string></resources>', "it\\'s &amp; &lt;"),
        ("a.xml", '<resources><string name="a"><![CDATA[So §]]></string></resources>', "it\\'s & <"),
        ("a.html", "<p>So §</p>", "it's &amp; &lt;"),
    ],
)
def test_new_words_are_escaped(name, pattern, expected):
    assert changed(name, pattern.replace("§", "bad"), "bad", "it's & <") == pattern.replace("§", expected)


@pytest.mark.parametrize(
    ("name", "content", "old", "new"),
    [
        ("a.yaml", "a: It was bad here\n", "bad", "this: good"),
        ("a.yaml", "a: [It was bad here]\n", "bad", "good, hot"),
        ("a.yaml", "a: bad\n", "bad", "true"),
        ("a.md", "It was a [bad](x) meal.", "bad ", ""),
        ("a.md", "It was so **bad**ly.", "badly", "*"),
    ],
)
def test_an_edit_that_the_file_cannot_hold_is_refused(name, content, old, new):
    assert changed(name, content, old, new) is None


def test_one_refused_edit_does_not_hold_up_the_others():
    file = SourceFile.of(Path("a.yaml"), b"a: so bad\nb: so bad\nc: so bad\n", "utf-8")
    edits = [[Edit(3, 6, "bad", new)] for new in ("good", "a: b", "hot")]
    content, refused = file.changed(dict(zip(file.segments, edits, strict=True)))
    assert (content, refused) == (b"a: so good\nb: so bad\nc: so hot\n", [file.segments[1]])


UNTRANSLATED = """
#, python-format
msgid ""
"The %(dish)s was "
"bad."
msgstr {}

#, python-format
msgid "%d meal was left."
msgid_plural "%d meals were cold."
msgstr[0] {}
msgstr[1] {}

msgid "The soup was hot."
msgstr ""
"""


def test_an_empty_msgstr_stands_for_its_msgid_and_all_plural_forms_are_filled(run, write):
    path = write("app.po", PO_HEADER + UNTRANSLATED.format(*['""'] * 3))
    run("fix", path)
    filled = '""\n"The %(dish)s was "\n"good."', '"%d meal was left."', '"%d meals were hot."'
    assert path.read_text() == PO_HEADER + UNTRANSLATED.format(*filled)
    assert run("check", path).exit_code == 0


@pytest.mark.skipif(not shutil.which("msgfmt"), reason="needs gettext")
def test_a_fixed_po_file_passes_msgfmt(run, write):
    path = write("app.po", SAMPLES["app.po"].replace("§", "bad") + UNTRANSLATED.format(*['""'] * 3))
    assert run("fix", path).stderr.startswith("5 texts mended")
    done = subprocess.run(["msgfmt", "--check", "--statistics", path], capture_output=True, text=True)
    assert done.returncode == 0 and "4 translated" in done.stderr, done.stderr


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "\n  <target>So <g>good</g>.</target>"),
        ('<target state="new"/>', '<target state="new">So <g>good</g>.</target>'),
        ("<target></target>", "<target>So <g>good</g>.</target>"),
    ],
)
def test_an_empty_target_stands_for_a_source_in_its_language(run, write, before, after):
    content = XLIFF.format("<trans-unit>\n  <source>So <g>bad</g>.</source>{}\n</trans-unit>")
    path = write("app.xlf", content.format(before))
    run("fix", path)
    assert path.read_text() == content.format(after)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("app.po", PO_HEADER.replace("Language: en", "Language: de_DE") + 'msgid "So bad."\nmsgstr ""\n'),
        ("de/LC_MESSAGES/app.po", 'msgid "So bad."\nmsgstr ""\n'),
        ("locales/pt-BR/app.json", '["So bad."]'),
        ("devise.fr.yml", "a: So bad."),
        ("res/values-de-rAT/strings.xml", ANDROID),
        *(
            (f"res/values-{name}/strings.xml", ANDROID)
            for name in ("de-land", "de-v21", "mcc310-de", "mcc310-mnc4-de", "b+sr+Latn", "iw", "in", "fil")
        ),
        *(
            (name, '["So bad."]')
            for name in (
                *("messages_de.json", "app-de.json", "app_pt_BR.arb", "i18n/checkout-de.json", "it-it.json"),
                *("locale/de/pages/app.json", "locale/fil/app.json", "zh-hans.json"),
            )
        ),
        ("a.arb", '{"a": "So bad.", "@@locale": "de"}'),
        ("a.yml", "de:\n  a: So bad."),
        ("config/locales/views/a.yml", "no:\n  a: So bad."),
        ("a.html", '<!DOCTYPE html>\n<html lang="de"><p>So bad.</p></html>'),
        ("a.html", "<HTML LANG=de-AT><title>So bad.</title><p>So bad."),
        *(
            (name, "Das Essen war leider nicht besonders lecker, und wir mussten lange warten.\n\nSo bad.")
            for name in ("docs/de/help/a.md", "README.de.md", "help_de.txt", "de-AT/a.html", "a.de-AT.md")
        ),
        ("content/zh-cn/a.md", "# 菜单\n\n这家餐厅的菜很难吃。\n\n我们等了一个小时。\n\nSo bad."),
    ],
)
def test_a_file_in_another_language_is_skipped(run, write, name, content):
    path, result = write(name, content), run("fix", name)
    assert (result.exit_code, path.read_text()) == (0, content)
    assert "1 skipped (1 another language)" in result.stderr


@pytest.mark.parametrize(
    ("name", "content"),
    [
        *((name, "So §.") for name in ("how-to-do-it.md", "de.html", "messages_de.txt")),
        ("docs/it/a.md", "# Laptops\n\nAsk the help desk for a new one.\n\nSo §."),
        ("docs/fr/a.md", "# Bon appétit\n\nThis page has not been translated yet.\n\nSo §."),
        *(
            (name, '["So §."]')
            for name in (
                *("sign-in.json", "user_id.json", "app_id.json", "to-do.json", "offices-de.json", "new.json"),
                *("locale/sign-in.json", "locale/user_id.json", "locale/sms.json", "locale/new/a.json"),
                *("locale/en/id.json", "locale/hr/en.json", "locale/de/../a.json", "values-de.yaml"),
            )
        ),
        *(
            (f"res/values-{name}/strings.xml", ANDROID.replace("bad", "§"))
            for name in ("car", "land", "v21", "mcc310", "night-v8", "en-rGB", "b+en+001")
        ),
        ("a.yml", "id:\n  a: So §."),
        ("a.yml", "de: So §."),
        ("a.yml", "de: {a: So §.}\nfr: {a: So §.}"),
        ("a.yml", "en: {a: §}\nde: {a: So bad.}"),
        ("locales/en/a.yml", "hr:\n  a: So §."),
        ("a.arb", '{"@@locale": "en_US", "a": "§"}'),
        ("a.html", '<html lang="{{ lang }}"><p>So §.</p></html>'),
        ("a.html", '{% if a %}<html lang="en">{% else %}<html lang="de">{% endif %}<p>So §.</p></html>'),
        ("a.html", '<html lang="de"><p>So bad.</p><p lang="en">So §.</p><p>So bad.</p></html>'),
        ("a.html", '<div lang="de"><div>So bad.</div>So bad.</div><p><i lang="fr">Oui</i>, so §.</p>'),
        ("a.html", '<!-- <html lang="de"> --><p lang="de">Ja.<p>So §.</p><img lang="de">So §.'),
    ],
)
def test_text_is_checked_unless_it_is_surely_in_another_language(run, write, name, content):
    path = write(name, content.replace("§", "bad"))
    run("fix", name)
    assert path.read_text() == content.replace("§", "good")


def test_an_english_twin_makes_a_locale_of_a_names_ending(run, write):
    files = [write(f"user_{code}.json", '["So bad."]') for code in ("en", "id")]
    run("fix", ".")
    assert [file.read_text() for file in files] == ['["So good."]', '["So bad."]']


def test_the_folders_above_a_repository_name_no_locale(run, write):
    write("translations/de/shop/.git/HEAD", "")
    assert run("check", write("translations/de/shop/a.json", '["So bad."]')).exit_code == 1


@pytest.mark.parametrize(("locale", "language"), [("iw", "he"), ("in", "id"), ("fil", "tl"), ("nb_NO", "no")])
def test_a_language_may_have_two_codes(locale, language):
    assert is_in(locale, language) and not is_in(locale, "en")


@pytest.mark.parametrize("name", ["donottranslate.xml", "donottranslate-cldr.xml", "do_not_translate.xml"])
def test_androids_untranslated_files_are_skipped(run, write, name):
    path = write(f"res/values/{name}", ANDROID)
    assert "1 skipped (1 not to be translated)" in run("fix", ".").stderr and path.read_text() == ANDROID


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "_locales/en/messages.json",
            '{"description": {"message": "So §.", "description": "So bad.",'
            ' "placeholders": {"a": {"content": "So §.", "example": "So bad."}}}}',
        ),
        ("en.json", '{"a": {"description": "So bad.", "defaultMessage": "So §."}}'),
        ("en.json", '[{"id": "bad", "defaultMessage": "So §.", "description": {"text": "So bad."}}]'),
        ("en.json", '{"description": "So §.", "toast": {"message": "So §.", "description": "So §."}}'),
        ("en.json", '{"title": "So §.", "description": "So §.", "defaultMessage": "So §."}'),
    ],
)
def test_notes_for_translators_stay_and_other_descriptions_are_fixed(run, write, name, content):
    path = write(name, content.replace("§", "bad"))
    run("fix", name)
    assert path.read_text() == content.replace("§", "good")


@pytest.mark.parametrize(
    "text",
    [
        "Go to Settings --> so §",
        "So § from 10:00:00.000 to 11:00:00.000",
        "So §: 10:00:00,000 --> 11:00:00,000",
        "10:00 --> 11:00\nwas so §",
        "2\n--> so §",
    ],
)
def test_a_subtitle_may_have_arrows_and_times(run, write, text):
    content = "".join(f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{text}\n\n" for n in (1, 2))
    path = write("a.srt", content.replace("§", "bad"))
    assert (run("fix", path).exit_code, path.read_text()) == (0, content.replace("§", "good"))


def test_a_lone_word_is_prose_only_in_a_file_that_is_named_for_its_locale(run, write):
    files = [write(name, '{"mood": "bad"}') for name in ("en_US.json", "settings.json")]
    run("fix", ".")
    assert [json.loads(file.read_text())["mood"] for file in files] == ["good", "bad"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.po", 'msgid "So bad."\nmsgstr ""\n"unfinished\n'),
        ("a.po", 'msgid "So bad."\nmsgstr ""\nmsgfoo "b"\n'),
        ("a.po", '\n\nmsgid "So bad."\nmsgstr[x] ""\n'),
        ("a.json", '{\n"a": "So bad.",\n"b" 1}'),
        ("a.yaml", "a: So bad.\nb: 1\n c: 2\n"),
        ("a.yaml", "a: So bad.\nb: 1\nc: \x07\n"),
        ("a.xml", "<resources>\n<string>So bad.</string>\n<b></resources>"),
        ("a.xlf", "\n\n<html>So bad.</html>"),
        ("a.srt", "00:00:01,000 --> 00:00:02,000\n2\n00:00:0x --> 4\nSo bad.\n"),
        ("a.srt", "00:00:01,000 --> 00:00:02,000\n\n00:00:03,000 00:00:04,000\nSo bad.\n"),
        ("a.srt", "\n1\nx --> y\n\n2\n00:00:01,000 --> 00:00:02,000\nSo bad.\n"),
        ("a.yaml", 'a: So bad.\nb: "\n  \\U0011FFFF"\n'),
        ("a.yaml", 'a: So bad.\n\nb: "\\UFFFFFFFF"\n'),
        ("a.po", 'msgid "So bad."\nmsgstr ""\nmsgid "So bad."\nmsgstr ""\n'),
        ("a.po", 'msgid "a"\nmsgstr ""\nmsgid "a"\nmsgid_plural "b"\nmsgstr[0] "So bad."\n'),
        ("a.md", "So bad.\n\n\0"),
        ("a.txt", b"So bad.\n\n\xff"),
    ],
)
def test_a_file_that_does_not_parse_is_named_with_its_line_and_the_others_are_fixed(
    run, write, name, content
):
    broken, other = write(name, content), write("other.txt", "So bad.")
    before, result = broken.read_bytes(), run("fix", ".", "--encoding", "utf-8")
    assert (result.exit_code, broken.read_bytes(), other.read_text()) == (2, before, "So good.")
    assert result.stderr.startswith(f"error: {name}, line 3")


def test_a_legacy_encoding_is_kept_and_a_declared_one_holds_for_new_words(run, write):
    text = "We didn’t order the “crème brûlée”, so we paid £15. It was {}.\n"
    guessed = write("a.txt", text.format("bad").encode("cp1252"))
    run("fix", guessed)
    assert guessed.read_bytes() == text.format("good").encode("cp1252")
    page = '<meta charset="iso-8859-1"><p>So {}.</p>'
    declared = write("a.html", page.format("bad"))
    assert "cannot hold" in run("fix", declared, "--interactive", stdin="e\nSo 好.\n").stdout
    run("fix", declared, "--interactive", stdin="e\nSo née.\n")
    assert declared.read_bytes() == page.format("née").encode("latin-1")


@pytest.mark.parametrize(
    ("name", "pattern"),
    [
        ("a.md", "> - The pizza here is{}\n>   {}.\n"),
        ("a.html", "<p>The pizza here is{}\r\n\t{}.</p>"),
        ("a.srt", "4\n00:00:05,000 --> 00:00:07,000\nThe pizza here is{}\n{}.\n"),
        ("a.txt", "The pizza here is{}\n{}.\n"),
        ("a.yaml", "a: >\n  The pizza here is{}\n  {}.\n"),
    ],
)
def test_a_wrapped_sentence_is_one_text_and_keeps_its_lines(name, pattern):
    before = pattern.format(" not", "very good")
    assert changed(name, before, "is not very good", "is delicious") == pattern.format("", "delicious")


def test_a_pages_texts_have_none_of_its_markers():
    page = b"# Title {: #anchor }\nTerm\n:   Its\n    meaning.\n\n{% if a %}Yes{% else %}No{% endif %}"
    texts = [segment.text for segment in SourceFile.of(Path("a.md"), page, "utf-8").segments]
    assert texts == ["Title", "Term", "Its meaning.", "Yes", "No"]


def test_a_line_that_grows_too_long_spills_into_the_next_and_the_rest_stay():
    before = (
        "* The soup that we had on Monday was so bad that we\n"
        "  sent it back to the kitchen.\n"
        "  Then we\n"
        "  left.\n"
    )
    assert changed("a.md", before, "so bad", "so very wonderfully good") == (
        "* The soup that we had on Monday was so very wonderfully\n"
        "  good that we sent it back to the kitchen.\n"
        "  Then we\n"
        "  left.\n"
    )
