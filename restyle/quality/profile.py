"""What a style's pairs do to a text, as a few numbers. It holds no word of them."""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import median

from restyle.settings import Settings
from restyle.text import guards
from restyle.text.languages.neutral import Language
from restyle.text.numbers import drops_a_number

# Changes of meaning that count against a rewrite, unless the style's own pairs make them.
GUARDS = {
    "number": drops_a_number,
    "name": guards.drops_a_name,
    "question": guards.changes_a_question,
    "negation": guards.changes_a_negation,
    "repetition": guards.drops_a_repetition,
    "participants": guards.swaps_participants,
    "lone word": guards.replaces_a_lone_word,
    "translation": guards.translates,
}

_WORD = re.compile(r"\w+")
_GRAM = 4  # characters
_USUAL_EDIT = (0.3, 0.3)  # the shares lost and added, for a style with no pairs
_MOST_PAIRS = 500
_HABIT, _FEWEST_FOR_A_HABIT = 0.02, 2  # of the pairs; fewer are slips


class Profile(Settings):
    lost: float  # the median share of a source's character n-grams that its rewrite lacks
    changed: float  # that, and the share of the rewrite that is new
    leaves_some: bool  # of the texts as they are
    allows: tuple[str, ...]  # of `GUARDS`
    # A student's log-odds that a text has the style: a bias, and a slope for the log of a copy's NLL.
    copy_regression: tuple[float, float] | None = None
    usual_nll: float | None = None  # the median of a student's own rewrites of held-out sources

    @classmethod
    def of(cls, pairs: Sequence[tuple[str, str]], language: Language) -> "Profile":
        pairs = pairs[-_MOST_PAIRS:]
        edits = [edit_shares(before, after) for before, after in pairs if before != after] or [_USUAL_EDIT]
        habit = max(_HABIT * len(pairs), _FEWEST_FOR_A_HABIT)
        return cls(
            lost=round(median(lost for lost, _ in edits), 3),
            changed=round(median(map(sum, edits)), 3),
            leaves_some=not pairs or any(before == after for before, after in pairs),
            allows=tuple(
                name
                for name, guard in GUARDS.items()
                if sum(guard(before, after, language) for before, after in pairs) >= habit
            ),
        )


def breaks_a_guard(source: str, rewrite: str, language: Language, allowed: Sequence[str]) -> bool:
    return any(guard(source, rewrite, language) for name, guard in GUARDS.items() if name not in allowed)


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def edit_shares(source: str, text: str) -> tuple[float, float]:
    """The share of the source that is lost, and the share of the text that is new."""
    old, new = (
        Counter(padded[start : start + _GRAM] for start in range(len(padded) - _GRAM + 1))
        for padded in (f" {' '.join(words_of(each))} " for each in (source, text))
    )
    return (old - new).total() / max(old.total(), 1), (new - old).total() / max(new.total(), 1)
