"""A user's own sequence-to-sequence model, which is not trained here."""

from restyle.models.settings import MethodConfig


class Config(MethodConfig):
    needs = ("checker",)
    code = (
        "methods/sentences/files.py",
        "methods/sentences/seq2seq.py",
        "methods/sentences/showing.py",
        "text/languages",
        "text/prose.py",
        "text/sentences.py",
        "text/tokens.py",
    )

    model: str = ""  # a name on the hub, or a folder
    prefix: str = ""  # before each sentence; {style} and {target} are the direction's

    @property
    def folders(self) -> list[str]:
        return [self.model]
