"""Splice: turns a sentence clause by clause, with phrases from real clauses of the target style."""

from restyle.method import Method
from restyle.models.splice.config import Config
from restyle.settings import Settings


class Decoding(Settings):
    boldness: float


METHOD = Method("splice", Config, Decoding)
