"""What a file held at a git ref."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from restyle.errors import RestyleError
from restyle.formats.segment import Segment
from restyle.runtime.git import ask_git, require_git

_POSITION = re.compile(r"(?<![^.])\d++(?![^.])")  # in a key: that of a list's item or a subtitle


class History:
    """At the commit where the branch left `ref`, so that what others have changed there since is not ours."""

    def __init__(self, ref: str) -> None:
        require_git("--since")
        found = ask_git(Path(), "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
        if found is None:
            raise RestyleError(f"git knows no commit {ref!r} here. In CI, fetch it first.")
        commit = found.decode().strip()
        # A shallow clone may not reach back to the fork.
        self._commit = (ask_git(Path(), "merge-base", commit, "HEAD") or found).decode().strip()

    def content(self, path: Path) -> bytes | None:
        """None if the file is new."""
        path = path.resolve()
        return ask_git(path.parent, "cat-file", "blob", f"{self._commit}:./{path.name}")


def unchanged(old: Sequence[Segment], new: Sequence[Segment]) -> set[Segment]:
    """Those of `new` that have at most moved. Of too many copies, one that follows another text is new."""
    before, after = ([(_POSITION.sub("", each.key), each.text) for each in some] for some in (old, new))
    left, pairs, found = Counter(before), set(pairwise([None, *before])), set()
    in_context = zip(new, pairwise([None, *after]), strict=True)
    for segment, (_, text) in sorted(in_context, key=lambda each: each[1] not in pairs):
        if text and left[text]:
            left[text] -= 1
            found.add(segment)
    return found
