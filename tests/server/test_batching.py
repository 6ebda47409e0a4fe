import asyncio

import pytest
from fake_model import OPPOSITES, TableRewriter, editing

from restyle.errors import RestyleError
from restyle.rewriting.engine import advance
from restyle.server.batching import LEAST_CHARACTERS, MOST_CHARACTERS, TURN_SECONDS, Batcher, Overloaded
from restyle.server.model_calls import Options

SENTENCE = "The soup was bad and the bread was very very cold."
IN_LEAST_TURN = LEAST_CHARACTERS // len(SENTENCE)
LONG = f"{SENTENCE} " * 4 * IN_LEAST_TURN


class Watched(TableRewriter):
    """Notes the first word of each sentence of each call. A sentence takes `seconds` on its own clock."""

    def __init__(self, seconds):
        super().__init__(OPPOSITES)
        self.calls, self.seconds, self.now, self.on_call = [], seconds, 0.0, lambda: None

    def rewrite(self, requests, strength):
        self.calls.append([request.words[0] for request in requests])
        self.now += self.seconds * len(requests)
        self.on_call()
        if "poison" in self.calls[-1]:
            raise ValueError
        return super().rewrite(requests, strength)


@pytest.fixture
def small_queue(monkeypatch):
    monkeypatch.setattr("restyle.server.batching.MAX_QUEUED_CHARACTERS", characters := 2 * len(LONG))
    return characters


def run(scenario, seconds=10):
    """`scenario(send, editor)` gives the requests to wait for. Gives their texts or errors, and the calls."""
    editor = Watched(seconds)
    model = editing(editor)

    async def main():
        batcher = Batcher(lambda: editor.now)
        running = asyncio.create_task(batcher.run())

        def send(*texts, strength=0.5, to="positive"):
            return asyncio.create_task(batcher.rewrite(texts, Options(model, to, strength, ())))

        answers = await asyncio.gather(*scenario(send, editor), return_exceptions=True)
        assert await send() == []  # it still serves
        running.cancel()
        return [
            [rewrite.text for rewrite in answer] if type(answer) is list else type(answer)
            for answer in answers
        ]

    return asyncio.run(main()), editor.calls


def during_first_call(editor, action):
    """The action runs on the event loop before that call ends. Gives a future of its result."""
    loop, result = asyncio.get_running_loop(), asyncio.Future()

    async def act():
        result.set_result(action())

    editor.on_call = lambda: result.done() or asyncio.run_coroutine_threadsafe(act(), loop).result()
    return result


def test_requests_with_the_same_options_share_a_call():
    answers, calls = run(
        lambda send, _: [send("bad", "rude"), send("cold", strength=1), send(), send("stale")]
    )
    assert answers == [["good", "friendly"], ["hot"], [], ["fresh"]]
    assert calls == [["bad", "rude", "stale"], ["cold"]]


def test_a_request_that_breaks_the_model_fails_alone():
    answers, calls = run(lambda send, _: map(send, ["bad", "poison", "rude", LONG + "poison is bad."]))
    assert calls[0] == ["bad", "poison", "rude"]
    assert answers == [["good"], ValueError, ["friendly"], ValueError]


def test_a_long_request_is_refused_as_a_short_one_is():
    assert run(lambda send, _: [send(LONG, to="polite")]) == ([RestyleError], [])


def test_a_short_request_waits_for_one_step_however_many_long_texts_there_are():
    def scenario(send, editor):
        async def short():
            return await (await sent)

        sent = during_first_call(editor, lambda: send("rude"))
        return [send(LONG), send(LONG), send(LONG), short()]

    answers, calls = run(scenario)
    assert calls[:3] == [["the"] * IN_LEAST_TURN, ["rude"], ["the"] * IN_LEAST_TURN]
    assert answers == [[LONG.replace("bad", "good").replace("cold", "hot")]] * 3 + [["friendly"]]


def test_long_requests_take_turns():
    _, calls = run(lambda send, _: [send(LONG), send(LONG.replace("The", "Our"))])
    assert [call[0] for call in calls] == ["the", "our"] * 4


def test_what_is_left_of_a_cancelled_request_is_dropped_and_frees_its_place(small_queue):
    def scenario(send, editor):
        def give_up():
            waiting = send("rude")
            asyncio.get_running_loop().call_soon(waiting.cancel)
            long.cancel()

        async def afterwards():
            await asyncio.wait([long])
            return await send(" " * small_queue)

        long = send(LONG)
        during_first_call(editor, give_up)
        return [long, afterwards()]

    (cancelled, blanks), calls = run(scenario)
    assert (cancelled, type(blanks), calls) == (asyncio.CancelledError, list, [["the"] * IN_LEAST_TURN])


def test_a_client_that_leaves_during_a_shared_call_does_not_harm_the_others():
    def scenario(send, editor):
        requests = [send("bad"), send("rude")]
        during_first_call(editor, requests[0].cancel)
        return requests

    assert run(scenario) == ([asyncio.CancelledError, ["friendly"]], [["bad", "rude"]])


@pytest.mark.parametrize(
    ("seconds", "sentences"),
    [(10, IN_LEAST_TURN), (TURN_SECONDS / 16, 16), (0, MOST_CHARACTERS // len(SENTENCE))],
)
def test_a_turn_is_sized_to_the_models_speed(seconds, sentences):
    _, calls = run(lambda send, _: [send(LONG * 10)], seconds)
    assert (len(calls[0]), max(map(len, calls))) == (IN_LEAST_TURN, sentences)


@pytest.mark.parametrize(("seconds", "sizes"), [(10, [20, 20, 20]), (0, [20, 40])])
def test_a_shared_call_is_sized_to_the_models_speed(seconds, sizes):
    _, calls = run(lambda send, _: map(send, [SENTENCE] * 60), seconds)
    assert list(map(len, calls)) == sizes


def test_the_queue_is_bounded_in_characters_too(small_queue):
    half = [" " * (small_queue // 2)]
    answers, _ = run(lambda send, _: [send(*half), send(*half), send("a")])
    assert answers == [half, half, Overloaded]


@pytest.mark.parametrize(
    "options", [{}, {"keep": ("dirty",), "min_quality": 0.1}, {"to": "Positive", "strength": 1.0}]
)
def test_texts_rewritten_in_steps_are_the_librarys(graft, options):
    letter = "Hi Zoë 🍕,\nThe soup was cold and the staff were rude. THE ROOM WAS DIRTY! It wasn’t good. Bye"
    texts = [letter, "", "The waiter was slow. The food was not good.", "The staff were friendly."]
    asked = Options(graft, **{"to": "positive", "strength": 0.5, "keep": ()} | options)
    steps, rewriting = asked.in_steps(texts, lambda: 1), 0
    while (step := advance(steps))[1] is None:
        rewriting += step[0] > 0
    assert rewriting > len(texts)
    found, expected = (
        [rewrite.to_dict(alternatives=True) for rewrite in rewrites]
        for rewrites in (step[1], asked.rewrite(texts))
    )
    assert found == expected
