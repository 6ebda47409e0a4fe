"""From paths to findings. A file that cannot be read is an error, and the others are still checked."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

from restyle.errors import RestyleError, describe_os_error
from restyle.formats.locales import is_in, languages_of, languages_of_page
from restyle.formats.segment import Segment, Unsupported, line_at, line_starts
from restyle.limits import check_text
from restyle.linting.findings import Finding, reason_against
from restyle.linting.history import History, unchanged
from restyle.linting.silencing import unsilenced
from restyle.linting.source_file import SourceFile
from restyle.linting.style import Style
from restyle.linting.terms import Forbidden, forbidden_in, reason_of
from restyle.linting.walking import OURS, Ignores, walk, would_be_walked
from restyle.results import MAX_CHARACTERS, Edit, Rewrite, edited
from restyle.styles.terms import Terms
from restyle.text.languages import language_named
from restyle.text.sentences import is_label
from restyle.text.view import OPAQUE, View

_LETTER = re.compile(r"[^\W\d_]")
_NO_SETTING = re.compile(r"\S\s++\S|[.!?]\Z|[^\0-\x7f]")


@dataclass
class Review:
    style: Style
    encoding: str | None = None
    history: History | None = None  # with one, only texts that are new since then
    force_exclude: bool = False  # a file that is named is then treated as one that was found
    cached: bool = True
    errors: list[str] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)  # files, by their kind
    ignores: Ignores = field(default_factory=Ignores)

    def findings(self, paths: Iterable[Path]) -> list[tuple[SourceFile, list[Finding]]]:
        """Of each file that is checked."""
        chosen = []
        for path, is_named in self._paths(paths):
            with self.noting_errors():
                try:
                    file = SourceFile.read(path, self.encoding)
                except Unsupported as kind:
                    if is_named:
                        raise RestyleError(f"{path} is of a kind that is not checked: {kind}") from kind
                    self.skipped[str(kind)] += 1
                    continue
                if (languages := self._in_language(file)) or not file.segments:
                    chosen.append((file, self._wanted(file, languages)))
                else:
                    self.skipped["another language"] += 1
        asked = [self._for_the_model(file, segments) for file, segments in chosen]
        rewrites = self.style.rewrites(chain.from_iterable(asked), cached=self.cached)
        return [
            (file, list(_findings(file, segments, {t: rewrites[t] for t in texts}, self.style.terms)))
            for (file, segments), texts in zip(chosen, asked, strict=True)
        ]

    def mend(self, file: SourceFile, findings: Sequence[Finding]) -> tuple[bytes, list[Finding]]:
        """The file's new content, and the findings that it still has."""
        content, refused = file.changed({each.segment: each.edits for each in findings if each.edits})
        unfit = ", and the file's markup, quoting or encoding cannot hold the rewrite"
        left = (self._rest(each) if each.edits and each.segment not in refused else each for each in findings)
        return content, [
            replace(each, reason=each.reason + unfit * bool(each.edits)) for each in left if each
        ]

    @contextmanager
    def noting_errors(self) -> Iterator[None]:
        try:
            yield
        except RestyleError as error:
            self.errors.append(str(error))
        except OSError as error:
            self.errors.append(describe_os_error(error))

    def _paths(self, paths: Iterable[Path]) -> Iterable[tuple[Path, bool]]:
        """Each file once, and whether the user asked for it by name."""
        found: dict[Path, tuple[Path, bool]] = {}
        for path in paths:
            with self.noting_errors():
                if path.is_dir():
                    for file in walk(path, self.ignores):
                        found.setdefault(file.resolve(), (file, False))
                elif not path.is_file():
                    raise RestyleError(f"there is no file or folder {path}")
                elif not self.ignores.matches(OURS, path) and (
                    not self.force_exclude or would_be_walked(path, self.ignores)
                ):
                    found[path.resolve()] = path, not self.force_exclude
        return [value for real, value in found.items() if real not in self.style.files]

    def _rest(self, finding: Finding) -> Finding | None:
        """What is still wrong after its edits, which a person may have typed."""
        if finding.rest or not self.style.terms:
            return finding.rest
        if not (uses := forbidden_in(edited(finding.segment.text, finding.edits), self.style.terms).uses):
            return None
        text = finding.suggestion or ""
        written = Segment(View.replacing(text, 0, len(text), ()), finding.segment.key)
        return replace(finding, segment=written, reason=reason_of(uses), edits=())

    def _in_language(self, file: SourceFile) -> dict[Segment, str | None]:
        """The texts that may be in the style's language, each with its locale if that is known."""
        if file.format.is_page:
            locales = languages_of_page(file.path, file.segments, self.style.language)
        else:
            locales = languages_of(file.path, file.segments, has_root_keys=file.format.holds_data)
        pairs = zip(file.segments, locales, strict=True)
        return {segment: locale for segment, locale in pairs if is_in(locale, self.style.language)}

    def _wanted(self, file: SourceFile, languages: Mapping[Segment, str | None]) -> list[Segment]:
        old = self._old_texts(file)
        wanted = [
            segment
            for segment in unsilenced(file, self.ignores.keys(file.path))
            if segment in languages
            and segment not in old
            and _LETTER.search(segment.text.replace(OPAQUE, ""))
            and (languages[segment] or not file.format.holds_data or _NO_SETTING.search(segment.text))
        ]
        for segment in (segment for segment in wanted if len(segment.text) > MAX_CHARACTERS):
            check_text(segment.text, f"the text in {file.path}, line {line_at(file.source, segment.span[0])}")
        return wanted

    def _for_the_model(self, file: SourceFile, segments: Iterable[Segment]) -> list[str]:
        """A label's meaning is in the screen around it, which no model sees. Only its terms are checked."""
        texts = [segment.text for segment in segments] if self.style.load else []
        if self.style.judges_labels or not file.format.has_labels:
            return texts
        return [text for text in texts if not is_label(text, language_named(self.style.language))]

    def _old_texts(self, file: SourceFile) -> set[Segment]:
        if self.history and (content := self.history.content(file.path)) is not None:
            with suppress(RestyleError, Unsupported):  # then all of it is new
                old = file if content == file.content else SourceFile.of(file.path, content, file.encoding)
                return unchanged(old.segments, file.segments)
        return set()


def _findings(
    file: SourceFile, segments: Sequence[Segment], rewrites: Mapping[str, Rewrite], terms: Terms | None
) -> Iterator[Finding]:
    """One for a text at most. Where the model has no rewrite, its terms are still replaced."""
    starts = line_starts(file.source)

    def finding(segment: Segment, start: int, reason: str, edits: Sequence[Edit] = ()) -> Finding:
        line = bisect_right(starts, place := segment.view.starts[start])
        return Finding(file.path, line, place - starts[line - 1] + 1, segment, reason, edits)

    for segment in segments:
        uses, replacements = forbidden_in(segment.text, terms) if terms else Forbidden()
        found = None
        if (rewrite := rewrites.get(segment.text)) and (reason := reason_against(rewrite)):
            edits = rewrite.edits if rewrite.status == "changed" else ()
            found = finding(segment, rewrite.edits[0].start if rewrite.edits else 0, reason, edits)
        if uses and found and found.edits:
            found = finding(segment, uses[0].start, reason_of(uses), found.edits)
        elif uses:
            if left := [use for use in uses if not use.replacement]:
                found = finding(segment, left[0].start, reason_of(left))
            found = replace(finding(segment, uses[0].start, reason_of(uses), replacements), rest=found)
        if found:
            yield found
