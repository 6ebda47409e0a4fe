from contextlib import chdir

import pytest
from browsing import browser  # noqa: F401
from made_up_workspace import made_up_cases, write_workspace

from restyle.tasks.report.build import build

SHORT = {"method": "tsst", "budget": {"steps": 0}}


@pytest.fixture(scope="session")
def comparison(tmp_path_factory):
    """Several systems, in a folder whose name DuckDB would read as a pattern and as a column."""
    root = tmp_path_factory.mktemp("report") / "system=x[1]"
    root.mkdir()
    cases = made_up_cases(100)
    params = write_workspace(
        root,
        cases,
        outputs={"copy": [case["source"] for case in cases]},
        systems={
            "tsst": {"method": "tsst"},
            "short": SHORT,
            "short-k1": SHORT | {"k": 1},
            "short-no-bow": SHORT | {"losses": {"bow": 0}},
        },
        variants={"wide": {"system": "tsst", "beam": 9}},
        external={
            name: {"kind": kind} for name, kind in [("copy", "copy"), ("removed", "added"), ("lost", "added")]
        },
    )
    del params.external["removed"]
    (root / "data/scores/lost.parquet").unlink()
    (root / "reports/benchmarks").mkdir(parents=True)
    (root / "reports/benchmarks/kept.md").write_text("kept")
    with chdir(root):
        build(params)
    return root / "reports"


@pytest.fixture(scope="session")
def awkward(tmp_path_factory):
    """One system, no references, ten styles, a weak judge, an empty output, and markup everywhere."""
    root, script = tmp_path_factory.mktemp("awkward"), "</script><script>window.ran = 1</script><!--"
    cases = made_up_cases(
        30, [script, "=1+1", "a|b", "$x^{ 100%", *"efgh", "*вежливо 😀", "é--«ą»"], references=0
    )
    cases[0]["source"] += f" {script}"
    outputs = [
        f"<img src=x onerror='window.ran = 1'> {script}",
        "",
        *(case["source"] + "!" for case in cases[2:]),
    ]
    params = write_workspace(
        root, cases, outputs={"pto": outputs}, judge_accuracy=61.0, systems={"pto": {"method": "pto"}}
    )
    with chdir(root):
        build(params)
    return root / "reports"
