from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from restyle.models.settings import Settings

Benchmark = Literal[
    "sample", "yelp", "amazon", "amazon-cross", "gyafc", "gyafc-music", "formality", "paradetox"
]


class DataConfig(Settings):
    model_config = ConfigDict(coerce_numbers_to_str=True)  # a column may be called 2024

    benchmark: Benchmark | None
    text: str | None
    label: str | None
    reference: str | None
    train_limit: Annotated[int, Field(ge=100)] | None


class External(Settings):
    """Outputs that no system of the workspace made."""

    kind: Literal["copy", "deletion", "published", "added"]
    # Of an added table. DVC watches this entry, so adding other outputs under the same name reruns the stage.
    checksum: str | None = None
