"""The Prefect server that flows report to: the user's, or one of our own on loopback."""

import http.client
import os
import socket
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from restyle.artifacts import layout
from restyle.errors import RestyleError
from restyle.flows.children import child
from restyle.flows.prefect_internals import SERVER_FACTORY, WITHOUT_SCHEDULER, send_pending_records
from restyle.flows.redaction import original_errors

_HOST = "127.0.0.1"
_START_SECONDS = 300
_STOP_SECONDS = 10


def has_external_server() -> bool:
    return bool(os.environ.get("PREFECT_API_URL"))


@contextmanager
def prefect_api(home: Path = layout.STATE / "prefect", *, schedules: bool = False) -> Iterator[str]:
    """Point Prefect at PREFECT_API_URL, or else at a server that keeps its records in `home`. Yields the URL.

    Prefect's own temporary server would outlive a killed flow, and each Dask worker would start another.
    """
    with ExitStack() as stack:
        if not has_external_server():
            local = stack.enter_context(local_server(home, schedules=schedules))
            stack.enter_context(_environment(_client_settings(home, local)))
        url = os.environ["PREFECT_API_URL"]

        import httpx
        from prefect import get_client
        from prefect.settings import PREFECT_API_URL, temporary_settings

        stack.enter_context(temporary_settings({PREFECT_API_URL: url}))  # in case Prefect was loaded before
        if fault := get_client(sync_client=True).api_healthcheck():
            cause = str(fault).partition("\n")[0]
            raise RestyleError(f"cannot reach the Prefect server in PREFECT_API_URL, {url}: {cause}")
        try:
            with original_errors():
                yield url
        except httpx.HTTPError as error:
            raise _first_fault(error, url) from error
        finally:
            send_pending_records(_STOP_SECONDS)


@contextmanager
def local_server(home: Path, *, schedules: bool = False) -> Iterator[str]:
    """Start a server on a free loopback port, and yield its URL when it answers."""
    home.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        # We bind the port and hand it over, so nobody can take it in between.
        with socket.create_server((_HOST, 0)) as listener, (home / "server.log").open("wb") as log:
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            port, descriptor = listener.getsockname()[1], listener.fileno()
            origin = f"http://{_HOST}:{port}"
            settings = _client_settings(home, f"{origin}/api") | {
                "PREFECT_SERVER_CORS_ALLOWED_ORIGINS": origin,
                "PREFECT_SERVER_REGISTER_BLOCKS_ON_START": "false",
                "PREFECT_SERVER_UI_ENABLED": "false",
                WITHOUT_SCHEDULER: "" if schedules else "1",
            }
            command = ("uvicorn", "--factory", SERVER_FACTORY, f"--fd={descriptor}")
            server = stack.enter_context(
                child(
                    *command, "--log-level=error", env=settings, pass_fds=[descriptor], stdout=log, stderr=log
                )
            )
        _wait_until_up(port, home)
        try:
            yield f"{origin}/api"
        finally:
            server.terminate()
            with suppress(subprocess.TimeoutExpired):
                server.wait(_STOP_SECONDS)


def _first_fault(error: BaseException, url: str) -> RestyleError:
    """A full disk fails a stage, and then the server that is told of it. The stage names the cause."""
    earlier: BaseException | None = error
    while earlier := earlier and earlier.__context__:
        if isinstance(earlier, RestyleError):
            return RestyleError(str(earlier))
    cause = str(error).partition("\n")[0]
    return RestyleError(f"the Prefect server at {url} failed ({cause}). Check that its disk is not full.")


def _client_settings(home: Path, url: str) -> dict[str, str]:
    unproxied = ",".join(filter(None, [os.getenv("no_proxy") or os.getenv("NO_PROXY"), _HOST]))
    return {"PREFECT_HOME": str(home.resolve()), "PREFECT_API_URL": url, "no_proxy": unproxied}


def _wait_until_up(port: int, home: Path) -> None:
    connection = http.client.HTTPConnection(_HOST, port, timeout=_START_SECONDS)
    try:
        connection.request("GET", "/api/health")
        connection.getresponse()
    except OSError as error:
        raise RestyleError(
            f"the local Prefect server did not start; {home / 'server.log'} says why. "
            "Check that the disk is not full. That folder holds only records of past runs, and may go."
        ) from error
    finally:
        connection.close()


@contextmanager
def _environment(values: Mapping[str, str]) -> Iterator[None]:
    before = {name: os.environ[name] for name in values if name in os.environ}
    os.environ.update(values)
    try:
        yield
    finally:
        for name in values:
            del os.environ[name]
        os.environ.update(before)
