"""Word edits, put back onto raw text."""

from dataclasses import replace

import pytest
from fake_model import STYLES, editing, lexicon
from rewriters import Given

from restyle.results import edited
from restyle.text.languages import ENGLISH, OTHER


def edits_of(text, *changes, language=ENGLISH):
    return (
        editing(Given(changes), STYLES, replace(lexicon(), language=language))
        .transfer(text, "positive")
        .edits
    )


def check(text, changes, expected):
    assert edited(text, edits_of(text, *changes.split("|"))) == expected


@pytest.mark.parametrize(
    ("text", "changes", "expected"),
    [
        ("The staff were RUDE.", "rude>very friendly", "The staff were VERY FRIENDLY."),
        ("The staff were RUDE.", "were rude>are friendly", "The staff are FRIENDLY."),
        ("The staff were RUDE.", "rude>|.>friendly .", "The staff were FRIENDLY."),
        ("Awful soup.", "awful>very good", "Very good soup."),
        ("Not good.", "not>", "Good."),
        ("Good soup.", "^>not", "Not good soup."),
        ("I liked it.", "^>sadly ,", "Sadly, I liked it."),
        ("I liked it.", "^>so|liked>hated", "So I hated it."),
        ("So I liked it.", "i>we", "So we liked it."),
        ("So we liked it.", "we>i", "So I liked it."),
        ("so we liked it", "we>i", "so i liked it"),
        ("THE SOUP WAS BAD!", "was>was n't", "THE SOUP WASN'T BAD!"),
        ("Worst Pizza Ever", "worst>very best", "Very Best Pizza Ever"),
        ("It was the Worst Pizza Ever.", "worst>best", "It was the Best Pizza Ever."),
        ("Zanzibar was good.", "^>sadly", "Sadly Zanzibar was good."),
        ("Sadly iPhones break.", "sadly>", "iPhones break."),
        ("It was bad but cheap.", "bad but>good .", "It was good. Cheap."),
        ('"Good soup."', "^>not", '"Not good soup."'),
        ("- Good soup", "^>not", "- Not good soup"),
    ],
)
def test_new_words_take_the_case_of_their_place(text, changes, expected):
    check(text, changes, expected)


@pytest.mark.parametrize(
    ("text", "changes", "expected"),
    [
        ("An awful meal.", "awful>great", "A great meal."),
        ("A great meal.", "great>awful", "An awful meal."),
        ("A GREAT MEAL", "great>awful", "AN AWFUL MEAL"),
        ("It was a very odd meal.", "very>", "It was an odd meal."),
        ("It was a <b>great</b> meal.", "great>awful", "It was an <b>awful</b> meal."),
        ("He is a liar.", "liar>honest man", "He is an honest man."),
        ("It is an awful tool.", "awful>useful", "It is a useful tool."),
        ("It is a good film.", "good>uninspired", "It is an uninspired film."),
        ("It is a good film.", "good>unusual", "It is an unusual film."),
        ("It is an odd film.", "odd>unique", "It is a unique film."),
        ("It was the odd one.", "the>a", "It was an odd one."),
        ("I had a apple, bad.", "bad>good", "I had a apple, good."),
    ],
)
def test_articles_agree_at_an_edit(text, changes, expected):
    check(text, changes, expected)


