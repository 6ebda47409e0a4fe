"""Ask the teacher to rewrite training sentences. What it says is only offered: `pairs` decides."""

import time
from collections.abc import Mapping, Sequence
from functools import partial

import torch

from restyle.artifacts import layout
from restyle.artifacts.parquet import read_table
from restyle.artifacts.schemas.corpus import SENTENCES, read_language
from restyle.artifacts.schemas.pairs import TEACHER, Pair, read_pairs, write_pairs
from restyle.config.params import Params
from restyle.distillation.cache import answers_to
from restyle.distillation.prompts import Prompt
from restyle.distillation.reply_filter import lack_of, reply_fault
from restyle.distillation.sources import sources_of
from restyle.distillation.spec import read_teacher_spec
from restyle.nn.corpus import Corpus
from restyle.runtime.devices import choose_device, repeatable
from restyle.tasks.costs import record_cost
from restyle.tasks.inputs import read_corpus
from restyle.tasks.prompts import prose_formatter
from restyle.text.counting import language_in


def run(params: Params) -> None:
    given = read_pairs(layout.GIVEN_PAIRS)
    count = max(params.asking.sentences - len(given), 0)
    offers, seconds = ask_teacher(params, sources_of(real_corpus(params), count, given, params.asking.words))
    write_pairs(layout.TEACHERS_OFFERS, offers)
    # Answers that were known cost what they did when they were new. A server's time is not this CPU's.
    cpu = time.process_time()
    record_cost("teacher", cpu_seconds=round(cpu if params.teacher.endpoint else max(cpu, seconds), 1))


def real_corpus(params: Params) -> Corpus:
    return read_corpus(layout.real_sentences(params.is_small_start))


def ask_teacher(
    params: Params, sources: Mapping[tuple[str, str], Sequence[str]], *, is_preview: bool = False
) -> tuple[list[Pair], float]:
    """An offer for each source of each direction, and the seconds that they took."""
    torch.set_num_threads(params.threads)
    train = read_table(layout.real_sentences(params.is_small_start)[0], SENTENCES)
    spec = read_teacher_spec(layout.PROMPTS)
    to_prose, language = prose_formatter(train), language_in(train, read_language())
    questions: dict[Prompt, list[str]] = {}
    for direction, texts in sources.items():
        questions.setdefault(spec.prompts[direction], []).extend(map(to_prose, texts))
    teacher = spec.teacher(repeatable(choose_device(params.device)))
    # A preview is where the user corrects a teacher's bad replies, so those must not fail it.
    reply_filter = lack_of if is_preview else partial(reply_fault, language=language)
    answers = answers_to(questions, teacher, layout.ANSWERS, reply_filter)
    offers = []
    for direction, texts in sources.items():
        for source in texts:
            answer = answers[spec.prompts[direction]][to_prose(source)]
            pair = Pair(source, answer.text, *direction, TEACHER, answer.nll)
            offers.append(pair.dropped(fault) if (fault := reply_fault(answer, language)) else pair)
    return offers, sum(answer.seconds or 0.0 for by_text in answers.values() for answer in by_text.values())
