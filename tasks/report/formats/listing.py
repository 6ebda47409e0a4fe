from typing import NamedTuple


class Listing(NamedTuple):
    """A table's file, with its rows apart so that the page can put them in the reader's order."""

    frame: list[str | None]  # the lines, with None for each row
    rows: list[str]

    def text(self) -> str:
        rows = iter(self.rows)
        return "".join(f"{next(rows) if line is None else line}\n" for line in self.frame)
