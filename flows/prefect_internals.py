"""Every use of Prefect that its documentation does not cover. Prefect is imported only when one is called.

pyproject.toml holds Prefect to the version that these are known to work with, and
tests/flows/test_internals.py tries each.
"""

from typing import Any

SERVER_FACTORY = "prefect.server.api.server:create_app"
WITHOUT_SCHEDULER = "PREFECT__SERVER_EPHEMERAL"  # set in the server's environment


def send_pending_records(seconds: float) -> None:
    """Logs and events go from background threads, which would outlive a server of our own."""
    from prefect.events.worker import EventsWorker
    from prefect.logging.handlers import APILogWorker

    APILogWorker.drain_all(timeout=seconds)
    EventsWorker.drain_all(timeout=seconds)


def current_settings() -> dict[str, Any]:
    """As prefect-dask sends them to a worker."""
    from prefect.context import serialize_context

    return serialize_context()["settings_context"]


def reaches_api(settings: dict[str, Any]) -> bool:
    from prefect import get_client
    from prefect.context import SettingsContext

    with SettingsContext(**settings), get_client(sync_client=True) as api:
        return api.api_healthcheck() is None
