"""A saved model, from string to string. What is here holds for every method."""

import os
import threading
import unicodedata
from collections.abc import Iterable
from numbers import Real
from pathlib import Path

import torch
from pydantic import ValidationError

from restyle.errors import RestyleError
from restyle.limits import batches, check_text
from restyle.methods import decoding_class, loading_of
from restyle.methods.protocol import Rewriter
from restyle.models.words import DEFAULT_STRENGTH
from restyle.results import Rewrite
from restyle.rewriting import folder as model_folder
from restyle.rewriting.document import Document
from restyle.rewriting.engine import Engine
from restyle.runtime.devices import choose_device
from restyle.text.lexicon import Lexicon
from restyle.text.protection import keep_pattern


class Model:
    """Rewrites text into any of its `styles`. Made by `restyle.load`; threads may share one."""

    def __init__(self, manifest: model_folder.Manifest, rewriter: Rewriter, lexicon: Lexicon) -> None:
        self.styles: tuple[str, ...] = tuple(manifest.styles)
        self.method: str = manifest.method
        self._engine = Engine(rewriter, self.styles, manifest.temperature, lexicon.language)
        self._lexicon = lexicon
        self._lock = threading.Lock()  # a method may keep caches

    def __repr__(self) -> str:
        return f"<restyle.Model: {self.method}, styles {self.styles}>"

    def transfer(
        self, text: str, to: str, *, strength: float = DEFAULT_STRENGTH, keep: Iterable[str] = ()
    ) -> Rewrite:
        """Rewrite `text` in the style `to`, leaving the words and phrases in `keep` as they are.

        More `strength`, from 0 to 1, reaches the style more often and keeps less of the text.
        """
        check_text(text, "the text")
        return self.transfer_many([text], to, strength=strength, keep=keep)[0]

    def transfer_many(
        self, texts: Iterable[str], to: str, *, strength: float = DEFAULT_STRENGTH, keep: Iterable[str] = ()
    ) -> list[Rewrite]:
        """What `transfer` gives for each text, in order, and faster."""
        target, pattern = self._style_named(to), keep_pattern(_strings(keep, "keep"))
        if isinstance(strength, bool) or not isinstance(strength, Real) or not 0 <= float(strength) <= 1:
            raise RestyleError(f"strength must be a number from 0 to 1, not {strength!r}")
        texts = _strings(texts, "texts")
        for index, text in enumerate(texts):
            check_text(text, f"texts[{index}]")
        rewrites = []
        for batch in batches(texts):
            documents = [Document(text, self._lexicon, pattern) for text in batch]
            with self._lock, torch.no_grad():
                rewrites += self._engine.rewrite(documents, target, float(strength))
        return rewrites

    def _style_named(self, name: str) -> int:
        if name in self.styles:
            return self.styles.index(name)
        alike = [index for index, style in enumerate(self.styles) if _folded(style) == _folded(str(name))]
        if len(alike) != 1:
            raise RestyleError(f"the model has no style {name!r}; it has {', '.join(map(repr, self.styles))}")
        return alike[0]


def load(path: str | os.PathLike[str], *, device: str = "cpu") -> Model:
    """Load a model folder, such as `data/models/graft`. `device` may also be `auto`, `cuda` or `mps`."""
    # Resolved once, so that every file comes from one model even if a link is switched meanwhile.
    folder = Path(os.path.realpath(Path(path).expanduser()))
    manifest = model_folder.read_manifest(folder)
    model_folder.verify(folder, manifest)
    method, decoding = loading_of(manifest.method), decoding_class(manifest.method)
    try:
        rewriter = method.load(
            folder / model_folder.WEIGHTS, decoding(**manifest.decoding), choose_device(device)
        )
    except ValidationError as error:
        raise RestyleError(f"the model {folder} has the settings of another version of restyle") from error
    return Model(manifest, rewriter, model_folder.read_lexicon(folder))


def _strings(values: Iterable[str], name: str) -> list[str]:
    if isinstance(values, str):
        raise RestyleError(f"{name} must be a list of strings, not one string: write [{values[:40]!r}]")
    if isinstance(values, bytes) or not isinstance(values, Iterable):
        raise RestyleError(f"{name} must be a list of strings, not {type(values).__name__}")
    listed = list(values)
    for index, value in enumerate(listed):
        if not isinstance(value, str):
            raise RestyleError(f"{name}[{index}] must be a string, not {type(value).__name__}")
    return listed


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip().casefold()
