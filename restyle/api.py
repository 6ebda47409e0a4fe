"""A saved model, from string to string. What is here holds for every method."""

import math
import os
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache, partial
from importlib import import_module
from itertools import tee
from numbers import Real
from pathlib import Path

import torch
from pydantic import ValidationError

from restyle.errors import RestyleError
from restyle.limits import batches, check_text
from restyle.method import Metered, Rewriter, method_named
from restyle.quality.encoder import SentenceEncoder
from restyle.quality.profile import Profile
from restyle.quality.settings import Checking
from restyle.results import Rewrite
from restyle.rewriting import folder as model_folder
from restyle.rewriting.engine import Engine, Job, Steps, advance
from restyle.rewriting.fetching import locate
from restyle.rewriting.rules import Corrections, Rules
from restyle.runtime.devices import choose_device, is_usable
from restyle.styles.file import is_style_file, read_style
from restyle.styles.guide import StyleGuide
from restyle.text.languages import language_named
from restyle.text.lexicon import Lexicon
from restyle.text.protection import keep_pattern
from restyle.text.styles import ORIGINAL, style_among
from restyle.text.words import DEFAULT_STRENGTH

_PROMPTED = "prompted"  # the method of a style file
_RULES_KEPT = 4  # for different lists of `keep`


class Model:
    """Rewrites text into any of its `styles`. Made by `restyle.load`; threads may share one."""

    def __init__(
        self,
        manifest: model_folder.Manifest,
        rewriter: Rewriter,
        lexicon: Lexicon,
        encoder: SentenceEncoder | None = None,
        guide: StyleGuide | None = None,
        profiles: Mapping[str, Profile] | None = None,
    ) -> None:
        checking = Checking(**manifest.checking or {})
        self.styles: tuple[str, ...] = tuple(manifest.offered)
        self.method: str = manifest.method
        self.min_quality: float | None = checking.min_quality if encoder or profiles else None
        self._engine = Engine(
            rewriter,
            manifest.styles,
            manifest.temperature,
            lexicon,
            encoder,
            checking.leave_alone,
            profiles,
            manifest.quality_offset or 0.0,
        )
        self._rules = guide and lru_cache(_RULES_KEPT)(
            partial(Rules, guide, Corrections(guide), lexicon.language)
        )
        self._lock = threading.Lock()  # a method may keep caches

    def __repr__(self) -> str:
        return f"<restyle.Model: {self.method}, styles {self.styles}>"

    def transfer(
        self,
        text: str,
        to: str | None = None,
        *,
        strength: float = DEFAULT_STRENGTH,
        keep: Iterable[str] = (),
        min_quality: float | None = None,
    ) -> Rewrite:
        """Rewrite `text` in the style `to`, leaving the words and phrases in `keep` as they are.

        `to` may be left out if the model has one style. More `strength`, from 0 to 1, reaches the style more
        often and keeps less of the text. A rewrite under `min_quality`, which is the model's own unless
        given, has the status `failed`.
        """
        check_text(text, "the text")
        return self.transfer_many([text], to, strength=strength, keep=keep, min_quality=min_quality)[0]

    def transfer_many(
        self,
        texts: Iterable[str],
        to: str | None = None,
        *,
        strength: float = DEFAULT_STRENGTH,
        keep: Iterable[str] = (),
        min_quality: float | None = None,
    ) -> list[Rewrite]:
        """What `transfer` gives for each text, in order, and faster."""
        texts, keep = _strings(texts, "texts"), _strings(keep, "keep")  # a generator may itself use the model
        steps = self._in_steps(texts, to, strength, keep, min_quality, lambda: math.inf)
        while True:
            with self._lock:
                if (rewrites := advance(steps)[1]) is not None:
                    return rewrites

    @torch.no_grad()  # on a generator, it holds within each step, whichever thread takes it
    def _in_steps(
        self,
        texts: Sequence[str],
        to: str | None,
        strength: float,
        keep: Sequence[str],
        min_quality: float | None,
        room: Callable[[], float],
    ) -> Steps:
        """For the server, which pauses a long text. Nothing else may use the model during a step."""
        style = self._style_named(to)
        rules = self._rules(tuple(keep)) if self._rules else None
        pattern = rules.keep if rules else keep_pattern(keep)
        strength = _share(strength, "strength")
        least = (self.min_quality or 0.0) if min_quality is None else _share(min_quality, "min_quality")
        if least and self.min_quality is None:
            raise RestyleError(
                "this model has no checker, and so no quality: train it again to use min_quality"
            )
        for index, text in enumerate(texts):
            check_text(text, f"texts[{index}]")
        job, rewrites = Job(self._engine.styles.index(style), strength, least, pattern, rules, room), []
        for batch in batches(self._admitted(texts)):
            rewrites += yield from self._engine.in_steps(batch, job)
        return rewrites

    def _admitted(self, texts: Iterable[str]) -> Iterable[str]:
        """The same texts, unless they are more than a served teacher's allowance has left."""
        if isinstance(rewriter := self._engine.rewriter, Metered):
            texts, ahead = tee(texts)
            documents = ([self._engine.document(text, None) for text in batch] for batch in batches(ahead))
            distinct = ({wording for each in batch for wording in each.wordings} for batch in documents)
            rewriter.admit(wording for wordings in distinct for wording in wordings)
        return texts

    def _style_named(self, name: str | None) -> str:
        if name is None:
            if len(self.styles) > 1:
                raise RestyleError(f"name the style to rewrite into: {', '.join(map(repr, self.styles))}")
            return self.styles[0]
        if (found := style_among(name, self.styles)) is None:
            lack = "was not made to write" if style_among(name, self._engine.styles) else "has no style"
            raise RestyleError(f"the model {lack} {name!r}; it has {', '.join(map(repr, self.styles))}")
        return found


