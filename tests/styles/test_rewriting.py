"""A style file as a model, with a served teacher that says what each test tells it to."""

import json

import pytest
import yaml
from chat_server import chat_server, failure, said
from typer.testing import CliRunner

import restyle
from restyle.cli.app import app
from restyle.distillation.settings import Requests

STYLE = {
    "name": "house",
    "description": "Plain and warm.",
    "examples": [
        {"before": "Your payment has been declined.", "after": "We couldn't take your payment."},
        {"before": "Wait 10 minutes. Then retry.", "after": "Try again in a quarter of an hour."},
        {"before": "The export was completed.", "after": "Your export is ready."},
    ],
    "terms": {"log in": "sign in", "login": "sign-in", "simply": ""},
    "keep": ["Acme Cloud"],
}


@pytest.fixture
def teacher():
    """It repeats any text that is not among its `answers`."""
    answers = {}
    with chat_server(lambda text: said(answers.get(text, text))) as server:
        server.answers = answers
        yield server


@pytest.fixture
def load(teacher, tmp_path):
    def load(**fields):
        (tmp_path / "house.yaml").write_text(yaml.safe_dump(STYLE | fields, sort_keys=False))
        return restyle.load(tmp_path / "house.yaml", teacher="mock", endpoint=teacher.url)

    return load


def asked(teacher):
    return [request["messages"][-1]["content"] for request in teacher.requests]


def test_a_text_is_rewritten_and_a_good_one_is_left(load, teacher):
    teacher.answers["The report was sent by us."] = "We sent the report."
    changed, left = load().transfer_many(["The report was sent by us.", "You can go now."])
    assert (changed.text, changed.status, changed.target) == ("We sent the report.", "changed", "house")
    assert (left.text, left.status, left.edits) == ("You can go now.", "already", ())
    assert 0.5 < changed.quality < 1


@pytest.mark.parametrize(
    ("source", "answer", "text"),
    [
        ("Logins are listed here.", None, "Sign-ins are listed here."),
        ("Access requires that you **log in**.", None, "Access requires that you **sign in**."),
        ("You are asked to authenticate.", "You are asked to log in.", "You are asked to sign in."),
        ("Log in within 5 days.", "Log in within 6 days.", "Sign in within 5 days."),
    ],
)
def test_terms_are_replaced_whatever_the_teacher_writes(load, teacher, source, answer, text):
    teacher.answers[source] = answer or source
    assert load().transfer(source).text == text


@pytest.mark.parametrize("answer", ["Simply press the button.", "Simply push the button."])
def test_a_text_that_keeps_a_forbidden_term_has_failed(load, teacher, answer):
    teacher.answers["Simply press the button."] = answer
    rewrite = load().transfer("Simply press the button.", min_quality=0)
    assert (rewrite.status, rewrite.problems[0], rewrite.quality) == ("failed", "term", 0)
    assert 'without "Simply"' in teacher.requests[0]["messages"][0]["content"]


@pytest.mark.parametrize(
    ("source", "answer"),
    [
        ("Files are kept in Acme Cloud.", "Files are kept in the cloud."),
        ("Files are kept for 30 days.", "We keep files for 31 days."),
        ("Files are kept for two days.", "We keep files for three days."),
        ("The file {old} was renamed {new}.", "We made X2 from the file X1."),
        ("Files are kept by our partner.", "Files are kept by our partner Globex."),
    ],
)
def test_no_answer_alters_a_kept_name_a_number_or_a_placeholder(load, teacher, source, answer):
    teacher.reply = lambda _: said(answer)
    rewrite = load().transfer(source)
    assert (rewrite.text, rewrite.status) == (source, "failed")


def test_names_and_quotes_may_move(load, teacher):
    source, answer = 'The "Atlas" map was drawn by Maria Lopez.', "Maria Lopez drew the Atlas map."
    teacher.answers[source] = answer
    assert load().transfer(source).text == answer


def test_quoted_words_stay_unless_they_have_a_term_or_an_example_edits_some(load, teacher):
    source, answer = 'It was called "a total mess" by us.', 'We called it "a problem".'
    teacher.answers[source] = answer
    assert load().transfer(source).text == source
    example = {"before": 'He said "u r late" to me.', "after": 'He said "you are late" to me.'}
    model = load(examples=[*STYLE["examples"], example])
    assert answer in [alternative.text for alternative in model.transfer(source).alternatives]
    assert load().transfer('Press "Log in" now.').text == 'Press "Sign in" now.'
    teacher.answers[source] = "We called it “a total mess”."
    assert load().transfer(source).text == teacher.answers[source]


