"""The table model, made to stall or fail on cue in another process, and to record what it does there.

Run as a script it is `restyle` with that model; Dask workers preload it. STAGE names a folder for the cues.
"""

import os
import time
from pathlib import Path

import fake_model

STALL = "stallword"  # a sentence with it waits until the file `go` exists
POISON = "poisonword"


class Stage:
    def __init__(self, folder):
        self.folder = Path(folder)

    def environment(self):
        here = os.pathsep.join(filter(None, [str(Path(__file__).parent), os.environ.get("PYTHONPATH")]))
        return {
            "STAGE": str(self.folder),
            "PYTHONPATH": here,
            "DASK_DISTRIBUTED__WORKER__PRELOAD": "['staged_model']",
        }

    def record(self, event, value=""):
        with (self.folder / event).open("a") as file:
            file.write(f"{os.getpid()} {value}\n")

    def records(self, event):
        """Each as (process id, value)."""
        path = self.folder / event
        lines = path.read_text().splitlines() if path.exists() else []
        return [(int(pid), value) for pid, _, value in (line.partition(" ") for line in lines)]

    def reset(self):
        for name in ("go", "loaded", "stalled", "batch"):
            (self.folder / name).unlink(missing_ok=True)

    def go(self):
        (self.folder / "go").touch()


def eventually(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never came about"
        time.sleep(0.1)
    return value


class StagedRewriter(fake_model.TableRewriter):
    def __init__(self, opposites):
        super().__init__(opposites)
        self.stage = Stage(os.environ["STAGE"])
        self.stage.record("loaded")

    def rewrite(self, requests, strength):
        words = {word for request in requests for word in request.words}
        self.stage.record("batch", len(requests))
        if STALL in words:
            self.stage.record("stalled")
            eventually((self.stage.folder / "go").exists)
        if POISON in words:
            raise ValueError(f"cannot rewrite {sorted(words)}")
        return super().rewrite(requests, strength)


def dask_setup(worker=None):
    fake_model.install()
    fake_model.TableRewriter = StagedRewriter


if __name__ == "__main__":
    from restyle.cli.app import main

    dask_setup()
    main()
