"""What a kill or a pause leaves in Prefect's records, on a real server."""

from datetime import UTC, datetime, timedelta

import pytest
from prefect import get_client
from prefect.states import Running, Scheduled

from restyle.flows.records import skip_missed_ticks
from restyle.flows.server import prefect_api

pytestmark = pytest.mark.slow


def test_a_run_stands_for_all_of_its_schedules_that_are_due(prefect_url):
    with prefect_api(), get_client(sync_client=True) as api:
        flow = api.create_flow_from_name("ticking")
        ours, theirs = (api.create_deployment(flow, name) for name in ("ours", "theirs"))

        def tick(deployment, hours):
            state = Scheduled(scheduled_time=datetime.now(UTC) + timedelta(hours=hours))
            return api.create_flow_run_from_deployment(deployment, state=state)

        runs = [tick(ours, -3), tick(ours, -2), tick(ours, -1), tick(ours, 1), tick(theirs, -1)]
        api.set_flow_run_state(runs[0].id, Running())
        skip_missed_ticks(runs[0])
        states = [api.read_flow_run(run.id).state_name for run in runs]
    assert states == ["Running", "Skipped", "Skipped", "Scheduled", "Scheduled"]
