import random
import time

import pytest
import yaml
from operating import ROOT

from restyle.results import edited
from restyle.styles.terms import Terms, TermUse
from restyle.text.view import View

TERMS = {
    **{"log in": "sign in", "login": "sign-in", "login page": "front door", "in order to": "to"},
    **{"simply": "", "github": "GitHub", "Internet": "internet", "FAQ": "help page", "error": "problem"},
    **{"fault": "issue", "link": "URL", "query": "search", "choice": "category", "user": "person"},
    **{"don't": "do not", "can": "may", "etc.": "and so on", "e.g.": "for example", "&": "and"},
    **{"doc": "docs", "new": "fresh", "fill out": "complete", "boot up": "set up", "cellphone": "iPhone"},
    **{"rep": "point of contact", "authenticate": "sign in", "Acme portal": "Acme console", "%": "percent"},
    **{"—": ",", "!": "."},
}
KEEP = ["Login Wizard", "Acme", "GitHub"]


@pytest.fixture(scope="module")
def terms():
    return Terms(TERMS, KEEP, "en")


def mended(terms, text):
    return edited(text, terms.replacements(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Login, LOGIN or login.", "Sign-in, SIGN-IN or sign-in."),
        ("Log In, Log in, log\xa0in or log\nin", "Sign In, Sign in, sign\xa0in or sign\nin"),
        ("The login page has a login.", "The front door has a sign-in."),
        ("Logins, queries, choices and users", "Sign-ins, searches, categories and people"),
        (
            "Ask our reps about the login's auto-login.",
            "Ask our points of contact about the sign-in's auto-sign-in.",
        ),
        ("In order to go, don’t wait.", "To go, do not wait."),
        ("An error, a fault and a link.", "A problem, an issue and a URL."),
        ('A fault is an "error". A FAULT.', 'An issue is a "problem". AN ISSUE.'),
        ("It logs in every day! Go!", "It signs in every day. Go."),
        ("Plan A fault", "Plan A issue"),
        ("Github, GITHUB, github and GitHub", "GitHub, GitHub, GitHub and GitHub"),
        ("Internet is on the Internet.", "Internet is on the internet."),
        ("FAQ first. Read the FAQ or the FAQs.", "Help page first. Read the help page or the help pages."),
        ("Cellphone or CELLPHONE", "iPhone or iPhone"),
        (
            "She logs in. He logged in with it. Logging in is free.",
            "She signs in. He signed in with it. Signing in is free.",
        ),
        ("A logged-in cat is booting up.", "A signed-in cat is setting up."),
        (
            "Cats & dogs, e.g. Rex, etc. Take 5%.",
            "Cats and dogs, for example Rex, and so on. Take 5 percent.",
        ),
        ("Open the Acme portal doc.", "Open the Acme console docs."),
        (
            "Use login/logout, logout/login or error/fault.",
            "Use sign-in/logout, logout/sign-in or problem/issue.",
        ),
        ("Log in/log out, or sign up/log in.", "Sign in/log out, or sign up/sign in."),
        ("Your login(s)...login", "Your sign-in(s)...sign-in"),
    ],
)
def test_a_replacement_fits_its_sentence(terms, text, expected):
    assert mended(terms, text) == expected
    assert terms.found(expected) == []


@pytest.mark.parametrize(
    "text",
    [
        "See https://example.com/login?next=login, login.example.com or login@example.com.",
        "login_url, /login, auth/login, login/, login.py, user.login, login(), --login, login=1, loginUrl",
        "`login`, {login}, {{ login }}, %(login)s, $login, :login, [login name], @login, #login, <login>",
        "[Login Name], [LOGIN], [GitHub], login/logout/now, /login/logout, login/logout.py, login/v2",
        "Open the Login Wizard or the login  wizard.",
        "A blogin, a catalog in print, the news, the docs, R&D.",
        "You can't, and you cannot.",
        "Read the logs in that folder. We log in-app events.",
        "Read the log\n\nin time. Read the log\nIn time.",
    ],
)
def test_what_is_no_use_of_a_term(terms, text):
    assert terms.found(text) == terms.found(View.of(text).text) == []


