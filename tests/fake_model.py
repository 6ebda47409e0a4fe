"""A real model folder around a method that is only a table of opposites."""

import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

import restyle
from restyle.artifacts.disk import read_json, write_json
from restyle.method import Method
from restyle.rewriting import folder as model_folder
from restyle.rewriting.words.adapter import WordAdapter
from restyle.settings import MethodConfig, Settings
from restyle.text.languages import ENGLISH
from restyle.text.lexicon import Lexicon
from restyle.text.words import Draft, WordEdit

STYLES = ("negative", "positive")
OPPOSITES = {
    "awful": "great",
    "rude": "friendly",
    "stale": "fresh",
    "cold": "hot",
    "bad": "good",
    "worst": "best",
}
COMMON = """a an the i it we they this was were is are and but not n't can will so very staff food soup bread
    service meal place pizza ever grill king garden sadly hi paid see on at never"""


class TableRewriter:
    def __init__(self, opposites):
        self.opposites = ({good: bad for bad, good in opposites.items()}, opposites)  # by target style

    def style_logits(self, sentences):
        import torch

        counts = [
            [sum(word in table for word in words) for table in reversed(self.opposites)]
            for words in sentences
        ]
        return 6.0 * torch.tensor(counts)

    def rewrite(self, requests, strength):
        return [self._draft(request) if strength else Draft() for request in requests]

    def _draft(self, request):
        table = self.opposites[request.target]
        edits = [
            WordEdit(place, place + 1, (table[word],), (f"the opposite of {word}",))
            for place, word in enumerate(request.words)
            if word in table and not request.locked[place]
        ]
        return Draft(tuple(edits), (f"swapped {len(edits)}",))


def lexicon():
    return Lexicon(frozenset(COMMON.split()), frozenset({*OPPOSITES, *OPPOSITES.values()}), ENGLISH)


def model_of(rewriter, styles=STYLES, words=None):
    return restyle.Model(
        model_folder.Manifest("fake", list(styles), {}, 1.0, {}), rewriter, words or lexicon()
    )


def editing(editor, *options):
    return model_of(WordAdapter(editor), *options)


def install():
    """Make `restyle.load` in this process know the method."""
    method = SimpleNamespace(
        load=lambda folder, decoding, device: WordAdapter(TableRewriter(read_json(folder / "table.json")))
    )
    sys.modules["restyle.models.fake.decode"] = method
    sys.modules["restyle.models.fake.method"] = SimpleNamespace(METHOD=Method("fake", MethodConfig, Settings))
    restyle.method._PACKAGES["fake"] = "restyle.models.fake"


def write_fake_model(folder, opposites=OPPOSITES):
    install()
    with tempfile.TemporaryDirectory() as weights:
        write_json(Path(weights) / "table.json", opposites)
        model_folder.write_folder(
            folder,
            Path(weights),
            method="fake",
            styles=STYLES,
            decoding={},
            temperature=1.0,
            lexicon=lexicon(),
        )
    return folder
