import asyncio

from restyle.server.batching import (
    MAX_QUEUED_CHARACTERS,
    TURN_CHARACTERS,
    Abandoned,
    Batcher,
    Options,
    Overloaded,
)


class Echo:
    def __init__(self):
        self.calls = []

    def transfer_many(self, texts, to, strength, keep, min_quality):
        self.calls.append(list(texts))
        if "poison" in texts:
            raise ValueError
        return [f"{text}>{to}" for text in texts]


def send(*requests, left=False):
    """Send (texts, style) requests at once. Gives their answers, or errors, and the calls to the model."""
    model = Echo()

    async def has_left():
        return left

    async def main():
        batcher = Batcher()
        running = asyncio.create_task(batcher.run())
        answers = [batcher.rewrite(texts, Options(model, to, 0.5, ()), has_left) for texts, to in requests]
        answers = await asyncio.gather(*answers, return_exceptions=True)
        running.cancel()
        return answers

    return asyncio.run(main()), model.calls


def test_requests_with_the_same_options_share_a_call():
    answers, calls = send((["a", "b"], "x"), (["c"], "y"), ([], "x"), (["d"], "x"))
    assert answers == [["a>x", "b>x"], ["c>y"], [], ["d>x"]]
    assert calls == [["a", "b", "d"], ["c"]]


def test_a_request_that_breaks_the_model_fails_alone():
    (before, broken, after), calls = send((["a"], "x"), (["poison"], "x"), (["b"], "x"))
    assert calls[0] == ["a", "poison", "b"]
    assert (before, type(broken), after) == (["a>x"], ValueError, ["b>x"])


def test_a_small_request_does_not_wait_for_all_of_a_large_one():
    large = [letter * TURN_CHARACTERS for letter in "abc"]
    answers, calls = send((large, "x"), (["small"], "y"))
    assert answers[0] == [f"{text}>x" for text in large]
    assert calls[1] == ["small"]


def test_work_for_a_client_that_has_left_is_dropped():
    [answer], calls = send((["a" * TURN_CHARACTERS] * 3, "x"), left=True)
    assert (type(answer), len(calls)) == (Abandoned, 1)


def test_the_queue_is_bounded_in_characters_too():
    half = ["a" * (MAX_QUEUED_CHARACTERS // 2)]
    answers, _ = send((half, "x"), (half, "x"), (["a"], "x"))
    assert [type(answer) for answer in answers] == [list, list, Overloaded]
