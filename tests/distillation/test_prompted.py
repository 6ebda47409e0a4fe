"""A loaded model whose teacher is served: its allowance, its outages and its scoring."""

import pytest
from chat_server import chat_server, failure, in_turn, said
from fastapi.testclient import TestClient
from prompted_model import cleaner, write_prompted

import restyle
from restyle.cli.app import app
from restyle.distillation.scoring import scoring
from restyle.errors import RestyleError
from restyle.server.app import create_app
from restyle.server.live import LiveModel


@pytest.fixture
def teacher(monkeypatch):
    with chat_server(cleaner) as server:
        monkeypatch.setenv("RESTYLE_TEACHER_ENDPOINT", server.url)
        yield server


def dirty(count):
    return [f"The room was dirty and awful for {days} days." for days in range(2, count + 2)]


def client_of(folder, teacher):
    """With how many requests it took to try the model out."""
    client = TestClient(create_app(LiveModel([folder])), base_url="http://localhost")
    return client, len(teacher.requests)


def post(client, count):
    return client.post("/transfer", json={"texts": dirty(count), "to": "positive"})


def test_a_job_over_the_allowance_is_refused_before_it_spends_any(teacher, tmp_path):
    model = restyle.load(write_prompted(tmp_path / "model", most=280))
    with pytest.raises(
        RestyleError, match=r"more sentences than the 280 requests .* teacher\.requests\.most"
    ):
        model.transfer_many(dirty(300), "positive")
    assert teacher.requests == []
    assert "clean" in model.transfer(dirty(1)[0], "positive").text


def test_a_file_over_the_allowance_is_refused_before_it_spends_any(teacher, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_prompted(tmp_path / "model", most=280)
    (tmp_path / "in.txt").write_text("\n".join(dirty(300)))
    with pytest.raises(RestyleError, match=r"teacher\.requests\.most"):
        command = "transfer --model model --to positive --input in.txt --output out.txt"
        app(command.split(), standalone_mode=False)
    assert teacher.requests == []


def test_a_job_whose_retries_take_the_last_of_it_gives_what_was_paid_for(teacher, tmp_path, caplog):
    model = restyle.load(write_prompted(tmp_path / "model", most=3, at_once=1))
    teacher.reply = in_turn(failure(503, Retry_After_ms=1), *map(cleaner, dirty(2)))
    rewrites = model.transfer_many(dirty(3), "positive")
    assert ["clean" in rewrite.text for rewrite in rewrites] == [True, True, False]
    assert (rewrites[-1].status, "teacher.requests.most" in caplog.text) == ("failed", True)


def test_the_server_refuses_a_large_job_and_says_when_the_allowance_is_spent(teacher, tmp_path):
    client, tried = client_of(write_prompted(tmp_path / "model", most=6), teacher)
    with client:
        assert (post(client, 7).status_code, client.get("/health").json()["status"]) == (422, "ok")
        assert post(client, 6 - tried).status_code == 200
        refused, health = post(client, 1), client.get("/health").json()
    assert (refused.status_code, int(refused.headers["Retry-After"]) > 3600) == (503, True)
    assert (health["status"], "teacher.requests.most" in health["problem"]) == ("degraded", True)


@pytest.mark.parametrize(("in_cascade", "status"), [(False, 503), (True, 200)])
def test_health_says_that_the_teacher_is_down_but_not_where_it_is(teacher, tmp_path, in_cascade, status):
    client, _ = client_of(write_prompted(tmp_path / "model", in_cascade=in_cascade, retries=0), teacher)
    teacher.reply = lambda _: failure(503)
    with client:
        reply, health = post(client, 1), client.get("/health")
        assert (reply.status_code, health.json()["status"]) == (status, "degraded")
        assert teacher.url not in reply.text + health.text
        if not in_cascade:  # which leaves its teacher alone for a while
            teacher.reply = cleaner
            assert (post(client, 1).status_code, client.get("/health").json()["status"]) == (200, "ok")


def test_a_cascade_goes_on_once_the_allowance_is_spent(teacher, tmp_path):
    model = restyle.load(write_prompted(tmp_path / "model", in_cascade=True, most=2))
    assert len(model.transfer_many(dirty(5), "positive")) == 5
    assert model.transfer(dirty(1)[0], "positive").steps[-1] == "prompted could not be asked"
    assert len(teacher.requests) == 2


def test_scoring_fails_on_a_teacher_that_declines_everything_and_asks_it_again(teacher, tmp_path):
    model, store = restyle.load(write_prompted(tmp_path / "model")), tmp_path / "teacher.sqlite"
    teacher.reply = lambda _: said("I'm sorry, but I cannot help with that.")
    with pytest.raises(RestyleError, match=r"useless \(6 no rewrite\)"), scoring(store):
        model.transfer_many(dirty(6), "positive")
    teacher.reply = cleaner
    with scoring(store):
        assert all("clean" in rewrite.text for rewrite in model.transfer_many(dirty(6), "positive"))
