"""The language of a locale file, which its path often gives."""

import re
from pathlib import Path

from restyle.text.languages import ENGLISH, OTHER, language_names

_LOCALE = re.compile(r"(?:values-)?([a-z]{2})(?:[_-](?:r?[A-Z]{2}|[A-Z][a-z]{3}|[a-z]{2}|\d{3})){0,2}")
_HOLDS_LOCALES = re.compile(r"_?locales?|i18n|l10n|lang(?:uages)?|translations|res")


def language_by_path(path: Path) -> str | None:
    """As in `de.json`, `a.de.srt`, `i18n/pt-BR/app.json`, `de/LC_MESSAGES/app.po` and `res/values-de`."""
    folder = path.absolute().parent
    names = [path.stem.rpartition(".")[2]]
    if folder.name == "LC_MESSAGES":
        names.append(folder.parent.name)
    elif _HOLDS_LOCALES.fullmatch(folder.parent.name):
        names.append(folder.name)
    codes = (found[1] for name in names if (found := _LOCALE.fullmatch(name)))
    return next((code for code in codes if code in language_names()), None)


def is_in(locale: str | None, language: str) -> bool:
    """Whether text of this locale may be in a model's language. OTHER is any language but English."""
    if not locale:
        return True
    return code_of(locale) != ENGLISH.code if language == OTHER.code else code_of(locale) == language


def code_of(locale: str) -> str:
    return re.split(r"[-_@.]", locale.lower())[0]
