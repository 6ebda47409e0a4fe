"""A checker that is really trained, on the sample, beside methods that say what the test tells them to."""

from contextlib import chdir

import pytest
import torch
from fake_model import OPPOSITES, STYLES, TableRewriter, editing, lexicon
from hypothesis import given, settings
from hypothesis import strategies as st
from operating import ROOT

import restyle
from restyle.artifacts import layout
from restyle.artifacts.schemas.corpus import Case
from restyle.config.params import load_params
from restyle.errors import Unavailable
from restyle.method import Candidate
from restyle.metrics.cases import attempt_cases, rewrite_noting_withheld
from restyle.quality.checker import Checker
from restyle.quality.encoder import SentenceEncoder
from restyle.rewriting.cascade import Cascade
from restyle.rewriting.confidence import StyleScore
from restyle.rewriting.folder import Manifest
from restyle.tasks import checker, preprocess

GOOD, BROKEN = "The staff were friendly.", "The friendly were friendly the."
REWRITES = {
    "The staff were rude.": [GOOD],
    "The staff were so rude.": [BROKEN],
    "The bread was stale.": ["Fresh bread the was was.", "The bread was fresh."],
    "We had the soup.": ["We had great the soup."],
    "Yours, Maria Lopez": ["Yours, great Maria Lopez"],
    "La soupe était vraiment awful.": ["La soupe était vraiment great."],
    "The staff were rude and the bread was stale.": ["The staff were friendly and the bread was stale."],
}


class Scripted:
    long_sentences = False

    def style_logits(self, sentences):
        return TableRewriter(OPPOSITES).style_logits([sentence.words for sentence in sentences])

    def rewrite(self, passages, strength):
        return [[Candidate(text) for text in REWRITES.get(passage.text, ())] for passage in passages]


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    params = load_params(ROOT / "params.yaml")
    params.presets[params.preset]["checker"]["vectors"] = None
    with chdir(tmp_path_factory.mktemp("checker")):
        preprocess.run(params)
        checker.run(params)
        return SentenceEncoder(layout.CHECKER, torch.device("cpu"))


def checked(encoder, targets=STYLES, **checking):
    manifest = Manifest("fake", list(STYLES), {}, 1.0, {}, list(targets), checking)
    return restyle.Model(manifest, Scripted(), lexicon(), encoder)


@pytest.fixture(scope="module")
def positive(encoder):
    model = checked(encoder)
    return lambda text, **options: model.transfer(text, "positive", **options)


def test_a_good_rewrite_is_changed_and_a_broken_one_fails_with_its_best_attempt(positive):
    good, broken = positive("The staff were rude."), positive("The staff were so rude.")
    assert (good.text, good.status, good.problems) == (GOOD, "changed", ())
    assert (broken.text, broken.status, broken.problems) == (BROKEN, "failed", ("fluency",))
    assert broken.confidence > 0.9 and broken.quality < 0.3 < 0.7 < good.quality


def test_half_done_work_fails_for_its_style(positive):
    rewrite = positive("The staff were rude and the bread was stale.")
    assert (rewrite.status, rewrite.problems[0]) == ("failed", "style")


def test_it_passes_over_a_methods_first_candidate_if_it_has_read_enough(positive, encoder, monkeypatch):
    assert positive("The bread was stale.").text == "The bread was fresh."
    monkeypatch.setattr(encoder, "is_well_read", False)
    assert positive("The bread was stale.").text == REWRITES["The bread was stale."][0]


def test_it_chooses_among_whole_sentences_however_little_it_has_read(positive, encoder, monkeypatch):
    whole = [Candidate(text, nll=1.0) for text in REWRITES["The bread was stale."]]
    monkeypatch.setattr(Scripted, "rewrite", lambda *_: [whole])
    monkeypatch.setattr(encoder, "is_well_read", False)
    assert positive("The bread was stale.").text == "The bread was fresh."


def test_a_plain_fact_is_not_turned_however_sure_its_rewriter_is(positive, encoder, monkeypatch):
    sure = Candidate("We had the great soup.", nll=0.0, odds=5.0)
    monkeypatch.setattr(Scripted, "rewrite", lambda *_: [[sure]])
    assert positive("We had the soup.").edits == ()
    assert positive("We had the awful soup.").text == sure.text
    assert checked(encoder, leave_alone=False).transfer("We had the soup.", "positive").text == sure.text
    monkeypatch.setattr(Checker, "_strongest_word", lambda *_: 0.0)  # as where a phrase carries the style
    assert positive("We had the awful soup.").text == sure.text


