"""Training: a denoising warm start, then the paper's objective."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from restyle.models.common.corpus import Corpus
from restyle.models.common.loop import Run, adam, apply_gradients, descend, fit, minimise, warm_then_decay
from restyle.models.common.pretraining import Pretrained
from restyle.models.muon import Muon
from restyle.models.tsst.core.config import Config
from restyle.models.tsst.core.discriminator import Discriminator
from restyle.models.tsst.core.generator import Generator
from restyle.models.tsst.core.losses import reconstruction_loss
from restyle.models.tsst.core.noise import Noise
from restyle.models.tsst.core.objective import discriminator_losses, generator_losses
from restyle.models.tsst.core.padding import pad, trim, unpad, with_end
from restyle.models.tsst.core.retrieval import Samples
from restyle.models.tsst.core.selection import Best, dev_scores

# Of a warm-start batch. The rest would teach the generator to leave its input alone, or to mend gibberish.
_BEST_DISGUISES = 0.6


@dataclass(frozen=True)
class Training:
    config: Config
    corpus: Corpus
    pretrained: Pretrained
    generator: Generator
    samples: Samples
    run: Run

    def train(self, leanings: Tensor) -> None:
        """Leaves the generator with the weights that did best on dev, and the index fresh for them."""
        noise = None
        if self.config.warm_start.steps or self.config.noise:
            noise = Noise(self.corpus, leanings, self.run.seed_for("noise"))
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

        minimise(self.run, "warm start", self._lasting(), budget, len(train), losses)

    def _transfer(self, noise: Noise | None) -> None:
        config, train, generator, run = self.config, self.corpus.train, self.generator, self.run
        steps = config.budget.steps_for(len(train))
        checks = {steps * (check + 1) // config.checks for check in range(config.checks)}
        batches = train.batches(config.budget.batch, run.seed_for("transfer"))
        table = generator.encoder.embedding.weight
        torch.manual_seed(run.seed_for("discriminator"))
        discriminator = Discriminator(config.discriminator, table.shape[1], len(self.corpus.styles))
        best = Best(generator)
        module = self._lasting(discriminator=discriminator, best=best).to(run.device)
        matrices = generator.inner_matrices() if config.muon else []
        others = [own for own in generator.parameters() if all(own is not matrix for matrix in matrices)]
        optimisers = [adam(others), adam(discriminator.parameters(), beta1=0.5)]
        optimisers += [Muon(matrices)] if matrices else []

        def update(step: int) -> dict[str, float]:
            if step % config.refresh == 0 and (step or config.warm_start.steps):
                self.samples.retriever.refresh()
            x, i = train.tensors(batches[step], run.device)
            j = self._other_styles(i)
            noisy = _mix(x, noise(x, i, j)[0], config.noise) if noise and config.noise else x
            ours, seen = generator_losses(config, generator, discriminator, self.samples, x, noisy, i, j)
            rates = learning_rates(config, step, steps)
            generator.zero_grad()
            descend(optimisers[0], self._weighted(ours), rates[0])
            for muon in optimisers[2:]:
                apply_gradients(muon, config.muon * rates[0])
            theirs = discriminator_losses(discriminator, table, seen)
            descend(optimisers[1], self._weighted(theirs), rates[1])
            if step + 1 in checks:
                scores = dev_scores(generator.eval(), self.samples, self.corpus, self.pretrained)
                best.consider(generator.train(), scores["dev score"])
                run.log("transfer", step + 1, scores)
            return {name: loss.item() for name, loss in (ours | theirs).items()}

        fit(run, "transfer", steps, update, module=module, optimisers=optimisers)
        generator.load_state_dict(best.generator.state_dict())

    def _weighted(self, losses: Mapping[str, Tensor]) -> Tensor:
        return torch.stack([getattr(self.config.losses, name) * loss for name, loss in losses.items()]).sum()

    def _other_styles(self, styles: Tensor) -> Tensor:
        count = len(self.corpus.styles)
        return (styles + torch.randint_like(styles, 1, count)) % count

    def _lasting(self, **others: nn.Module) -> nn.Module:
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
