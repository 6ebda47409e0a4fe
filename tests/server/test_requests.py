import codecs
import json
import socket
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing
from http.client import HTTPConnection

import httpx
import pytest
from staged_model import POISON, STALL, eventually

import restyle
from restyle.server.model_calls import has_strength
from restyle.server.schemas import Alternative, Edit, Rewrite

JSON = {"Content-Type": "application/json"}
SECRET = "zebrafish"


def post(server, *texts, headers=None, **fields):
    return server.client.post("/transfer", json={"texts": texts, "to": "positive", **fields}, headers=headers)


def body(**fields):
    return json.dumps({"texts": [SECRET], "to": "positive", **fields}).encode()


@pytest.mark.parametrize("options", [{}, {"keep": ["rude"]}, {"strength": 0}])
def test_answers_are_the_librarys(server, options):
    texts = [
        "The staff were rude.",
        "",
        "🍕 Cold soup!\nStale bread.",
        "The food was great.",
        "Bad soup. " * 500,
    ]
    expected = restyle.load(server.root / "table").transfer_many(texts, "positive", **options)
    rewrites = [rewrite.to_dict() | {"steps": []} for rewrite in expected]
    for rewrite in rewrites:
        rewrite["edits"] = [edit | {"evidence": []} for edit in rewrite["edits"]]
    assert post(server, *texts, **options).json() == {"rewrites": rewrites}


def test_health_names_the_model(server):
    health = {"status": "ok", "model": "table", "styles": ["negative", "positive"]}
    added = {"source_styles": ["negative", "positive"], "has_strength": True}
    assert server.client.get("/health").json() == health | added


@pytest.mark.parametrize(("method", "uses_it"), [("graft", True), ("prompted", False), ("checkpoint", False)])
def test_health_says_whether_the_method_uses_strength(graft, monkeypatch, method, uses_it):
    monkeypatch.setattr(graft, "method", method)
    assert has_strength(graft) is uses_it


def test_alternatives_come_only_when_asked_for(graft, serve):
    url, request = f"{serve(graft)}/transfer", {"texts": ["The room was dirty."], "to": "positive"}
    with httpx.Client(trust_env=False, timeout=120) as client:
        [plain] = client.post(url, json=request).json()["rewrites"]
        [full] = client.post(url, json=request | {"alternatives": True}).json()["rewrites"]
    assert list(full["alternatives"][0]) == list(Alternative.model_fields)
    assert len(full.pop("alternatives")) == 3
    assert full == plain


def test_openapi_describes_what_is_taken_and_given(server):
    rewrite = post(server, "Rude staff.", alternatives=True).json()["rewrites"][0]
    assert list(rewrite) == list(Rewrite.model_fields)
    assert list(rewrite["edits"][0]) == list(Edit.model_fields)
    operation = server.client.get("/openapi.json").json()["paths"]["/transfer"]["post"]
    example = operation["requestBody"]["content"]["application/json"]["schema"]["examples"][0]
    assert server.client.post("/transfer", json=example).json()["rewrites"][0]["status"] == "changed"


BAD_BODIES = {
    "empty": (b"", "not JSON"),
    "cut short": (body()[:-5], "not JSON"),
    "not UTF-8": (body().replace(b"zebra", b"\xffzebra"), "UTF-8"),
    "nested": (b"[" * 100_000, "not JSON"),
    "lone surrogate": (body(texts=[f"{SECRET} \ud83d"]), "Unicode"),
    "not an object": (json.dumps([SECRET]).encode(), "the body: Input should be an object"),
    "no style": (json.dumps({"texts": [SECRET]}).encode(), "to: Field required"),
    "unknown style": (body(to="polite"), "'negative', 'positive'"),
    "unknown style, no texts": (body(texts=[], to="polite"), "'negative', 'positive'"),
    "unknown field": (body(**{SECRET: 1}), "texts, to, strength, keep"),
    "one string": (body(texts=SECRET), "texts: Input should be a valid array"),
    "null text": (body(texts=[SECRET, None]), "texts[1]"),
    "NaN": (body(strength=float("nan")), "strength"),
    "infinite": (body(strength=float("inf")), "strength"),
    "too strong": (body(strength=1.01), "strength: Input should be less than or equal to 1"),
    "too many": (body(texts=[SECRET] * 257), "at most 256"),
    "too long": (body(texts=["", SECRET.ljust(100_001)]), "texts[1]: String should have at most 100000"),
}


@pytest.mark.parametrize("name", BAD_BODIES)
def test_a_bad_body_is_refused_by_cause_and_not_quoted(server, name):
    content, cause = BAD_BODIES[name]
    response = server.client.post("/transfer", content=content, headers=JSON)
    assert response.status_code == 422
    assert cause in response.json()["detail"]
    assert SECRET not in response.text + server.log.read_text()


