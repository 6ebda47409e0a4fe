"""`prompted` trains nothing. The section `teacher` says whom it asks, and how."""

from restyle.models.settings import MethodConfig


class Config(MethodConfig):
    needs = ("prompts", "checker")
    code = (
        "methods/sentences/files.py",
        "methods/sentences/showing.py",
        "text/languages",
        "text/prose.py",
        "text/sentences.py",
        "text/tokens.py",
    )
