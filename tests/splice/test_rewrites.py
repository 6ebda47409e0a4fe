"""From `init` to a rewrite, on made-up reviews in which each topic has its own praise and complaint."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from operating import change_settings, sample_rows, write_rows
from promises import check_promises, texts

import restyle
from restyle.artifacts import layout
from restyle.config.params import load_params
from restyle.errors import RestyleError
from restyle.tasks import checker, index, needs, preprocess, train, transfer
from restyle.workspace import creating

TOPICS = [
    ("送餐 配送 速度 快递 物流 发货 出餐 行动", "慢", "快"),
    ("服务 态度 老板 客服 店员 师傅 经理 脾气", "差", "好"),
    ("米饭 面条 牛肉 豆腐 鸡蛋 包子 蔬菜 土豆", "难吃", "美味"),
    ("价格 套餐 单价 运费 价钱 收费 售价 费用", "贵", "便宜"),
]
ASIDES = ["今天下雨", "我在公司", "给同事订的", "中午点的", "", "", ""]
PIECES = [
    "送餐",
    "很慢",
    "面条",
    "很难吃",
    "贵",
    "，",
    "。",
    " ",
    " ",
    "\n",
    "12:30",
    "{name}",
    "😕",
    "ok",
    "**",
]

chinese = st.lists(st.sampled_from(PIECES), max_size=10).map("".join)


def reviews(count):
    draw = random.Random(0)
    for number in range(count):
        clauses = [
            draw.choice(nouns.split()) + draw.choice(["很", "非常", "特别", "真"]) + words[number % 2]
            for nouns, *words in draw.sample(TOPICS, draw.randint(1, 3))
        ]
        yield (
            "，".join(filter(None, [draw.choice(ASIDES), *clauses])) + "。",
            ("negative", "positive")[number % 2],
        )


def trained(folder, rows):
    write_rows(folder / "rows.csv", rows)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(creating, "initialise_repository", lambda root: None)
        creating.create_workspace(folder / "w", files=[folder / "rows.csv"], preset="quick", keeps="topic")
        patch.chdir(folder / "w")
        changes = {
            "systems": {"splice": {"method": "splice", "vectors": None}},
            "variants": {},
            "release.system": "splice",
            "presets.quick.checker.vectors": None,
            "presets.quick.checker.budget.steps": 20,
            "checking.leave_alone": False,
        }
        change_settings(folder / "w", changes)
        params = load_params()
        for stage, *names in [
            [preprocess],
            [checker],
            *([stage, "splice"] for stage in (needs, index, train, transfer)),
        ]:
            stage.run(params, *names)
    return restyle.load(folder / "w" / layout.MODELS / "splice")


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return trained(tmp_path_factory.mktemp("chinese"), list(reviews(1500)))


def test_every_clause_is_turned_by_a_word_that_suits_its_topic(model):
    rewrite = model.transfer("配送非常慢，面条很难吃，态度特别差！", "positive")
    assert (rewrite.text, rewrite.status) == ("配送非常快，面条很美味，态度特别好！", "changed")
    assert all(edit.new in edit.evidence[0] for edit in rewrite.edits)


def test_a_clause_that_has_the_style_stays(model):
    assert model.transfer("送餐很快，价格很贵。", "positive").text == "送餐很快，价格很便宜。"


def test_an_unknown_topic_a_number_and_a_kept_phrase_stay(model):
    assert model.transfer("3份饺子很难吃。", "positive").text == "3份饺子很美味。"
    assert "很慢" in model.transfer("送餐很慢，价格很贵。", "positive", keep=["很慢"]).text


@pytest.mark.parametrize("joint", [" ", "\u3000", "~", "、"])
def test_a_space_or_any_mark_does_as_a_comma_does(model, joint):
    usual = model.transfer("配送非常慢，面条很难吃，价格很贵", "positive")
    rewrite = model.transfer(usual.source.replace("，", joint), "positive")
    assert (rewrite.text, rewrite.quality) == (usual.text.replace("，", joint), usual.quality)


def test_a_corpus_with_spaces_for_commas_teaches_the_same_clauses(tmp_path, model):
    spaced = trained(tmp_path, [(text.replace("，", " "), label) for text, label in reviews(1500)])
    ours, theirs = (
        {clause.words for clause in each._engine.rewriter.editor._trained.clauses} for each in (spaced, model)
    )
    assert len(ours & theirs) > 0.9 * len(ours | theirs)


def test_a_rewrite_that_drops_a_clause_is_not_called_changed(model):
    rewrite = model.transfer("配送非常慢面条很难吃价格很贵。", "positive")
    assert rewrite.status == "failed" or all(word in rewrite.text for word in ("配送", "面条", "价格"))


@pytest.mark.parametrize("aside", ["12:30", "{name}"])
def test_a_protected_clause_costs_nothing(model, aside):
    assert (
        model.transfer(f"送餐很慢，{aside}", "positive").quality
        == model.transfer("送餐很慢", "positive").quality
    )


@settings(max_examples=40)
@given(
    batch=st.lists(chinese | st.tuples(chinese, texts).map(" ".join), max_size=3),
    strength=st.sampled_from([0, 1]),
)
def test_it_keeps_the_promises(model, batch, strength):
    check_promises(model, batch, strength)


def test_each_further_clause_lowers_the_quality(model):
    one, two = (model.transfer(text, "negative").quality for text in ("送餐很快。", "送餐很快，价格很便宜。"))
    assert two == pytest.approx(one * model.transfer("价格很便宜。", "negative").quality, abs=0.002)


def test_more_strength_changes_more_clauses(model):
    text = "今天下雨，送餐很慢，我在公司。"
    weak, strong = (model.transfer(text, "positive", strength=strength) for strength in (0, 1))
    assert weak.text == "今天下雨，送餐很快，我在公司。"
    assert len(strong.steps) > len(weak.steps)


def test_a_third_style(tmp_path):
    plain = [(text.replace("慢", "一般").replace("差", "普通"), "plain") for text, _ in reviews(3000)]
    rows = [*reviews(1000), *(row for row in plain[::2] if not {"难", "贵"} & {*row[0]})]
    assert trained(tmp_path, rows).transfer("送餐很快。", "plain").text == "送餐很一般。"


def test_a_corpus_with_no_short_clause_is_refused(tmp_path):
    rows = [(text.replace("，", "").replace("。", "就是这样" * 10), label) for text, label in reviews(600)]
    with pytest.raises(RestyleError, match="splice needs clauses of at most 16 words"):
        trained(tmp_path, rows)


def test_and_so_is_one_in_english(tmp_path):
    with pytest.raises(RestyleError, match="use graft"):
        trained(tmp_path, sample_rows(400))
