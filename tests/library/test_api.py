import json
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
from fake_model import OPPOSITES, TableRewriter, editing

import restyle
from restyle import RestyleError
from restyle.limits import BATCH
from restyle.rewriting.confidence import fit_temperature
from restyle.text.words import MAX_WORDS, Draft


@pytest.mark.parametrize(
    ("text", "expected", "status"),
    [
        ("The staff at Zanzibar Grill were RUDE.", "The staff at Zanzibar Grill were FRIENDLY.", "changed"),
        (
            "Paid $12.50 on 3/4 and it was bad 😕  See https://example.com/bad?x=1",
            "Paid $12.50 on 3/4 and it was good 😕  See https://example.com/bad?x=1",
            "changed",
        ),
        (
            "Hi {name}, the soup was awful.\r\nThe bread was stale.",
            "Hi {name}, the soup was great.\r\nThe bread was fresh.",
            "changed",
        ),
        ("The food was great.", None, "already"),
        ("Great, friendly staff but awful food.", "Great, friendly staff but great food.", "changed"),
        ("We went on foot. The soup was cold.", "We went on foot. The soup was hot.", "changed"),
        ("We went on foot. The soup was great.", None, "already"),
        ("We went on foot.", None, "failed"),
        ("12.50 😕", None, "failed"),
        ("", None, "already"),
        (" \n", None, "already"),
    ],
)
def test_text_and_status(model, text, expected, status):
    rewrite = model.transfer(text, to="positive")
    assert (rewrite.source, rewrite.text, rewrite.status) == (text, expected or text, status)


@pytest.mark.parametrize("text", ["Awful and rude staff. Cold soup.", "Awful, rude staff, cold soup."])
def test_a_part_left_in_the_old_style_fails_the_text(model, text):
    rewrite = model.transfer(text, "positive", keep=["cold"])
    assert rewrite.text.startswith("Great")
    assert (rewrite.status, rewrite.confidence) == ("failed", 0.002)


def test_strength_reaches_the_method(model):
    assert model.transfer("Awful.", "positive", strength=0).status == "failed"


def test_a_style_may_be_in_another_letter_case(model):
    assert model.transfer("Awful.", " POSITIVE").target == "positive"


def test_a_text_at_the_limit_goes_to_the_method_in_bounded_pieces():
    class Watched(TableRewriter):
        def rewrite(self, requests, strength):
            assert len(requests) <= BATCH
            assert all(0 < len(request.words) <= MAX_WORDS for request in requests)
            return super().rewrite(requests, strength)

    model = editing(Watched(OPPOSITES))
    text = "bad " * 25_000
    assert model.transfer(text, "positive").text == text.replace("bad", "good")


def test_the_source_style_is_the_likeliest_other_than_the_target():
    seen = []

    class Fixed:
        def style_logits(self, sentences):
            return torch.tensor([[0.0, 1.0, 0.5]] * len(sentences))

        def rewrite(self, requests, strength):
            seen.extend((request.source, request.target) for request in requests)
            return [Draft()] * len(requests)

    model = editing(Fixed(), "abc")
    for style in "abc":
        model.transfer("soup", style)
    assert seen == [(1, 0), (2, 1), (1, 2)]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda m: m.transfer("a", "happy"), "no style 'happy'; it has 'negative', 'positive'"),
        (lambda m: m.transfer_many([], None), "name the style to rewrite into: 'negative', 'positive'"),
        (lambda m: m.transfer("a", "positive", strength=1.5), "from 0 to 1, not 1.5"),
        (lambda m: m.transfer("a", "positive", strength=float("nan")), "from 0 to 1"),
        (lambda m: m.transfer("a", "positive", strength="high"), "from 0 to 1"),
        (lambda m: m.transfer("a", "positive", keep="soup"), r"not one string: write \['soup'\]"),
        (lambda m: m.transfer("a", "positive", keep=[1]), r"keep\[0\] must be a string"),
        (lambda m: m.transfer(None, "positive"), "must be a string, not NoneType"),
        (lambda m: m.transfer("a" * 100_001, "positive"), "limit of 100,000"),
        (lambda m: m.transfer_many("soup", "positive"), "not one string"),
        (
            lambda m: m.transfer_many(["a", float("nan")], "positive"),
            r"texts\[1\] must be a string, not float",
        ),
    ],
)
def test_mistakes_are_named(model, call, message):
    with pytest.raises(RestyleError, match=message):
        call(model)


def test_threads_may_share_a_model(model):
    texts = [f"Soup {index} was awful." for index in range(40)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(model.transfer, texts, ["positive"] * 40)) == model.transfer_many(
            texts, "positive"
        )


def test_a_rewrite_survives_json(model):
    rewrite = model.transfer("An awful meal.", "positive")
    assert restyle.Rewrite.from_dict(json.loads(json.dumps(rewrite.to_dict()))) == rewrite


def test_calibration_finds_the_temperature_that_made_the_labels():
    generator = torch.Generator().manual_seed(0)
    logits = 6 * torch.randn(5000, 3, generator=generator)
    styles = torch.multinomial((logits / 3).softmax(1), 1, generator=generator)[:, 0]
    assert fit_temperature(logits, styles) == pytest.approx(3, rel=0.1)


def test_a_small_faultless_dev_set_gives_no_certainty():
    logits, styles = torch.tensor([[9.0, 0.0]] * 20), torch.zeros(20, dtype=torch.long)
    assert (logits / fit_temperature(logits, styles)).softmax(1)[0, 0] == pytest.approx(21 / 22, abs=0.01)


def test_the_texts_may_come_from_the_same_model(model):
    turned = (model.transfer(text, "positive").text for text in ["It was bad."])
    assert [rewrite.text for rewrite in model.transfer_many(turned, "negative")] == ["It was bad."]
