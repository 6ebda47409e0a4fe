"""A model that is being scored remembers its teacher's answers. One in use keeps none of its users' text."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path

from restyle.distillation.cache import AnswerCache, ReplyFilter
from restyle.distillation.protocol import Answer, Teacher
from restyle.distillation.templates import AnyPrompt
from restyle.errors import RestyleError, Unavailable


@dataclass
class Bill:
    cache: AnswerCache
    answers: int = 0
    seconds: float = 0.0  # to add to this process's, so that an answer costs what it did when it was new


_BILL: ContextVar[Bill | None] = ContextVar("bill", default=None)


@contextmanager
def scoring(store: Path) -> Iterator[Bill]:
    token = _BILL.set(bill := Bill(AnswerCache(store)))
    try:
        with bill.cache:
            yield bill
    finally:
        _BILL.reset(token)


def is_scoring() -> bool:
    return _BILL.get() is not None


def ask(
    teacher: Teacher, prompt: AnyPrompt, sentences: Sequence[str], reply_fault: ReplyFilter
) -> Iterator[Answer]:
    if (bill := _BILL.get()) is None:
        yield from (answer for batch in teacher.answers(prompt, sentences) for answer in batch)
        return
    started = time.process_time()
    try:
        batches = bill.cache.answers(teacher, prompt, sentences, reply_fault)
        answers = [answer for batch in batches for answer in batch]
    except Unavailable as error:  # a cascade must not be scored as it does without its teacher
        raise RestyleError(str(error)) from None
    bill.answers += len(answers)
    bill.seconds += sum(answer.seconds or 0.0 for answer in answers) - (time.process_time() - started)
    yield from answers
