"""A new generator, which starts from the forward language model (section 4.2)."""

import math
from itertools import chain

import numpy as np
import torch
from torch import Tensor, nn

from restyle.models.tsst.config import Config
from restyle.models.tsst.encoder import initial_word_weights
from restyle.models.tsst.model import Generator
from restyle.nn.corpus import Corpus
from restyle.nn.language_model import LanguageModel
from restyle.nn.loop import Run

_ATTENTION_GAINS = (3, 3, 6)  # of W_d, W_e and v in Eq. 6, on torch's default


def count_words(corpus: Corpus) -> Tensor:
    """[V, S]: how often each word occurs in each style's training sentences."""
    train, words, styles = corpus.train, len(corpus.vocabulary), len(corpus.styles)
    ids = np.fromiter(chain.from_iterable(train.ids), np.int64)
    cells = ids * styles + np.repeat(train.styles, [len(sentence) for sentence in train.ids])
    return torch.from_numpy(np.bincount(cells, minlength=words * styles)).view(words, styles).float()


@torch.no_grad()
def new_generator(config: Config, corpus: Corpus, model: LanguageModel, run: Run) -> Generator:
    torch.manual_seed(run.seed_for("generator"))
    lstm = model.lstm
    sizes = len(corpus.vocabulary), len(corpus.styles), lstm.input_size, lstm.hidden_size
    generator = Generator(
        config.network, *sizes, dropout=config.dropout, sample_gradient=config.sample_gradient
    )
    encoder, decoder = generator.to(run.device).encoder, generator.decoder
    encoder.embedding.weight.copy_(model.embedding.weight)
    encoder.word_weights.copy_(initial_word_weights(count_words(corpus), config.rarity))

    # The language model adds a style's vector to each word. Their mean goes into the bias.
    mean_style = model.style.weight.mean(0)
    inputs, recurrent, input_bias, recurrent_bias = lstm.all_weights[0]
    weights = (inputs, recurrent, input_bias + inputs @ mean_style, recurrent_bias)
    if generator.copy:
        decoder.weight_ih.mul_(0.1)  # at first the two contexts hardly disturb the language model
    else:  # it can copy only through attention, which must then not start flat
        for weight, gain in zip(generator.input_attention.parameters(), _ATTENTION_GAINS, strict=True):
            weight.mul_(gain)
    for network in (encoder.rightward, encoder.leftward, decoder):
        for weight, pretrained in zip(network.parameters(), weights, strict=True):
            _copy_leading_units(weight, pretrained)
    if generator.style:
        generator.style.weight.copy_(model.style.weight - mean_style)
    _flatten_softmax(generator.output, model.output)
    return generator


def _copy_leading_units(weight: Tensor, pretrained: Tensor) -> None:
    """Copy as much of each of an LSTM's four gates as both networks have."""
    weight, pretrained = weight.unflatten(0, (4, -1)), pretrained.unflatten(0, (4, -1))
    shared = tuple(slice(min(sizes)) for sizes in zip(weight.shape, pretrained.shape, strict=True))
    weight[shared] = pretrained[shared]


def _flatten_softmax(linear: nn.Linear, adaptive: nn.AdaptiveLogSoftmaxWithLoss) -> None:
    """Exact for the commonest words. A rarer one scores its cluster's plus its own, roughly normalised."""
    head, common = adaptive.head, adaptive.shortlist_size
    weights, biases = [head.weight[:common]], [head.bias[:common]]
    for cluster, tail in enumerate(adaptive.tail, common):
        down, up = tail.parameters()
        weights.append(head.weight[cluster] + up @ down)
        biases.append((head.bias[cluster] - math.log(len(up))).expand(len(up)))
    linear.weight.copy_(torch.cat(weights)[: linear.out_features])
    linear.bias.copy_(torch.cat(biases)[: linear.out_features])
