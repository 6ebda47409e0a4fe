import pytest
from made_up_workspace import made_up_cases, write_workspace

from restyle.artifacts import layout
from restyle.artifacts.disk import read_json, write_json
from restyle.tasks.report.entries import entries


@pytest.mark.parametrize(
    ("pairs", "origins", "student"),
    [
        (0, ["teacher"], "labels and a teacher"),
        (200, ["user"], "pairs"),
        (200, ["user", "teacher"], "pairs and a teacher"),
    ],
)
def test_the_report_says_what_a_student_and_its_teacher_learnt_from(
    tmp_path, monkeypatch, pairs, origins, student
):
    monkeypatch.chdir(tmp_path)
    systems = {"recast": {"method": "recast"}, "prompted": {"method": "prompted"}}
    params = write_workspace(tmp_path, made_up_cases(12), systems=systems)
    write_json(layout.COSTS / "pairs.json", {"origins": origins})
    rows = entries(params, read_json(layout.SUMMARY) | {"pairs": pairs})
    assert [row["learnt_from"] for row in rows[:2]] == [student, "a prompt"]
