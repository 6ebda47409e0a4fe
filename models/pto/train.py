"""PTO's training: a supervised warm start for the operators, then Algorithm 1."""

from collections.abc import Callable
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from restyle.artifacts.disk import write_json
from restyle.artifacts.tensors import write_tensors
from restyle.models.pto.config import Config, Sizes
from restyle.models.pto.files import DESCRIPTION, FORMAT, NETWORKS, saved_networks
from restyle.models.pto.model import Agents
from restyle.models.pto.selection import LearnedSelection
from restyle.models.pto.step import Named, Step, undoable_operators
from restyle.nn.config import SHAPE, PretrainConfig
from restyle.nn.corpus import Corpus
from restyle.nn.loop import Run, adam, descend, fit, warm_then_decay
from restyle.nn.pretraining import Pretrained
from restyle.settings import Budget


def train(
    config: Config, corpus: Corpus, pretrained: Pretrained, index: Path, run: Run, folder: Path
) -> None:
    agents = train_agents(config, corpus, pretrained, run)
    write_tensors(folder / NETWORKS, saved_networks(agents, pretrained).state_dict())
    write_json(folder / DESCRIPTION, _describe(config, corpus, pretrained.config))


def train_agents(config: Config, corpus: Corpus, pretrained: Pretrained, run: Run) -> Agents:
    torch.manual_seed(run.seed_for("agents"))
    agents = new_agents(config, corpus, pretrained).to(run.device)
    sizes = len(corpus.vocabulary), len(corpus.styles)
    selection = LearnedSelection(config, *sizes).to(run.device) if config.learned_choice else None
    learners = nn.ModuleList([agents, selection] if selection else [agents])

    def phase(name: str, budget: Budget, objective: Callable[[Tensor, Tensor], tuple[Named, Named]]) -> None:
        steps = budget.steps_for(len(corpus.train))
        batches = corpus.train.batches(budget.batch, run.seed_for(name))
        optimiser = adam(learners.parameters(), config.beta1)

        def update(number: int) -> dict[str, float]:
            losses, logged = objective(*corpus.train.tensors(batches[number], run.device))
            if losses:
                total = torch.stack(list(losses.values())).sum()
                descend(optimiser, total, budget.rate * warm_then_decay(number, steps))
            return {key: value.item() for key, value in (losses | logged).items()}

        fit(run, name, steps, update, module=learners, optimisers=[optimiser])

    if config.reconstruction_loss and undoable_operators(config):
        warm_start = Step(config, agents, pretrained).warm_start
        phase("warm start", config.warm_start, lambda ids, styles: (warm_start(ids, styles), {}))
    phase("policy", config.policy, Step(config, agents, pretrained, selection).policy)
    return agents


@torch.no_grad()
def new_agents(config: Config, corpus: Corpus, pretrained: Pretrained) -> Agents:
    """Tied generators start from the words' frequencies and, if they fit, the language model's embeddings."""
    agents = Agents(config, pretrained.classifier, corpus.vocabulary.writable())
    words = np.fromiter(chain.from_iterable(corpus.train.ids), np.int64)
    counts = torch.from_numpy(np.bincount(words, minlength=len(corpus.vocabulary))) + 1
    agents.surprisal.copy_(-(counts / counts.sum()).log())
    embeddings = pretrained.forward_lm.embedding.weight
    for generator in agents.operators.generators if config.tied else ():
        generator.get_parameter("bias").copy_(-agents.surprisal[: config.vocabulary])
        if embeddings.shape[1] == config.embedding:
            generator.get_parameter("embedding.weight").copy_(embeddings)
    return agents


def _describe(config: Config, corpus: Corpus, shared: PretrainConfig) -> dict[str, Any]:
    """No training settings, so that a new one never stops an old model from loading."""
    return {
        "format": FORMAT,
        "sizes": config.model_dump(include=set(Sizes.model_fields)),
        "shared": {name: network.model_dump(include=SHAPE) for name, network in shared},
        "operators": config.operators,
        "styles": len(corpus.styles),
        "words": corpus.vocabulary.words,
    }
