"""A student's answer to a free passage, put back into a text with its markup, marks and spacing."""

from dataclasses import replace

import pytest
from fake_model import lexicon

from restyle.method import Candidate
from restyle.results import edited
from restyle.rewriting.document import Document
from restyle.rewriting.rerank import NBest, first_valid
from restyle.rewriting.sentences.adapter import Generating
from restyle.rewriting.sentences.masking import Masker
from restyle.text.languages import language_named
from restyle.text.placing import in_source


def rewritten(text, write, code="en"):
    """By a student with a profile, whose answer is `write` of what it is shown."""
    words = replace(lexicon(), language=language_named(code))
    student = Generating(
        lambda _, texts: [[Candidate(write(each))] for each in texts],
        Masker(words.language, True, False),
        None,
    )
    document = Document(text, words, None, is_free=True)
    edits = []
    for offset, passage in document.passages(1, lambda _: 0, long_sentences=False):
        edits += first_valid(NBest(document, offset, passage, student.rewrite([passage], 0.5)[0])).edits
    return edited(text, in_source(document.view, edits))


@pytest.mark.parametrize(
    ("file", "user"), [("%1$s", "%2$s"), ("%s", "%s"), ("`a`", "`b`"), ("{a}", "{b}"), ("<%= a %>", "[[b]]")]
)
def test_an_answer_that_swaps_two_masks_is_dropped_whatever_they_hide(file, user):
    text = f"The file {file} was uploaded by {user}."
    assert rewritten(text, lambda _: "X1 is from X2.") == f"{file} is from {user}."
    assert rewritten(text, lambda _: "X2 uploaded the file X1.") == text


@pytest.mark.parametrize(
    "named",
    [
        ".env",
        ".NET",
        "!=",
        "!important",
        ":)",
        ";-)",
        ":(",
        ".5",
        "?",
        ".",
        ";",
        "X1",
        "&Save",
        "<|end_of_text|>",
    ],
)
def test_a_mark_that_ends_nothing_keeps_its_space(named):
    text = f"Utilize {named} in order to go on."
    assert rewritten(text, lambda seen: seen.replace("Utilize", "Use")) == f"Use {named} in order to go on."


def test_a_careless_space_before_a_mark_goes():
    assert rewritten("Utilize it , ok ?!", lambda seen: seen.replace("Utilize", "Use")) == "Use it, ok?!"


@pytest.mark.parametrize("space", [" ", "\u202f", ""])
def test_french_marks_are_spaced_as_in_the_source(space):
    text = f"Tu viens{space}? Dis-le, vite{space}!"
    found = rewritten(text, lambda _: "Vous venez?! Un mot: vite, merci!", "fr")
    assert found == f"Vous venez{space}?! Un mot{space}: vite, merci{space}!"


@pytest.mark.parametrize("joint", [",", ", but", ";", " and"])
def test_what_joins_the_pieces_of_a_long_sentence_stays(joint):
    first, second = (" ".join([word] * 40) for word in ("very", "too"))
    text = f"It was {first} bad{joint} it was {second} bad."

    def write(seen):
        return seen[: seen.index("bad")] + "poor."

    assert rewritten(text, write) == text.replace("bad", "poor")


@pytest.mark.parametrize(
    ("text", "answer", "expected"),
    [
        ('"%s" could not be saved.', "X1 was not saved.", "%s was not saved."),
        ("'{name}' has been saved.", "We saved X1.", "We saved {name}."),
        ("Use ({a}) or else.", "Use X1 or not.", "Use {a} or not."),
        ("Save the file {a} now.", 'Save "X1" now.', 'Save "{a}" now.'),
        ("Save the {kind}document now.", "Save the X1 file now.", "Save the {kind}file now."),
        ("The X1 model lacks %s.", "The X1 model has no X2.", "The X1 model has no %s."),
        ("The ‘Save’ button is clicked.", "Click the 'Save' button.", "Click the ‘Save’ button."),
        ("The “Save” button is clicked.", 'Click the "Save" button.', "Click the “Save” button."),
        ("The file “{a}” is sent.", 'We sent " X1 ".', "We sent “{a}”."),
        ("The file ‘{a}’ is sent.", "We sent ' X1 '.", "We sent ‘{a}’."),
        ("%d%% of it was utilized.", "X1 %% of it was used.", "%d%% of it was used."),
        ("%d%% of it was utilized.", "X1 of it was used.", None),
        ("{n}% of it was utilized.", "X1 of it was used.", None),
        ("Utilize the ‘Save’ button.", "Use this ('Save').", "Use this (‘Save’)."),
        ("Hi there ! how are you doing?", "Hello! How are you?", "Hello! How are you?"),
        ("i loved it . the tea was nice.", "I loved it, and the tea.", "I loved it, and the tea."),
        ("It is being sent…", "We are sending it...", "We are sending it…"),
        ("Please run git add . and commit.", "Run git add X1 and commit.", "Run git add . and commit."),
        ("Please run git add . and commit.", "Run git add and commit.", None),
        ("Go {% if login %}now{% endif %}, ok.", "Go X1 soon X2.", "Go {% if login %}soon{% endif %}."),
        ("Please open <1>Settings</1>.", "Open X1 Settings X2.", "Open <1>Settings</1>."),
        ("Please open <1>Settings</1>.", "Open Settings.", None),
    ],
)
def test_an_answer_has_its_sources_spaces_and_marks_or_is_dropped(text, answer, expected):
    assert rewritten(text, lambda _: answer) == (expected or text)


