"""Making an experiment's missing runs, in an ordinary workspace for each corpus."""

from contextlib import chdir
from pathlib import Path

from restyle.artifacts import layout
from restyle.artifacts.disk import write_text
from restyle.config.editing import as_yaml
from restyle.experiments.catalogue import HUMAN, Catalogue, Experiment
from restyle.experiments.records import Records
from restyle.flows.pipeline import reproduce

_HEADER = "# Written from restyle's catalogue of experiments, which overwrites any change.\n"


def run_missing(catalogue: Catalogue, experiment: Experiment, folder: Path, workers: int | None) -> None:
    for part in experiment.parts:
        records = Records(folder, part.corpus, catalogue.params_of(part.corpus))
        if runs := records.missing(part):
            print(f"{part.title}: {len(runs)} of {len(records.runs(part))} runs are missing.", flush=True)
            root = folder / "workspaces" / part.corpus
            write_text(root.parent / ".gitignore", "*\n")
            # DVC does not watch a benchmark's files, but it does watch this folder.
            write_text(root / layout.RAW / "data-hash", records.data_hash + "\n")
            write_text(root / layout.PARAMS, _HEADER + as_yaml(catalogue.values_of(part.corpus)))
            with chdir(root):
                _measure(records, runs, workers)


def _measure(records: Records, runs: list[str], workers: int | None) -> None:
    stages = {"measure-human" if run == HUMAN else f"measure@{run}": run for run in runs}

    def save(stage: str) -> None:
        if stage in stages:
            records.save(stages.pop(stage))

    reproduce(list(stages), workers=workers, on_finished=save)
    for stage in list(stages):  # the workspace had these already
        save(stage)
