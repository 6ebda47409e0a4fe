"""What changed between two releases, in their settings, their data and their rewrites."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from restyle.artifacts.parquet import read_table
from restyle.artifacts.schemas.outputs import OUTPUTS
from restyle.config.presets import leaves
from restyle.errors import RestyleError
from restyle.releases.records import RECORD, REWRITES, SEEN, Release
from restyle.releases.seen import SEEN as HASHES
from restyle.releases.store import Releases
from restyle.rewriting.folder import read_lineage


class Change(NamedTuple):
    what: str
    before: str
    after: str


class ChangedRewrite(NamedTuple):
    source: str
    target: str
    before: str
    after: str


class Changes(NamedTuple):
    values: list[Change]
    rewrites: list[ChangedRewrite]
    summary: list[str]


def changes_between(releases: Releases, earlier: int, later: int) -> Changes:
    for number in (earlier, later):
        if number not in (kept := releases.on_disk()):
            raise RestyleError(
                f"release {number} is not on disk; kept: {', '.join(map(str, kept)) or 'none'}"
            )
    folders = releases.folder(earlier), releases.folder(later)
    before, after = map(_facts, folders)
    # A whole part that one release did not record is unknown, and has not changed.
    parts = before.keys() & after.keys()
    old, new = (dict(leaves({part: facts[part] for part in parts})) for facts in (before, after))
    values = [
        Change(".".join(key).removeprefix("settings."), _shown(old, key), _shown(new, key))
        for key in sorted(old.keys() | new.keys())
        if _shown(old, key) != _shown(new, key)
    ]
    learnt = [read_table(folder / SEEN, HASHES)["hash"].to_numpy() for folder in folders]
    added, removed = len(np.setdiff1d(learnt[1], learnt[0])), len(np.setdiff1d(*learnt))
    summary = [
        f"Release {later} learnt from {added:,} new sentences, and lacks {removed:,} of release {earlier}'s."
    ]
    if unknown := sorted(before.keys() ^ after.keys()):
        summary.append(f"Only one of them recorded these: {', '.join(unknown)}.")
    if not all((folder / REWRITES).exists() for folder in folders):
        return Changes(
            values, [], [*summary, "Their rewrites cannot be compared, since one did not keep them."]
        )
    first, second = map(_rewrites, folders)
    shared = [case for case in second if case in first]
    rewrites = [
        ChangedRewrite(*case, first[case], second[case]) for case in shared if first[case] != second[case]
    ]
    summary.append(f"Of the {len(shared):,} test cases that both rewrote, {len(rewrites):,} differ.")
    return Changes(values, rewrites, summary)


def _facts(folder: Path) -> dict[str, Any]:
    release, lineage = Release.read(folder / RECORD), read_lineage(folder)
    facts = {name: getattr(release, name) for name in ("system", "settings", "data_hash", "sentences")}
    facts |= {
        name: lineage.get(name) for name in ("commit", "restyle_commit", "python", "packages", "pretrained")
    }
    return {name: value for name, value in facts.items() if value is not None}


def _shown(values: Mapping[tuple[str, ...], Any], key: tuple[str, ...]) -> str:
    if key not in values:
        return "(none)"
    return values[key] if isinstance(values[key], str) else json.dumps(values[key], ensure_ascii=False)


def _rewrites(folder: Path) -> dict[tuple[str, str], str]:
    rows = read_table(folder / REWRITES, OUTPUTS).to_pylist()
    return {(row["source"], row["target"]): row["output"] for row in rows}
