"""Running the stage `report` by itself, and storing a retrain's results."""

from pathlib import Path

from restyle.artifacts import layout
from restyle.config.params import Params
from restyle.errors import RestyleError
from restyle.flows.commands import Dvc
from restyle.releases.records import HISTORY
from restyle.tasks.report.summary import NO_SCORES, PAGE
from restyle.workspace.dvc_internals import default_remote
from restyle.workspace.repository import commit_results
from restyle.workspace.staleness import stale_runs


def rebuild_report(params: Params) -> None:
    """From the scores that are up to date."""
    if not _has_scores(params):  # DVC would delete the last report before the stage could say so
        raise RestyleError(NO_SCORES)
    _run_report(force=True)


def is_behind_releases() -> bool:
    """Whether there has been a release, a refusal or a rollback since the page was written."""
    history = layout.RELEASES / HISTORY
    return PAGE.exists() and history.exists() and PAGE.stat().st_mtime < history.stat().st_mtime


def _run_report(*, force: bool) -> None:
    """`force` is for ratings and releases, which DVC does not watch."""
    dvc = Dvc(Path.cwd())
    dvc.run("repro", "config")
    dvc.run("repro", "--single-item", *["--force"] * force, "report")


def check_remote(params: Params) -> None:
    if params.release.push and default_remote() is None:
        raise RestyleError(
            "release.push needs a default DVC remote: add one with `dvc remote add -d NAME URL`"
        )


def push_results(params: Params, message: str, *, is_new: bool) -> None:
    """Also when nothing is new, so that the next run makes up for a push that failed."""
    if not params.release.push:
        return
    try:
        if _has_scores(params):
            _run_report(force=is_new)
        commit_results(Path.cwd(), message)
        Dvc(Path.cwd()).run("push", "--run-cache")
    except RestyleError as error:
        raise RestyleError(
            f"the results are not stored, and the next retrain tries again: {error}"
        ) from error


def _has_scores(params: Params) -> bool:
    scored = {run for run in (*params.runs, *params.external) if (layout.SCORES / f"{run}.parquet").exists()}
    return bool(scored - stale_runs(params))
