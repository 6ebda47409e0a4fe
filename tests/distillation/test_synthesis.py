"""Texts that a served teacher writes, like the user's."""

from itertools import count, islice

import pytest
import torch
from chat_server import chat_server, said

from restyle.distillation.settings import Requests
from restyle.distillation.spec import TeacherSpec
from restyle.distillation.synthesis import written_texts
from restyle.styles.guide import StyleGuide
from restyle.tasks.teacher import _topped_up

TEXTS = ["The file **{name}** was deleted.", "Your session has expired.", "The key was not found."]
DRAFTS = ["An error has occurred."]


@pytest.fixture
def written():
    def written(reply, most):
        with chat_server(reply) as server:
            teacher = TeacherSpec("mock", Requests(), {}).teacher(torch.device("cpu"), server.url)
            return list(islice(written_texts(teacher, TEXTS, DRAFTS), most)), server.requests

    return written


def test_it_goes_on_from_its_own_texts_until_there_are_enough(written):
    words = (f"Another: The {'very ' * n}old page was moved." for n in count())
    texts, requests = written(lambda _: said(next(words)), 10)
    assert len(set(texts)) == 10 and all(text.startswith("The ") for text in texts)
    asked = [request["messages"][-1]["content"] for request in requests]
    assert all(f"Another: {DRAFTS[0]}" in text and "**" not in text for text in asked)
    assert any(text.endswith("old page was moved.") for text in asked)


def test_it_gives_no_text_twice_nor_one_of_the_users_and_stops_when_nothing_is_new(written):
    def reply(asked):
        return said("Your session has expired." if asked.endswith("found.") else "The page was moved.")

    texts, requests = written(reply, 10)
    assert texts == ["The page was moved."]
    assert len(requests) == 4 + 5


@pytest.mark.parametrize(("fewest", "words", "added"), [(2, 100, 0), (8, 100, 5), (8, 14 + 2 * 5, 2)])
def test_too_few_texts_are_topped_up_within_the_budget_of_words(tmp_path, monkeypatch, fewest, words, added):
    monkeypatch.chdir(tmp_path)
    pages = (f"Another: The {'x' * n}page was moved here." for n in count())
    guide, direction = StyleGuide(name="house", description="Plain."), ("original", "house")
    with chat_server(lambda _: said(next(pages))) as server:
        teacher = TeacherSpec("mock", Requests(), {}).teacher(torch.device("cpu"), server.url)
        found = _topped_up(teacher, guide, {direction: TEXTS}, fewest, words)[0][direction]
    assert (found[:3], len(found)) == (TEXTS, 3 + added)
