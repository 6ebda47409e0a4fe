"""From documents to rewrites, by any method: passages, candidates, admission, edits and status."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from restyle.limits import BATCH
from restyle.methods.protocol import Candidate, Passage, Rewriter
from restyle.results import Edit, Rewrite, Status, edited
from restyle.rewriting.admission import admitted
from restyle.rewriting.confidence import Assessor
from restyle.rewriting.document import Document, wordings_of
from restyle.text.languages.neutral import Language
from restyle.text.wording import Wording


@dataclass(frozen=True)
class Engine:
    rewriter: Rewriter
    styles: Sequence[str]
    temperature: float
    language: Language

    def rewrite(self, documents: Sequence[Document], target: int, strength: float) -> list[Rewrite]:
        assessor = Assessor(self.rewriter, self.temperature, target, self.language)
        assessor.read([wording for document in documents for wording in document.wordings])

        edits: list[list[Edit]] = [[] for _ in documents]
        steps: list[list[str]] = [[] for _ in documents]
        for owner, offset, passage, candidates in self._proposals(documents, assessor, target, strength):
            chosen, own = _first_admitted(documents[owner], offset, passage, candidates)
            edits[owner] += own
            steps[owner] += chosen.steps

        texts = [edited(document.text, own) for document, own in zip(documents, edits, strict=True)]
        wordings = [
            document.wordings if text == document.text else wordings_of(text, self.language)
            for document, text in zip(documents, texts, strict=True)
        ]
        assessor.read([wording for own in wordings for wording in own])
        return [
            Rewrite(
                d.text, text, self.styles[target], *self._outcome(text, e, w, assessor), tuple(e), tuple(s)
            )
            for d, text, e, s, w in zip(documents, texts, edits, steps, wordings, strict=True)
        ]

    def _proposals(
        self, documents: Sequence[Document], assessor: Assessor, target: int, strength: float
    ) -> Iterator[tuple[int, int, Passage, list[Candidate]]]:
        """For each passage that is not surely in the style: its document, its offset and its candidates."""
        work = [
            (owner, *found)
            for owner, document in enumerate(documents)
            for found in document.passages(
                target, assessor.source_style, long_sentences=self.rewriter.long_sentences
            )
        ]
        for start in range(0, len(work), BATCH):
            batch = work[start : start + BATCH]
            offers = self.rewriter.rewrite([passage for *_, passage in batch], strength)
            yield from ((*each, candidates) for each, candidates in zip(batch, offers, strict=True))

    def _outcome(
        self, text: str, edits: Sequence[Edit], sentences: list[Wording], assessor: Assessor
    ) -> tuple[Status, float]:
        if not sentences:
            return "failed" if text.strip() else "already", round(1 / len(self.styles), 3)
        verdict = assessor.verdict(sentences)
        if edits:
            return "changed" if verdict.reached else "failed", verdict.confidence
        return "already" if verdict.sure else "failed", verdict.confidence


def _first_admitted(
    document: Document, offset: int, passage: Passage, candidates: Sequence[Candidate]
) -> tuple[Candidate, Sequence[Edit]]:
    for candidate in candidates:
        edits = admitted(passage, candidate)
        if edits is not None and (placed := document.placed(edits, offset, passage)) is not None:
            return candidate, placed
    return Candidate(passage.text, candidates[0].steps if candidates else ()), ()
