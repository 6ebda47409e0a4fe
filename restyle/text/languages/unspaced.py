"""Scripts with no spaces between their words: Chinese, Japanese, Thai, Lao, Khmer and Burmese."""

import re

_EAST_ASIAN = (
    "\u2f00-\u2fd5\u3005-\u3007\u3041-\u309f\u30a1-\u30fa\u30fc-\u30ff\u3400-\u4dbf\u4e00-\u9fff"
    "\uf900-\ufaff\uff66-\uff9f\U00020000-\U000323af\U000e0100-\U000e01ef"
)
_THAI_AND_LAO = "\u0e01-\u0e3a\u0e40-\u0e4e\u0e81-\u0ece\u0edc-\u0edf"
LETTERS = f"{_EAST_ASIAN}{_THAI_AND_LAO}\u1000-\u103f\u1050-\u108f\u1780-\u17d3"

EAST_ASIAN, WITHOUT_STOPS, RUN = (
    re.compile(f"[{letters}]++") for letters in (_EAST_ASIAN, _THAI_AND_LAO, LETTERS)
)


def words_of_run(run: str) -> list[str]:
    """By ICU's dictionaries, which go by the script and need no language."""
    from icu4py.breakers import WordBreaker

    return list(WordBreaker(run, "und"))


def spaced_out(text: str) -> str:
    """With spaces around the words of these scripts, so that they can be counted."""
    return RUN.sub(lambda run: f" {' '.join(words_of_run(run[0]))} ", text)