def test_a_sentence_with_nothing_to_turn_is_left_alone_also_in_a_letter(positive, encoder):
    alone = positive("We had the soup.")
    assert (alone.edits, alone.status, alone.quality, alone.problems) == ((), "failed", 0, ("neutral",))
    letter = positive("We had the soup. The staff were rude.\n\nYours, Maria Lopez")
    assert (letter.text, letter.status) == (f"We had the soup. {GOOD}\n\nYours, Maria Lopez", "changed")
    assert letter.quality == positive("The staff were rude.").quality
    assert checked(encoder, leave_alone=False).transfer("We had the soup.", "positive").edits


def test_a_texts_quality_is_that_of_its_worst_changed_sentence(positive):
    both = positive("The staff were rude. The staff were so rude.")
    assert (both.quality, both.status) == (positive("The staff were so rude.").quality, "failed")


def test_already_needs_a_word_of_the_target_style(positive, encoder):
    assert (positive(GOOD).status, positive(" ").status) == ("already", "already")
    credulous = checked(encoder)
    credulous._engine.rewriter.style_logits = lambda sentences: torch.tensor([[0.0, 9.0]] * len(sentences))
    threat = credulous.transfer("I will find you.", "positive")
    assert (threat.confidence, threat.status, threat.problems) == (1, "failed", ("neutral",))


@pytest.mark.parametrize("text", ["La soupe était vraiment awful.", "Суп был ужасный.", "Sehr lecker!"])
def test_of_another_language_it_cannot_tell(positive, text):
    rewrite = positive(text)
    assert (rewrite.text, rewrite.status, rewrite.problems) == (text, "failed", ("unfamiliar",))


@settings(max_examples=40)
@given(st.lists(st.sampled_from([*REWRITES, GOOD, "?!"]), max_size=4).map("\n".join), st.floats(0, 1))
def test_min_quality_changes_the_status_and_nothing_else(positive, text, least):
    lenient, found = positive(text, min_quality=0), positive(text, min_quality=least)
    assert (found.text, found.quality) == (lenient.text, lenient.quality)
    assert found.status == (lenient.status if found.quality >= least else "failed")
    assert found.problems or found.status != "failed"
    assert restyle.Rewrite.from_dict(found.to_dict()) == found


@pytest.mark.parametrize("value", [-0.1, 2, float("nan"), "0.5", True])
def test_a_wrong_min_quality_is_named(positive, value):
    with pytest.raises(restyle.RestyleError, match="min_quality must be a number from 0 to 1"):
        positive("Bad.", min_quality=value)


def test_a_model_without_a_checker_has_no_quality_to_hold_to():
    model = editing(TableRewriter(OPPOSITES))
    rewrite = model.transfer("Bad soup.", "positive", min_quality=0)
    assert (rewrite.status, rewrite.quality, rewrite.problems, model.min_quality) == (
        "changed",
        None,
        (),
        None,
    )
    with pytest.raises(restyle.RestyleError, match="has no checker"):
        model.transfer("Bad soup.", "positive", min_quality=0.5)


def test_a_model_offers_only_its_targets(encoder):
    model = checked(encoder, targets=["positive"])
    assert (model.styles, model.transfer("The staff were rude.", "positive").text) == (("positive",), GOOD)
    with pytest.raises(restyle.RestyleError, match="was not made to write 'Negative'; it has 'positive'"):
        model.transfer(GOOD, "Negative")


class Whole(Scripted):
    def rewrite(self, passages, strength):
        n_best_lists = super().rewrite(passages, strength)
        return [[candidate._replace(nll=9.0) for candidate in n_best] for n_best in n_best_lists]


def test_a_checker_that_cannot_tell_the_styles_leaves_whole_sentences_to_their_method(
    encoder, positive, monkeypatch
):
    model = restyle.Model(Manifest("fake", list(STYLES), {}, 1.0, {}, None, {}), Whole(), lexicon(), encoder)
    assert encoder.knows_styles
    assert not model.transfer("We had the soup.", "positive").edits
    assert model.transfer("The bread was stale.", "positive").text == "The bread was fresh."
    monkeypatch.setattr(encoder, "knows_styles", False)
    assert model.transfer("The bread was stale.", "positive").text == REWRITES["The bread was stale."][0]
    assert model.transfer("We had the soup.", "positive").edits
    assert not positive("We had the soup.").edits