def test_requests_at_the_limits_are_served(server):
    assert post(server).json() == {"rewrites": []}
    assert len(post(server, *["Rude."] * 256).json()["rewrites"]) == 256
    assert post(server, "Rude.".ljust(100_000)).json()["rewrites"][0]["text"].rstrip() == "Friendly."
    for content in (body().ljust(2**20), codecs.BOM_UTF8 + body()):
        assert server.client.post("/transfer", content=content, headers=JSON).status_code == 200


@pytest.mark.parametrize("chunked", [False, True])
def test_a_body_over_one_mebibyte_is_refused(server, chunked):
    content = body().ljust(2**20 + 1)
    response = server.client.post("/transfer", content=iter([content]) if chunked else content, headers=JSON)
    assert ("content-length" not in response.request.headers) == chunked
    assert (response.status_code, "1 MiB" in response.text) == (413, True)


def test_a_form_is_refused(server):
    response = server.client.post("/transfer", content=body(), headers={"Content-Type": "text/plain"})
    assert (response.status_code, "application/json" in response.text) == (415, True)


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:1", 200),
        ("[::1]:1", 200),
        ("example.com", 400),
        ("127.0.0.1.example.com", 400),
        ("[", 400),
    ],
)
def test_without_a_token_the_host_must_be_this_machine(server, host, status):
    for route in ("/", "/health"):
        assert server.client.get(route, headers={"Host": host}).status_code == status
    assert post(server, "Rude.", headers={"Host": host}).status_code == status


def test_a_token_guards_rewriting_and_the_models_details(locked_server):
    for wrong in (b"", b"Bearer", b"Bearer open", b"Basic open-sesame", "Bearer é".encode()):
        assert post(locked_server, "Rude.", headers={"Authorization": wrong}).status_code == 401
    assert locked_server.client.post("/abbreviations", json={"words": []}).status_code == 401
    assert locked_server.client.get("/health").json() == {"status": "ok"}
    right = {"Authorization": "Bearer open-sesame", "Host": "restyle.example"}
    assert post(locked_server, "Rude.", headers=right).json()["rewrites"][0]["text"] == "Friendly."
    assert locked_server.client.get("/health", headers=right).json()["model"] == "table"


def test_neither_a_crash_nor_a_query_puts_text_in_the_log(server):
    response = post(server, f"The {SECRET} was {POISON}.")
    assert response.status_code == 500
    server.client.get("/transfer", params={"text": SECRET})
    assert post(server, "Rude.").status_code == 200
    assert "ValueError" in server.log.read_text()
    assert SECRET not in response.text + server.log.read_text()


def test_a_client_that_hangs_up_leaves_no_traceback(server):
    before = server.log.read_text()
    head = b"POST /transfer HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
    with socket.create_connection(("127.0.0.1", server.client.base_url.port)) as connection:
        connection.sendall(head + b"Content-Length: 99\r\n\r\n{")
    assert post(server, "Rude.").status_code == 200
    assert server.log.read_text() == before


def test_the_request_of_a_client_that_hangs_up_never_reaches_the_model(server):
    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(post, server, f"The {STALL} was bad.")
        eventually(lambda: server.stage.records("stalled"))
        with closing(HTTPConnection("127.0.0.1", server.client.base_url.port)) as connection:
            connection.request("POST", "/transfer", body(texts=["Bad soup. " * 5000]), JSON)
            server.client.get("/health")  # by now it is in the queue
            connection.sock.shutdown(socket.SHUT_WR)
            assert connection.sock.recv(1) == b""  # the server has seen it go
        server.client.get("/health")
        server.stage.go()
        assert first.result().status_code == 200
    # Long requests go in order, so this one would come after a step of the other.
    assert post(server, "Rude.".ljust(5000)).status_code == 200
    assert [size for _, size in server.stage.records("batch")] == ["1", "1"]


def test_overload_gets_503_while_the_queue_is_served_in_batches(server):
    def ask(text):  # httpx's pool is slow with so many connections
        with closing(HTTPConnection("127.0.0.1", server.client.base_url.port, timeout=120)) as connection:
            connection.request("POST", "/transfer", body(texts=[text]), JSON)
            return connection.getresponse()

    with ThreadPoolExecutor(257) as pool:
        first = pool.submit(ask, f"The {STALL} was bad.")
        eventually(lambda: server.stage.records("stalled"))
        others = [pool.submit(ask, "Rude staff.") for _ in range(256)]
        refused = next(as_completed(others)).result()
        assert (refused.status, refused.headers["Retry-After"]) == (503, "1")
        assert server.client.get("/health").status_code == 200
        server.stage.go()
    assert sorted(answer.result().status for answer in [first, *others]) == [200] * 256 + [503]
    sizes = [int(size) for _, size in server.stage.records("batch")]
    assert sum(sizes) == 256 and len(sizes) <= 4  # how many depends on the speed that earlier tests showed
