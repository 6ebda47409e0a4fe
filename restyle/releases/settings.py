from typing import Annotated

from pydantic import Field, PositiveInt

from restyle.models.settings import Settings

Share = Annotated[float, Field(ge=0, le=1)]


class ReleaseConfig(Settings):
    system: str
    keep: PositiveInt
    significance: Share
    min_rows: PositiveInt
    min_judge_accuracy: Share
    max_copied: Share
