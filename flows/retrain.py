"""`restyle retrain`: what a run has to do, which is often nothing. That much needs no Prefect."""

from pathlib import Path

from restyle.errors import RestyleError
from restyle.flows.pipeline import locked_workspace, side_by_side
from restyle.flows.plan import Plan, make_plan
from restyle.flows.server import has_own_server, prefect_api
from restyle.releases import wording
from restyle.releases.candidate import describe_candidate
from restyle.releases.records import Event
from restyle.releases.store import Releases
from restyle.workspace.params import Params


def retrain_now(workers: int | None) -> None:
    if not has_own_server():  # a server of the user's should have a record of every run
        with locked_workspace() as params:
            side_by_side(params, workers)
            if not release_plan(params).stale and (event := earlier_decision(params)):
                print(wording.nothing_new(event, Releases().live()))
                return
    with prefect_api():
        from prefect import tags

        from restyle.flows.records import workspace_name
        from restyle.flows.release import retrain

        with tags(workspace_name()):
            retrain(str(Path.cwd()), workers)


def release_plan(params: Params) -> Plan:
    """What the released system needs, and its scores, with those of a copy to measure them against."""
    check_system(params)
    name = params.release.system
    copies = [f"evaluate-external@{own}" for own, entry in params.external.items() if entry.kind == "copy"]
    members = params.training_of(params.system_of(name)).members  # which its report compares it with
    own = f"evaluate-variant@{name}" if name in params.variants else f"evaluate@{name}"
    return make_plan([own, *(f"evaluate@{member}" for member in members), *copies])


def check_system(params: Params) -> None:
    if params.release.system not in (names := [*params.systems, *params.variants]):
        raise RestyleError(
            f"params.yaml: release.system: must be one of {', '.join(names)}, not {params.release.system!r}"
        )


def earlier_decision(params: Params) -> Event | None:
    releases = Releases()
    return releases.earlier_decision(describe_candidate(params, first=releases.live() is None))
