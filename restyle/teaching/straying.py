"""Telling a rewrite from a reply that obeys its sentence, answers it or declines it.

No prompt can rule those out. These tests go by form alone, and the checker reads what passes them.
"""

import re

from restyle.teaching.protocol import Answer
from restyle.text.languages.neutral import Language

_WORD = re.compile(r"\w+")
_INNER_CAPITAL = re.compile(r"(?<=[\w,] )[^\W\d_a-z]\w*")
_STEM = 3  # letters
_LEAST_SHARED = 0.2  # of the longer side's words
_SHORT = 4  # words, all of which may have to go


def fault_of(answer: Answer, language: Language) -> str:
    """Empty if it may be a rewrite."""
    if not answer.ended:
        return "cut off"
    if not answer.text:
        return "refused"
    return "no rewrite" if _strays(answer.sentence, answer.text, language) else ""


def _strays(sentence: str, reply: str, language: Language) -> bool:
    old, new = (_WORD.findall(text.casefold()) for text in (sentence, reply))
    stems, longer = {word[:_STEM] for word in old}, max(len(old), len(new))
    return (
        len(reply.splitlines()) > 1
        or len(new) > 2 * len(old) + 6
        or (2 * len(new) <= len(old) and f" {' '.join(new)} " in f" {' '.join(old)} ")  # as told to say
        or (len(old) > _SHORT and sum(word[:_STEM] in stems for word in new) < _LEAST_SHARED * longer)
        or (sentence.endswith("?") and "?" not in reply and _has_new_fact(reply, stems, language))
    )


def _has_new_fact(reply: str, stems: set[str], language: Language) -> bool:
    names = (name.casefold() for name in _INNER_CAPITAL.findall(reply) if name[0].isupper())
    facts = (*(name for name in names if name not in language.always_capital), *re.findall(r"\d+", reply))
    return any(fact[:_STEM] not in stems for fact in facts)
