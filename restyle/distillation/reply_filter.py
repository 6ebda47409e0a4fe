"""The filter of replies that obey their sentence, answer it or decline it, and do not rewrite it.

No prompt can rule those out. These tests go by form alone, and miss a reply that looks like a rewrite.
"""

import re

from restyle.distillation.protocol import Answer
from restyle.distillation.questions import Question
from restyle.text.languages.neutral import Language

_WORD = re.compile(r"\w+")
_INNER_CAPITAL = re.compile(r"(?<=[\w,] )[^\W\d_a-z]\w*")
_STEM = 3  # letters
_LEAST_SHARED, _MOSTLY = 0.2, 0.6  # of the longer side's words
_BORROWED = 3  # words
_SHORT = 4  # words, all of which may have to go


def reply_fault(answer: Answer, language: Language) -> str:
    """Empty if it may be a rewrite."""
    question = Question.decoded(answer.sentence)
    is_wrong = _is_off_task(question.sentence, answer.text, language) or _has_context(question, answer.text)
    return lack_of(answer) or ("no rewrite" if is_wrong else "")


def lack_of(answer: Answer) -> str:
    """Why it has no whole text; empty if it has."""
    if not answer.ended:
        return "cut off"
    return "" if answer.text else "refused"


def _is_off_task(sentence: str, reply: str, language: Language) -> bool:
    old, new = (_WORD.findall(text.casefold()) for text in (sentence, reply))
    stems = {word[:_STEM] for word in old}
    shared = sum(word[:_STEM] in stems for word in new) / max(len(old), len(new), 1)
    has_lost_an_order = not language.orders.isdisjoint({*old} - {*new})
    is_a_part = 2 * len(new) <= len(old) and f" {' '.join(new)} " in f" {' '.join(old)} "
    is_an_aside = language.asides and language.asides.search(reply) and not language.asides.search(sentence)
    return (
        len(reply.splitlines()) > 1
        or len(new) > 2 * len(old) + 6
        or (is_a_part and (has_lost_an_order or not language.orders))  # as it was told to say
        or (shared < _LEAST_SHARED and not is_a_part and (len(old) > _SHORT or has_lost_an_order))
        or (bool(is_an_aside) and shared < _MOSTLY)
        or (sentence.endswith("?") and "?" not in reply and _has_new_fact(reply, stems, language))
    )


def _has_context(question: Question, reply: str) -> bool:
    """Whether it takes more from the sentence before than the few words that a pronoun may stand for."""
    texts = question.context, question.sentence, reply
    context, old, new = ({w for w in _WORD.findall(text.casefold()) if len(w) > _STEM} for text in texts)
    taken = (context - old) & new
    return len(taken) >= _BORROWED or (len(taken) > 1 and taken == context - old)


def _has_new_fact(reply: str, stems: set[str], language: Language) -> bool:
    names = (name.casefold() for name in _INNER_CAPITAL.findall(reply) if name[0].isupper())
    facts = (*(name for name in names if name not in language.always_capital), *re.findall(r"\d+", reply))
    return any(fact[:_STEM] not in stems for fact in facts)
