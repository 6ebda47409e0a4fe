"""The parts of an e-mail that are not its writer's message: headers, quoted mail, sign-off and signature."""

import re
from collections.abc import Iterator, Sequence

from restyle.text.markup.marks import Kind, Marks
from restyle.text.tokens import LINE, Span

_HEADERS = re.compile(
    r"""
    ^ (?: [-_]{2} [^\n]*+ \n \s{0,4}+ )?                              # -----Original Message-----
    (?=(?:[^\n]++\n){0,6}? (?:Subject|Betreff|Objet|Asunto|Assunto) [ ]?: )
    (?:From|Von|De) [ ]?: [^\n]*+ (?>(?: \n [\w -]{1,20}+ : [^\n]*+ )+)
    """,
    re.VERBOSE | re.MULTILINE,
)
# What mail programs write above a quoted reply. Without it, `>` is Markdown's, and its words the writer's.
_ATTRIBUTION = re.compile(r"\b(?:wrote|writes|schrieb|a écrit|escribió|escreveu)\b|\w@\w|\d:\d\d")
_QUOTED = re.compile(r" {0,3}>")
_SALUTE = re.compile(r"[^\W\d_][\w'’.-]*+(?: [\w'’.-]++){0,4}([,!]?)")  # `Dear Dr. Li,` or `Best regards`
_NAME = re.compile(r"[^\W\d_][\w'’.-]*+(?: [^\W\d_][\w'’.-]*+){0,3}")
_ENDS_A_SENTENCE = re.compile(r"(?:[!?]|\w{5}\.|(?<!\S)[a-z]++\.)\Z")  # as `Inc.` does not
_MOST_SIGNATURE_LINES = 10
_LONGEST_SIGNATURE_LINE = 80


def mark_mail(text: str, marks: Marks) -> None:
    for start, end in _parts(text):
        marks.mark(start, start + len(text[start:end].rstrip()), Kind.BLOCK)


def _parts(text: str) -> Iterator[Span]:
    end = len(text)
    for headers in _HEADERS.finditer(text):
        if text[: headers.start()].strip():  # all that follows is an earlier message
            yield (end := headers.start()), len(text)
            break
        yield headers.span()
    found = list(LINE.finditer(text, 0, end))
    lines, quoted = [line[0].strip() for line in found], _quoted_reply([line[0] for line in found])
    yield from (found[place].span() for place in quoted)
    own = [place for place, line in enumerate(lines) if line and place not in quoted]
    yield from (found[place].span() for place in _signature(lines, own))


def _quoted_reply(lines: Sequence[str]) -> set[int]:
    """The line that says whose it is, and every quoted one after that, since answers may come between."""
    filled = [place for place, line in enumerate(lines) if line.strip()]
    for index, place in enumerate(filled[:-1]):
        line = lines[place].strip()
        is_above = _QUOTED.match(lines[filled[index + 1]]) and not _QUOTED.match(line)
        if is_above and line.endswith(":") and _ATTRIBUTION.search(line):
            is_wrapped = (
                index and filled[index - 1] == place - 1 and (_ATTRIBUTION.match(line) or line[0] == "<")
            )
            first = place - 1 if is_wrapped else place
            return {first, place, *(later for later in filled[index:] if _QUOTED.match(lines[later]))}
    return set()


def _signature(lines: Sequence[str], own: Sequence[int]) -> Sequence[int]:
    """Of the writer's `own` lines, the last few: from a closing above a name, or from two hyphens."""
    greeting = _SALUTE.fullmatch(lines[own[0]]) if own else None
    is_letter = bool(greeting and greeting[1] == ",")
    for index in range(max(len(own) - _MOST_SIGNATURE_LINES, 1 + is_letter), len(own) - 1):
        place, rest = own[index], [lines[later] for later in own[index + 1 :]]
        if lines[place - 1] and not lines[place - 1].endswith((".", "!", "?")):
            continue
        closing = _SALUTE.fullmatch(lines[place])
        if lines[place] == "--" or (closing and (closing[1] == "," or is_letter) and _is_signed(rest)):
            return own[index:]
    return ()


def _is_signed(lines: Sequence[str]) -> bool:
    """A name, and below it no prose, unless two hyphens set that apart."""
    words = lines[0].split()
    is_name = _NAME.fullmatch(lines[0]) and words[0][0].isupper() and words[-1][0].isupper()
    details = lines[1 : lines.index("--") if "--" in lines else None]
    return bool(is_name) and not any(
        len(line) > _LONGEST_SIGNATURE_LINE or _ENDS_A_SENTENCE.search(line) for line in details
    )
