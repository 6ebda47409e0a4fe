"""The style that files are held to. Its model is loaded only for a text that the cache lacks."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from restyle.distillation.settings import ENDPOINT, MODEL, OPTIONS
from restyle.errors import RestyleError
from restyle.limits import chunks
from restyle.linting.cache import RewriteCache
from restyle.results import Rewrite
from restyle.rewriting.folder import read_guide, read_lexicon, read_manifest, read_profiles, verify
from restyle.runtime.progress import track
from restyle.styles.file import files_of_style, read_style
from restyle.styles.guide import StyleGuide
from restyle.styles.terms import Terms
from restyle.text.styles import style_among

if TYPE_CHECKING:
    from restyle.api import Model

_STEP = 2000  # characters between two moves of the progress bar, and two saves


@dataclass(frozen=True)
class Style:
    name: str
    language: str
    identity: object  # all that decides what `load` gives, as JSON
    load: Callable[[], "Model"] | None  # None if only terms are checked
    options: Mapping[str, Any]  # for `Model.transfer_many`
    terms: Terms | None = None
    files: frozenset[Path] = frozenset()  # its own, which quote what it forbids
    judges_labels: bool = False  # only a corpus's checker knows which few words have no style to change

    @classmethod
    def of_model(cls, path: Path, to: str | None, device: Callable[[], str], **options: Any) -> Self:
        folder = path.resolve()  # once, since a release may move the link
        manifest = read_manifest(folder)
        verify(folder, manifest)
        offered = manifest.offered
        name = style_among(to, offered) if to is not None else offered[0] if len(offered) == 1 else None
        if name is None:
            raise RestyleError(f"name one of the model's styles with --to: {', '.join(map(repr, offered))}")
        guide = read_guide(folder)
        return cls(
            name,
            read_lexicon(folder).language.code,
            manifest.checksum,
            partial(_loaded, folder, device),
            options,
            _terms_of(guide, options["keep"]),
            judges_labels=not (guide or read_profiles(folder)),
        )

    @classmethod
    def of_file(cls, path: Path, to: str | None, device: Callable[[], str], **options: Any) -> Self:
        guide = read_style(path)
        if to is not None and style_among(to, [guide.name]) is None:
            raise RestyleError(f"the style in {path} is {guide.name!r}, not {to!r}: leave out --to")
        # Without the endpoint's address, whose port may differ from one run of CI to the next.
        teacher = [os.environ.get(MODEL), bool(os.environ.get(ENDPOINT)), os.environ.get(OPTIONS)]
        return cls(
            guide.name,
            guide.language,
            [guide.model_dump(), teacher],
            partial(_loaded, path, device),
            options,
            _terms_of(guide, options["keep"]),
            frozenset(file.resolve() for file in files_of_style(path)),
        )

    def terms_only(self) -> Self:
        if self.terms is None:
            raise RestyleError("--terms-only needs a style file that lists `terms`, or a model made from one")
        return replace(self, load=None)

    def rewrites(self, texts: Iterable[str], *, cached: bool) -> dict[str, Rewrite]:
        if self.load is None:
            return {}
        cache = RewriteCache([self.identity, self.name, self.options], enabled=cached)
        distinct = dict.fromkeys(texts)
        found = cache.known(distinct)
        if new := [text for text in distinct if text not in found]:
            model = self.load()
            steps = chunks(model._admitted(new), len, lambda: _STEP)
            done = (model.transfer_many(step, self.name, **self.options) for step in steps)
            for rewrites in track(done, "checking", len(new), len):
                cache.save(rewrites)
                found |= {rewrite.source: rewrite for rewrite in rewrites}
        return found


def _terms_of(guide: StyleGuide | None, keep: Iterable[str]) -> Terms | None:
    return Terms(guide.terms, [*guide.keep, *keep], guide.language) if guide and guide.terms else None


def _loaded(path: Path, device: Callable[[], str]) -> "Model":
    from restyle.api import load_in_workspace

    return load_in_workspace(path, device())
