"""TSST's losses (section 3.4): one batch's objective (Eq. 7 and 11), and then each term (Eq. 8 to 13).

x is real, of style i; y is its rewrite into style j. B: batch, T: words, K: samples, L: their words,
E: embedding. Probabilities are [B, T, slots].
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.utils import parametrize

from restyle.models.tsst.config import Config
from restyle.models.tsst.copying import is_fresh
from restyle.models.tsst.discriminator import Discriminator
from restyle.models.tsst.model import Generator, choose
from restyle.models.tsst.padding import joined, with_end
from restyle.models.tsst.retrieval.samples import Samples
from restyle.models.tsst.slots import Slots
from restyle.nn.vocabulary import PAD

_TINY = 1e-20


@dataclass(frozen=True)
class DiscriminatorBatch:
    """The sentences that the discriminator learns from. Real ones are padded ids."""

    x: Tensor
    i: Tensor
    j: Tensor
    rebuilt: Tensor  # [B, T, E]: G(x, s_i), in the form that the generator shows its words in
    y: Tensor
    shown: Tensor  # [B, T', E]: y, likewise
    samples_there: Tensor  # [B, K, L], of style j
    samples_back: Tensor  # of style i


def generator_losses(
    config: Config,
    generator: Generator,
    discriminator: Discriminator,
    samples: Samples,
    x: Tensor,
    noisy: Tensor,
    i: Tensor,
    j: Tensor,
    *,
    teacher_forcing: bool,
) -> tuple[dict[str, Tensor], DiscriminatorBatch]:
    """The five terms of Eq. 7, unweighted. Reconstruction reads `noisy`, which in the paper is x itself."""
    samples_there = samples.find(x, j)
    there = generator.read(x, samples_there, j)
    y, written = generator.generate(there, config.temperature)

    # Reconstruction and the way back both write x, and retrieve much the same, so they are one batch.
    inputs, twice, styles = joined(noisy, y), x.repeat(2, 1), i.repeat(2)
    found = samples.find(inputs, styles, twice)
    both = generator.read(inputs, found, styles)
    rebuilt, returned = generator.follow(both, twice, teacher_forcing=teacher_forcing).chunk(2)
    (same, back), samples_back, targets = both.slots.halves(), found[len(x) :], with_end(x)

    # The discriminator's gradient reaches the generator through the choice of words, not their embeddings.
    table = generator.encoder.embedding.weight.detach()
    vectors = there.slots.expected(written, table)
    if config.temperature:  # straight through: the sample goes forward, and the mean's gradient comes back
        vectors = table[y] + (vectors - vectors.detach())
        again = table[choose(same, rebuilt[:, :-1])]
    else:
        again = same.expected(rebuilt[:, :-1].detach(), table)

    bow_there = bag_of_words_loss(written, there.slots, y != PAD, x, samples_there)
    bow_back = bag_of_words_loss(returned[:, :-1], back, x != PAD, y, samples_back)
    losses = {
        "rec": reconstruction_loss(rebuilt, same, targets),
        "cyc": reconstruction_loss(returned, back, targets),
        "adv": class_loss(discriminator(vectors, y != PAD), j),
        "ret": retrieval_loss(there.query, both.query[len(x) :]),
        "bow": (bow_there + bow_back) / 2,
    }
    return losses, DiscriminatorBatch(x, i, j, again, y, vectors.detach(), samples_there, samples_back)


def discriminator_losses(
    discriminator: Discriminator, table: Tensor, seen: DiscriminatorBatch
) -> dict[str, Tensor]:
    """The two terms of Eq. 11. `table` is the encoder's embeddings, which the discriminator only reads."""

    def loss(ids: Tensor, classes: Tensor, vectors: Tensor | None = None) -> Tensor:
        if ids.dim() == 3:
            ids, classes = ids.flatten(0, 1), classes.repeat_interleave(ids.shape[1])
        return class_loss(
            discriminator(table.detach()[ids] if vectors is None else vectors, ids != PAD), classes
        )

    fake = torch.full_like(seen.i, discriminator.fake)
    with parametrize.cached():  # the spectral norms are worked out once
        return {
            "c1": loss(seen.x, seen.i) + loss(seen.x, seen.i, seen.rebuilt) + loss(seen.y, fake, seen.shown),
            "c2": loss(seen.samples_there, seen.j) + loss(seen.samples_back, seen.i),
        }


def reconstruction_loss(probabilities: Tensor, slots: Slots, targets: Tensor) -> Tensor:
    """Eq. 8 and 9, as a mean over the tokens of padded targets [B, T]."""
    chosen = probabilities.gather(2, slots.of(targets)[:, :, None]).squeeze(2)
    return -(chosen[targets != PAD] + _TINY).log().mean()


def class_loss(logits: Tensor, classes: Tensor) -> Tensor:
    """-log P_C(class | sentence): Eq. 10, and each term of Eq. 11."""
    return nn.functional.cross_entropy(logits, classes)


def retrieval_loss(source_query: Tensor, output_query: Tensor) -> Tensor:
    """Eq. 12."""
    return (1 - nn.functional.cosine_similarity(source_query, output_query)).mean()


def bag_of_words_loss(
    probabilities: Tensor, slots: Slots, present: Tensor, source: Tensor, samples: Tensor
) -> Tensor:
    """One direction of Eq. 13, as a mean over the places where `present` [B, T] is True.

    The paper prints it without the minus sign, which would push the samples' words away.
    """
    words = samples.flatten(1)
    first = (words[:, :, None] == words[:, None]).max(2).indices
    omega = is_fresh(words, source) & (first == torch.arange(words.shape[1], device=words.device))
    chosen = probabilities.gather(2, slots.of(words)[:, None].expand(-1, probabilities.shape[1], -1))
    shares = omega / omega.sum(1, keepdim=True).clamp(min=1)
    return -((chosen + _TINY).log() * shares[:, None]).sum(2)[present].mean()
