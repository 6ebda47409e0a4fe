"""Train one judge: `style` (BERT), `ngram` (a Kneser-Ney model of each style) or `extra NAME`."""

from __future__ import annotations

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from restyle.artifacts import layout
from restyle.artifacts.disk import atomic, write_json
from restyle.artifacts.parquet import read_table, write_table
from restyle.artifacts.schemas.corpus import SENTENCES, read_language, read_styles, read_targets
from restyle.artifacts.schemas.scores import WORD_COUNTS
from restyle.artifacts.schemas.training import CURVES
from restyle.config.params import Params
from restyle.metrics import facts
from restyle.metrics.kneser_ney import write_arpa
from restyle.runtime import progress
from restyle.settings import Budget
from restyle.tasks.costs import record_cost
from restyle.text.counting import language_in
from restyle.text.languages import ENGLISH, language_named
from restyle.text.styles import ORIGINAL
from restyle.text.wording import Wording

if TYPE_CHECKING:
    from restyle.metrics.style import StyleJudge

_INPUTS = (layout.STYLES, layout.JUDGE_TRAIN)
_DEV_SENTENCES = 2000  # of each style
_ENOUGH_FOR_A_JUDGE, _FEWEST_EXAMPLES, _STAND_IN_SENTENCES = 100, 5, 300  # likewise
_LEAST_CASED = 0.01  # of the sentences


def run(params: Params, kind: str, *name: str) -> None:
    styles = read_styles()
    train = {facts.STYLE: _style, facts.NGRAM: _ngram, facts.EXTRA: _extra}[kind]
    with atomic(layout.JUDGES.joinpath(kind, *name)) as folder:
        folder.mkdir()
        train(params, styles, folder, *name)  # type: ignore[operator]


def _ngram(params: Params, styles: list[str], folder: Path) -> None:
    config = params.judges.ngram
    table = _sample(layout.JUDGE_TRAIN, styles, config.sentences)
    rows, code = [], read_language()
    treebank = language_named(code).treebank
    if code:
        write_json(folder / facts.LANGUAGE, code)
    for number, style in enumerate(progress.track(styles, "judges-ngram", len(styles))):
        sentences = table.filter(pc.field("style") == style)
        has_enough = not params.is_small_start or len(sentences) >= _ENOUGH_FOR_A_JUDGE
        texts = [treebank(text) for text in (sentences if has_enough else table)["text"].to_pylist()]
        write_arpa(map(str.split, texts), config.order, folder / facts.arpa_name(number))
        counts = Counter(word for text in texts for word in text.split())
        rows += [{"style": style, "word": word, "count": count} for word, count in counts.items()]
    write_table(folder / facts.COUNTS, WORD_COUNTS, rows)
    write_table(layout.CURVES / "judges-ngram.parquet", CURVES, [])  # as every judge has, though it is empty
    record_cost("judges-ngram")


# The neural judges import torch themselves, so that the n-gram stage does without it.
def _style(params: Params, styles: list[str], folder: Path) -> None:
    from restyle.metrics.style import TransformerJudge
    from restyle.tasks.resumable import resumable

    counts = Counter(read_table(layout.JUDGE_TRAIN, SENTENCES)["style"].to_pylist())
    if params.is_small_start and min(counts[style] for style in styles) < _ENOUGH_FOR_A_JUDGE:
        _stand_in(params, styles, folder)
        return
    config, cased = params.judges.style, _is_cased(styles)
    with resumable("judges-style", params, config, _INPUTS) as training:
        sentences, labels = _training_set(styles, config.budget)
        judge = TransformerJudge.fine_tune(
            config.model,
            styles,
            sentences,
            labels,
            config.budget,
            training,
            cased=cased,
            layers=config.layers,
        )
        judge.save(folder)
        _record_accuracy(judge, config.model, styles, folder, cased)


