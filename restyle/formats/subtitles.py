"""SubRip subtitles, by pysubs2. It gives no positions, so each cue is looked up after its times."""

import io
import re
from collections.abc import Iterator

from restyle.formats.segment import Malformed, Segment, line_at
from restyle.text.view import Shown, View, wrap_at

_TIMES = re.compile(r"-->[^\r\n]*+")
_BREAK = re.compile(r"[ \t]*+(?:\r\n?|\n)[ \t]*+")
_NEW_SPEAKER = re.compile(r"(?:<[^<>]*+>)?[-–—]")


def segments(source: str) -> Iterator[Segment]:
    from pysubs2 import SSAFile

    cues = SSAFile.from_file(io.StringIO(source, newline=None), "srt", keep_html_tags=True)
    if source.strip() and not cues:
        raise Malformed(1, "it has no subtitles")
    end = 0
    for number, cue in enumerate(cues, 1):
        if not (times := _TIMES.search(source, end)):
            raise Malformed(line_at(source, end), "the next subtitle's times have no `-->`")
        start = end = times.end()
        for index, line in enumerate(cue.text.split(r"\N")):
            found = source.find(line, end)
            if found < 0 or "-->" in source[end : found + len(line)]:
                raise Malformed(line_at(source, max(found, end)), "a subtitle's times cannot be read")
            start, end = start if index else found, found + len(line)
        breaks = [
            Shown(*found.span(), "\n")
            if _NEW_SPEAKER.match(source, found.end())
            else wrap_at(source, *found.span())
            for found in _BREAK.finditer(source, start, end)
        ]
        yield Segment(View.replacing(source, start, end, breaks), str(number))
