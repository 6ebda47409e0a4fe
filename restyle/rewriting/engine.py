"""From documents to rewrites, by any method: passages, candidates, a choice among them, and a status."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from restyle.checker.quality import Checker
from restyle.checker.reading import SentenceReader
from restyle.limits import BATCH
from restyle.methods.protocol import Rewriter
from restyle.results import Rewrite, edited
from restyle.rewriting import outcome
from restyle.rewriting.choosing import Choice, Offer, best_checked, first_admitted
from restyle.rewriting.confidence import Assessor
from restyle.rewriting.document import Document
from restyle.rewriting.passing import Cascade
from restyle.text.languages.neutral import Language


@dataclass(frozen=True)
class Engine:
    rewriter: Rewriter
    styles: Sequence[str]
    temperature: float
    language: Language
    reader: SentenceReader | None
    leave_alone: bool

    def rewrite(
        self, documents: Sequence[Document], target: int, strength: float, min_quality: float
    ) -> list[Rewrite]:
        assessor = Assessor(self.rewriter, self.temperature, target, self.language)
        assessor.read([wording for document in documents for wording in document.wordings])
        checker = self.reader and Checker(self.reader, target, strength if self.leave_alone else None)

        cascade = self.rewriter if isinstance(self.rewriter, Cascade) else None

        def choose(offers: Sequence[Offer]) -> list[Choice]:
            return best_checked(offers, checker, assessor) if checker else list(map(first_admitted, offers))

        chosen: dict[Document, list[Choice]] = {document: [] for document in documents}
        for offers in self._offers(documents, assessor, target, strength):
            choices = choose(offers)
            if cascade:
                choices = cascade.improved(offers, choices, strength, choose)
            for offer, choice in zip(offers, choices, strict=True):
                chosen[offer.document].append(choice)

        edits = [tuple(edit for choice in own for edit in choice.edits) for own in chosen.values()]
        texts = [edited(document.text, own) for document, own in zip(documents, edits, strict=True)]
        wordings = [
            document.wordings if text == document.text else assessor.wordings_of(text)
            for document, text in zip(documents, texts, strict=True)
        ]
        assessor.read([wording for own in wordings for wording in own])
        if checker:
            checker.read(wording for own in wordings for wording in own)

        rewrites = []
        for document, text, own, sentences in zip(documents, texts, edits, wordings, strict=True):
            if not sentences:
                said = outcome.wordless(text, len(self.styles), checked=bool(checker))
            elif checker:
                untouched = list(set(sentences).intersection(document.wordings))
                checks = [choice.check for choice in chosen[document] if choice.check]
                said = outcome.checked(sentences, untouched, checks, assessor, checker, min_quality)
            else:
                said = outcome.unchecked(sentences, assessor, is_edited=bool(own))
            steps = tuple(step for choice in chosen[document] for step in choice.steps)
            system = cascade.costliest(chosen[document]) if cascade else None
            rewrites.append(
                Rewrite(
                    document.text,
                    text,
                    self.styles[target],
                    edits=own,
                    steps=steps,
                    system=system,
                    **said._asdict(),
                )
            )
        return rewrites

    def _offers(
        self, documents: Sequence[Document], assessor: Assessor, target: int, strength: float
    ) -> Iterator[list[Offer]]:
        """A batch at a time, the candidates for each passage that is not surely in the style."""
        work = [
            (document, *found)
            for document in documents
            for found in document.passages(
                target, assessor.source_style, long_sentences=self.rewriter.long_sentences
            )
        ]
        for start in range(0, len(work), BATCH):
            batch = work[start : start + BATCH]
            offers = self.rewriter.rewrite([passage for *_, passage in batch], strength)
            yield [Offer(*each, candidates) for each, candidates in zip(batch, offers, strict=True)]
