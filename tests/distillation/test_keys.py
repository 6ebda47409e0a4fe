"""Which key goes where. No request leaves the process, but those to a mock on loopback."""

import httpx2
import pytest
from chat_server import chat_server, said

from restyle.distillation.prompts import Prompt
from restyle.distillation.served import ServedTeacher
from restyle.distillation.settings import Requests
from restyle.errors import Unavailable

OPENAIS = {
    "OPENAI_API_KEY": "secret-key",
    "OPENAI_ORG_ID": "secret-organisation",
    "OPENAI_PROJECT_ID": "secret-project",
    "OPENAI_ADMIN_KEY": "secret-admin",
    "OPENAI_CUSTOM_HEADERS": "X-Team: secret-team",
}


@pytest.fixture(autouse=True)
def _environment(monkeypatch):
    for name, value in (OPENAIS | {"RESTYLE_TEACHER_KEY": "teachers-key"}).items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def transport(monkeypatch):
    """It takes the network's place for every client, with or without a proxy."""

    def reply(request):
        mock.requests.append(request)
        return mock.response

    mock = httpx2.MockTransport(reply)
    mock.requests, mock.response = [], httpx2.Response(200, json=said("A")[1])
    monkeypatch.setattr(httpx2.HTTPTransport, "handle_request", mock.handle_request)
    monkeypatch.setattr(httpx2.AsyncHTTPTransport, "handle_async_request", mock.handle_async_request)
    return mock


def ask(endpoint):
    list(ServedTeacher("m", endpoint, Requests(retries=0)).answers(Prompt("loud", ("a", "b"), ()), ["a"]))


@pytest.mark.parametrize("host", ["api.openai.com", "API.OpenAI.com:443", "eu.api.openai.com"])
def test_openai_gets_its_own_key_and_headers(transport, host):
    ask(f"https://{host}/v1")
    [request] = transport.requests
    names = ("Authorization", "OpenAI-Organization", "OpenAI-Project")
    assert [request.headers[name] for name in names] == [
        "Bearer secret-key",
        "secret-organisation",
        "secret-project",
    ]


@pytest.mark.parametrize(
    "endpoint",
    [
        "http://api.openai.com/v1",
        "https://api.openai.com:8443/v1",
        "https://api.openai.com.example/v1",
        "https://myapi.openai.com/v1",
        "https://api-openai.example/api.openai.com/v1",
    ],
)
def test_what_only_looks_like_openai_gets_nothing_of_its(transport, endpoint):
    ask(endpoint)
    [request] = transport.requests
    assert request.headers["Authorization"] == "Bearer teachers-key"
    assert "secret" not in str(request.headers.raw)


def test_a_redirect_from_openai_is_not_followed(transport):
    transport.response = httpx2.Response(307, headers={"Location": "https://elsewhere.example/v1"})
    with pytest.raises(Unavailable, match="status 307"):
        ask("https://api.openai.com/v1")
    assert [request.url.host for request in transport.requests] == ["api.openai.com"]


def test_openais_key_never_stands_in_for_the_teachers(monkeypatch):
    monkeypatch.delenv("RESTYLE_TEACHER_KEY")
    with chat_server(lambda _: said("A")) as server:
        ask(server.url)
    assert "secret" not in str(server.headers)
    assert server.requests[0]["key"] is None
