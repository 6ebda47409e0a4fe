"""The report's section on releases."""

from restyle.errors import RestyleError
from restyle.releases.changes import changes_between
from restyle.releases.store import Releases
from restyle.tasks.report.tables import Column, Rows, Table

_MOST_REWRITES = 30

_EVENTS = (
    Column("date", "Time (UTC)"),
    Column("action", "Event"),
    Column("release", "Release", 0),
    Column("system", "System"),
    Column("acceptable", "Acceptable", 1),
    Column(
        "live_acceptable", "The live model's", 1, "Acceptable of the release that was live, on the same rows"
    ),
    Column("usable", "Usable", 1),
    Column(
        "live_usable", "The live model's Usable", 1, "Usable of the release that was live, on the same rows"
    ),
    Column("joint", "Joint", 1),
    Column("changed", "Changed", None, "The judges or the test rows, since the scores in the row before"),
    Column("sentences", "Sentences", 0),
    Column("data", "Data"),
    Column("commit", "Commit"),
    Column("remarks", "Remarks"),
)
_NOTE = (
    "These are the gate's scores, on the test rows that neither model trained on. A row with an entry under "
    "Changed cannot be compared with those before it, though its own two models can be. "
    "A rollback repeats the scores of the release that it went back to."
)
_BEFORE_AND_AFTER = Column("before", "Before"), Column("after", "After")


class History:
    """Every event, and what the last release or rollback changed."""

    def __init__(self, rows: Rows) -> None:
        self.events = Table("releases", "Releases, refusals and rollbacks", _EVENTS, rows, [_NOTE])
        self.title, self.summary, self.tables = "", list[str](), list[Table]()
        switches = [row for row in rows if row["release"]]
        if switches and switches[-1]["previous"]:
            self._compare(switches[-1]["previous"], switches[-1]["release"])

    def _compare(self, earlier: int, later: int) -> None:
        self.title = f"From release {earlier} to release {later}"
        try:
            values, rewrites, self.summary = changes_between(Releases(), earlier, later)
        except (
            RestyleError,
            OSError,
        ) as error:  # one was pruned or is damaged, which must not cost the report
            self.summary = [f"They cannot be compared: {error}."]
            return
        shown = [rewrite._asdict() for rewrite in rewrites[:_MOST_REWRITES]]
        more = [f"`restyle releases diff {earlier} {later}` prints them all."] * (len(rewrites) > len(shown))
        cases = Column("source", "Source"), Column("target", "Target")
        self.tables = [
            Table(
                "changes",
                "Settings, data and versions that differ",
                [Column("what", "What"), *_BEFORE_AND_AFTER],
                [change._asdict() for change in values],
            ),
            Table("rewrites", "Rewrites that differ", [*cases, *_BEFORE_AND_AFTER], shown, more),
        ]
