"""Which systems a cascade has."""

from pydantic import Field

from restyle.settings import MethodConfig


class Config(MethodConfig):
    systems: list[str] = Field(default=["recast", "prompted"], min_length=2)  # cheapest first

    @property
    def members(self) -> list[str]:
        return self.systems
