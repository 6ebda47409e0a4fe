"""Graft's style classifier, which reads words through the lexicon and so knows more than the corpus."""

import torch
from torch import Tensor, nn

from restyle.nn.classifier import AttentionClassifier, hide_words
from restyle.nn.config import ClassifierConfig
from restyle.nn.corpus import Corpus
from restyle.nn.lexicon import Lexicon, WordFeatures
from restyle.nn.loop import Run, minimise


def build_style_classifier(
    config: ClassifierConfig, lexicon: Lexicon, corpus_words: int
) -> AttentionClassifier:
    classifier = AttentionClassifier(config, 1, lexicon.weights.shape[1])
    classifier.embedding = WordFeatures(lexicon.vectors, corpus_words, config.embedding)  # type: ignore[assignment]
    return classifier


def train_style_classifier(
    config: ClassifierConfig, lexicon: Lexicon, corpus: Corpus, run: Run
) -> AttentionClassifier:
    torch.manual_seed(run.seed_for("critic"))
    classifier = build_style_classifier(config, lexicon, len(corpus.vocabulary)).to(run.device)
    train = corpus.train
    batches = train.batches(config.budget.batch, run.seed_for("critic batches"))

    def losses(step: int) -> dict[str, Tensor]:
        rows = batches[step]
        ids = torch.tensor([lexicon.encode(train.words[row]) for row in rows], device=run.device)
        styles = torch.tensor([train.styles[row] for row in rows], device=run.device)
        return {"loss": nn.functional.cross_entropy(classifier(hide_words(ids, config.unknown))[0], styles)}

    minimise(run, "critic", classifier, config.budget, len(train), losses)
    guesses = classifier.logits([lexicon.encode(words) for words in corpus.dev.words]).argmax(1).cpu()
    accuracy = (guesses == torch.tensor(corpus.dev.styles)).float().mean().item()
    run.log("critic", config.budget.steps_for(len(train)), {"dev accuracy": accuracy})
    return classifier