@pytest.mark.parametrize(
    ("text", "changes", "expected"),
    [
        ("It wasn’t good.", "n't>", "It was good."),
        ("I won't return.", "n't>", "I will return."),
        ("Can't wait.", "n't>", "Can wait."),
        ("I CAN'T WAIT", "n't>", "I CAN WAIT"),
        ("I ain't happy.", "n't>", "I am happy."),
        ("I cannot wait.", "not>", "I can wait."),
        ("I won't return.", "n't>definitely", "I will definitely return."),
        ("I will return, it’s near.", "will>will n't", "I won’t return, it’s near."),
        ("I can wait.", "can>can n't", "I can't wait."),
        ("I can wait.", "can>ca", "I can wait."),
        ("I am happy.", "am>am n't", "I am not happy."),
        ("I'm happy.", "happy>n't happy", "I'm not happy."),
        ("It isn't good.", "is>", "It not good."),
        ("It isn't good.", "is>was", "It wasn't good."),
        ("It isn't good.", "is>seems", "It seems not good."),
        ("It is good.", "is>'s", "It's good."),
        ("It's good.", "'s>was", "It was good."),
        ("I'm happy.", "i>", "Am happy."),
        ("The chef's soup is bad.", "chef>", "The soup is bad."),
        ("See example.com is bad.", "is>'s", "See example.com is bad."),
        ("I live in ca and it is bad.", "and>but", "I live in ca but it is bad."),
    ],
)
def test_contractions_come_out_right(text, changes, expected):
    check(text, changes, expected)


@pytest.mark.parametrize(
    ("text", "changes", "expected"),
    [
        ("It  was  bad  here.", "bad>good", "It  was  good  here."),
        ("It was very bad.", "very>", "It was bad."),
        ("It was bad, sadly.", "sadly>", "It was bad."),
        ("Sadly, it was bad.", "sadly>", "It was bad."),
        ("It was bad", "$>!", "It was bad!"),
        ("Bad and cold soup.", "and>,", "Bad, cold soup."),
        ("Bad,cold soup.", ",>and", "Bad and cold soup."),
        ("It was (very bad).", "very>", "It was (bad)."),
        ("It was 'bad' food.", "was>is|bad>good", "It is 'good' food."),
        ("It was **bad**—truly.", "bad>good|truly>really", "It was **good**—really."),
        ("It was bad😕", "bad>good", "It was good😕"),
        ("It was bad :(", "bad>good", "It was good :("),
        ("# Bad soup", "bad>good", "# Good soup"),
        ("It was bad.The end.", ".>", "It was bad The end."),
        ("It was n't an awful meal .", "n't>|awful>great|.>!", "It was a great meal !"),
        ("i wo n't eat an awful meal .", "n't>|awful>great", "i will eat a great meal ."),
        ("it was good .", "was>was n't", "it was n't good ."),
    ],
)
def test_spacing_follows_the_text(text, changes, expected):
    check(text, changes, expected)


@pytest.mark.parametrize(
    ("text", "changes"),
    [
        ("It was bad.", "bad><unk>"),
        ("It was bad.", "bad>_num_"),
        ("It was bad.", "it was bad>"),
        ("It cost $5.", "$ _num_>$ only _num_"),
        ("It was at Zanzibar Grill today.", "grill>great grill"),
        ("I gave 5 stars,6 tops.", "stars>"),
    ],
)
def test_harmful_edits_are_dropped(text, changes):
    assert edits_of(text, changes) == ()


def test_an_edit_covers_its_repairs_and_carries_its_evidence():
    first, second = edits_of("An awful and cold meal.", "awful>great", "cold>hot")
    assert (first.start, first.old, first.new, first.evidence) == (0, "An awful", "A great", ("awful>great",))
    assert (second.start, second.old, second.new, second.evidence) == (13, "cold", "hot", ("cold>hot",))


@pytest.mark.parametrize(
    ("text", "changes", "expected"),
    [
        ("Il a détesté ce plat.", "détesté>aimé", "Il a aimé ce plat."),
        ("Un an perdu.", "perdu>gagné", "Un an gagné."),
        ("Er weiß, wer kommt.", "wer>wo", "Er weiß, wo kommt."),
        ("Tutti gli amici.", "gli>i", "Tutti i amici."),
        ("Il pleut, hélas.", "hélas>", "Il pleut."),
    ],
)
def test_english_rules_do_not_run_on_another_language(text, changes, expected):
    assert edited(text, edits_of(text, changes, language=OTHER)) == expected
