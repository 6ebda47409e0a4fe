"""Saving a correction among a style's examples, in the style file or in its table."""

import hashlib
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import NamedTuple, Self

from filelock import FileLock, Timeout
from platformdirs import user_state_path

from restyle.artifacts.disk import rewritten
from restyle.errors import RestyleError
from restyle.files.packing import is_packed
from restyle.files.reading import encoding_of, marked_encoding
from restyle.files.rows import Table
from restyle.styles.file import files_of_style, read_style
from restyle.styles.guide import LONGEST_TEXT, Example, StyleGuide
from restyle.styles.nodes import checked
from restyle.styles.table import open_examples
from restyle.styles.table_editing import with_row
from restyle.styles.terms import Terms
from restyle.styles.yaml_editing import with_example, with_table
from restyle.text.protection import keep_pattern
from restyle.text.view import View

LOCK_SECONDS = 30

_BOM = "\ufeff"


class _Text(NamedTuple):
    """A file's text, with what it takes to write another one in the same way."""

    path: Path
    encoding: str
    mark: str  # of its byte order
    source: str

    @classmethod
    def of(cls, path: Path, content: bytes) -> Self:
        encoding = marked_encoding(content) or encoding_of(path)
        with suppress(UnicodeError):
            if (text := content.decode(encoding)).encode(encoding) == content:
                return cls(path, encoding, _BOM * text.startswith(_BOM), text.removeprefix(_BOM))
        raise RestyleError(f"{path} cannot be written byte for byte in {encoding}: save it as UTF-8")

    def encoded(self, source: str) -> bytes:
        try:
            return (self.mark + source).encode(self.encoding)
        except UnicodeError:
            raise RestyleError(
                f"{self.path} is in {self.encoding}, which lacks one of these characters: save it as UTF-8"
            ) from None


def save_correction(path: Path, before: str, after: str) -> StyleGuide:
    """Add an example as the style's last, or replace the `after` of the one that has this `before`.

    Gives the style as it then is. If this raises, no file has changed.
    """
    example = Example(_side(before, "the text", path), _side(after, "the correction", path))
    with _locked(path), _table_locked(path) as target:
        content = target.read_bytes()  # first, so that any change from here on is noticed
        old = read_style(path)
        if files_of_style(path)[-1] != target or target.read_bytes() != content:
            raise RestyleError(f"{path} was changed meanwhile, and is left as it is: try again")
        _check_rules(example, old)
        if example in old.examples:
            return old
        # A file can be replaced without leave to write to it, and root has leave for any.
        if not (target.stat().st_mode & 0o222 and os.access(target, os.W_OK)):
            raise RestyleError(f"{target} is read-only")
        if target == path:
            style = _Text.of(path, content)
            files = {path.name: style.encoded(with_example(style.source, example))}
        else:
            files = {
                path.name: with_table(_Text.of(path, path.read_bytes()).source, target.name).encode(),
                target.name: _table_with(target, content, old.name, example),
            }
        if (new := _read_back(files, path, target)) != _with(old, example, new.language):
            raise _unsaved(target, "it would not read back as it was written")
        with rewritten(target, content) as draft:
            draft.write_bytes(files[target.name])
    return new


def check_editable(path: Path) -> None:
    """Refuse a style whose examples are in a kind of table that cannot take another."""
    if (target := files_of_style(path)[-1]) != path:
        with open_examples(target, read_style(path).name) as table:
            _check_kind(table)


def _side(text: str, name: str, path: Path) -> str:
    return checked(text.strip().replace("\r\n", "\n"), name, LONGEST_TEXT, path.name)


def _check_rules(example: Example, guide: StyleGuide) -> None:
    """An example that breaks one would never be given as a rewrite."""
    if uses := Terms(guide.terms, guide.keep, guide.language).found(View.of(example.after).text):
        term = uses[0].term
        advice = f"write {guide.terms[term]!r}" if guide.terms[term] else "reword it"
        raise RestyleError(f"the correction has {term!r}, which the style forbids: {advice}")
    names = keep_pattern(guide.keep)
    for found in names.finditer(example.before) if names else ():
        if found[1] not in example.after:
            raise RestyleError(f"the correction drops or alters {found[1]!r}, which the style keeps")


@contextmanager
def _locked(target: Path) -> Iterator[None]:
    """The lock is not beside the file, where it would litter the user's repository."""
    name = hashlib.sha256(os.fsencode(target.resolve())).hexdigest()
    try:
        with FileLock(user_state_path("restyle") / "locks" / name, timeout=LOCK_SECONDS):
            yield
    except Timeout:
        raise RestyleError(f"another process is still saving into {target}: try again") from None


@contextmanager
def _table_locked(path: Path) -> Iterator[Path]:
    """The file that holds the style's examples. Several styles may share a table."""
    target = files_of_style(path)[-1]
    with _locked(target) if target != path else nullcontext():
        yield target


def _table_with(path: Path, content: bytes, style: str, example: Example) -> bytes:
    with open_examples(path, style) as table:
        _check_kind(table)
        text = _Text.of(path, content)
        return text.encoded(with_row(text.source, table, example))


def _check_kind(table: Table) -> None:
    if table.format not in ("csv", "jsonl") or is_packed(table.path):
        raise RestyleError(
            f"examples cannot be added to {table.path}: save it as plain CSV, TSV or JSON Lines"
        )


def _read_back(files: dict[str, bytes], style: Path, target: Path) -> StyleGuide:
    with tempfile.TemporaryDirectory() as folder:
        for name, content in files.items():
            Path(folder, name).write_bytes(content)
        try:
            return read_style(Path(folder, style.name))
        except RestyleError as error:
            raise _unsaved(target, str(error).replace(folder + os.sep, "")) from None


def _with(guide: StyleGuide, example: Example, language: str) -> StyleGuide:
    """A style that names no language has that of its examples, which one more may settle."""
    examples = dict(guide.examples) | {example.before: example.after}
    return guide.model_copy(
        update={"examples": tuple(map(Example._make, examples.items())), "language": language}
    )


def _unsaved(target: Path, why: str) -> RestyleError:
    return RestyleError(f"{target} cannot take this example, and is left as it is: {why}")