@pytest.mark.parametrize("form", ["[{}](/a)", "**{}**", '<a href="/a">{}</a>'])
@pytest.mark.parametrize(
    ("text", "answer", "expected"),
    [
        ("«Invoices» can be saved here.", "You can save invoices here.", "You can save «invoices» here."),
        ("«Your report» was not sent.", "We could not send your report.", "We could not send «your report»."),
        ("Help is given in «the guide».", "The guide helps you.", "«The guide» helps you."),
        ("It was a «terrible» meal.", "It was an awful meal.", "It was an «awful» meal."),
        ("Please «log in» to go on.", "Sign in to go on.", "«Sign in» to go on."),
        ("«Utilize it now.»", "Use it.", "«Use it.»"),
        ("A «bad» pie, and a bad tea.", "A fine pie, and a bad tea.", "A «fine» pie, and a bad tea."),
        ("You «cannot» utilize it.", "You can't use it.", "You «can't» use it."),
        ("To delete the file, click «Delete».", "Click Delete to delete the file.", None),
        ("«Logs» can be read here.", "You can read the log here.", None),
        ("«Reports» can be saved here.", "You can save a report here.", None),
        ("Click «Login» in order to go on.", "Sign in to go on.", None),
        ("The plan, by «management», shall go.", "The plan must go.", None),
        ("«Ann» was paid by «Bob».", "Bob paid Ann.", None),
    ],
)
def test_a_link_or_emphasis_stays_on_its_words(form, text, answer, expected):
    def marked(text):
        opening, closing = form.split("{}")
        return text.replace("«", opening).replace("»", closing)

    assert rewritten(marked(text), lambda _: answer) == marked(expected or text)


@pytest.mark.parametrize(
    "middle",
    [
        "{n, plural, one {# file} other {# files}}",
        "{n, plural,\n  one {# file}\n  other {# files}\n}",
        "<link>Invoices</link>",
    ],
)
def test_a_part_of_a_sentence_that_markup_cuts_off_is_not_made_a_sentence(middle):
    text = f"Your big export of {middle} has been completed."
    whole = {"Your big export of": "Your export is ready.", "has been completed.": "It is done."}
    parts = {"Your big export of": "Your export of.", "has been completed.": "Has ended."}
    assert rewritten(text, lambda seen: whole.get(seen, seen)) == text
    assert rewritten(text, lambda seen: parts.get(seen, seen)) == f"Your export of {middle} has ended."


@pytest.mark.parametrize(
    "form",
    [
        "| {0} | 5 |\n|---|---|",
        "<ul> <li>{0}</li> <li>{0}</li> </ul>",
        "<item>{0}</item><item>{0}</item>",
        "- {0}\n- {0}",
        '{{"a": "{0}", "b": "{0}"}}',
    ],
)
def test_a_cell_or_an_item_is_a_whole(form):
    assert rewritten(form.format("It was sent"), lambda _: "We sent it") == form.format("We sent it")


@pytest.mark.parametrize(
    ("code", "text", "answer", "expected"),
    [
        ("zh", "[发票](/a)可以在这里下载。", "你可以在这里下载发票。", "你可以在这里下载[发票](/a)。"),
        ("de", "Klicken Sie auf „Speichern“.", 'Klick auf "Speichern".', "Klick auf „Speichern“."),
        ("fr", "Note : tapez build:prod !", "Note: tape build:prod!", "Note : tape build:prod !"),
    ],
)
def test_other_languages_keep_their_links_and_marks(code, text, answer, expected):
    assert rewritten(text, lambda _: answer, code) == expected
