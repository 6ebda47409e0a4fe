"""Releases of a model that is only a table of opposites, in the current folder."""

import json
from dataclasses import replace
from pathlib import Path

from fake_model import write_fake_model

from restyle.releases.records import GateVerdict
from restyle.releases.store import ReleaseCandidate
from restyle.rewriting.folder import read_manifest

LIVE = Path("releases/live")


def candidate(word):
    folder = write_fake_model(Path("models", word), {"bad": word})
    return ReleaseCandidate(
        "fake", folder, read_manifest(folder).checksum, f"data-{word}", {"seed": 1}, f"trial-{word}"
    )


def offer(releases, word, *reasons, **facts):
    verdict = GateVerdict(reasons=list(reasons), rows=100, judge_accuracy=98, candidate={"acceptable": 61.25})
    offered = replace(candidate(word), **facts)
    return releases.decide(offered, verdict, against=releases.live(), seen=Path("seen"))


def live_word():
    return json.loads((LIVE / "weights/table.json").read_text())["bad"]


def change_a_byte(path, after=None):
    """In the middle of the file, or just after the given bytes."""
    data = bytearray(path.read_bytes())
    data[data.index(after) + len(after) if after else len(data) // 2] ^= 1
    path.chmod(0o644)
    path.write_bytes(data)
