"""Where a model runs. The GPUs here are stand-ins, and only the choice is tested."""

import sys
from contextlib import contextmanager
from dataclasses import replace
from types import SimpleNamespace

import pytest
import torch
import uvicorn
from fake_model import write_fake_model
from operating import ROOT
from typer.testing import CliRunner

from restyle.cli.app import app
from restyle.config.editing import with_values
from restyle.errors import RestyleError
from restyle.runtime.devices import choose_device


@pytest.fixture
def gpu(monkeypatch):
    """Makes torch list one. As on a real card that is too old, memory can be had though no kernel runs."""
    empty, ones = torch.empty, torch.ones

    def gpu(gigabytes=24, has_kernels=True):
        def filled(*shape, device=None, **options):
            if str(device).startswith("cuda") and not has_kernels:
                raise RuntimeError("CUDA error: no kernel image is available for execution on the device")
            return ones(*shape, **options)

        card = SimpleNamespace(total_memory=gigabytes * 1e9)
        monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
        monkeypatch.setattr(torch.cuda, "get_device_properties", lambda _: card)
        monkeypatch.setattr(torch, "empty", lambda *shape, device=None, **options: empty(*shape, **options))
        monkeypatch.setattr(torch, "ones", filled)

    return gpu


@pytest.mark.parametrize(
    ("card", "device"), [({}, "cuda"), ({"has_kernels": False}, "cpu"), ({"gigabytes": 2}, "cpu")]
)
def test_auto_takes_only_a_gpu_that_can_do_the_work(gpu, card, device):
    gpu(**card)
    assert choose_device("auto").type == device


def test_a_gpu_that_is_named_may_be_small_but_must_work(gpu):
    gpu(gigabytes=2)
    assert choose_device("cuda").type == "cuda"
    gpu(has_kernels=False)
    with pytest.raises(RestyleError, match="'cuda' is not available"):
        choose_device("cuda")


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")
def test_auto_takes_a_real_gpu():
    assert choose_device("auto").type == "cuda"


def test_the_doctor_says_why_a_gpu_is_passed_over(gpu, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    gpu(gigabytes=2)
    assert "will use the CPU, as the GPU has under 3.5 GB" in CliRunner().invoke(app, ["doctor"]).stdout


@pytest.fixture
def loaded_on(tmp_path, monkeypatch):
    """Runs a command in a workspace, and gives the devices on which it loaded the model."""
    monkeypatch.chdir(tmp_path)
    write_fake_model(tmp_path / "model")
    decode, devices = sys.modules["restyle.models.fake.decode"], []
    load = decode.load
    monkeypatch.setattr(decode, "load", lambda *given: devices.append(str(given[2])) or load(*given))

    def loaded_on(setting, *command, default="auto"):
        module = sys.modules["restyle.models.fake.method"]
        monkeypatch.setattr(module, "METHOD", replace(module.METHOD, device=default))
        text = with_values((ROOT / "params.yaml").read_text(), {("device",): setting})
        (tmp_path / "params.yaml").write_text(text)
        result = CliRunner().invoke(app, [*command, "--model", "model"], catch_exceptions=False)
        assert result.exit_code == 0
        return devices

    return loaded_on


TRANSFER = ("transfer", "The soup was cold.", "--to", "positive")


@pytest.mark.parametrize(
    ("setting", "default", "device"),
    [("cpu", "auto", "cpu"), ("cuda:1", "auto", "cuda:1"), ("auto", "auto", "cuda"), ("cuda", "cpu", "cpu")],
)
def test_transfer_runs_where_the_workspace_says_but_for_a_word_editor(
    gpu, loaded_on, setting, default, device
):
    gpu()
    assert loaded_on(setting, *TRANSFER, default=default) == [device]


def test_a_workspace_that_was_trained_on_a_gpu_rewrites_without_one(gpu, loaded_on):
    gpu(has_kernels=False)
    assert loaded_on("cuda", *TRANSFER) == ["cpu"]


def test_serve_runs_where_the_workspace_says(gpu, loaded_on, monkeypatch):
    gpu()
    monkeypatch.setattr(uvicorn.Server, "run", lambda *_: None)
    assert loaded_on("cpu", "serve", "--port", "0") == ["cpu"]


def test_so_does_the_copy_of_the_model_that_dask_workers_get(gpu, loaded_on, tmp_path, monkeypatch):
    from restyle.flows import shards

    class Client:
        """Is its own only worker, and has nothing to do but load the model."""

        def register_plugin(self, plugin, name):
            plugin.setup(SimpleNamespace(local_directory=tmp_path))
            plugin.rewrite([], {"to": "positive"})

    gpu()
    monkeypatch.setattr(shards, "dask_client", contextmanager(lambda *_: iter([Client()])))
    (tmp_path / "in.txt").touch()
    files = ("--input", "in.txt", "--output", "out.txt")
    assert loaded_on("cpu", "transfer", "--to", "positive", "--workers", "1", *files) == ["cpu"]
