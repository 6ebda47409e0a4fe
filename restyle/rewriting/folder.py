"""The model folder: a manifest, a lexicon, the method's own files and the checker's. Imports no torch."""

import hashlib
import json
import shutil
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, Self

from restyle.artifacts.disk import atomic, read_json, sha256, write_json
from restyle.errors import RestyleError
from restyle.method import can_load
from restyle.quality.profile import Profile
from restyle.quality.settings import Checking
from restyle.styles.guide import StyleGuide
from restyle.text.languages import language_among, language_named
from restyle.text.lexicon import Lexicon

FORMAT = 3

MANIFEST = "model.json"
LEXICON = "lexicon.json"
WORD_ROWS = "word-rows.json"  # an older folder has none
STYLE = "style.json"  # only if it was made from a style file
PROFILES = "profiles.json"  # among the weights, if the estimator is to judge the model's rewrites
WEIGHTS = "weights"
CHECKER = "checker"
LINEAGE, LINEAGE_RECORD = "lineage", "record.json"  # not in the manifest: one model can be made twice

_SINCE_FORMAT_2 = ("targets", "checking")


@dataclass(frozen=True)
class Manifest:
    method: str
    styles: list[str]
    decoding: dict[str, Any]
    temperature: float
    files: dict[str, str]  # each file's SHA-256, by its path in the folder
    targets: list[str] | None = None  # the styles that it rewrites into; format 1 offers all
    checking: dict[str, Any] | None = None  # None without a checker
    quality_offset: float | None = None  # in log-odds, from verdicts; an older folder lacks it

    @property
    def offered(self) -> list[str]:
        return self.targets or self.styles

    @property
    def checksum(self) -> str:
        """Covers the settings and, through their own checksums, the files."""
        fields = {name: value for name, value in asdict(self).items() if value is not None}
        return hashlib.sha256(json.dumps(fields, sort_keys=True).encode()).hexdigest()


class WordRows(NamedTuple):
    """What an export needs to tell which words it may hold, wherever the folder is by then."""

    rows: dict[str, int]  # of each word of the corpus's vocabulary
    pretrained: list[str]  # the models that gave word vectors
    is_export: bool = False  # so that the private words are gone already

    @classmethod
    def of(cls, vocabulary: Mapping[str, list], pretrained: Iterable[str | None]) -> Self:
        """From the vocabulary's columns. A corpus of an earlier release has no counts."""
        counts = zip(vocabulary["word"], vocabulary["rows"], strict=True)
        return cls(
            {word: rows for word, rows in counts if rows is not None}, sorted(filter(None, set(pretrained)))
        )


def write_folder(
    folder: Path,
    weights: Path,
    *,
    method: str,
    styles: Sequence[str],
    decoding: Mapping[str, Any],
    temperature: float,
    lexicon: Lexicon,
    targets: Sequence[str] = (),
    checker: tuple[Path, Checking] | None = None,
    members: Sequence[Path] = (),
    word_rows: WordRows | None = None,
    guide: StyleGuide | None = None,
    quality_offset: float = 0.0,
) -> None:
    with atomic(folder) as draft:
        shutil.copytree(weights, draft / WEIGHTS, copy_function=shutil.copyfile)
        for member in members:
            shutil.copytree(member, draft / WEIGHTS / member.name, copy_function=shutil.copyfile)
        if members and all((member / PROFILES).exists() for member in members):
            shutil.copyfile(members[0] / PROFILES, draft / WEIGHTS / PROFILES)
        if checker:
            shutil.copytree(checker[0], draft / CHECKER, copy_function=shutil.copyfile)
        write_lexicon(draft, lexicon)
        if word_rows:
            write_json(draft / WORD_ROWS, word_rows._asdict())
        if guide:
            write_json(draft / STYLE, guide.model_dump(mode="json"))
        checking = checker[1].model_dump() if checker else None
        offered, offset = list(targets or styles), quality_offset or None
        seal(
            draft, Manifest(method, list(styles), dict(decoding), temperature, {}, offered, checking, offset)
        )


