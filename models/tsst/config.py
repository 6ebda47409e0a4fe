"""Settings of TSST's training. `presets.yaml` has their defaults, and explains them."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from restyle.nn.config import Share
from restyle.settings import Budget, MethodConfig, Settings

Fraction = Annotated[float, Field(ge=0, le=1)]


class Bm25Config(Settings):
    engine: Literal["bm25s", "lucene"]
    k1: NonNegativeFloat
    b: Fraction


class RetrievalConfig(Settings):
    """Stored in a trained model, as is `Architecture`: a new field needs a default."""

    retriever: Literal["dense", "sparse", "random"]
    k: Annotated[int, Field(ge=1, le=50)]
    bm25: Bm25Config


class Architecture(Settings):
    """The embedding and the decoder have the sizes of the forward language model, which they start from."""

    encoder: PositiveInt
    attention: PositiveInt
    style_embedding: bool
    copy_gate: bool
    own_words: Annotated[int, Field(ge=8)]
    affinity: NonNegativeFloat
    bridge: bool = False  # for stored models that lack it


class DiscriminatorConfig(Settings):
    widths: Annotated[tuple[PositiveInt, ...], Field(min_length=1)]
    filters: PositiveInt
    rate: PositiveFloat


class LossWeights(Settings):
    """The generator's five losses (Eq. 7) and the discriminator's two (Eq. 11). Zero removes one."""

    rec: NonNegativeFloat
    cyc: NonNegativeFloat
    adv: NonNegativeFloat
    ret: NonNegativeFloat
    bow: NonNegativeFloat
    c1: NonNegativeFloat
    c2: NonNegativeFloat


class PowerDecay(Settings):
    """The authors' learning rate: a linear warm-up, then a power of the step, down to a floor."""

    warm_up: PositiveInt
    generator: PositiveFloat
    discriminator: PositiveFloat
    floor: NonNegativeFloat


class Config(RetrievalConfig, MethodConfig):
    needs = ("forward", "backward", "classifier")

    pool: Annotated[int, Field(ge=3)]
    refresh: PositiveInt
    network: Architecture
    dropout: Share
    rarity: NonNegativeFloat
    query_rate: Fraction
    sample_gradient: bool
    discriminator: DiscriminatorConfig
    losses: LossWeights
    teacher_forcing: Fraction
    temperature: NonNegativeFloat
    noise: Fraction
    warm_start: Budget
    budget: Budget
    power_decay: PowerDecay | None
    muon: NonNegativeFloat
    mixed_precision: bool
    checks: PositiveInt
