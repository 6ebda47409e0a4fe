"""How `init` names a corpus's language, and what follows from it."""

from itertools import product
from pathlib import Path

import pyarrow as pa
import pytest
import yaml

from restyle.artifacts import layout
from restyle.artifacts.schemas.corpus import read_cases, read_language
from restyle.cli.serve import _default_models
from restyle.config.editing import with_values
from restyle.config.params import checked, load_params, read_params
from restyle.corpora.preparing import describe
from restyle.errors import RestyleError
from restyle.releases.seen import record_seen, unseen
from restyle.runtime.hub import knows_only_english, licence_of
from restyle.tasks import preprocess
from restyle.text.languages import language_named
from restyle.text.languages.identifying import code_of
from restyle.text.tokens import words
from restyle.workspace import creating, doctor
from restyle.workspace.language import detected
from restyle.workspace.upgrading import upgrade

GERMAN = "Wir haben lange auf das Essen gewartet, und die Suppe war kalt."
DISHES = ["米饭", "饺子", "面条", "牛肉", "豆腐", "咖啡"]


def detect(texts):
    return detected(pa.Table.from_pylist([{"text": text, "words": words(text)} for text in texts]))


@pytest.mark.parametrize(
    ("texts", "code"),
    [
        (["lol u r so right", "just do it", "omg nooo"], "en"),
        (["Great food, friendly staff.", "Worst pizza ever."], "en"),
        (["Суп был холодным.", "Ужасно"], "ru"),
        (["スープは冷たかった。", "最悪"], "ja"),
        (["อาหารไม่อร่อย"], "th"),
    ],
)
def test_detection(texts, code):
    assert detect(texts) == (code, [])


def test_a_second_language_gets_a_warning():
    code, (warning,) = detect([GERMAN] * 6 + ["They said that the soup was very cold when they got it."] * 4)
    assert code == "de"
    assert "40% of the sentences seem to be in English" in warning


def test_a_language_is_given_by_code_tag_or_name():
    assert [code_of(word) for word in ("DE", "pt-BR", " thai", "zh_Hant", "ga")] == [
        "de",
        "pt",
        "th",
        "zh",
        "ga",
    ]
    with pytest.raises(RestyleError, match=r"no language 'Germn'; did you mean German \(de\)"):
        code_of("Germn")


@pytest.fixture
def made(tmp_path, monkeypatch, write_csv):
    monkeypatch.setattr(creating, "initialise_repository", lambda root: None)

    def made(paired=False, **options):
        topics = [f"这家店的{a}和{b}还有{c}" for a, b, c in product(DISHES, repeat=3)]
        sides = [(f"{word}都不新鲜。", f"{word}都很好吃。") for word in topics]
        rows = [(text, label) for pair in sides for text, label in zip(pair, "差好", strict=True)]
        files = {"pairs": [write_csv(sides, header="差好")]} if paired else {"files": [write_csv(rows)]}
        summary, _ = creating.create_workspace(tmp_path / "w", **files, **options)
        monkeypatch.chdir(tmp_path / "w")
        return describe(summary), load_params()

    return made


def test_chinese_is_named_cut_into_words_and_given_models_that_know_it(made):
    said, params = made()
    assert "Language: Chinese (zh)" in said
    preprocess.run(params)
    assert read_language() == "zh"
    assert "Vocabulary: 1" in said  # not one word for each sentence
    for preset in ("quick", "standard", "paper"):
        chosen = checked(read_params() | {"preset": preset})
        systems = {
            chosen.checker.vectors,
            chosen.method_config("graft").vectors,
        }
        judges = {chosen.judges.style.model, chosen.evaluation.models.multilingual}
        assert systems.isdisjoint(judges)
        assert all(licence_of(name) and not knows_only_english(name) for name in systems | judges)
    assert params.training_of("graft").from_pairs is None
    assert doctor._language(params) == ("ok", "language", "Chinese (zh)")

    record_seen([layout.DEV], seen := layout.DEV.with_name("seen.parquet"))
    sources = [read_cases(path)[0].source for path in (layout.DEV_CASES, layout.TEST_CASES)]
    assert unseen(sources, [seen], language_named("zh")) == [False, True]


@pytest.mark.parametrize(
    ("options", "system"),
    [
        ({"label_as": {"差": "Negative", "好": "Positive"}, "preset": "standard"}, "recast"),
        ({"label_as": {"差": "Negative", "好": "Positive"}, "preset": "quick"}, "graft"),
        ({"keeps": "topic"}, "graft"),
        ({"keeps": "topic", "paired": True}, "recast"),
    ],
)
def test_chinese_gets_recast_where_it_has_something_to_learn_from(made, options, system):
    _, params = made(**options)
    assert params.release.system == system
    assert "graft" in params.systems


def test_a_stored_workspace_of_splices_still_serves_that_model(made):
    made()
    raw = yaml.safe_load((layout.PACKAGE / "config/format_1/1-793c6a4.yaml").read_text())
    raw["data"] |= {"benchmark": None, "language": "zh"}
    raw["systems"]["splice"], raw["release"]["system"] = {"method": "splice"}, "splice"
    layout.PARAMS.write_text(yaml.safe_dump(raw))
    assert upgrade(Path()).method_of("splice") == "recast"
    assert _default_models()[1] == layout.MODELS / "splice"


def test_the_users_word_is_taken_and_graft_follows_their_pairs(made):
    said, params = made(paired=True, language="Cantonese")
    assert "Language: Cantonese (yue)" in said
    assert params.training_of("graft").from_pairs


def test_a_language_set_later_is_checked(made):
    made(language="en")

    def with_language(value, changes=()):
        changes = {("data", "language"): value} | dict(changes)
        layout.PARAMS.write_text(with_values(layout.PARAMS.read_text(), changes))
        return load_params()

    assert doctor._language(with_language("zh")).level == "ok"  # the default models follow the language
    pinned = {("presets", "standard", "judges", "style", "model"): "google/bert_uncased_L-2_H-128_A-2"}
    assert "know only English: google/bert_uncased" in doctor._language(with_language("zh", pinned)).text
    with pytest.raises(RestyleError, match=r"data\.language: must be a language's code"):
        with_language("Chinese")
