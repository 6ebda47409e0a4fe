"""A sentence in the middle of being rewritten: its words, their masks, and the way back to the input."""

from dataclasses import dataclass

from restyle.models.pto.operations import INSERTERS, Operation, Operator
from restyle.nn.vocabulary import UNK, Vocabulary
from restyle.text.words import Draft, Request, WordEdit


@dataclass(slots=True)
class _Word:
    """A mask is kept on its word, so that it moves with it."""

    text: str
    id: int
    origin: int | None = None  # its place in the input, unless an operator wrote it
    locked: bool = False
    masked: bool = False


class Revision:
    def __init__(self, request: Request, vocabulary: Vocabulary) -> None:
        self.request, self._vocabulary = request, vocabulary
        known = zip(request.words, vocabulary.encode(request.words), request.locked, strict=True)
        self._words = [_Word(text, id, place, locked) for place, (text, id, locked) in enumerate(known)]
        self._steps: list[str] = []
        self._evidence: list[tuple[int, str]] = []  # with the place in the input that it is about

    @property
    def ids(self) -> list[int]:
        return [word.id for word in self._words]

    @property
    def masked_ids(self) -> list[int]:
        """What the stop classifier reads (section 4.5.2)."""
        return [UNK if word.masked else word.id for word in self._words]

    @property
    def options(self) -> list[int]:
        """The positions that the pointer may still choose (section 4.5.1)."""
        return [position for position, word in enumerate(self._words) if not word.masked]

    def allows(self, operation: Operation) -> bool:
        """Locked, unknown and newly written words stay, and nothing comes between two locked words."""
        if not operation.possible:
            return False
        start, end = operation.start, operation.end
        if operation.operator in INSERTERS and 0 < start < len(self._words):
            return not (self._words[start - 1].locked and self._words[start].locked)
        return not any(
            word.locked or word.id == UNK or word.origin is None for word in self._words[start:end]
        )

    def apply(self, operation: Operation, word: int | None, window: int, reason: str) -> None:
        """Operate, and mask the window round a word that was written or skipped, but not a deleted one."""
        start, end = operation.start, operation.end
        written = [] if word is None else [_Word(self._vocabulary.words[word], word)]
        note = _describe(operation.operator, self._words[operation.position], self._words[start:end], written)
        if operation.operator is not Operator.SKIP:
            origins = (later.origin for later in self._words[start:] if later.origin is not None)
            self._evidence.append((next(origins, len(self.request.words)), f"{note} ({reason})"))
        self._words[start:end] = written
        if written or operation.operator is Operator.SKIP:
            for near in self._words[max(0, start - window) : start + window + 1]:
                near.masked = True
        self._steps.append(f"{note}: {' '.join(word.text for word in self._words)}")

    def draft(self) -> Draft:
        """The steps so far as edits of the input. Steps that touch become one edit."""
        source = self.request.words
        edits, start, new = [], 0, []
        for word in [*self._words, _Word("", UNK, origin=len(source))]:
            if word.origin is None:
                new.append(word.text)
                continue
            if source[start : word.origin] != tuple(new):
                evidence = tuple(note for place, note in self._evidence if start <= place <= word.origin)
                edits.append(WordEdit(start, word.origin, tuple(new), evidence))
            start, new = word.origin + 1, []
        return Draft(tuple(edits), tuple(self._steps))


def _describe(operator: Operator, pointed: _Word, removed: list[_Word], written: list[_Word]) -> str:
    changes = [f"-{word.text}" for word in removed] + [f"+{word.text}" for word in written]
    return " ".join([f'{operator} at "{pointed.text}"', *changes])
