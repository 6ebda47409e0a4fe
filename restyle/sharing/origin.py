"""What a model was made from and how it scored, by its release's record or by its workspace."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import chdir, suppress
from pathlib import Path
from typing import Any, NamedTuple

from restyle.artifacts import layout
from restyle.artifacts.disk import read_json
from restyle.artifacts.parquet import read_table
from restyle.artifacts.schemas.scores import SCORES
from restyle.config.params import load_params
from restyle.errors import RestyleError
from restyle.metrics.calibration import Calibrations
from restyle.releases.candidate import settings_of
from restyle.releases.decision import measured
from restyle.releases.readers import workspace_readers
from restyle.releases.records import RECORD, Release, Scores


class Origin(NamedTuple):
    settings: Mapping[str, Any]  # as a release records them
    summary: Mapping[str, Any] | None  # of the corpus, unless that has changed since
    scores: Scores | None
    rows: int  # that were scored
    by_gate: bool = False
    verdicts: int = 0  # which corrected the judges
    model_labelled: int = 0  # of those

    def pretrained(self) -> Iterator[tuple[str, str]]:
        """Each model's part in this one, and its name."""
        training, teacher = self.settings["training"], self.settings.get("teacher", {})
        is_taught = teacher and self.settings["asking"]["sentences"]
        parts = {
            "Base": training.get("base") or training.get("model"),
            "Word vectors": training.get("vectors"),
            "The checker's word vectors": self.settings.get("checker", {}).get("vectors"),
            "Teacher, for sentences without a pair": is_taught and teacher["model"],
        }
        return ((part, name) for part, name in parts.items() if name)


def workspace_of(model: Path) -> Path | None:
    for home in (layout.MODELS, layout.RELEASES):
        if model.parent.match(str(home)):
            root = model.parents[len(home.parts)]
            return root if (root / layout.PARAMS).exists() else None
    return None


def origin_of(model: Path, stale_stages: Callable[[str], Collection[str]]) -> Origin | None:
    """`stale_stages` is given a system's name, in its workspace. None if nothing describes this model."""
    if (model / RECORD).exists():
        return _of_release(model)
    if (root := workspace_of(model)) and model.parent == root / layout.MODELS:
        with chdir(root), suppress(RestyleError):  # its settings may be invalid, or DVC busy
            return _of_trained_model(model.name, stale_stages)
    return None


def _of_release(folder: Path) -> Origin:
    release, summary = Release.read(folder / RECORD), None
    with suppress(OSError, ValueError, KeyError, TypeError):  # the workspace's summary is gone or damaged
        current = read_json(folder.parent.parent / layout.SUMMARY)
        summary = current if current["data_hash"] == release.data_hash else None
    gate = release.verdict
    origin = Origin(release.settings, summary, gate.candidate, gate.rows, by_gate=True)
    return origin._replace(verdicts=gate.verdicts, model_labelled=gate.model_labelled)


def _of_trained_model(name: str, stale_stages: Callable[[str], Collection[str]]) -> Origin | None:
    params = load_params()
    if name not in params.runs:
        return None
    stale = {stage.partition("@")[0].removesuffix("-variant") for stage in stale_stages(name)}
    if "transfer" in stale:
        return None
    settings, summary = settings_of(params, name), read_json(layout.SUMMARY)
    if "evaluate" in stale:
        return Origin(settings, summary, None, 0)
    scores = read_table(layout.SCORES / f"{name}.parquet", SCORES)
    readers = workspace_readers(params, Calibrations.read(), [scores], may_skip=True)
    origin = Origin(settings, summary, measured(readers, scores), len(scores))
    return origin._replace(verdicts=len(readers), model_labelled=readers.model_labelled)