def _stand_in(params: Params, styles: list[str], folder: Path) -> None:
    table = _sample(layout.JUDGE_TRAIN, styles, _STAND_IN_SENTENCES)
    texts = {style: table.filter(pc.field("style") == style)["text"].to_pylist() for style in styles}
    found: dict[str, object] = {"model": "none", "stand_in": facts.BY_CHANGE, "dev_accuracy": None}
    if all(len(examples) >= _FEWEST_EXAMPLES for examples in texts.values()):
        import torch

        from restyle.metrics.few_examples import ExampleJudge
        from restyle.runtime.devices import choose_device, repeatable

        torch.set_num_threads(params.threads)
        if len(styles) > 2 and ORIGINAL not in read_targets():  # texts with no label may be of any style
            texts = {style: [] if style == ORIGINAL else texts[style] for style in styles}
        models = params.evaluation.models
        model = models.words if language_in(table, read_language()) is ENGLISH else models.multilingual
        judge, accuracy = ExampleJudge.fitted(
            model, list(texts.values()), repeatable(choose_device(params.device))
        )
        judge.save(folder)
        fewest = min(filter(None, map(len, texts.values())))
        found = {"model": model, "stand_in": facts.BY_EXAMPLES, "dev_accuracy": accuracy, "fewest": fewest}
    write_json(folder / facts.FACTS, {"format": 1, "styles": styles} | found)
    write_table(layout.CURVES / "judges-style.parquet", CURVES, [])
    record_cost("judges-style")
    print(facts.describe_stand_in(facts.judge_facts(folder.parent, folder.name)))


def _extra(params: Params, styles: list[str], folder: Path, name: str) -> None:
    from restyle.metrics.extra import load_extra_judge
    from restyle.metrics.textcnn import TextCNN
    from restyle.tasks.resumable import resumable

    config, cased = params.evaluation.extra_judges[name], _is_cased(styles)
    with resumable(f"judges-extra-{name}", params, config, _INPUTS) as training:
        if budget := config.textcnn:
            TextCNN.trained(len(styles), *_training_set(styles, budget), budget, training).save(folder)
        judge = load_extra_judge(folder, config, styles, training.device, cased=cased)
        _record_accuracy(judge, config.model or "TextCNN", styles, folder, cased)


def _record_accuracy(judge: StyleJudge, model: str, styles: list[str], folder: Path, cased: bool) -> None:
    sentences, labels = _labelled(_sample(layout.JUDGE_DEV, styles, _DEV_SENTENCES), styles)
    accuracy = 100 * float(np.mean(judge.probabilities(sentences).argmax(1) == labels))
    found = {"model": model, "styles": styles, "dev_accuracy": accuracy, "dev_sentences": len(labels)}
    write_json(folder / facts.FACTS, {"format": 1, "cased": cased} | found)
    warning = ", which is weak: read its scores with care" if accuracy < facts.WEAK_BELOW else ""
    print(f"The style judge {model} is right on {accuracy:.1f}% of the dev sentences{warning}.")


def _is_cased(styles: list[str]) -> bool:
    """Whether the corpus kept its capitals. If not, a judge cannot learn them and reads lower-case tokens."""
    texts = _sample(layout.JUDGE_TRAIN, styles, _DEV_SENTENCES)["text"].to_pylist()
    return sum(text != text.lower() for text in texts) >= _LEAST_CASED * len(texts)


def _training_set(styles: list[str], budget: Budget) -> tuple[list[Wording], list[int]]:
    """No more of the corpus than the budget can read."""
    return _labelled(_sample(layout.JUDGE_TRAIN, styles, max(1, budget.steps) * budget.batch), styles)


def _labelled(table: pa.Table, styles: list[str]) -> tuple[list[Wording], list[int]]:
    labels = [styles.index(style) for style in table["style"].to_pylist()]
    return list(map(Wording, table["text"].to_pylist(), map(tuple, table["words"].to_pylist()))), labels


def _sample(path: Path, styles: list[str], most: int) -> pa.Table:
    """At most `most` sentences of each style, evenly spaced and in their order."""
    table = read_table(path, SENTENCES)
    chosen = []
    for style in styles:
        rows = np.flatnonzero(pc.equal(table["style"], style).to_numpy())
        chosen.append(rows[np.linspace(0, len(rows) - 1, min(most, len(rows))).round().astype(int)])
    return table.take(np.sort(np.concatenate(chosen)))
