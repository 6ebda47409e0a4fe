"""From documents to rewrites, by any method: passages, their candidates, reranking, and a status."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from restyle.limits import BATCH, chunks
from restyle.method import Rewriter
from restyle.quality.encoder import SentenceEncoder
from restyle.quality.estimator import Checker
from restyle.results import Alternative, Rewrite, edited
from restyle.rewriting import status
from restyle.rewriting.cascade import Cascade
from restyle.rewriting.confidence import StyleScorer
from restyle.rewriting.document import Document
from restyle.rewriting.rerank import Choice, NBest, alternatives_of, best_checked, first_valid
from restyle.text.languages.neutral import Language
from restyle.text.placing import in_source, keeps_structure
from restyle.text.wording import Wording

# Work that can be paused. Each step yields how many characters it rewrote, which is 0 if it only read.
Steps = Generator[int, None, list[Rewrite]]

_READING = 8  # characters that a step may read, for each that it may rewrite


@dataclass(frozen=True)
class Engine:
    rewriter: Rewriter
    styles: Sequence[str]
    temperature: float
    language: Language
    encoder: SentenceEncoder | None
    leave_alone: bool
    # Told the source and the target of each text that might come out otherwise without `leave_alone`.
    on_withheld: Callable[[str, str], None] = lambda source, target: None

    def in_steps(
        self,
        documents: Sequence[Document],
        target: int,
        strength: float,
        min_quality: float,
        room: Callable[[], float],
    ) -> Steps:
        """A step rewrites about `room()` characters, in whole passages. The result does not depend on it."""
        style_scorer = StyleScorer(self.rewriter, self.temperature, target, self.language)
        checkers_strength = strength if self.leave_alone else None
        checker = Checker(self.encoder, target, checkers_strength) if self.encoder else None
        cascade = self.rewriter if isinstance(self.rewriter, Cascade) else None

        def to_read(wordings: Iterable[Sequence[Wording]]) -> Iterator[list[Wording]]:
            every = chain.from_iterable(wordings)
            return chunks(every, lambda wording: len(wording.text), lambda: _READING * room())

        def rerank(n_best_lists: Sequence[NBest]) -> list[Choice]:
            if not checker:
                return list(map(first_valid, n_best_lists))
            choices = best_checked(n_best_lists, checker, style_scorer)
            for n_best, choice in zip(n_best_lists, choices, strict=True):
                if choice.is_withheld or (cascade and choice.is_needless):
                    self.on_withheld(n_best.document.view.source, self.styles[target])
            return choices

        for chunk in to_read(document.wordings for document in documents):
            style_scorer.classify(chunk)
            yield 0

        chosen: dict[Document, list[Choice]] = {document: [] for document in documents}
        alternatives: dict[Document, list[Alternative]] = {document: [] for document in documents}
        for n_best_lists in self._n_best_lists(documents, style_scorer, target, strength, room):
            choices = rerank(n_best_lists)
            if cascade:
                choices = cascade.improved(n_best_lists, choices, strength, rerank)
            for n_best, choice in zip(n_best_lists, choices, strict=True):
                chosen[n_best.document].append(choice._replace(scored=()))
                alternatives[n_best.document] += alternatives_of(n_best, choice)
            yield sum(len(n_best.passage.text) for n_best in n_best_lists)

        for document, choices in chosen.items():
            # Each was checked within its sentence, but markup can reach from one into another.
            every = [edit for choice in choices for edit in choice.edits]
            if not keeps_structure(document.view, every, 0, len(document.text)):
                chosen[document] = [Choice((), ("left alone, since its markup would have changed",))]
                alternatives[document] = []

        edits = [[edit for choice in choices for edit in choice.edits] for choices in chosen.values()]
        texts = [edited(document.text, made) for document, made in zip(documents, edits, strict=True)]
        wordings = [
            document.wordings if text == document.text else style_scorer.wordings_of(text)
            for document, text in zip(documents, texts, strict=True)
        ]
        for chunk in to_read(wordings):
            style_scorer.classify(chunk)
            if checker:
                checker.encode(chunk)
            yield 0

        rewrites = []
        for document, made, sentences in zip(documents, edits, wordings, strict=True):
            source, placed = document.view.source, tuple(in_source(document.view, made))
            outcome = status.decide(
                document, chosen[document], sentences, style_scorer, checker, min_quality, len(self.styles)
            )
            steps = tuple(step for choice in chosen[document] for step in choice.steps)
            system = cascade.costliest(chosen[document]) if cascade else None
            rewrites.append(
                Rewrite(
                    source,
                    edited(source, placed),
                    self.styles[target],
                    edits=placed,
                    steps=steps,
                    system=system,
                    alternatives=tuple(alternatives[document]),
                    **outcome._asdict(),
                )
            )
        return rewrites

    def _n_best_lists(
        self,
        documents: Sequence[Document],
        style_scorer: StyleScorer,
        target: int,
        strength: float,
        room: Callable[[], float],
    ) -> Iterator[list[NBest]]:
        """A batch at a time, the candidates for each passage that is not surely in the style."""
        work = (
            (document, *found)
            for document in documents
            for found in document.passages(
                target, style_scorer.source_style, long_sentences=self.rewriter.long_sentences
            )
        )
        for batch in chunks(work, lambda job: len(job[2].text), room, BATCH):
            found = self.rewriter.rewrite([passage for *_, passage in batch], strength)
            yield [NBest(*job, candidates) for job, candidates in zip(batch, found, strict=True)]


def advance(steps: Steps) -> tuple[int, list[Rewrite] | None]:
    """Take one step. Gives the characters that it rewrote, and after the last step the rewrites."""
    try:
        return next(steps), None
    except StopIteration as end:
        return 0, end.value