class Costly(Scripted):
    def __init__(self, is_down=False):
        self.asked, self.is_down = [], is_down

    def rewrite(self, passages, strength):
        self.asked += [passage.text for passage in passages]
        if self.is_down:
            raise Unavailable("it is down")
        return [[Candidate(passage.text.replace("rude", "friendly"))] for passage in passages]


def cascade_to(costly, encoder):
    manifest = Manifest("cascade", list(STYLES), {}, 1.0, {}, checking={})
    return restyle.Model(manifest, Cascade({"cheap": Scripted(), "costly": costly}, 0.55), lexicon(), encoder)


def test_a_cascade_passes_on_only_the_sentences_that_the_checker_doubts(encoder):
    sure, doubted, costly = "The staff were rude.", "The staff were so rude.", Costly()
    found = cascade_to(costly, encoder).transfer_many(
        [sure, f"{sure} {doubted} Yours, Maria Lopez", GOOD], "positive"
    )
    assert [(rewrite.system, rewrite.status) for rewrite in found] == [
        ("cheap", "changed"),
        ("costly", "changed"),
        (None, "already"),
    ]
    assert found[1].text == f"{GOOD} The staff were so friendly. Yours, Maria Lopez"
    assert (found[1].steps[:2], costly.asked) == (("made by cheap", "made by costly"), [doubted])


def test_with_its_teacher_down_a_cascade_gives_the_best_so_far_and_waits_only_once(encoder):
    model = cascade_to(costly := Costly(is_down=True), encoder)
    for _ in range(2):
        found = model.transfer("The staff were so rude.", "positive")
        assert (found.text, found.status, found.system) == (BROKEN, "failed", "cheap")
        assert found.steps[-1] == "costly could not be asked"
    assert len(costly.asked) == 1


def outputs_and_attempts(model, sources):
    cases = [Case(source, "negative", "positive") for source in sources]
    rewrites, withheld = rewrite_noting_withheld(model, cases, "")
    attempts = attempt_cases(model, cases, rewrites, withheld, "")
    return [rewrite.text for rewrite in rewrites], [attempt.text for attempt in attempts]


def test_only_what_was_withheld_is_rewritten_again_for_its_attempt(encoder, monkeypatch):
    rude, soup, attempt = "The staff were rude.", "We had the soup.", "We had great the soup."
    asked, rewrite = [], Scripted.rewrite

    def recording(self, passages, strength):
        asked.extend(passage.text for passage in passages)
        return rewrite(self, passages, strength)

    monkeypatch.setattr(Scripted, "rewrite", recording)
    assert outputs_and_attempts(checked(encoder), [soup, rude]) == ([soup, GOOD], [attempt, GOOD])
    assert asked == [soup, rude, soup]
    asked.clear()
    assert outputs_and_attempts(checked(encoder, leave_alone=False), [soup]) == ([attempt], [attempt])
    assert asked == [soup]
    assert outputs_and_attempts(checked(encoder), [f"{rude} {soup}"]) == (
        [f"{GOOD} {soup}"],
        [f"{GOOD} {attempt}"],
    )


def test_a_cascades_attempt_asks_about_a_sentence_that_it_found_not_worth_passing_on(encoder, monkeypatch):
    plain, attempt = "We had the bread.", "We had the great bread."  # the first member offers nothing
    monkeypatch.setattr(Costly, "rewrite", lambda _, passages, __: [[Candidate(attempt)] for _ in passages])
    assert outputs_and_attempts(cascade_to(Costly(), encoder), [plain]) == ([plain], [attempt])


def written(encoder, monkeypatch, text, to, rewrites):
    """By a student that gives those rewrites of each sentence, and is sure of them."""

    def rewrite(_, passages, __):
        return [[Candidate(new, nll=0.1, odds=3.0) for new in rewrites.get(p.text, ())] for p in passages]

    monkeypatch.setattr(Scripted, "rewrite", rewrite)
    monkeypatch.setattr(Scripted, "style_logits", lambda _, sentences: encoder.style_logits(sentences))
    return checked(encoder).transfer(text, to)


@pytest.mark.parametrize(
    ("fact", "negated"),
    [
        ("The soup was not on our visit.", "The soup was on our visit."),
        ("We never came on Sunday.", "We came on Sunday."),
        ("The patio wasn't by the pool.", "The patio was by the pool."),
    ],
)
def test_a_fact_stays_beside_an_opinion_and_alone_is_not_vouched_for(encoder, monkeypatch, fact, negated):
    rewrites = {fact: [negated], "The staff were rude.": [GOOD]}
    beside = written(encoder, monkeypatch, f"The staff were rude. {fact}", "positive", rewrites)
    assert beside.text == f"{GOOD} {fact}"
    assert written(encoder, monkeypatch, fact, "positive", rewrites).status == "failed"


