"""An editor that has learnt from few pairs also guesses: it puts any verb that it knows for any other."""

from collections.abc import Iterable, Sequence

from restyle.models.graft.edits import Edit, Edits
from restyle.models.graft.scoring import CandidateRewrite
from restyle.nn.lexicon import Lexicon, Sentence

_LEAST_COSINE = 0.7  # of two forms of one word


class Precedents:
    def __init__(self, replacements: Iterable[Sequence[int]], lexicon: Lexicon) -> None:
        """Each of `replacements` is an old word, and a new one that some pair has in its place."""
        self._known, self._vectors = set(map(tuple, replacements)), lexicon.vectors.numpy()

    def without_guesses(
        self, sentence: Sentence, candidates: Sequence[CandidateRewrite]
    ) -> list[CandidateRewrite]:
        """Each keeps its other edits. Of those that are then the same, the first stays."""
        found: dict[Edits, CandidateRewrite] = {}
        for candidate in candidates:
            if edits := tuple(edit for edit in candidate.edits if self._allows(sentence, edit)):
                found.setdefault(edits, candidate._replace(edits=edits))
        return list(found.values())

    def _allows(self, sentence: Sentence, edit: Edit) -> bool:
        old = sentence[edit.start : edit.end]
        return not old or all(any(self._may_become(word, new) for word in old) for new in edit.new)

    def _may_become(self, old: int, new: int) -> bool:
        return (
            old == new
            or (old, new) in self._known
            or self._vectors[old] @ self._vectors[new] >= _LEAST_COSINE
        )
