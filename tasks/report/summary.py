"""The last words of a run: a few rewrites, and where the report is."""

from restyle.artifacts import layout
from restyle.artifacts.parquet import read_table
from restyle.artifacts.schemas.outputs import OUTPUTS
from restyle.config.params import Params

PAGE = layout.REPORTS / "index.html"
NO_SCORES = "there are no scores to report for today's settings and data: make them with `restyle run`"

_SHOWN = 5
_README_EXAMPLE = "The staff were rude."


def show(params: Params) -> None:
    paths = (layout.OUTPUTS / f"{system}.parquet" for system in params.systems)
    if path := next((path for path in paths if path.exists()), None):
        rows = read_table(path, OUTPUTS).to_pylist()
        example = [row for row in rows if row["source"] == _README_EXAMPLE][:1]
        spaced = [row for row in rows[:: max(1, len(rows) // _SHOWN)] if row not in example]
        print(f"\nSome rewrites by {path.stem}:")
        for row in [*example, *spaced][:_SHOWN]:
            print(
                f"  {_one_line(row['source'])}\n    -> {_one_line(row['target'])}: {_one_line(row['output'])}"
                + " (failed)" * (row["status"] == "failed")
            )
    print(f"\nReport: {PAGE.resolve()}")


def _one_line(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)
