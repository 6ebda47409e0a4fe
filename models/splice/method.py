"""Splice: turns a sentence clause by clause, with phrases from real clauses of the target style."""

from restyle.method import Method
from restyle.settings import MethodConfig, Settings


class Decoding(Settings):
    boldness: float  # a clause may change while the log-odds that it will do as it is are under this


METHOD = Method("splice", MethodConfig, Decoding)
