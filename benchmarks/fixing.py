"""A blind reading of what `restyle fix` would do to some files, which are not written.

`sheets FOLDER SOURCE PATH...` pools its edits with the texts as they stand. `SOURCE` is a style file, or a
model that was made from one. `score FOLDER` prints CSV.
"""

import argparse
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import torch
from reading import Row, print_csv, read_verdicts, write_sheets
from styles import as_shown

from restyle.formats.segment import Segment
from restyle.linting.review import Review
from restyle.linting.source_file import SourceFile
from restyle.linting.style import Style
from restyle.results import edited
from restyle.rewriting.folder import read_guide
from restyle.styles.file import is_style_file, read_style
from restyle.text.fingerprints import hash_of
from restyle.text.view import OPAQUE


@dataclass
class Sampled(Review):
    one_in: int = 1
    texts: set[str] = field(default_factory=set)  # that were checked

    def _wanted(self, file: SourceFile, languages: Mapping[Segment, str | None]) -> list[Segment]:
        wanted = [each for each in super()._wanted(file, languages) if not hash_of(each.text) % self.one_in]
        self.texts.update(segment.text for segment in wanted)
        return wanted


def pooled(source: Path, paths: Sequence[Path], one_in: int) -> Iterator[Row]:
    """Each distinct text once, and its rewrite if `fix` would make one."""
    is_file = is_style_file(source)
    style = (Style.of_file if is_file else Style.of_model)(source, None, lambda: "cpu", keep=[])
    if not (guide := read_style(source) if is_file else read_guide(source)):
        raise SystemExit(f"{source} was not made from a style file, so a reader cannot be told its style")
    review, started = Sampled(style, cached=False, one_in=one_in), time.process_time()
    fixed: dict[str, str] = {}
    for file, findings in review.findings(paths):
        changes = {finding.segment: finding.edits for finding in findings if finding.edits}
        refused = file.changed(changes)[1]
        fixed |= {s.text: edited(s.text, edits) for s, edits in changes.items() if s not in refused}
    shown = as_shown(guide.model_dump()) | {"as_is": True, "seconds": time.process_time() - started}
    for text in sorted(review.texts):
        outputs = {"copy": text} | ({"fix": fixed[text]} if text in fixed else {})
        for system, output in outputs.items():
            yield shown | {"system": system, "source": _in_a_line(text), "output": _in_a_line(output)}


def figures(rows: Sequence[Row]) -> Row:
    """A text needed mending if a copy of it is not acceptable."""
    copies, edits = ([row for row in rows if row["system"] == system] for system in ("copy", "fix"))
    needy = {row["source"] for row in copies if not row["ok"]}
    good = [row for row in edits if row["ok"]]
    return {
        "texts": len(copies),
        "needed": len(needy),
        "edits": len(edits),
        "acceptable": round(100 * len(good) / max(len(edits), 1), 1),
        "mended": round(100 * sum(row["source"] in needy for row in good) / max(len(needy), 1), 1),
        "spoilt": sum(not row["ok"] and row["source"] not in needy for row in edits),
        "seconds": round(rows[0]["seconds"]),
    }


def _in_a_line(text: str) -> str:
    return " ".join(text.replace(OPAQUE, "{x}").split())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=("sheets", "score"))
    parser.add_argument("folder", type=Path)
    parser.add_argument("source", type=Path, nargs="?")
    parser.add_argument("paths", type=Path, nargs="*")
    parser.add_argument("--one-in", type=int, default=1, help="check only one in so many texts")
    options = parser.parse_args()
    torch.set_num_threads(1)
    if options.step == "sheets":
        write_sheets(options.folder, list(pooled(options.source, options.paths, options.one_in)))
    else:
        print_csv([{"system": options.folder.name, **figures(read_verdicts(options.folder))}])


if __name__ == "__main__":
    main()
