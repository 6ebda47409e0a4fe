"""What a Prefect server is not told."""

import logging
import traceback

import pytest

from restyle.errors import RestyleError
from restyle.flows import stage_log
from restyle.flows.redaction import original_errors, redact, redacted_errors


@pytest.mark.parametrize(
    "text",
    [
        "The soup was cold.",
        "It's cold.",
        """It's "cold", they say.""",
        "汤很凉",
        "ann@example.com",
        "a\\'\nb",
    ],
)
def test_quoted_text_is_hidden(text):
    assert redact(f"the teacher's reply to {text!r} (line 3)") == "the teacher's reply to [redacted] (line 3)"


def test_names_stay():
    line = "'train@pto' lacks the users' style 'positive' in 'data/raw/a.csv'; it's at http://host:80/v1"
    assert redact(line) == line


def test_keys_are_hidden_and_other_variables_are_not(monkeypatch):
    monkeypatch.setenv("RESTYLE_TEACHER_KEY", " sk-0123456789\n")
    monkeypatch.setenv("TOKENIZERS_PARALLELISM", "false")
    line = "'sk-0123456789' is false at https://ann:p@ss@host/v1?sig=abc now"
    assert redact(line) == "[redacted] is false at https://[redacted]@host/v1?[redacted] now"


@pytest.mark.parametrize(
    ("kind", "told"), [(RestyleError, "no output for [redacted]"), (ValueError, "ValueError: [redacted]")]
)
def test_an_error_is_recorded_without_its_text_or_cause_and_the_command_gets_it_whole(kind, told):
    sentence = "The soup was cold."
    with pytest.raises(kind, match=sentence), original_errors():
        try:
            with redacted_errors():
                raise kind(f"no output for {sentence!r}") from OSError(sentence)
        except RestyleError as error:
            assert str(error) == told
            assert sentence not in "".join(traceback.format_exception(error))
            raise


def test_a_stages_traceback_keeps_its_frames_and_type(monkeypatch, caplog):
    monkeypatch.setattr(stage_log, "get_run_logger", lambda: logging.getLogger("stage"))
    try:
        raise ValueError("The soup\nwas cold.")
    except ValueError:
        lines = traceback.format_exc().splitlines()
    log = stage_log.StageLog("train@pto")
    for line in lines:
        log.line(line)
    assert caplog.messages == [*lines[:2], "ValueError"]