def load(
    path: str | os.PathLike[str],
    *,
    device: str | None = None,
    teacher: str | None = None,
    endpoint: str | None = None,
) -> Model:
    """Load a style file such as `house.yaml`, a model folder, or an export on the hub, as `hf://owner/name`.

    `device` is `cpu`, `auto`, `cuda` or `mps`. By default a word editor is on the CPU, and others `auto`.
    A style file may be given another `teacher`, and the `endpoint` that serves it, to which text is sent.
    """
    return _load(path, lambda default: device or default, teacher, endpoint)


def load_in_workspace(path: str | os.PathLike[str], device: str) -> Model:
    """`load`, with a workspace's `device` in the place of `auto`. A word editor stays on the CPU.

    A workspace that was trained on a GPU may be served on a machine that has none.
    """
    chosen = device if device != "auto" and is_usable(device) else "auto"
    return _load(path, lambda default: chosen if default == "auto" else default)


def _load(
    path: str | os.PathLike[str],
    device_for: Callable[[str], str],
    teacher: str | None = None,
    endpoint: str | None = None,
) -> Model:
    """`device_for` is given the method's default device."""
    if is_style_file(found := locate(path)):
        return _of_style(read_style(found), choose_device(device_for("auto")), teacher, endpoint)
    if teacher or endpoint:
        raise RestyleError("teacher and endpoint go with a style file, not with a model folder")
    # Resolved once, so that every file comes from one model even if a link is switched meanwhile.
    folder = Path(os.path.realpath(found))
    manifest = model_folder.read_manifest(folder)
    model_folder.verify(folder, manifest)
    method = method_named(manifest.method)
    place = choose_device(device_for(method.device))
    encoder = None if manifest.checking is None else SentenceEncoder(folder / model_folder.CHECKER, place)
    try:
        rewriter = method.load(folder / model_folder.WEIGHTS, method.decoding(**manifest.decoding), place)
        guide = model_folder.read_guide(folder)
        lexicon, profiles = model_folder.read_lexicon(folder), model_folder.read_profiles(folder)
        if guide and manifest.method == _PROMPTED and not profiles:  # format 2 stored none
            profiles = _profiles_of(guide)
        return Model(manifest, rewriter, lexicon, encoder, guide, profiles)
    except ValidationError as error:
        raise RestyleError(f"the model {folder} has the settings of another version of restyle") from error


def _of_style(guide: StyleGuide, device: torch.device, teacher: str | None, endpoint: str | None) -> Model:
    # By name, as every method is, so that no other method's stage depends on its code.
    decode = import_module(f"{method_named(_PROMPTED).package}.decode")
    return model_of_style(guide, decode.load_style(guide, device, teacher, endpoint))


def model_of_style(guide: StyleGuide, rewriter: Rewriter) -> Model:
    styles, checking = [ORIGINAL, guide.name], Checking().model_dump()
    manifest = model_folder.Manifest(_PROMPTED, styles, {}, 1.0, {}, [guide.name], checking)
    lexicon = Lexicon(frozenset(), frozenset(), language_named(guide.language))
    return Model(manifest, rewriter, lexicon, None, guide, _profiles_of(guide))


def _profiles_of(guide: StyleGuide) -> dict[str, Profile]:
    return {guide.name: Profile.of(guide.examples, language_named(guide.language))}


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


def _share(value: float, name: str) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) <= 1:
        raise RestyleError(f"{name} must be a number from 0 to 1, not {value!r}")
    return float(value)
