"""Style judges. They share no weights with anything that trains or steers a system."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol, Self

import numpy as np
import torch
from torch import Tensor, nn

from restyle.errors import RestyleError
from restyle.nn.batching import Batches, map_by_length
from restyle.nn.loop import Run, minimise
from restyle.runtime.hub import from_pretrained
from restyle.settings import Budget
from restyle.text.wording import Wording

_MAX_TOKENS = 256
_SENTENCES_AT_A_TIME = 10_000
_WORD = re.compile(r"[^\W\d_]+")


class StyleJudge(Protocol):
    def probabilities(self, sentences: Sequence[Wording]) -> np.ndarray:
        """[sentences, styles], for one sentence or more."""


class TransformerJudge:
    """A transformers sequence classifier: the BERT that is fine-tuned here, or a ready-made one."""

    def __init__(self, model: Any, tokenizer: Any, cased: bool) -> None:
        self._model, self._tokenizer, self._cased = model, tokenizer, cased
        self._columns = list(range(model.config.num_labels))

    @classmethod
    def load(cls, name: str, labels: Sequence[str], device: torch.device, *, cased: bool) -> Self:
        """`labels` are the classifier's names for the styles, in the styles' order and in any case."""
        judge = cls._open(name, device, cased)
        known = [label for _, label in sorted(judge._model.config.id2label.items())]
        columns = {label.casefold(): column for column, label in enumerate(known)}
        if missing := [label for label in labels if label.casefold() not in columns]:
            raise RestyleError(
                f"{name} has no label {missing[0]!r}, only {', '.join(known)}: "
                "map each style to one of them under `labels` in evaluation.extra_judges"
            )
        judge._columns = [columns[label.casefold()] for label in labels]
        return judge

    @classmethod
    def fine_tune(
        cls,
        name: str,
        styles: Sequence[str],
        sentences: Sequence[Wording],
        labels: Sequence[int],
        budget: Budget,
        run: Run,
        *,
        cased: bool,
        layers: int | None = None,
    ) -> Self:
        from transformers import AutoConfig

        options: dict[str, Any] = {"id2label": dict(enumerate(styles))}
        if layers:
            options["num_hidden_layers"] = min(layers, from_pretrained(AutoConfig, name).num_hidden_layers)
        torch.manual_seed(run.seed_for("style judge"))
        judge = cls._open(name, run.device, cased, new_head=True, **options)
        if layers:  # a multilingual model is mostly embeddings, which would take most of each step
            judge._model.get_input_embeddings().requires_grad_(False)
        judge._model.config.marked_capitals = judge._tokenizer.tokenize("A") == judge._tokenizer.tokenize("a")
        fit_classifier(judge._model, judge._logits, judge._encode(sentences), labels, budget, run)
        return judge

    @classmethod
    def _open(cls, name: str, device: torch.device, cased: bool, **options: Any) -> Self:
        from transformers import AutoModelForSequenceClassification, AutoTokenizer

        model = from_pretrained(AutoModelForSequenceClassification, name, **options).to(device).eval()
        return cls(model, from_pretrained(AutoTokenizer, name), cased)

    def save(self, folder: Path) -> None:
        self._model.save_pretrained(folder)
        self._tokenizer.save_pretrained(folder)

    @torch.no_grad()
    def probabilities(self, sentences: Sequence[Wording]) -> np.ndarray:
        logits = map_by_length(self._logits, self._encode(sentences), self._model.device, size=64)
        return logits[:, self._columns].cpu().double().softmax(1).numpy()

    def _logits(self, ids: Tensor) -> Tensor:
        return self._model(input_ids=ids).logits

    def _encode(self, sentences: Sequence[Wording]) -> list[list[int]]:
        ids = []
        for start in range(0, len(sentences), _SENTENCES_AT_A_TIME):
            texts = list(map(self._model_input, sentences[start : start + _SENTENCES_AT_A_TIME]))
            ids += self._tokenizer(texts, truncation=True, max_length=_MAX_TOKENS)["input_ids"]
        return ids

    def _model_input(self, sentence: Wording) -> str:
        if not self._cased:
            return " ".join(sentence.words)
        is_marked = getattr(self._model.config, "marked_capitals", False)
        return _WORD.sub(_mark_capitals, sentence.text) if is_marked else sentence.text


def _mark_capitals(word: re.Match[str]) -> str:
    """`^Hello ^^THERE`, for a model whose tokeniser would hide the case."""
    return "^" * (word[0][0].isupper() + word[0][1:].isupper()) + word[0]


def fit_classifier(
    module: nn.Module,
    logits: Callable[[Tensor], Tensor],
    ids: Sequence[list[int]],
    labels: Sequence[int],
    budget: Budget,
    run: Run,
) -> None:
    batches = Batches([len(sentence) for sentence in ids], budget.batch, run.seed_for("batches"), labels)

    def losses(step: int) -> Mapping[str, Tensor]:
        rows = batches[step]
        batch = torch.tensor([ids[row] for row in rows], device=run.device)
        targets = torch.tensor([labels[row] for row in rows], device=run.device)
        # Over the full batch size, or the lone sentence of a rare length would count as a whole batch.
        return {"loss": nn.functional.cross_entropy(logits(batch), targets, reduction="sum") / budget.batch}

    minimise(run, "style judge", module, budget, len(ids), losses)