def write_lexicon(folder: Path, lexicon: Lexicon) -> None:
    words: dict[str, list] = {"common": sorted(lexicon.common), "marked": sorted(lexicon.marked)}
    words |= {"nameless": sorted(lexicon.nameless)} if lexicon.nameless else {}
    words |= {"capitals": list(map(sorted, lexicon.capitals))} if lexicon.capitals else {}
    words |= {"twofold": sorted(lexicon.twofold)} if lexicon.twofold else {}
    write_json(folder / LEXICON, {"language": lexicon.language.code, **words})


def seal(folder: Path, manifest: Manifest) -> None:
    """Write the manifest, with the checksums of the files that are there now."""
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    manifest = replace(manifest, files={path.relative_to(folder).as_posix(): sha256(path) for path in paths})
    write_json(folder / MANIFEST, {"format": FORMAT, **asdict(manifest), "checksum": manifest.checksum})


def read_manifest(folder: Path) -> Manifest:
    if not (folder / MANIFEST).is_file():
        raise RestyleError(_why_no_model(folder))
    try:
        fields = read_json(folder / MANIFEST)
        # The number comes first: a later format may have other fields.
        if (number := fields["format"]) > FORMAT:
            raise RestyleError(f"the model {folder} has format {number}, which needs a newer restyle")
        names = [name for name in Manifest.__annotations__ if number > 1 or name not in _SINCE_FORMAT_2]
        fields.setdefault("quality_offset", None)
        manifest = Manifest(**{name: fields[name] for name in names})
        outside = [name for name in manifest.files if name.startswith("/") or ".." in name.split("/")]
        intact = number >= 1 and fields["checksum"] == manifest.checksum
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise _damaged(folder, f"{MANIFEST} cannot be read") from error
    if not intact:
        raise _damaged(folder, f"{MANIFEST} does not match its checksum")
    if outside:
        raise _damaged(folder, f"{MANIFEST} names {outside[0]}, which is outside it")
    check_method(folder, manifest.method)
    return manifest


def check_method(folder: Path, method: str) -> None:
    if not can_load(method):
        raise RestyleError(
            f"the model {folder} has the method {method!r}, which is not installed: "
            "it needs a newer restyle, or the package that adds that method"
        )


def verify(folder: Path, manifest: Manifest) -> None:
    for name, checksum in manifest.files.items():
        if not (folder / name).is_file():
            raise _damaged(folder, f"{name} is missing")
        if sha256(folder / name) != checksum:
            raise _damaged(folder, f"{name} does not match its checksum")


def read_lexicon(folder: Path) -> Lexicon:
    words = read_json(folder / LEXICON)
    common = frozenset(words["common"])
    language = language_named(words["language"]) if "language" in words else language_among(common)
    nameless, twofold = (frozenset(words.get(name, ())) for name in ("nameless", "twofold"))
    capitals = tuple(map(frozenset, words.get("capitals", ())))
    return Lexicon(common, frozenset(words["marked"]), language, nameless, capitals, twofold)


def read_guide(folder: Path) -> StyleGuide | None:
    path = folder / STYLE
    return StyleGuide.model_validate(fields) if path.exists() and (fields := read_json(path)) else None


def write_profiles(weights: Path, profiles: Mapping[str, Profile]) -> None:
    write_json(weights / PROFILES, {style: profile.model_dump() for style, profile in profiles.items()})


def read_profiles(folder: Path) -> dict[str, Profile]:
    path = folder / WEIGHTS / PROFILES
    return {style: Profile(**fields) for style, fields in read_json(path).items()} if path.exists() else {}


def read_lineage(folder: Path) -> dict[str, Any]:
    """What made the model. An older folder and an export do not say."""
    path = folder / LINEAGE / LINEAGE_RECORD
    try:
        return read_json(path) if path.exists() else {}
    except ValueError as error:
        raise _damaged(folder, f"{LINEAGE}/{LINEAGE_RECORD} cannot be read") from error


def _why_no_model(folder: Path) -> str:
    if not folder.exists():
        return f"there is no model at {folder}: `restyle run` writes models to data/models"
    if inside := sorted(path.parent.name for path in folder.glob(f"[!.]*/{MANIFEST}")):
        return f"{folder} is not a model, but holds these: {', '.join(inside)}"
    return f"{folder} is not a model folder: it has no {MANIFEST}"


def _damaged(folder: Path, fault: str) -> RestyleError:
    return RestyleError(f"the model {folder} is damaged: {fault}")
