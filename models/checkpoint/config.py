"""Which model a `checkpoint` system is, and how its inputs begin."""

from restyle.settings import MethodConfig


class Config(MethodConfig):
    needs = ("checker",)

    model: str = ""  # a name on the hub, or a folder
    prefix: str = ""  # before each sentence; {style} and {target} are the direction's

    @property
    def folders(self) -> list[str]:
        return [self.model]
