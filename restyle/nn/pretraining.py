"""Training the shared networks."""

from collections.abc import Container

import torch
from torch import Tensor, nn

from restyle.nn.classifier import AttentionClassifier, hide_words
from restyle.nn.config import ClassifierConfig, LanguageModelConfig, PretrainConfig
from restyle.nn.corpus import Corpus
from restyle.nn.language_model import LanguageModel
from restyle.nn.loop import Run, minimise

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
    train, budget = corpus.train, config.budget
    torch.manual_seed(run.seed_for("classifier", str(config.unknown)))
    model = AttentionClassifier(config, len(corpus.vocabulary), len(corpus.styles)).to(run.device)
    batches = train.batches(budget.batch, run.seed_for("batches"))

    def losses(step: int) -> dict[str, Tensor]:
        ids, styles = train.tensors(batches[step], run.device)
        logits, _ = model(hide_words(ids, config.unknown))
        return {"loss": nn.functional.cross_entropy(logits, styles)}  # PTO Eq. 6

    minimise(run, "classifier", model, budget, len(train), losses)
    right = model.logits(corpus.dev.ids).argmax(1).cpu() == torch.tensor(corpus.dev.styles)
    run.log("classifier", budget.steps_for(len(train)), {"dev accuracy": right.float().mean().item()})
    return model
