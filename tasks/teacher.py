"""Ask the teacher to rewrite training sentences. What it says is only offered: `pairs` decides."""

import time
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import islice

import torch

from restyle.api import Model, model_of_style
from restyle.artifacts import layout
from restyle.artifacts.parquet import read_table
from restyle.artifacts.schemas.corpus import SENTENCES, read_language
from restyle.artifacts.schemas.pairs import TEACHER, VOUCHED, Pair, read_pairs, write_pairs
from restyle.config.params import Params
from restyle.distillation.cache import answers_to
from restyle.distillation.prompts import Prompt
from restyle.distillation.protocol import Teacher
from restyle.distillation.reply_filter import lack_of, reply_fault
from restyle.distillation.scoring import scoring
from restyle.distillation.sources import sources_of
from restyle.distillation.spec import read_teacher_spec
from restyle.distillation.synthesis import written_texts
from restyle.models.prompted.decode import of_style
from restyle.nn.batching import batched
from restyle.nn.corpus import Corpus
from restyle.rewriting.folder import read_guide
from restyle.runtime.devices import choose_device, repeatable
from restyle.runtime.progress import track
from restyle.styles.guide import StyleGuide
from restyle.tasks.costs import record_cost
from restyle.tasks.inputs import read_corpus
from restyle.tasks.prompts import prose_formatter
from restyle.text.counting import language_in

_BATCH = 32

Sources = Mapping[tuple[str, str], Sequence[str]]  # by their style and the target


def run(params: Params) -> None:
    given = read_pairs(layout.GIVEN_PAIRS)
    count = max(params.asking.sentences - len(given), 0)
    words = params.asking.words // params.teacher_passes
    teacher = teacher_of(params)
    sources: Sources = sources_of(real_corpus(params), count, given, words)
    seconds = 0.0
    if guide := read_guide(layout.DATA):
        sources, seconds = _topped_up(teacher, guide, sources, min(params.asking.fewest, count), words)
    offers, more = ask_teacher(params, sources, teacher)
    seconds += more
    write_pairs(layout.TEACHERS_OFFERS, offers)
    # Answers that were known cost what they did when they were new. A server's time is not this CPU's.
    cpu = time.process_time()
    record_cost("teacher", cpu_seconds=round(cpu if params.teacher.endpoint else max(cpu, seconds), 1))


def real_corpus(params: Params) -> Corpus:
    return read_corpus(layout.real_sentences(params.is_small_start))


def teacher_of(params: Params) -> Teacher:
    torch.set_num_threads(params.threads)
    return read_teacher_spec(layout.PROMPTS).teacher(repeatable(choose_device(params.device)))


def ask_teacher(
    params: Params, sources: Sources, teacher: Teacher, *, is_preview: bool = False
) -> tuple[list[Pair], float]:
    """An offer for each source of each direction, and the seconds that they took."""
    spec = read_teacher_spec(layout.PROMPTS)
    if guide := read_guide(layout.DATA):
        return _by_style_file(model_of_style(guide, of_style(guide, spec, teacher)), sources)
    train = read_table(layout.real_sentences(params.is_small_start)[0], SENTENCES)
    to_prose, language = prose_formatter(train), language_in(train, read_language())
    questions: dict[Prompt, list[str]] = {}
    for direction, texts in sources.items():
        questions.setdefault(spec.prompts[direction], []).extend(map(to_prose, texts))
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


def _topped_up(
    teacher: Teacher, guide: StyleGuide, sources: Sources, fewest: int, words: int
) -> tuple[Sources, float]:
    """With texts that the teacher writes, and the seconds that those took."""
    direction, started = next(iter(sources)), time.process_time()
    texts = [text for listed in sources.values() for text in listed]
    lacking, room = max(fewest - len(texts), 0), words - sum(len(text.split()) for text in texts)
    drafts, new = [before for before, after in guide.examples if before != after], []
    with scoring(layout.ANSWERS) as bill:
        for text in track(islice(written_texts(teacher, texts, drafts), lacking), "new texts", lacking):
            if (room := room - len(text.split())) < 0:
                break
            new.append(text)
    seconds = time.process_time() - started + bill.seconds
    return {**sources, direction: [*sources[direction], *new]}, seconds


def _by_style_file(model: Model, sources: Sources) -> tuple[list[Pair], float]:
    """Its reranked rewrites, which obey its terms. One that is `already` teaches what to leave alone."""
    offers, started = [], time.process_time()
    texts = [(direction, text) for direction, listed in sources.items() for text in listed]
    with scoring(layout.ANSWERS) as bill:
        for batch in track(batched(texts, _BATCH), "teacher", len(texts), len):
            rewrites = model.transfer_many([text for _, text in batch])
            for (direction, source), rewrite in zip(batch, rewrites, strict=True):
                pair = Pair(source, rewrite.text, *direction, TEACHER, reason=VOUCHED)
                is_kept = rewrite.status != "failed"
                offers.append(pair if is_kept else pair.dropped(f"failed: {', '.join(rewrite.problems)}"))
    return offers, time.process_time() - started + bill.seconds
