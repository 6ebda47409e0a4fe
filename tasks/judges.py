"""Train one judge: `style` (BERT), `ngram` (a Kneser-Ney model of each style) or `extra NAME`."""

from __future__ import annotations

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from restyle import layout, progress
from restyle.files import atomic, write_json
from restyle.metrics import facts
from restyle.metrics.kneser_ney import write_arpa
from restyle.models.rewriter import Words
from restyle.models.settings import Budget
from restyle.params import Params
from restyle.tables import read_table, write_table
from restyle.tables.corpus import SENTENCES, STYLES
from restyle.tables.scores import WORD_COUNTS
from restyle.tables.training import CURVES
from restyle.tasks.costs import record_cost
from restyle.text.tokens import treebank

if TYPE_CHECKING:
    from restyle.metrics.style import StyleJudge

_INPUTS = (layout.STYLES, layout.JUDGE_TRAIN)
_DEV_SENTENCES = 2000  # of each style


def run(params: Params, kind: str, *name: str) -> None:
    styles = read_table(layout.STYLES, STYLES)["style"].to_pylist()
    train = {facts.STYLE: _style, facts.NGRAM: _ngram, facts.EXTRA: _extra}[kind]
    with atomic(layout.JUDGES.joinpath(kind, *name)) as folder:
        folder.mkdir()
        train(params, styles, folder, *name)  # type: ignore[operator]


def _ngram(params: Params, styles: list[str], folder: Path) -> None:
    config = params.judges.ngram
    table = _sample(layout.JUDGE_TRAIN, styles, config.sentences)
    rows = []
    for number, style in enumerate(progress.track(styles, "judges-ngram", len(styles))):
        texts = [treebank(text) for text in table.filter(pc.field("style") == style)["text"].to_pylist()]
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

    config = params.judges.style
    with resumable("judges-style", params, config, _INPUTS) as training:
        sentences, labels = _training_set(styles, config.budget)
        judge = TransformerJudge.fine_tune(config.model, styles, sentences, labels, config.budget, training)
        judge.save(folder)
        _examine(judge, config.model, styles, folder)


def _extra(params: Params, styles: list[str], folder: Path, name: str) -> None:
    from restyle.metrics.judges import load_extra_judge
    from restyle.metrics.textcnn import TextCNN
    from restyle.tasks.resumable import resumable

    config = params.evaluation.extra_judges[name]
    with resumable(f"judges-extra-{name}", params, config, _INPUTS) as training:
        if budget := config.textcnn:
            TextCNN.trained(len(styles), *_training_set(styles, budget), budget, training).save(folder)
        judge = load_extra_judge(folder, config, styles, training.device)
        _examine(judge, config.model or "TextCNN", styles, folder)


def _examine(judge: StyleJudge, model: str, styles: list[str], folder: Path) -> None:
    sentences, labels = _labelled(_sample(layout.JUDGE_DEV, styles, _DEV_SENTENCES), styles)
    accuracy = 100 * float(np.mean(judge.probabilities(sentences).argmax(1) == labels))
    found = {"model": model, "styles": styles, "dev_accuracy": accuracy, "dev_sentences": len(labels)}
    write_json(folder / facts.FACTS, {"format": 1} | found)
    warning = ", which is weak: read its scores with care" if accuracy < facts.WEAK_BELOW else ""
    print(f"The style judge {model} is right on {accuracy:.1f}% of the dev sentences{warning}.")


def _training_set(styles: list[str], budget: Budget) -> tuple[list[Words], list[int]]:
    """No more of the corpus than the budget can read."""
    return _labelled(_sample(layout.JUDGE_TRAIN, styles, max(1, budget.steps) * budget.batch), styles)


def _labelled(table: pa.Table, styles: list[str]) -> tuple[list[Words], list[int]]:
    labels = [styles.index(style) for style in table["style"].to_pylist()]
    return [tuple(words) for words in table["words"].to_pylist()], labels


def _sample(path: Path, styles: list[str], most: int) -> pa.Table:
    """At most `most` sentences of each style, evenly spaced and in their order."""
    table = read_table(path, SENTENCES)
    chosen = []
    for style in styles:
        rows = np.flatnonzero(pc.equal(table["style"], style).to_numpy())
        chosen.append(rows[np.linspace(0, len(rows) - 1, min(most, len(rows))).round().astype(int)])
    return table.take(np.sort(np.concatenate(chosen)))
