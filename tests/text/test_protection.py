import random
import re
import string
import time
import timeit
from collections import Counter

import pytest
from fake_model import lexicon

from restyle.text.languages import ENGLISH, OTHER, language_among, language_of
from restyle.text.lexicon import Lexicon
from restyle.text.protection import keep_pattern, protected_phrases, protected_sentences
from restyle.text.tokens import words


def locked(text, keep=()):
    sentences = protected_sentences(text, lexicon(), protected_phrases(text, ENGLISH, keep_pattern(keep)))
    return " ".join(text[token.start : token.end] for tokens in sentences for token in tokens if token.locked)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("see https://example.com/bad?x=1.", "https://example.com/bad?x=1"),
        ("see www.bad.example, or bad.org/awful", "www.bad.example bad.org/awful"),
        ("ask bad.cook@example.com or @rude_cook #awful", "bad.cook@example.com @rude_cook #awful"),
        ("paid $12.50 or 20 euros, -5% on 3/4 at 10:30 pm", "$ 12.50 20 euros - 5 % 3/4 10:30 pm"),
        ("on monday, march 3rd, 2021 it may be bad", "monday march 3rd , 2021"),
        (
            "hi {name}, {{ bad thing }} a$bad ${bad} [first name]",
            "{name} {{ bad thing }} $bad ${bad} [ first name ]",
        ),
        ('<a title="bad soup">bad</a> &amp; `bad code`', '<a title="bad soup"> </a> &amp; ` bad code `'),
        ("bad 👨‍👩‍👧 :-( :angry:", "👨‍👩‍👧 : - ( : angry :"),
        ("the борщ and 拉面 at the café were bad", "борщ 拉面"),
        ("The staff at Zanzibar Grill were RUDE.", "Zanzibar Grill"),
        ("Worst Pizza Ever", ""),
        ("Zanzibar Grill Is The Worst Place", "Zanzibar Grill"),
        ("THE WORST PIZZA AT IKEA", "IKEA"),
        ("The soup was Awful and I can't go.", ""),
        ("Can't go.", ""),
        ("Awful service at Best Buy.", "Best Buy"),
        ("Good Garden is bad.", "Good Garden"),
        ("Maria was rude at McDonald's.", "Maria McDonald 's"),
        ("Service was bad at the Bank of Zanzibar.", "Bank of Zanzibar"),
    ],
)
def test_what_is_locked(text, expected):
    assert locked(text) == expected


@pytest.mark.parametrize(
    ("keep", "expected"),
    [
        (["SOUP"], "soup"),
        (["cold soup", "soup wasn't"], "cold soup was n’t"),
        (["old", "", " ", "(", "a.*"], ""),
    ],
)
def test_keep_matches_whole_words_in_any_case_and_spacing(keep, expected):
    assert locked("The cold  soup wasn’t good", keep) == expected


def test_the_longest_of_thousands_of_names_is_found_without_trying_them_all():
    draw = random.Random(0)
    names = ["".join(draw.choices(string.ascii_letters, k=9)) for _ in range(5000)]
    pattern = keep_pattern([*names, "Acme", "acme cloud", "’s-Hertogenbosch"])
    text = f"At ACME  Cloud in 's-Hertogenbosch, {names[7].upper()} met {names[8]}x."
    assert [found[1] for found in pattern.finditer(text)] == [
        *("ACME  Cloud", "'s-Hertogenbosch", names[7].upper())
    ]

    def seconds(pattern):
        return min(
            timeit.repeat(lambda: pattern.findall(text * 20), timer=time.process_time, number=1, repeat=3)
        )

    one_by_one = re.compile(rf"\b(?:{'|'.join(names)})\b", re.IGNORECASE)
    assert 4 * seconds(pattern) < seconds(one_by_one)


def test_marked_words_are_judged_by_rate_and_not_by_count():
    small = Counter({"the": 100, "awful": 20})
    large = Counter({"the": 1000, "great": 200, "amy": 90, "once": 1})
    found = Lexicon.from_counts([small, large], as_subject=Counter({"amy": 30, "great": 1}), language=ENGLISH)
    assert found.marked == {"awful", "great"}
    assert found.common == {"the", "awful", "great", "amy"}


def test_a_corpus_in_another_script_may_edit_that_script():
    russian = Lexicon(frozenset({"суп", "плохой"}), frozenset(), OTHER)
    assert not russian.is_foreign("борщ")
    assert russian.is_foreign("soup")


@pytest.mark.parametrize(
    ("corpus", "language"),
    [
        ("The soup was cold. Great staff!", ENGLISH),
        ("lol u r so right, just do it", ENGLISH),
        ("Il a aimé le plat, on a bien mangé.", OTHER),
        ("Was will er? Das war so an dem Tag in Bonn.", OTHER),
        ("Het was koud en we had honger, dat is jammer.", OTHER),
        ("Суп был холодный.", OTHER),
    ],
)
def test_a_corpus_tells_its_language(corpus, language):
    assert language_of(Counter(words(corpus))) is language_among(set(words(corpus))) is language


def test_a_few_english_rows_do_not_make_a_corpus_english():
    assert (
        language_of(Counter(words("Il a aimé le plat. " * 19 + "The soup and the bread were cold."))) is OTHER
    )
