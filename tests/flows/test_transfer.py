import time

import restyle
from restyle.artifacts import layout
from restyle.artifacts.disk import read_json
from restyle.artifacts.parquet import read_table
from restyle.artifacts.schemas.outputs import OUTPUTS, SWEEP
from restyle.config.params import load_params
from restyle.quality.checker import Checker
from restyle.tasks import transfer


def test_attempts_are_the_outputs_without_leave_alone_and_do_not_count_in_the_speed(trained, monkeypatch):
    rewritten, transfer_many = [], restyle.Model.transfer_many

    def counting(model, texts, *arguments, **options):
        rewritten.extend(texts)
        return transfer_many(model, texts, *arguments, **options)

    def run(leave_alone):
        params = load_params()
        checking = params.checking.model_copy(update={"leave_alone": leave_alone})
        transfer.run(params.model_copy(update={"checking": checking}), "pto")
        return (
            read_table(layout.OUTPUTS / "pto.parquet", OUTPUTS).to_pydict(),
            read_table(layout.SWEEPS / "pto.parquet", SWEEP).to_pydict(),
            read_json(layout.COSTS / "transfer-pto.json")["sentences_per_cpu_second"],
        )

    monkeypatch.setattr(restyle.Model, "transfer_many", counting)
    monkeypatch.setattr(time, "process_time", lambda: len(rewritten))  # a text takes a second
    # A barely trained checker may find a style in anything.
    monkeypatch.setattr(Checker, "is_familiar", lambda _, sentence: len(sentence.words) % 2 == 0)
    monkeypatch.setattr(transfer, "SWEEP_STRENGTHS", (0.25, 0.5))
    (checked, sweep, speed), (unchecked, unchecked_sweep, unchecked_speed) = run(True), run(False)
    assert checked["output"] != checked["attempt"] == unchecked["output"] == unchecked["attempt"]
    assert (sweep, speed) == (unchecked_sweep, unchecked_speed)
