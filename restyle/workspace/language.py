"""Which language a new workspace's text is in, and whether its teacher knows that language."""

import difflib
import re
from collections import Counter

import numpy as np
import pyarrow as pa

from restyle.errors import RestyleError
from restyle.runtime.hub import languages_of
from restyle.text.counting import language_in
from restyle.text.languages import ENGLISH, OTHER, described, language_names

_SENTENCES, _CHARACTERS = 300, 300  # that are looked at, and of each
_SURE = 0.8
_WORTH_A_WARNING = 0.2  # of the sentences

_ANY_LANGUAGE = {"multilingual", "mul"}


def code_of(given: str) -> str:
    """From a code, a tag such as `pt-BR`, or a name in English."""
    codes = {name.casefold(): code for code, name in language_names().items()}
    key = given.strip().casefold()
    if key in codes and key not in language_names():  # `ga` is Irish, though there is a language Ga
        return codes[key]
    if (code := key.replace("_", "-").partition("-")[0]) in language_names():
        return code
    close = difflib.get_close_matches(key, codes, n=1)
    hint = f"did you mean {described(codes[close[0]])}?" if close else "give a code, such as de or zh"
    raise RestyleError(f"--language: there is no language {given!r}; {hint}")


def detected(sentences: pa.Table) -> tuple[str, list[str]]:
    """The code of the language, and any warning."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True, min_confidence=_SURE)
    identifier.set_languages(
        [code for code in identifier.labels if code in language_names() and code != "zxx"]
    )
    rows = np.linspace(0, len(sentences) - 1, min(len(sentences), _SENTENCES), dtype=int)
    texts = [text[:_CHARACTERS] for text in sentences["text"].take(rows).to_pylist()]
    votes = Counter(identifier.classify(text)[0] for text in texts)
    shares = {code: count / len(texts) for code, count in votes.most_common() if code != "und"}
    if max(shares.values(), default=0) > 0.5:
        code = next(iter(shares))
    elif language_in(sentences, None) is ENGLISH:  # chat, which the library takes for a creole
        code = ENGLISH.code
    else:  # short sentences tell only together
        code = identifier.rank(" ".join(texts))[0][0]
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