def test_an_opinion_may_lose_its_negator_and_the_fact_in_its_sentence_may_not(encoder, monkeypatch):
    source, kept = "The bread wasn't fresh, and we never came on Sunday.", "and we never came on Sunday."
    rewrites = {source: ["The bread was fresh, and we came on Sunday.", f"The bread was fresh, {kept}"]}
    assert written(encoder, monkeypatch, source, "positive", rewrites).text == rewrites[source][1]


@pytest.mark.parametrize("text", ["We have never had a bad salad.", "The soup was never really that awful."])
def test_a_double_negative_is_never_already_negative(encoder, monkeypatch, text):
    monkeypatch.setattr(Checker, "shows_target", lambda *_: True)
    monkeypatch.setattr(StyleScore, "sure", True)
    assert written(encoder, monkeypatch, text, "negative", {}).status == "failed"
    assert written(encoder, monkeypatch, "The soup was awful.", "negative", {}).status == "already"


def test_a_rewrite_with_less_of_the_style_than_its_source_is_withheld(encoder, monkeypatch):
    source = "The room was clean and the soup was cold."
    worse, better = source.replace("clean", "dirty"), source.replace("cold", "hot")
    assert written(encoder, monkeypatch, source, "positive", {source: [worse]}).text == source
    assert written(encoder, monkeypatch, source, "positive", {source: [better]}).text == better


def test_a_lone_word_is_replaced_only_if_its_style_is_plain_to_see(encoder, monkeypatch):
    def replaced(odds):
        monkeypatch.setattr(Checker, "_odds", lambda _, e: odds if e.ids[0] == cold else 9)
        return written(encoder, monkeypatch, "Cold", "positive", {"Cold": ["Hot"]}).text

    cold = encoder.vocabulary.encode(["cold"])[0]
    assert (replaced(-4), replaced(-9)) == ("Cold", "Hot")


@pytest.mark.parametrize(
    ("rating", "is_high"), [("5 stars", True), ("9/10", True), ("one star", False), ("2 out of 5", False)]
)
def test_a_rating_must_agree_with_the_new_style(encoder, monkeypatch, rating, is_high):
    bad, good = (f"The food was {word} and it was {rating}!" for word in ("awful", "great"))
    for source, new, to in ((bad, good, "positive"), (good, bad, "negative")):
        found = written(encoder, monkeypatch, source, to, {source: [new]})
        assert found.text == new
        assert (found.quality > 0.5) == (is_high == (to == "positive"))
        assert found.status == "failed" or found.quality > 0.5


@pytest.mark.parametrize("foreign", ["sehr schlecht", "vraiment très sale"])
def test_a_foreign_clause_stays_and_fails_its_text(encoder, monkeypatch, foreign):
    source, kept = f"The room was dirty, {foreign}.", f"The room was clean, {foreign}."
    garbled = kept.replace(foreign.split()[0], "delicious")
    found = written(encoder, monkeypatch, source, "positive", {source: [garbled, kept]})
    assert (found.text, found.status, found.problems[0]) == (kept, "failed", "unfamiliar")
    assert written(encoder, monkeypatch, source, "positive", {source: [garbled]}).text == source


@pytest.mark.parametrize("dish", ["jalapeño soufflé", "gochujang dolsot bibimbap jeongsik"])
def test_a_few_rare_words_do_not_make_a_plain_sentence_unfamiliar(encoder, monkeypatch, dish):
    source, new = (f"The {dish} was {word} 🙂 寿司" for word in ("awful", "great"))
    found = written(encoder, monkeypatch, source, "positive", {source: [new]})
    assert (found.text, found.status) == (new, "changed")


def test_a_classifier_that_cannot_tell_the_styles_fails_no_rewrite(encoder, monkeypatch):
    monkeypatch.setattr(Scripted, "style_logits", lambda _, each: torch.tensor([[1.0, 0.0]] * len(each)))
    assert checked(encoder).transfer("The staff were rude.", "positive", min_quality=0).problems == ("style",)
    monkeypatch.setattr(encoder, "knows_styles", False)
    assert checked(encoder).transfer("The staff were rude.", "positive", min_quality=0).status == "changed"
