"""`prompted` trains nothing. The section `teacher` says whom it asks, and how."""

from restyle.settings import MethodConfig


class Config(MethodConfig):
    needs = ("prompts", "checker", "given")
