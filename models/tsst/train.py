"""TSST's two stages: `index` writes what is retrieved from, and `train` runs a warm start and then Eq. 7."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from restyle.artifacts.disk import write_json
from restyle.artifacts.tensors import write_tensors
from restyle.models.tsst.config import Config, RetrievalConfig
from restyle.models.tsst.discriminator import Discriminator
from restyle.models.tsst.files import DESCRIPTION, WEIGHTS, saved_networks
from restyle.models.tsst.initialisation import new_generator
from restyle.models.tsst.losses import discriminator_losses, generator_losses, reconstruction_loss
from restyle.models.tsst.model import Generator
from restyle.models.tsst.noise import Noise
from restyle.models.tsst.padding import pad, trim, unpad, with_end
from restyle.models.tsst.retrieval.samples import Samples, draw_pool
from restyle.models.tsst.retrieval.storage import open_index, read_pool, save_retriever, write_index
from restyle.models.tsst.selection import BestCheckpoint, dev_scores
from restyle.nn.config import SHAPE
from restyle.nn.corpus import Corpus
from restyle.nn.loop import Run, adam, apply_gradients, descend, fit, minimise, warm_then_decay
from restyle.nn.muon import Muon
from restyle.nn.pretraining import Pretrained
from restyle.nn.quantization import has_bfloat16
from restyle.nn.regression import weigh_words

# Of a warm-start batch. The rest would teach the generator to leave its input alone, or to mend gibberish.
_BEST_DISGUISES = 0.6
_SENTENCES_AT_A_TIME = 16_384
_PENALTY = 0.35  # L2, on the words' style weights; the noise's thresholds are set for this scale


def index(config: Config, corpus: Corpus, pretrained: Pretrained, run: Run, folder: Path) -> None:
    pool = draw_pool(corpus, config.pool, run.seed_for("pool"))
    encoder = new_generator(config, corpus, pretrained.forward_lm, run).encoder
    write_index(folder, config, pool, corpus.vocabulary, encoder)


def train(
    config: Config, corpus: Corpus, pretrained: Pretrained, index: Path, run: Run, folder: Path
) -> None:
    generator = new_generator(config, corpus, pretrained.forward_lm, run)
    pool = read_pool(index)
    retriever = open_index(index, config, pool, corpus.vocabulary, generator.encoder, run.seed)
    no_vectors = np.empty((len(corpus.vocabulary), 0))
    weights, _ = weigh_words(corpus.train.ids, corpus.train.styles, no_vectors, _PENALTY)
    style_weights = torch.tensor(weights).float()
    samples = Samples(pool, retriever, config.k)
    Training(config, corpus, pretrained, generator, samples, run).train(style_weights)

    save_retriever(folder, pool, retriever)
    networks = saved_networks(generator, pretrained.classifier, pretrained.backward_lm)
    with torch.no_grad():
        parts = (ids.to(run.device).long() for ids in pool.ids.split(_SENTENCES_AT_A_TIME))
        sample_values = torch.cat([generator.sample_values(ids) for ids in parts])
    write_tensors(
        folder / WEIGHTS,
        {"leanings": style_weights, "gists": sample_values.half(), **networks.state_dict(prefix="networks.")},
    )
    # Only what loading needs, so that a new training setting cannot break an old model.
    shared = pretrained.config.model_dump(include=dict.fromkeys(config.needs, SHAPE))
    description = {
        "retrieval": config.model_dump(include=set(RetrievalConfig.model_fields)),
        "network": config.network.model_dump(),
        **shared,
        "seed": run.seed,
        "vocabulary": corpus.vocabulary.words,
    }
    write_json(folder / DESCRIPTION, description)


@dataclass(frozen=True)
class Training:
    config: Config
    corpus: Corpus
    pretrained: Pretrained
    generator: Generator
    samples: Samples
    run: Run

    def train(self, style_weights: Tensor) -> None:
        """Leaves the generator with the weights that did best on dev, and the index fresh for them."""
        noise = None
        if self.config.warm_start.steps or self.config.noise:
            noise = Noise(self.corpus, style_weights, self.run.seed_for("noise"))
            self._warm_start(noise)
        self._transfer(noise)
        self.samples.retriever.refresh()

    def _warm_start(self, noise: Noise) -> None:
        train, budget, generator = self.corpus.train, self.config.warm_start, self.generator
        batches = train.batches(budget.batch, self.run.seed_for("warm start"))

        def losses(step: int) -> dict[str, Tensor]:
            if step and step % self.config.refresh == 0:
                self.samples.retriever.refresh()
            x, i = train.tensors(batches[step], self.run.device)
            noisy, quality = noise(x, i, self._other_styles(i))
            kept = quality.topk(math.ceil(_BEST_DISGUISES * len(x))).indices
            x, noisy, i = x[kept], trim(noisy[kept]), i[kept]
            memory = generator.read(noisy, self.samples.find(noisy, i, x), i)
            probabilities = generator.follow(memory, x, teacher_forcing=True)
            return {"rec": reconstruction_loss(probabilities, memory.slots, with_end(x))}

        minimise(self.run, "warm start", self._checkpointed(), budget, len(train), losses)

    def _transfer(self, noise: Noise | None) -> None:
        config, train, generator, run = self.config, self.corpus.train, self.generator, self.run
        steps = config.budget.steps_for(len(train))
        checks = {steps * (check + 1) // config.checks for check in range(config.checks)}
        batches = train.batches(config.budget.batch, run.seed_for("transfer"))
        table, alpha = generator.encoder.embedding.weight, generator.encoder.word_weights
        torch.manual_seed(run.seed_for("discriminator"))
        discriminator = Discriminator(config.discriminator, table.shape[1], len(self.corpus.styles))
        best = BestCheckpoint(generator)
        module = self._checkpointed(discriminator=discriminator, best=best).to(run.device)
        matrices = generator.inner_matrices() if config.muon else []
        others = [
            weight for weight in generator.parameters() if all(weight is not matrix for matrix in matrices)
        ]
        optimisers = [adam(others), adam(discriminator.parameters(), beta1=0.5)]
        optimisers += [Muon(matrices)] if matrices else []
        is_mixed = config.mixed_precision and has_bfloat16(run.device)

        def update(step: int) -> dict[str, float]:
            if step % config.refresh == 0 and (step or config.warm_start.steps):
                self.samples.retriever.refresh()
            x, i = train.tensors(batches[step], run.device)
            j = self._other_styles(i)
            noisy = _mix(x, noise(x, i, j)[0], config.noise) if noise and config.noise else x
            is_forced = step < config.teacher_forcing * steps
            with torch.autocast(run.device.type, torch.bfloat16, enabled=is_mixed):
                g_losses, seen = generator_losses(
                    config, generator, discriminator, self.samples, x, noisy, i, j, teacher_forcing=is_forced
                )
            rates = learning_rates(config, step, steps)
            generator.zero_grad()
            alpha_before = alpha.detach().clone()
            descend(optimisers[0], self._weighted(g_losses), rates[0])
            # Only Eq. 12 trains alpha, and is best met by a query that is only the final full stop.
            alpha.detach().lerp_(alpha_before, 1 - config.query_rate)
            with torch.autocast(run.device.type, torch.bfloat16, enabled=is_mixed):
                for muon in optimisers[2:]:
                    apply_gradients(muon, config.muon * rates[0])
                d_losses = discriminator_losses(discriminator, table, seen)
            descend(optimisers[1], self._weighted(d_losses), rates[1])
            if step + 1 in checks:
                scores = dev_scores(generator.eval(), self.samples, self.corpus, self.pretrained)
                best.consider(generator.train(), scores["dev score"])
                run.log("transfer", step + 1, scores)
            return {name: loss.item() for name, loss in (g_losses | d_losses).items()}

        fit(run, "transfer", steps, update, module=module, optimisers=optimisers)
        generator.load_state_dict(best.generator.state_dict())

    def _weighted(self, losses: Mapping[str, Tensor]) -> Tensor:
        return torch.stack([getattr(self.config.losses, name) * loss for name, loss in losses.items()]).sum()

    def _other_styles(self, styles: Tensor) -> Tensor:
        count = len(self.corpus.styles)
        return (styles + torch.randint_like(styles, 1, count)) % count

    def _checkpointed(self, **others: nn.Module) -> nn.Module:
        """All that a checkpoint must hold, the dense index included."""
        retriever = self.samples.retriever
        index = {"retriever": retriever} if isinstance(retriever, nn.Module) else {}
        return nn.ModuleDict({"generator": self.generator, **index, **others})


def learning_rates(config: Config, step: int, steps: int) -> tuple[float, float]:
    """The generator's and the discriminator's."""
    peaks = config.budget.rate, config.discriminator.rate
    if (decay := config.power_decay) is None:
        return peaks[0] * warm_then_decay(step, steps), peaks[1] * warm_then_decay(step, steps)
    progress = (step + 1) / decay.warm_up
    if progress < 1:
        return peaks[0] * progress, peaks[1] * progress
    return (
        max(peaks[0] * progress**-decay.generator, decay.floor),
        max(peaks[1] * progress**-decay.discriminator, decay.floor),
    )


def _mix(clean: Tensor, noisy: Tensor, share: float) -> Tensor:
    rows = zip(unpad(clean), unpad(noisy), (torch.rand(len(clean)) < share).tolist(), strict=True)
    return pad([disguised if use else original for original, disguised, use in rows], clean.device)
