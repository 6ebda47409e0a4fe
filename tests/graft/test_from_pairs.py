"""From `init` to a rewrite, in a script without spaces, with the pairs as graft's only teacher."""

from itertools import product

import restyle
from restyle.tasks import checker, index, needs, preprocess, pretrain, train, transfer
from restyle.workspace import creating, layout
from restyle.workspace.editing import with_values
from restyle.workspace.params import load_params

DISHES = ["米饭", "饺子", "面条", "牛肉", "豆腐", "咖啡"]


def test_it_learns_the_pairs_edits_and_no_others(tmp_path, monkeypatch):
    monkeypatch.setattr(creating, "initialise_repository", lambda root: None)
    topics = [f"{a}，{b}，{c}" for a, b, c in product(DISHES, repeat=3)]
    rows = "".join(f"你的{own}到了。谢谢你！,您的{own}到了。谢谢您！\n" for own in topics)
    (tmp_path / "pairs.csv").write_text(f"plain,polite\n{rows}", encoding="utf-8")
    creating.create_workspace(tmp_path / "w", pairs=[tmp_path / "pairs.csv"], preset="quick")
    monkeypatch.chdir(tmp_path / "w")
    small = {
        ("graft", "vectors"): None,
        ("graft", "from_pairs", "steps"): 150,
        ("checker", "vectors"): None,
        ("checker", "budget", "steps"): 20,
    }
    changes = {("presets", "quick", *key): value for key, value in small.items()}
    layout.PARAMS.write_text(with_values(layout.PARAMS.read_text(), changes))
    params = load_params()
    for stage, *names in [
        *([preprocess], [pretrain, "forward"], [pretrain, "backward"], [checker]),
        *([stage, "graft"] for stage in (needs, index, train, transfer)),
    ]:
        stage.run(params, *names)
    rewrite = restyle.load(layout.MODELS / "graft").transfer("你的咖啡，2个饺子到了。", "polite")
    assert rewrite.text == "您的咖啡，2个饺子到了。"