def test_a_correction_sticks_and_costs_no_request(load, teacher):
    texts = [" Your payment  has been declined.\n", "Wait 10 minutes. Then retry.", "Your export is ready."]
    assert [(rewrite.text, rewrite.status) for rewrite in load().transfer_many(texts)] == [
        (" We couldn't take your payment.\n", "changed"),
        ("Try again in a quarter of an hour.", "changed"),
        ("Your export is ready.", "already"),
    ]
    assert not teacher.requests


def test_a_correction_sticks_inside_a_longer_text(load, teacher):
    rewrite = load().transfer("Hello again. The export was completed. Have fun.")
    assert rewrite.text == "Hello again. Your export is ready. Have fun."
    assert sorted(asked(teacher)) == ["Have fun.", "Hello again."]


def test_a_late_correction_is_shown_for_a_similar_text_alone(load, teacher):
    filler = [{"before": f"Item {n} was stored.", "after": f"We stored item {n}."} for n in range(16)]
    late = {"before": "Your subscription was terminated.", "after": "Your plan has ended."}
    model = load(examples=[*filler, late])
    model.transfer("Your subscription was terminated today.")
    model.transfer("Colours can be picked.")
    assert [late["after"] in json.dumps(request) for request in teacher.requests] == [True, False]


def test_a_sentence_is_read_with_its_neighbours(load, teacher):
    load().transfer("The key opens the vault. It is blue.\n\nThis must be kept safe.")
    requests = {request["messages"][-1]["content"]: request["messages"][0] for request in teacher.requests}
    assert set(requests) == {"The key opens the vault. It is blue.", "This must be kept safe."}
    assert '"It is blue."' in requests["This must be kept safe."]["content"]


def test_an_answer_that_repeats_the_sentence_before_is_not_used(load, teacher):
    first, second = "The brass handle opens every vault.", "This must be kept safe by you."
    teacher.answers[second] = f"{first[:-1]}, and this must be kept safe by you."
    rewrite = load().transfer(f"{first}\n\n{second}", min_quality=0)
    assert (rewrite.text, rewrite.status) == (rewrite.source, "failed")
    assert load().transfer(second).alternatives  # with no context, the same answer is a candidate


def test_the_command_takes_a_style_file(load, teacher, tmp_path, monkeypatch):
    load()
    for name in ("RESTYLE_TEACHER_MODEL", "RESTYLE_TEACHER_ENDPOINT"):
        monkeypatch.setenv(name, "")  # so that what the command sets is undone
    teacher.answers["The report was sent by us."] = "We sent the report."
    command = ["transfer", "The report was sent by us.", "--style", str(tmp_path / "house.yaml")]
    result = CliRunner().invoke(app, [*command, "--teacher", "mock", "--endpoint", teacher.url])
    assert (result.exit_code, result.stdout) == (0, "We sent the report.\n")


def test_an_endpoint_needs_its_models_name(load, teacher, tmp_path):
    load()
    with pytest.raises(restyle.RestyleError, match="needs --teacher"):
        restyle.load(tmp_path / "house.yaml", endpoint=teacher.url)


@pytest.mark.parametrize(
    ("reply", "sentences", "advice"),
    [
        (failure(404), 1, "404: check the name in --teacher or RESTYLE_TEACHER_MODEL, and"),
        (failure(400), 1, "may need other RESTYLE_TEACHER_OPTIONS"),
        (failure(429, Retry_After=3600), 1, "check the account's quota$"),
        (said("Fine."), 4, "left of a day's 3, so none was sent: give fewer$"),
    ],
)
def test_errors_name_no_setting_of_a_workspace(load, teacher, monkeypatch, reply, sentences, advice):
    monkeypatch.setattr("restyle.models.prompted.decode.Requests", lambda: Requests(most=3))
    teacher.reply = lambda _: reply
    with pytest.raises(restyle.RestyleError, match=advice) as error:
        load().transfer_many([f"Report {number} was sent by us." for number in range(sentences)])
    assert "teacher." not in str(error.value)
