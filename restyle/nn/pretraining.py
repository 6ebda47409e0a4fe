"""Training the shared networks."""

from collections.abc import Container, Sequence

import torch
from torch import Tensor, nn

from restyle.nn.batching import Batches, Ids
from restyle.nn.classifier import AttentionClassifier
from restyle.nn.config import ClassifierConfig, LanguageModelConfig, PretrainConfig
from restyle.nn.corpus import Corpus
from restyle.nn.language_model import LanguageModel
from restyle.nn.loop import Run, minimise
from restyle.nn.vocabulary import UNK

_DEV_SENTENCES = 2000


class Pretrained(nn.Module):
    """The shared networks, or only those that a method `needs`."""

    def __init__(self, config: PretrainConfig, words: int, styles: int, needs: Container[str]) -> None:
        super().__init__()
        self.config = config
        if "forward" in needs:
            self.forward_lm = LanguageModel(config.forward, words, styles, backward=False)
        if "backward" in needs:
            self.backward_lm = LanguageModel(config.backward, words, styles, backward=True)
        if "classifier" in needs:
            self.classifier = AttentionClassifier(config.classifier, words, styles)
        if "stop" in needs:
            self.stop = AttentionClassifier(config.stop, words, styles)


def train_language_model(
    config: LanguageModelConfig, corpus: Corpus, run: Run, *, backward: bool
) -> nn.Module:
    train, budget = corpus.train, config.budget
    if budget.steps_for(len(train)) * budget.batch <= 2 * len(train):
        config = config.model_copy(update={"dropout": 0.0})
    torch.manual_seed(run.seed_for("language model", backward))
    model = LanguageModel(config, len(corpus.vocabulary), len(corpus.styles), backward=backward)
    model.to(run.device)
    batches = train.batches(budget.batch, run.seed_for("batches", backward))
    mean_length = sum(map(len, train.ids)) / len(train) + 1

    def losses(step: int) -> dict[str, Tensor]:
        # Not each batch's own mean, which would let the words of short sentences count for more.
        return {"loss": -model(*train.tensors(batches[step], run.device)).sum(1).mean() / mean_length}

    minimise(run, "language model", model, budget, len(train), losses)
    stride = -(-len(corpus.dev) // _DEV_SENTENCES)
    ids, styles = corpus.dev.ids[::stride], corpus.dev.styles[::stride]
    loss = -model.score(ids, styles).sum().item() / sum(len(sentence) + 1 for sentence in ids)
    run.log("language model", budget.steps_for(len(train)), {"dev loss": loss})
    return model


def train_classifier(config: ClassifierConfig, corpus: Corpus, run: Run) -> nn.Module:
    train, dev = corpus.train, corpus.dev
    torch.manual_seed(run.seed_for("classifier", str(config.unknown)))
    model = AttentionClassifier(config, len(corpus.vocabulary), len(corpus.styles))
    fit_classifier(model, config, train.ids, train.styles, run, "classifier", run.seed_for("batches"))
    accuracy = model.accuracy(dev.ids, dev.styles)
    run.log("classifier", config.budget.steps_for(len(train)), {"dev accuracy": accuracy})
    return model


def fit_classifier(
    model: AttentionClassifier,
    config: ClassifierConfig,
    sentences: Sequence[Ids],
    styles: Sequence[int],
    run: Run,
    phase: str,
    seed: int,
) -> None:
    """Moves the model to the run's device. `seed` orders the batches."""
    batches = Batches(list(map(len, sentences)), config.budget.batch, seed, styles)

    def losses(step: int) -> dict[str, Tensor]:
        ids = torch.tensor([sentences[row] for row in batches[step]], device=run.device)
        wanted = torch.tensor([styles[row] for row in batches[step]], device=run.device)
        hidden = torch.rand(ids.shape, device=run.device) < config.unknown
        logits, _ = model(ids.masked_fill(hidden, UNK))
        return {"loss": nn.functional.cross_entropy(logits, wanted)}  # PTO Eq. 6

    minimise(run, phase, model.to(run.device), config.budget, len(sentences), losses)
