"""What runs on a Dask worker that rewrites shards. It needs none of the client's files."""

import json
import shutil
import tempfile
import threading
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from distributed import Worker, WorkerPlugin, get_worker

from restyle.errors import RestyleError

if TYPE_CHECKING:
    from restyle.api import Model


class ModelCopy(WorkerPlugin):
    """A model folder's files. The scheduler hands them to every worker, also to one that joins later."""

    def __init__(self, origin: str, files: Mapping[str, bytes], device: str) -> None:
        self._origin, self._files, self._device = origin, files, device

    def setup(self, worker: Worker) -> None:
        self._folder = Path(tempfile.mkdtemp(prefix="model-", dir=worker.local_directory))
        for name, data in self._files.items():
            (self._folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self._folder / name).write_bytes(data)
        self._files = {}
        self._model: Model | None = None
        self._lock = threading.Lock()

    def teardown(self, worker: Worker) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

    def rewrite(self, texts: list[str], options: Mapping[str, Any]) -> list[dict[str, Any]]:
        with self._lock:
            if self._model is None:  # not in `setup`, which holds up the worker's heartbeat
                self._model = self._load()
            return [rewrite.to_dict() for rewrite in self._model.transfer_many(texts, **options)]

    def _load(self) -> "Model":
        from restyle.api import load_in_workspace

        try:
            return load_in_workspace(self._folder, self._device)
        except RestyleError as error:  # name the user's folder, not this copy
            raise RestyleError(str(error).replace(str(self._folder.resolve()), self._origin)) from error


def rewrite_shard(plugin: str, texts: bytes, options: Mapping[str, Any]) -> bytes:
    """Texts and rewrites travel as JSON, which Prefect and Dask pass on without looking at each row."""
    model = get_worker().plugins[plugin]
    assert isinstance(model, ModelCopy)
    return json.dumps(model.rewrite(json.loads(texts), options)).encode()
