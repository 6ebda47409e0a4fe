import runpy

from operating import ROOT


def test_the_docs_tables_are_those_of_the_results_files_which_hold_nothing_else():
    wanted = runpy.run_path(str(ROOT / "benchmarks/results.py"))["renewed"](ROOT)
    stale = [path.name for path, text in wanted.items() if path.read_text(encoding="utf-8") != text]
    assert stale == [], "`python benchmarks/results.py` renews them"
    assert set((ROOT / "reports/benchmarks").iterdir()) <= set(wanted)
