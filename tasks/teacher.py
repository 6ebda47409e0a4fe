"""Ask the teacher to rewrite training sentences. What it says is only offered: `pairs` decides."""

import time
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import islice

import torch

from restyle.api import model_of_style
from restyle.artifacts import layout
from restyle.artifacts.parquet import read_table
from restyle.artifacts.schemas.corpus import SENTENCES, read_language
from restyle.artifacts.schemas.pairs import TEACHER, VOUCHED, Pair, both_ways, read_pairs, write_pairs
from restyle.config.params import Params
from restyle.distillation.cache import answers_to
from restyle.distillation.free_pairs import free_pairs, guide_of_pairs
from restyle.distillation.prompts import Prompt
from restyle.distillation.protocol import Teacher
from restyle.distillation.reply_filter import lack_of, reply_fault
from restyle.distillation.scoring import scoring
from restyle.distillation.sources import sources_of
from restyle.distillation.spec import TeacherSpec, read_teacher_spec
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
from restyle.text.fingerprints import fingerprint, marks_in

_BATCH = 32

Sources = Mapping[tuple[str, str], Sequence[str]]  # by their style and the target


def run(params: Params) -> None:
    asking, given, guide = params.asking, read_pairs(layout.GIVEN_PAIRS), read_guide(layout.DATA)
    count, words = max(asking.sentences - len(given), 0), asking.words // params.teacher_passes
    teacher, corpus, seconds = teacher_of(params), real_corpus(params), 0.0
    sources: Sources = sources_of(corpus, count, given, words)
    if guide:  # whose owner has laid its examples down
        examples = marks_in(before for before, _ in guide.examples)
        given = [pair for pair in given if examples.isdisjoint(map(fingerprint, pair[:2]))]
        sources, seconds = _topped_up(teacher, guide, sources, min(asking.fewest - len(given), count), words)
    offers, more = ask_teacher(params, sources, teacher)
    seconds += more
    if given and params.keeps == "meaning":  # its proofreading takes a change of sentiment for a fault
        left = asking.words - params.teacher_passes * sum(len(pair.source.split()) for pair in offers)
        directed = both_ways(given, corpus.targets)
        chosen = free_pairs(directed, max(count - len(offers), 0), left // params.reranking_passes)
        others, more = _of_paired_sources(params, directed, chosen, teacher)
        offers, seconds = offers + others, seconds + more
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
        return _by_style_file(guide, spec, teacher, sources)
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


def _of_paired_sources(
    params: Params, given: Sequence[Pair], chosen: Sequence[Pair], teacher: Teacher
) -> tuple[list[Pair], float]:
    """By the style file, or else by one that is made of the first of the `given` pairs."""
    spec, offers, seconds = read_teacher_spec(layout.PROMPTS), [], 0.0
    train = read_table(layout.real_sentences(params.is_small_start)[0], SENTENCES)
    to_prose, language = prose_formatter(train), language_in(train, read_language()).code
    for direction in dict.fromkeys(pair[2:4] for pair in chosen):
        pairs = ((to_prose(pair.source), to_prose(pair.output)) for pair in given if pair[2:4] == direction)
        guide = read_guide(layout.DATA) or guide_of_pairs(
            direction[1], spec.prompts[direction], pairs, language
        )
        sources = {to_prose(pair.source): pair.source for pair in chosen if pair[2:4] == direction}
        shown = {before for before, _ in guide.examples}
        texts = [text for text in sources if text not in shown]
        found, more = _by_style_file(guide, spec, teacher, {direction: texts})
        found = [pair.dropped("unchanged") if pair.output == pair.source else pair for pair in found]
        offers += [pair._replace(source=sources[pair.source]) for pair in found]
        seconds += more
    return offers, seconds


def _by_style_file(
    guide: StyleGuide, spec: TeacherSpec, teacher: Teacher, sources: Sources
) -> tuple[list[Pair], float]:
    """Its reranked rewrites, which obey its terms. One that is `already` teaches what to leave alone."""
    model, offers, started = model_of_style(guide, of_style(guide, spec, teacher)), [], time.process_time()
    texts = [(direction, text) for direction, listed in sources.items() for text in listed]
    with scoring(layout.ANSWERS) as bill:
        for batch in track(batched(texts, _BATCH), "teacher", len(texts), len):
            rewrites = model.transfer_many([text for _, text in batch])
            for (direction, source), rewrite in zip(batch, rewrites, strict=True):
                pair = Pair(source, rewrite.text, *direction, TEACHER, reason=VOUCHED)
                is_kept = rewrite.status != "failed"
                offers.append(pair if is_kept else pair.dropped(f"failed: {', '.join(rewrite.problems)}"))
    return offers, time.process_time() - started + bill.seconds
