"""How much each word carries a style by itself. V: vocabulary, S: styles."""

from torch import Tensor, nn

from restyle.models.common.corpus import Corpus
from restyle.models.common.loop import Run, minimise
from restyle.models.common.vocabulary import SPECIALS
from restyle.models.settings import Budget

_STEPS, _EPOCHS, _BATCH, _RATE = 1500, 10, 256, 0.05
_FEWEST_STEPS = 150  # the weights need these to grow to their size, however small the corpus
_SHRINKAGE = 0.5  # the precision of a Gaussian prior on each weight


def learn_leanings(corpus: Corpus, run: Run) -> Tensor:
    """[V, S]: a logistic regression's weights. Ratios of counts would blame the topic's words as well."""
    train = corpus.train
    weights = nn.Embedding(len(corpus.vocabulary), len(corpus.styles), device=run.device)
    nn.init.zeros_(weights.weight)
    epochs = max(_EPOCHS, _FEWEST_STEPS * _BATCH / len(train))
    budget = Budget(steps=_STEPS, epochs=epochs, batch=_BATCH, rate=_RATE)
    batches = train.batches(_BATCH, run.seed_for("leanings"))

    def losses(step: int) -> dict[str, Tensor]:
        ids, styles = train.tensors(batches[step], run.device)
        prior = _SHRINKAGE / 2 * weights.weight.square().sum() / len(train)
        return {"loss": nn.functional.cross_entropy(weights(ids).sum(1), styles) + prior}

    minimise(run, "word leanings", weights, budget, len(train), losses)
    leanings = weights.weight.detach().cpu()
    leanings[: len(SPECIALS)] = 0
    return leanings
