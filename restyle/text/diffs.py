"""The edits that turn one text into another, in whole tokens."""

from difflib import SequenceMatcher

from restyle.results import Edit
from restyle.text.languages import OTHER
from restyle.text.languages.neutral import Language


def diff(source: str, start: int, end: int, new: str, language: Language = OTHER) -> list[Edit]:
    """The edits that turn `source[start:end]` into `new`. A change of case or spacing is one too."""
    old = source[start:end]
    before, after = ([token[:2] for token in language.tokenize(text)] for text in (old, new))
    matcher = SequenceMatcher(None, [old[a:b] for a, b in before], [new[a:b] for a, b in after])
    kept = [
        (before[i + n], after[j + n]) for i, j, size in matcher.get_matching_blocks() for n in range(size)
    ]
    edits, read, written = [], 0, 0
    for (a, past_a), (b, past_b) in [*kept, ((len(old), 0), (len(new), 0))]:
        if old[read:a] != new[written:b]:
            edits.append(smallest_edit(source, start + read, start + a, new[written:b]))
        read, written = past_a, past_b
    return edits


def smallest_edit(source: str, start: int, end: int, new: str, evidence: tuple[str, ...] = ()) -> Edit:
    """Without the white space that both sides have at their ends."""
    while start < end and new[:1].isspace() and new[0] == source[start]:
        start, new = start + 1, new[1:]
    while start < end and new[-1:].isspace() and new[-1] == source[end - 1]:
        end, new = end - 1, new[:-1]
    return Edit(start, end, source[start:end], new, evidence)
