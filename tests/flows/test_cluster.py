import socket

import pytest

from restyle.errors import RestyleError
from restyle.flows.cluster import dask_client


@pytest.fixture
def port(monkeypatch):
    """One that is ours, and on which nothing listens."""
    monkeypatch.setattr("restyle.flows.cluster.CONNECT_SECONDS", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        yield silent.getsockname()[1]


@pytest.mark.parametrize(
    ("workers", "scheduler", "cause"),
    [
        (2, "tcp://127.0.0.1:{}", "not both"),
        (0, None, "at least 1"),
        (None, " ", "is empty"),
        (None, "http://127.0.0.1:{}", "not a scheduler's address"),
        (None, "127.0.0.1:port", "not a scheduler's address"),
        (None, "tcp://127.0.0.1:{}", "no Dask scheduler answers at tcp://127.0.0.1:"),
    ],
)
def test_a_cluster_that_cannot_be_had_is_named(port, workers, scheduler, cause):
    with pytest.raises(RestyleError, match=cause), dask_client(workers, scheduler and scheduler.format(port)):
        pass
