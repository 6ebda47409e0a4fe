"""The teacher itself, prompted, as a system."""

from restyle.method import Method
from restyle.models.prompted.config import Config
from restyle.settings import Settings


class Decoding(Settings):
    """The teacher always gives its likeliest rewrite."""


METHOD = Method("prompted", Config, Decoding, device="auto", has_strength=False)
