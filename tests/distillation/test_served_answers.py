"""What is kept of a served teacher's answers, and when they are asked for again."""

import hashlib
import json
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest
from chat_server import chat_server, said
from staged_model import eventually

from restyle.distillation.cache import answers_to
from restyle.distillation.prompts import Prompt
from restyle.distillation.served import ServedTeacher
from restyle.distillation.settings import Requests
from restyle.errors import RestyleError

PROMPT = Prompt("loud", ("quiet", "loud"), ())


def shout(sentence):
    return said(sentence.upper())


@pytest.fixture
def server():
    with chat_server(shout) as server:
        yield server


@pytest.fixture
def path(tmp_path):
    return tmp_path / "teacher.sqlite"


def texts(server, path, sentences, **requests):
    teacher = ServedTeacher("shouter", server.url, Requests(**requests))
    found = answers_to({PROMPT: list(sentences)}, teacher, path)[PROMPT]
    return "".join(found[sentence].text or "-" for sentence in sentences)


def stored(path):
    with closing(sqlite3.connect(path)) as store, suppress(sqlite3.OperationalError):
        return store.execute("SELECT count(*) FROM answers").fetchone()[0]


def test_another_endpoint_is_asked_afresh_and_the_first_ones_answers_stay(server, path):
    with chat_server(lambda _: said("?")) as other:
        assert [texts(each, path, "ab") for each in (server, other, server)] == ["AB", "??", "AB"]
    assert len(server.requests) == 2


def test_answers_that_were_stored_without_their_endpoint_are_not_paid_for_again(server, path):
    asker = hashlib.sha256(json.dumps(["shouter", PROMPT.messages(""), {}]).encode()).hexdigest()[:32]
    with closing(sqlite3.connect(path)) as store, store:
        store.execute(
            "CREATE TABLE answers (asker, sentence, text, ended, doubt, PRIMARY KEY (asker, sentence))"
        )
        store.executemany(
            "INSERT INTO answers VALUES (?, ?, ?, 1, NULL)", [(asker, "a", "1"), (asker, "b", "")]
        )
    assert (texts(server, path, "ab"), server.asked()) == ("1B", ["b"])
    with chat_server(shout) as other:
        assert texts(other, path, "a") == "A"


def test_answers_are_stored_while_an_earlier_request_still_waits(server, path):
    go = threading.Event()
    server.reply = lambda sentence: (sentence != "a" or go.wait()) and shout(sentence)
    with ThreadPoolExecutor(1) as pool:
        run = pool.submit(texts, server, path, "abcdefgh")
        try:
            eventually(lambda: stored(path) == 7, seconds=20)
        finally:
            go.set()
        assert run.result() == "ABCDEFGH"


@pytest.mark.parametrize(("reply", "cause"), [(said(""), "empty"), (said("", "content_filter"), "refused")])
def test_a_run_of_useless_replies_fails_and_keeps_only_the_good_ones(server, path, reply, cause):
    server.reply = lambda sentence: shout(sentence) if sentence == "a" else reply
    with pytest.raises(RestyleError, match=rf"9 of the teacher's 10 replies are useless \(9 {cause}\)"):
        texts(server, path, "abcdefghij")
    server.reply = shout
    assert (texts(server, path, "abcdefghij"), server.asked().count("a")) == ("ABCDEFGHIJ", 1)


def test_a_teacher_that_goes_bad_fails_a_later_run_too(server, path):
    texts(server, path, "abcdefgh")
    server.reply = lambda _: said("", "content_filter")
    with pytest.raises(RestyleError, match="8 of the teacher's 8 replies"):
        texts(server, path, "abcdefghijklmnop")
    assert stored(path) == 8


def test_some_refusals_stop_no_run_and_are_not_paid_for_twice(server, path, capsys):
    server.reply = lambda sentence: shout(sentence) if sentence in "ab" else said("", "content_filter")
    assert [texts(server, path, "abcdefgh") for _ in range(2)] == ["AB------"] * 2
    assert len(server.requests) == 8
    assert "of 8 answers, these are dropped: 6 refused" in capsys.readouterr().out