@pytest.mark.parametrize(
    ("text", "written", "term"),
    [
        ("Simply go.", "Simply", "simply"),
        ("It is logged in the file.", "logged in", "log in"),
        ("Log into it.", "Log into", "log in"),
        ("Open the log in that folder.", "log in", "log in"),
        ("We filled out.", "filled out", "fill out"),
        ("It booted up.", "booted up", "boot up"),
        ("She authenticates.", "authenticates", "authenticate"),
        ("The user'll go.", "user", "user"),
        ("Wait — go", "—", "—"),
        ("Press [Log in].", "Log in", "log in"),
        ("Press [Log In].", "Log In", "log in"),
        ("Press [Report an error].", "error", "error"),
        ("Type your login/password.", "login", "login"),
        ("A sales-rep", "rep", "rep"),
    ],
)
def test_what_cannot_be_replaced_safely_is_only_reported(terms, text, written, term):
    start = text.index(written)
    assert terms.found(text) == [TermUse(start, start + len(written), term, "")]
    assert terms.replacements(text) == []


def test_edits_name_their_term(terms):
    assert [edit.evidence for edit in terms.replacements("An error")] == [("the term 'error'",)] * 2


def test_a_replacement_never_drops_a_kept_name():
    assert Terms({"Acme portal": "console"}, ["Acme"], "en").found("Acme portal")[0].replacement == ""


@pytest.mark.parametrize(
    ("language", "listed", "text", "expected"),
    [
        ("zh", {"登陆": "登录"}, "请登陆example.com或登陆助手。", "请登录example.com或登陆助手。"),
        ("ja", {"login": "サインイン"}, "まずLoginして/loginへ", "まずサインインして/loginへ"),
        ("de", {"daß": "dass", "Handy": "Telefon"}, "Daß das Handy geht", "Dass das Telefon geht"),
        ("fr", {"café": "bar"}, "Un cafe\u0301", "Un bar"),
        ("ru", {"логин": "имя"}, "Логин, логином", "Имя, логином"),
    ],
)
def test_other_languages(language, listed, text, expected):
    assert mended(Terms(listed, ["登陆助手"], language), text) == expected


def test_a_plural_in_a_language_without_rules_is_reported():
    assert Terms({"usuário": "pessoa"}, [], "pt").found("Os usuários") == [TermUse(3, 11, "usuário", "")]


def test_any_mix_keeps_what_is_protected_and_loses_what_is_forbidden(terms):
    rng = random.Random(0)
    protected = ["https://a.org/login", "login_url", "{login}", "`log in`", "Login Wizard", "/login"]
    forbidden = ["login", "logins", "log  in", "in order to", "error", "fault", "queries", "don’t"]
    for _ in range(300):
        planted = [
            rng.choice([str.lower, str.upper, str.capitalize])(rng.choice(forbidden)) for _ in range(3)
        ]
        kept = rng.sample(protected, 2)
        parts = rng.sample([*planted, *kept, "a", "an", "cat"], 8)
        text = "".join(part + rng.choice([" ", ", ", ". ", "\n"]) for part in parts)
        assert sorted(text[use.start : use.end] for use in terms.found(text)) == sorted(planted), text
        new = mended(terms, text)
        assert all(name in new for name in kept)
        assert not any(use.replacement for use in terms.found(new)), text


def test_edits_of_any_text_are_in_order_and_true_to_it(terms):
    rng = random.Random(1)
    pieces = [*TERMS, *KEEP, *" \n.-'’/`{}([\"İß登", " ", " ", " a ", "An ", "s", "\u0301"]
    for _ in range(1000):
        text, end = "".join(rng.choices(pieces, k=rng.randrange(9))), 0
        for edit in terms.replacements(text):
            assert end <= edit.start < edit.end and edit.new != edit.old == text[edit.start : edit.end]
            end = edit.end


@pytest.mark.parametrize("piece", ["word7 x etc. ", "word7-", "word7.", "`word7 [", "登"])
def test_time_is_linear_with_thousands_of_terms(piece):
    many = Terms({f"word{number} x": "y" for number in range(2000)} | {"word7": "y", "etc.": "z"}, [], "en")
    began = time.process_time()
    assert many.found(piece * (50_000 // len(piece)) + " word7")
    assert time.process_time() - began < 3


def test_the_manuals_examples_are_true():
    page = (ROOT / "docs/style-file.md").read_text()
    rows = page.partition("| Rule | Term | Text | Becomes |\n")[2].partition("\n\n")[0].splitlines()[1:]
    assert rows
    for _, term, text, expected in (row.strip("| ").split(" | ") for row in rows):
        assert mended(Terms(yaml.safe_load(term.strip("`")), [], "en"), text) == expected
