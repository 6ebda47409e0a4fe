"""The examples in /docs and /openapi.json are run as they stand."""

import html
import json
import os
import re
import shutil
import subprocess

import httpx
import pytest
from fake_model import OPPOSITES, TableRewriter, editing, install

pytestmark = pytest.mark.skipif(not shutil.which("curl"), reason="curl is not on PATH")


def lines_in(response):
    return [html.unescape(line) for line in re.findall(r"<pre[^>]*>(curl .*?)</pre>", response.text)]


def run(line, **environment):
    env = {"PATH": os.environ["PATH"], **environment}
    return json.loads(subprocess.run(["sh", "-c", line], env=env, capture_output=True, timeout=120).stdout)


def test_the_examples_have_the_models_own_style_however_it_is_spelt(serve):
    install()
    style = """l'été "$HOME" <b>"""
    url = serve(editing(TableRewriter(OPPOSITES), ("blunt", style)))
    with httpx.Client(base_url=url, trust_env=False, timeout=120) as client:
        [line] = lines_in(client.get("/docs"))
        body = client.get("/openapi.json").json()["paths"]["/transfer"]["post"]["requestBody"]
    assert run(line)["rewrites"][0]["target"] == style
    assert body["content"]["application/json"]["schema"]["examples"][0]["to"] == style


def test_with_a_token_the_lines_send_it_and_only_its_holder_sees_the_styles(locked_server):
    client, token = locked_server.client, "open-sesame"
    assert "positive" not in client.get("/docs").text + client.get("/openapi.json").text
    health, transfer = lines_in(client.get("/docs"))
    style = run(health, RESTYLE_TOKEN=token)["styles"][-1]
    assert run(transfer.replace('STYLE"}', f'{style}"}}'), RESTYLE_TOKEN=token)["rewrites"][0]["edits"]
    unlocked = client.get("/docs", headers={"Authorization": f"Bearer {token}"})
    assert token not in unlocked.text
    assert run(*lines_in(unlocked), RESTYLE_TOKEN=token)["rewrites"][0]["target"] == style
