"""The style that files are held to. Its model is loaded only for a text that the cache lacks."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from restyle.errors import RestyleError
from restyle.limits import chunks
from restyle.linting.cache import RewriteCache
from restyle.results import Rewrite
from restyle.rewriting.fetching import locate
from restyle.rewriting.folder import read_lexicon, read_manifest, verify
from restyle.runtime.progress import track
from restyle.text.styles import style_among

if TYPE_CHECKING:
    from restyle.api import Model

_STEP = 2000  # characters between two moves of the progress bar, and two saves


@dataclass(frozen=True)
class Style:
    name: str
    language: str
    checksum: str  # of all that `load` reads
    load: Callable[[], "Model"]
    options: Mapping[str, Any]  # for `Model.transfer_many`

    @classmethod
    def of_model(cls, path: Path, to: str | None, device: Callable[[], str], **options: Any) -> Self:
        folder = locate(path).resolve()  # once, since a release may move the link
        manifest = read_manifest(folder)
        verify(folder, manifest)
        offered = manifest.offered
        name = style_among(to, offered) if to is not None else offered[0] if len(offered) == 1 else None
        if name is None:
            raise RestyleError(f"name one of the model's styles with --to: {', '.join(map(repr, offered))}")

        def load() -> "Model":
            from restyle.api import load_in_workspace

            return load_in_workspace(folder, device())

        return cls(name, read_lexicon(folder).language.code, manifest.checksum, load, options)

    def rewrites(self, texts: Iterable[str], *, cached: bool) -> dict[str, Rewrite]:
        cache = RewriteCache([self.checksum, self.name, self.options], enabled=cached)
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
