"""SubRip subtitles, by pysubs2. It gives no positions, so each cue is looked up after its times."""

import io
import re
from collections.abc import Iterator

from restyle.formats.segment import Malformed, Segment
from restyle.text.tokens import LINE
from restyle.text.view import Shown, View, wrap_at

_TIME = r"-?\d++:\d\d?:\d\d?[.,]\d++"
_TIMES = re.compile(rf"[\s\ufeff]*+(?:\d++\s++)?{_TIME}\s*+-?-->\s*+{_TIME}")
_LIKE_TIMES = re.compile(r"\s*+-?\d++:\d.*(?:->|\d:\d++:\d)")
_BREAK = re.compile(r"[ \t]*+(?:\r\n?|\n)[ \t]*+")
_NEW_SPEAKER = re.compile(r"(?:<[^<>]*+>)?[-–—]")


def segments(source: str) -> Iterator[Segment]:
    from pysubs2 import SSAFile

    masked, starts = _cues(source)
    cues = SSAFile.from_file(io.StringIO(masked, newline=None), "srt", keep_html_tags=True)
    if source.strip() and not cues:
        raise Malformed(1, "it has no subtitles")
    for number, (cue, start) in enumerate(zip(cues, starts, strict=True), 1):
        end = start
        for index, line in enumerate(cue.text.split(r"\N")):
            found = masked.index(line, end)
            start, end = start if index else found, found + len(line)
        breaks = [
            Shown(*found.span(), "\n")
            if _NEW_SPEAKER.match(source, found.end())
            else wrap_at(source, *found.span())
            for found in _BREAK.finditer(source, start, end)
        ]
        yield Segment(View.replacing(source, start, end, breaks), str(number))


def _cues(source: str) -> tuple[str, list[int]]:
    """The source with no times but the cues' own, and where each cue's text may start.

    pysubs2 takes any line with two times for a new cue, and one whose times are damaged for text.
    """
    masked, starts, before, last = [], [], "", ""
    for number, line in enumerate(LINE.finditer(source), 1):
        if times := _TIMES.match(line[0]):
            starts.append(line.start() + len(line[0].rstrip("\r\n")))
        elif (_LIKE_TIMES.match(line[0]) and (not last or last.isdigit())) or (
            "-->" in line[0] and last.isdigit() and not before
        ):
            raise Malformed(number, "a subtitle's times cannot be read")
        kept = times.end() if times else 0
        masked.append(line[0][:kept] + line[0][kept:].replace(":", ";"))
        before, last = last, line[0].strip()
    return "".join(masked), starts
