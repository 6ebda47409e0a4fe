"""From `init` to a rewrite, outside English, with the pairs as graft's only teacher."""

from itertools import cycle, product

from operating import change_settings

import restyle
from restyle.artifacts import layout
from restyle.config.params import load_params
from restyle.tasks import checker, index, needs, preprocess, pretrain, train, transfer
from restyle.workspace import creating
from restyle.workspace.following_pairs import CHECKING

DISHES = ["米饭", "饺子", "面条", "牛肉", "豆腐", "咖啡"]
THINGS = ["ключи", "очки", "часы", "билеты", "книги", "письма"]
SMALL = {
    "checking": CHECKING,  # which `init` writes only where it picks graft
    "systems.graft.vectors": None,
    "systems.graft.from_pairs.steps": 150,
    "presets.quick.checker.vectors": None,
    "presets.quick.checker.budget.steps": 20,
}


def trained(rows, tmp_path, monkeypatch):
    monkeypatch.setattr(creating, "initialise_repository", lambda root: None)
    (tmp_path / "pairs.csv").write_text(f"plain,polite\n{''.join(rows)}", encoding="utf-8")
    creating.create_workspace(tmp_path / "w", pairs=[tmp_path / "pairs.csv"], preset="quick", keeps="meaning")
    monkeypatch.chdir(tmp_path / "w")
    change_settings(tmp_path / "w", SMALL)
    params = load_params()
    for stage, *names in [
        *([preprocess], [pretrain, "forward"], [pretrain, "backward"], [checker]),
        *([stage, "graft"] for stage in (needs, index, train, transfer)),
    ]:
        stage.run(params, *names)
    return restyle.load(layout.MODELS / "graft")


def test_it_learns_the_pairs_edits_and_no_others(tmp_path, monkeypatch):
    topics = [f"{a}，{b}，{c}" for a, b, c in product(DISHES, repeat=3)]
    rows = (f"你的{topic}到了。谢谢你！,您的{topic}到了。谢谢您！\n" for topic in topics)
    rewrite = trained(rows, tmp_path, monkeypatch).transfer("你的咖啡，2个饺子到了。", "polite")
    assert rewrite.text == "您的咖啡，2个饺子到了。"


def test_it_edits_a_form_of_a_word_that_no_pair_has(tmp_path, monkeypatch):
    things = [f"{a} и {b} и {c}" for a, b, c in product(THINGS, repeat=3)]
    insults = cycle(["дурацкие", "дурацкий", "дурацкая", "дурацкое"])
    rows = (f"Где {next(insults)} {thing}?,Где {thing}?\n" for thing in things)
    model = trained(rows, tmp_path, monkeypatch)
    assert model.transfer("Где дурацккие ключи и очки?", "polite").text == "Где ключи и очки?"
    assert "ключики" in model.transfer("Где ключики и очки?", "polite").text
