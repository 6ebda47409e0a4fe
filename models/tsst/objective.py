"""One batch's losses (section 3.4). x is real, of style i; y is its rewrite into style j."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.utils import parametrize

from restyle.models.tsst.config import Config
from restyle.models.tsst.discriminator import Discriminator
from restyle.models.tsst.losses import bag_of_words_loss, class_loss, reconstruction_loss, retrieval_loss
from restyle.models.tsst.model import Generator, choose
from restyle.models.tsst.padding import joined, with_end
from restyle.models.tsst.retrieval.samples import Samples
from restyle.nn.vocabulary import PAD


@dataclass(frozen=True)
class Evidence:
    """The sentences that a batch gives the discriminator to learn from. Real ones are padded ids."""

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
) -> tuple[dict[str, Tensor], Evidence]:
    """The five terms of Eq. 7, unweighted. Reconstruction reads `noisy`, which in the paper is x itself."""
    samples_there = samples.find(x, j)
    there = generator.read(x, samples_there, j)
    y, written = generator.generate(there, config.temperature)

    # Reconstruction and the way back both write x, and retrieve much the same, so they are one batch.
    inputs, twice, styles = joined(noisy, y), x.repeat(2, 1), i.repeat(2)
    found = samples.find(inputs, styles, twice)
    both = generator.read(inputs, found, styles)
    rebuilt, returned = generator.follow(both, twice, teacher_forcing=config.teacher_forcing).chunk(2)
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
    return losses, Evidence(x, i, j, again, y, vectors.detach(), samples_there, samples_back)


def discriminator_losses(discriminator: Discriminator, table: Tensor, seen: Evidence) -> dict[str, Tensor]:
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
