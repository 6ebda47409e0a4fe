"""From texts to rewrites, by any method: passages, their candidates, reranking, and a status."""

import re
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain

from restyle.limits import BATCH, chunks
from restyle.method import Rewriter
from restyle.quality.checker import Checker
from restyle.quality.encoder import SentenceEncoder
from restyle.quality.estimator import Estimator
from restyle.quality.profile import Profile
from restyle.results import Alternative, Rewrite, edited
from restyle.rewriting import status
from restyle.rewriting.assessor import Assessor
from restyle.rewriting.cascade import Cascade
from restyle.rewriting.confidence import StyleScorer
from restyle.rewriting.document import Document, wordings_of
from restyle.rewriting.rerank import Choice, NBest, alternatives_of, calibrated, is_valid
from restyle.rewriting.rules import Rules
from restyle.text.lexicon import Lexicon
from restyle.text.placing import in_source, keeps_structure
from restyle.text.wording import Wording

# Work that can be paused. Each step yields how many characters it rewrote, which is 0 if it only read.
Steps = Generator[int, None, list[Rewrite]]

_READING = 8  # characters that a step may read, for each that it may rewrite


@dataclass(frozen=True)
class Job:
    target: int
    strength: float
    min_quality: float
    keep: re.Pattern[str] | None
    rules: Rules | None
    room: Callable[[], float]  # about how many characters the next step may rewrite


