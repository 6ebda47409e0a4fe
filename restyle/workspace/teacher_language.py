"""Whether a teacher knows the corpus's language, going by its model card."""

import re

from restyle.runtime.hub import languages_of
from restyle.text.languages import OTHER, described

_ANY_LANGUAGE = {"multilingual", "mul"}


def unlisted_language(teacher: str, language: str | None) -> str:
    """A warning, or nothing if the card lists the language, lists none, or is not on this machine."""
    listed = set(map(_iso_code, languages_of(teacher)))
    if language in (None, OTHER.code) or not listed or listed & {_iso_code(str(language)), *_ANY_LANGUAGE}:
        return ""
    return (
        f"the model card of the teacher, {teacher}, does not list {described(str(language))}, so expect "
        "most of its rewrites to be wrong; set teacher.model to one that knows it"
    )


def _iso_code(tag: str) -> str:
    """`ru` for `ru-RU`, `rus` or `rus_Cyrl`."""
    from babel.core import get_global

    code = re.split("[-_]", tag.lower())[0]
    return get_global("language_aliases").get(code, code).partition("_")[0]
