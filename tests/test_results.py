import runpy

from operating import ROOT


def test_the_docs_tables_are_those_of_the_results_files_which_hold_nothing_else():
    wanted = runpy.run_path(str(ROOT / "benchmarks/results.py"))["renewed"](ROOT)
    stale = [path.name for path, text in wanted.items() if path.read_text(encoding="utf-8") != text]
    assert stale == [], "`python benchmarks/results.py` renews them"
    assert set((ROOT / "reports/benchmarks").iterdir()) <= set(wanted)


def test_a_table_shows_the_spreads_that_it_asks_for_until_a_figure_without_one_comes(tmp_path):
    renewed = runpy.run_path(str(ROOT / "benchmarks/results.py"))["renewed"]
    page, results, new = (
        tmp_path / "README.md",
        tmp_path / "reports/benchmarks/mine.csv",
        tmp_path / "new.csv",
    )
    results.parent.mkdir(parents=True)
    results.write_text(
        "run,system,usable,usable_spread,usable_low,usable_high,gm,gm_spread\n"
        "main,a,50.04,1.26,47.0,53.0,9.5,0.2\nmain,b,40.0,,37.0,43.0,8.5,\n"
    )
    page.write_text(
        "<!-- results {of: mine, run: main, rows: [a, b], columns: {usable: U, gm: G},"
        " spreads: [usable], intervals: [usable]} -->\n"
    )
    files = renewed(tmp_path)
    assert files[page].endswith("| 50.0 ± 1.3 [47.0, 53.0] | 9.50 |\n| 40.0 [37.0, 43.0] | 8.50 |\n")
    assert "usable_spread" in files[results] and "gm_spread" not in files[results]
    new.write_text("system,usable\na,51.0\n")
    assert "| 51.0 [" in renewed(tmp_path, ["mine", "main", str(new)])[page]
