"""The language of a file's texts. A wrong guess lets a check pass, so none is made in doubt."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from restyle.formats.segment import Segment
from restyle.text.languages import ENGLISH, OTHER, language_names
from restyle.text.languages.identifying import identified_or_english
from restyle.text.tokens import word_set

_LOCALE = re.compile(r"([a-z]{2,3})(?:[_-](?:r?[A-Z]{2}|[A-Z][a-z]{3}|han[st]|([a-z]{2})|\d{3})){0,2}")
_ANDROID = re.compile(r"values(?:-m[cn]c\d+)*-(?:b\+)?(?!car\b)([a-z]{2,3})(?:[-+].*)?")  # `car` is a UI mode
_HOLDS_LOCALES = re.compile(r"_?locales?|i18n|l10n|lang(?:uages)?|translations")
_BUNDLES = word_set("app django intl lang locale messages strings translation translations")
# Most codes of three letters are words too, as `new`, `pro` and `sms` are.
_LONG_CODES = word_set("ast ceb ckb dsb fil gsw haw hsb kab kok nds szl yue")
_ALSO_WORDS = word_set(
    "ab am an as be bi ca co cv eu ga he hi hr id io is it ml ms my na no or os so to ts uk"
)
_SAME = {"iw": "he", "in": "id", "ji": "yi", "fil": "tl", "nb": "no"}


def languages_of(path: Path, segments: Sequence[Segment], *, has_root_keys: bool) -> list[str | None]:
    """Of each text: the one that its file declares, or else that of its root key or its path."""
    path = Path(os.path.normpath(path.absolute()))
    named, roots = _by_path(path), [segment.key.partition(".") for segment in segments]
    codes = {root: _code(root) for root, _, _ in roots} if has_root_keys else {}
    if codes and all(codes.values()) and all(rest for _, _, rest in roots):  # as Rails has them
        is_sure = _ALSO_WORDS.isdisjoint(codes) or any(map(_HOLDS_LOCALES.fullmatch, _folders(path)))
        if ENGLISH.code in codes.values() or (len(codes) == 1 and is_sure and not named):
            return [codes[root] for root, _, _ in roots]
    return [segment.language or named for segment in segments]


def languages_of_page(path: Path, segments: Sequence[Segment], language: str) -> list[str | None]:
    """A page's folder `it` may be a department's. So its path counts only where its prose bears that out."""
    path = Path(os.path.normpath(path.absolute()))
    names = [*_folders(path), *re.split("[._-]", path.stem)]
    others = {code_of(code) for name in names if (code := _code(name)) and not is_in(code, language)}
    written = (
        code_of(identified_or_english([each.text for each in segments])) if others and segments else None
    )
    return [segment.language or (written if written in others else None) for segment in segments]


def is_in(locale: str | None, language: str) -> bool:
    """Whether text of this locale may be in a model's language. OTHER is any language but English."""
    if not locale:
        return True
    return code_of(locale) != ENGLISH.code if language == OTHER.code else code_of(locale) == code_of(language)


def code_of(locale: str) -> str:
    code = re.split(r"[-_@.]", locale.lower())[0]
    return _SAME.get(code, code)


def _by_path(path: Path) -> str | None:
    """A folder outranks the file's name, as in `locales/de/id.json`, and English outranks any other."""
    if path.suffix == ".xml" and (found := _ANDROID.fullmatch(path.parent.name)):
        return found[1]
    folders = _folders(path)
    names = [name for name, parent in pairwise(folders) if _HOLDS_LOCALES.fullmatch(parent)]
    if path.parent.name == "LC_MESSAGES" or path.parent.parent.name == "res":
        names += folders[:2]
    codes = [
        code for name in (*names, path.stem.rpartition(".")[2], *_endings(path)) if (code := _code(name))
    ]
    return ENGLISH.code if ENGLISH.code in codes else next(iter(codes), None)


def _folders(path: Path) -> list[str]:
    """Upwards, to the top of its repository. Where that was cloned says nothing."""
    names = []
    for folder in path.parents:
        names.append(folder.name)
        if (folder / ".git").exists():
            break
    return names


def _endings(path: Path) -> Iterator[str]:
    """The `de` of `messages_de.json`. The `id` of `user_id.json` takes a `user_en.json` beside it."""
    for separator in re.finditer("[_-]", path.stem):
        base, ending = path.stem[: separator.start()], path.stem[separator.end() :]
        if code := _code(ending):
            is_bundle = base.lower() in _BUNDLES or _HOLDS_LOCALES.fullmatch(path.parent.name)
            twins = (f"{base}{separator[0]}{name}{path.suffix}" for name in ("en", "en_US", "en-US"))
            if (is_bundle and ending not in _ALSO_WORDS) or any(
                path.with_name(twin).exists() for twin in twins
            ):
                yield code
                return


def _code(name: str) -> str | None:
    """The language, if `name` is a locale's."""
    if not (found := _LOCALE.fullmatch(name)):
        return None
    code, region = found.groups()
    if region and code in _ALSO_WORDS:  # `it-it`, but not `to-do`
        from babel.localedata import exists

        return code if exists(f"{code}_{region.upper()}") else None
    return (
        code if code in _LONG_CODES or code == "iw" or (len(code) == 2 and code in language_names()) else None
    )
