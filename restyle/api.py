"""A saved model, from string to string. What is here holds for every method."""

import os
import threading
import unicodedata
from collections.abc import Iterable, Sequence
from numbers import Real
from pathlib import Path

import torch
from pydantic import ValidationError

from restyle import bundle
from restyle.confidence import Assessor
from restyle.devices import choose_device
from restyle.errors import RestyleError
from restyle.limits import BATCH, batches, check_text
from restyle.methods import method_named, settings_of
from restyle.models.rewriter import DEFAULT_STRENGTH, Draft, Request, Rewriter, Words
from restyle.results import Edit, Rewrite, Status, edited
from restyle.text.document import Document, Piece, words_by_piece
from restyle.text.lexicon import Lexicon
from restyle.text.protection import keep_pattern


class Model:
    """Rewrites text into any of its `styles`. Made by `restyle.load`; threads may share one."""

    def __init__(self, manifest: bundle.Manifest, rewriter: Rewriter, lexicon: Lexicon) -> None:
        self.styles: tuple[str, ...] = tuple(manifest.styles)
        self.method: str = manifest.method
        self._temperature, self._rewriter, self._lexicon = manifest.temperature, rewriter, lexicon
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
                rewrites += self._rewrite(documents, target, float(strength))
        return rewrites

    def _rewrite(self, documents: list[Document], target: int, strength: float) -> list[Rewrite]:
        assessor = Assessor(self._rewriter, self._temperature, target)
        assessor.read([piece.words for document in documents for piece in document.pieces])
        drafts = self._drafts(documents, assessor, target, strength)

        edits = [document.edits(own) for document, own in zip(documents, drafts, strict=True)]
        texts = [edited(document.text, own) for document, own in zip(documents, edits, strict=True)]
        sentences = [
            words_by_piece(text) if text != document.text else [piece.words for piece in document.pieces]
            for document, text in zip(documents, texts, strict=True)
        ]
        assessor.read([sentence for own in sentences for sentence in own])

        rewrites = []
        for index, document in enumerate(documents):
            status, confidence = self._outcome(texts[index], edits[index], sentences[index], assessor)
            steps = tuple(step for draft in drafts[index].values() for step in draft.steps)
            style = self.styles[target]
            rewrites.append(
                Rewrite(document.text, texts[index], style, status, confidence, edits[index], steps)
            )
        return rewrites

    def _drafts(
        self, documents: list[Document], assessor: Assessor, target: int, strength: float
    ) -> list[dict[Piece, Draft]]:
        """For each document, what the method makes of the pieces that are not surely in the style already."""
        drafts: list[dict[Piece, Draft]] = [{} for _ in documents]
        work = [
            (own, piece)
            for own, document in zip(drafts, documents, strict=True)
            for piece in document.pieces
            if piece.editable and not assessor.verdict([piece.words]).sure
        ]
        for start in range(0, len(work), BATCH):
            batch = work[start : start + BATCH]
            requests = [Request(p.words, p.locked, assessor.source_style(p.words), target) for _, p in batch]
            for (own, piece), draft in zip(batch, self._rewriter.rewrite(requests, strength), strict=True):
                own[piece] = draft
        return drafts

    def _outcome(
        self, text: str, edits: Sequence[Edit], sentences: list[Words], assessor: Assessor
    ) -> tuple[Status, float]:
        if not sentences:
            return "failed" if text.strip() else "already", round(1 / len(self.styles), 3)
        verdict = assessor.verdict(sentences)
        if edits:
            return "changed" if verdict.reached else "failed", verdict.confidence
        return "already" if verdict.sure else "failed", verdict.confidence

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
    manifest = bundle.read_manifest(folder)
    bundle.verify(folder, manifest)
    method, decoding = method_named(manifest.method), settings_of(manifest.method)[1]
    try:
        rewriter = method.load(folder / bundle.WEIGHTS, decoding(**manifest.decoding), choose_device(device))
    except ValidationError as error:
        raise RestyleError(f"the model {folder} has the settings of another version of restyle") from error
    return Model(manifest, rewriter, bundle.read_lexicon(folder))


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
