"""Which language a new workspace's text is in, and whether its teacher knows that language."""

import re

import pyarrow as pa

from restyle.runtime.hub import languages_of
from restyle.text.languages import OTHER, described
from restyle.text.languages.identifying import identified, sampled

_WORTH_A_WARNING = 0.2  # of the sentences

_ANY_LANGUAGE = {"multilingual", "mul"}


def detected(sentences: pa.Table) -> tuple[str, list[str]]:
    """The code of the language, and any warning."""
    code, shares = identified(sentences["text"].take(sampled(len(sentences))).to_pylist())
    return code, [
        f"about {share:.0%} of the sentences seem to be in {described(other)}, and a model has one language"
        for other, share in shares.items()
        if other != code and share >= _WORTH_A_WARNING
    ]


def unlisted_language(teacher: str, language: str | None) -> str:
    """A warning, or nothing if its model card lists the language, lists none, or is not on this machine."""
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