@dataclass(frozen=True)
class Engine:
    rewriter: Rewriter
    styles: Sequence[str]
    temperature: float
    lexicon: Lexicon
    encoder: SentenceEncoder | None
    leave_alone: bool
    profiles: Mapping[str, Profile] | None = None  # by style; the estimator reads these before a checker
    quality_offset: float = 0.0
    # Told the source and the target of each text that might come out otherwise without `leave_alone`.
    on_withheld: Callable[[str, str], None] = lambda source, target: None

    def document(self, text: str, keep: re.Pattern[str] | None, rules: Rules | None = None) -> Document:
        is_free, may_edit = bool(self.profiles), rules.may_edit_quotation if rules else None
        return Document(text, self.lexicon, keep, is_free=is_free, may_edit_quotation=may_edit)

    def in_steps(self, texts: Sequence[str], job: Job) -> Steps:
        """A step rewrites whole passages. The result does not depend on `job.room`."""
        corrected = [job.rules and job.rules.corrected(text) for text in texts]
        rest = [
            self.document(text, job.keep, job.rules)
            for text, found in zip(texts, corrected, strict=True)
            if not found
        ]
        rewrites = iter((yield from self._rewrites(rest, job)))
        return [found or next(rewrites) for found in corrected]

    def _rewrites(self, documents: Sequence[Document], job: Job) -> Steps:
        assessor, rules = self._assessor(job), job.rules
        cascade = self.rewriter if isinstance(self.rewriter, Cascade) else None

        def read(wordings: Iterable[Sequence[Wording]], *, are_results: bool) -> Iterator[int]:
            every = chain.from_iterable(wordings)
            for chunk in chunks(every, lambda wording: len(wording.text), lambda: _READING * job.room()):
                assessor.read(chunk, are_results=are_results)
                yield 0

        yield from read((document.wordings for document in documents), are_results=False)

        chosen: dict[Document, list[Choice]] = {document: [] for document in documents}
        alternatives: dict[Document, list[Alternative]] = {document: [] for document in documents}
        work = self._passages(documents, assessor, job)
        for batch in chunks(work, lambda n_best: len(n_best.passage.text), job.room, BATCH):
            for n_best, found in zip(batch, self._choices(batch, assessor, job), strict=True):
                choice = calibrated(found, self.quality_offset)
                chosen[n_best.document].append(choice._replace(scored=()))
                alternatives[n_best.document] += alternatives_of(n_best, choice)
            yield sum(len(n_best.passage.text) for n_best in batch)

        for document, choices in chosen.items():
            # Each was checked within its sentence, but markup can reach from one into another.
            every = [edit for choice in choices for edit in choice.edits]
            if not keeps_structure(document.view, every, 0, len(document.text)):
                chosen[document] = [Choice((), ("left alone, since its markup would have changed",))]
                alternatives[document] = []

        edits = [[edit for choice in choices for edit in choice.edits] for choices in chosen.values()]
        texts = [edited(document.text, made) for document, made in zip(documents, edits, strict=True)]
        wordings = [
            document.wordings if text == document.text else wordings_of(text, self.lexicon.language)
            for document, text in zip(documents, texts, strict=True)
        ]
        yield from read(wordings, are_results=True)

        rewrites = []
        for document, made, text, sentences in zip(documents, edits, texts, wordings, strict=True):
            source, placed = document.view.source, tuple(in_source(document.view, made))
            outcome = assessor.decide(document, chosen[document], sentences, job.min_quality)
            if rules and rules.has_term(text):
                outcome = status.with_forbidden_term(outcome)
            rewrites.append(
                Rewrite(
                    source,
                    edited(source, placed),
                    self.styles[job.target],
                    edits=placed,
                    steps=tuple(step for choice in chosen[document] for step in choice.steps),
                    system=cascade.costliest(chosen[document]) if cascade else None,
                    alternatives=tuple(alternatives[document]),
                    **outcome._asdict(),
                )
            )
        return rewrites

    def _assessor(self, job: Job) -> Assessor:
        language, scorer = self.lexicon.language, None
        if self.profiles:
            known: Checker | Profile | None = self.profiles[self.styles[job.target]]
        else:
            scorer = StyleScorer(self.rewriter, self.temperature, job.target, language)
            strength = job.strength if self.leave_alone else None
            known = Checker(self.encoder, language, job.target, strength) if self.encoder else None

        def may_stay(text: str) -> bool:
            return self.leave_alone and not (job.rules and job.rules.has_term(text))

        estimator = Estimator(known, language) if known else None
        return Assessor(estimator, scorer, job.target, len(self.styles), may_stay)

    def _passages(self, documents: Sequence[Document], assessor: Assessor, job: Job) -> Iterator[NBest]:
        """Those that are not surely in the style, as yet with no candidates."""
        rules = job.rules

        def source_of(sentence: Wording) -> int | None:
            is_ruled = rules and (rules.has_term(sentence.text) or rules.is_example(sentence.text))
            return assessor.source_style(sentence) if is_ruled or not assessor.has_style(sentence) else None

        for document in documents:
            found = document.passages(
                job.target,
                source_of,
                long_sentences=self.rewriter.long_sentences,
                stands_alone=rules.is_example if rules else lambda _: False,
            )
            for offset, passage in found:
                allows = partial(rules.allows if rules else is_valid, NBest(document, offset, passage, ()))
                yield NBest(document, offset, replace(passage, allows=allows), ())

    def _choices(self, batch: Sequence[NBest], assessor: Assessor, job: Job) -> list[Choice]:
        rules, cascade = job.rules, self.rewriter if isinstance(self.rewriter, Cascade) else None

        def rerank(n_best_lists: Sequence[NBest]) -> list[Choice]:
            choices = assessor.rerank(list(map(rules.enforced, n_best_lists)) if rules else n_best_lists)
            for n_best, choice in zip(n_best_lists, choices, strict=True):
                if choice.is_withheld or (cascade and choice.is_needless):
                    self.on_withheld(n_best.document.view.source, self.styles[job.target])
            return choices

        settled = [rules and rules.settled(n_best) for n_best in batch]
        rest = [n_best for n_best, choice in zip(batch, settled, strict=True) if not choice]
        found = self.rewriter.rewrite([n_best.passage for n_best in rest], job.strength) if rest else []
        rest = [
            n_best._replace(candidates=candidates) for n_best, candidates in zip(rest, found, strict=True)
        ]
        choices = rerank(rest)
        if cascade:
            choices = cascade.improved(rest, choices, job.strength, rerank)
        made = map(rules.at_least, rest, choices) if rules else iter(choices)
        return [choice or next(made) for choice in settled]


def advance(steps: Steps) -> tuple[int, list[Rewrite] | None]:
    """Take one step. Gives the characters that it rewrote, and after the last step the rewrites."""
    try:
        return next(steps), None
    except StopIteration as end:
        return 0, end.value
