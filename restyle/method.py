"""What a method is: a `Method` that trains and loads a `Rewriter`, which gives `Candidate` texts.

Each is a folder in `models/`, or one like it in a plugin, as docs/extending.md builds. Imports no torch.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, Protocol, TypeVar, runtime_checkable

from restyle.runtime.plugins import plugin_named, plugin_names
from restyle.settings import MethodConfig, Settings

if TYPE_CHECKING:
    import torch
    from torch import Tensor

    from restyle.nn.corpus import Corpus
    from restyle.nn.loop import Run
    from restyle.nn.pretraining import Pretrained
    from restyle.nn.redaction import WordFilter
    from restyle.results import Edit
    from restyle.text.habits import Habits
    from restyle.text.tokens import Token
    from restyle.text.wording import Wording


ConfigT = TypeVar("ConfigT", bound=MethodConfig)
DecodingT = TypeVar("DecodingT", bound=Settings)

_MODELS = Path(__file__).with_name("models")
_PACKAGES = {path.parent.name: f"restyle.models.{path.parent.name}" for path in _MODELS.glob("*/method.py")}
# Restyle's own, for a workspace to use. One with no `train.py` only opens its stored models.
METHODS = tuple(sorted(path.parent.name for path in _MODELS.glob("*/train.py")))


@dataclass(frozen=True)
class Method(Generic[ConfigT, DecodingT]):
    """`METHOD` in a method's `method.py`. It calls the functions of the modules beside that one.

    Each is imported only when it is called, so that rewriting loads no training code, and the reverse.
    """

    name: str
    config: type[ConfigT]  # its training settings
    decoding: type[DecodingT]
    device: str = "cpu"  # where it rewrites, unless the caller names another
    has_strength: bool = True  # whether `strength` changes its rewrites

    @property
    def needs(self) -> tuple[str, ...]:
        return self.config.needs

    @property
    def package(self) -> str:
        return _PACKAGES.get(self.name) or plugin_named("method", self.name).module.__package__ or ""

    @property
    def can_export(self) -> bool:
        """A method that reads training sentences when it rewrites has no `export.py`."""
        return find_spec(f"{self.package}.export") is not None

    def index(self, config: ConfigT, corpus: Corpus, pretrained: Pretrained, run: Run, folder: Path) -> None:
        """Write what training looks things up in, if `train.py` has an `index`."""
        if index := getattr(self._module("train", "train"), "index", None):
            index(config, corpus, pretrained, run, folder)

    def train(
        self, config: ConfigT, corpus: Corpus, pretrained: Pretrained, index: Path, run: Run, folder: Path
    ) -> None:
        """Write into `folder` all that `load` needs."""
        self._module("train", "train").train(config, corpus, pretrained, index, run, folder)

    def load(self, folder: Path, decoding: DecodingT, device: torch.device) -> Rewriter:
        return self._module("decode", "load").load(folder, decoding, device)

    def export(self, folder: Path, is_shareable: WordFilter) -> None:
        """Take the training sentences and the private words out of a copy of its files."""
        self._module("export", "redact").redact(folder, is_shareable)

    def _module(self, name: str, function: str) -> Any:
        if self.name in _PACKAGES:
            return import_module(f"{self.package}.{name}")
        plugin = plugin_named("method", self.name)
        with plugin.importing():
            module = import_module(f"{self.package}.{name}")
        if not hasattr(module, function):
            raise plugin.fault(f"has no function `{function}` in {module.__name__}")
        return module


def is_method(name: object) -> bool:
    """Whether it is ours or an installed plugin's. Nothing is imported."""
    return isinstance(name, str) and (name in METHODS or name in plugin_names("method"))


def can_load(name: object) -> bool:
    return is_method(name) or name in tuple(_PACKAGES)


def method_named(name: str) -> Method[Any, Any]:
    """The name is only looked up, so a model folder cannot choose what is imported. Ours come first."""
    if name in _PACKAGES:
        return import_module(f"{_PACKAGES[name]}.method").METHOD
    plugin = plugin_named("method", name)
    method = plugin.load(Method)
    if method.name != name:
        raise plugin.fault(f"calls itself {method.name!r}: give the entry point and the Method one name")
    if not method.package:
        raise plugin.fault("must be in a package, with train.py and decode.py beside it")
    for kind, base in ((method.config, MethodConfig), (method.decoding, Settings)):
        if not (isinstance(kind, type) and issubclass(kind, base)):
            raise plugin.fault(f"needs a subclass of restyle.settings.{base.__name__} in place of {kind!r}")
    return method


class Piece(NamedTuple):
    """At most MAX_WORDS of a passage's tokens that are not in the target style, and their likeliest style."""

    tokens: slice
    source: int


@dataclass(frozen=True, slots=True)
class Passage:
    """A sentence as it was written, or one piece of a very long one, to put in the style `target`."""

    text: str
    tokens: Sequence[Token]
    pieces: Sequence[Piece]  # one that covers it all, unless the rewriter takes `long_sentences`
    target: int
    habits: Habits  # of the whole text that it comes from
    opens: bool = True  # its sentence; a piece of a long one may not, nor one that markup cuts off
    closes: bool = True
    # Names, quotes and brackets may then move, and numbers be respelt. It may hold several sentences.
    is_free: bool = False
    context: str = ""  # the sentence before a free one
    marked: Sequence[tuple[int, int]] = ()  # the spans of a free one that are in a link or in emphasis
    # Whether a candidate keeps the constraints and has no forbidden term, for a method that can try again.
    allows: Callable[[Candidate], bool] = field(default=lambda _: True, compare=False, repr=False)

    @property
    def protected(self) -> list[tuple[int, int]]:
        """The spans of `text` that a candidate must bring back as they are, and in this order."""
        runs = (list(run) for locked, run in groupby(self.tokens, lambda token: token.locked) if locked)
        return [(run[0].start, run[-1].end) for run in runs]


class Candidate(NamedTuple):
    text: str
    steps: tuple[str, ...] = ()  # how it came about
    evidence: tuple[str, ...] = ()  # for all of its edits
    # Evidence for single stretches of the passage. If these are all its changes, they are its diff.
    stretches: Sequence[Edit] = ()
    nll: float | None = None  # its negative log-likelihood, from a method that writes whole sentences
    is_teachers: bool = False  # a large model's, which is right more often at the same NLL
    odds: float | None = None  # log-odds that a reader accepts it, which then stand for the checker's
    copy_nll: float | None = None  # the NLL that its writer gives to repeating the passage
    faithful: float | None = None  # log-odds that its writer, when asked, says that it keeps the meaning


class Rewriter(Protocol):
    """Results are deterministic, and do not depend on what else is in the batch."""

    long_sentences: bool  # whether it wants a sentence whole however long, to mend across its pieces

    def style_logits(self, sentences: Sequence[Wording]) -> Tensor:
        """Uncalibrated scores, [sentences, styles], on the CPU."""

    def rewrite(self, passages: Sequence[Passage], strength: float) -> list[list[Candidate]]:
        """Each passage's candidates, best first. More `strength`, from 0 to 1, buys style with content."""


@runtime_checkable
class Metered(Protocol):
    """A rewriter that asks a teacher, which may be down or have a daily allowance of requests."""

    def admit(self, sentences: Iterable[object]) -> None:
        """Refuse a job of more sentences than the allowance has left. No more than that are read."""

    def outage(self) -> str | None:
        """Why the teacher cannot be asked, in words that any client may see."""
