"""A style's examples in a table of their own."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from restyle.errors import RestyleError
from restyle.files.columns import Column, MissingColumn, plain
from restyle.files.headers import is_prose
from restyle.files.reading import encoding_of
from restyle.files.rows import Row, Table, is_text, open_table
from restyle.styles.guide import LONGEST_TEXT, MOST_ENTRIES, Example
from restyle.styles.nodes import check_size, checked

_ADVICE = "Head one column `before` and another `after`."
_SOURCES, _REWRITES = "source original draft input old", "target rewrite rewritten output new"


def examples_in(path: Path, style: str) -> list[Example]:
    check_size(path)
    examples = []
    with open_examples(path, style) as table:
        for row in table.rows:
            sides = sides_of(table, row)
            place = f"{path}:{row.number}"
            if any(sides) and sides != [table.columns[position].strip() for position in table.found]:
                named = zip(sides, ("the text before", "the text after"), strict=True)
                examples.append(Example(*(checked(text, name, LONGEST_TEXT, place) for text, name in named)))
            if len(examples) > MOST_ENTRIES:
                raise RestyleError(f"{place}: there are more examples than the limit of {MOST_ENTRIES:,}")
    return examples


def sides_of(table: Table, row: Row) -> list[str]:
    return [table.prose(row, position).replace("\r\n", "\n") for position in table.found]


@contextmanager
def open_examples(path: Path, style: str) -> Iterator[Table]:
    """Its `found` are the columns of the texts before and after."""
    sources = " ".join(name for name in _SOURCES.split() if name != plain(style))
    before = Column("before", ("before", sources), _ADVICE)
    after = Column("after", ("after", plain(style), _REWRITES), _ADVICE)
    encoding = encoding_of(path) if is_text(path) else None
    with ExitStack() as stack:
        for wanted in ([before, after], [after], [before], []):
            with suppress(MissingColumn):
                table = stack.enter_context(open_table(path, wanted, encoding))
                break
        if len(wanted) < 2:
            columns = _two_columns(table)
            is_reversed = table.found == [columns[0] if wanted == [after] else columns[1]]
            table.found = columns[::-1] if is_reversed else columns
        yield table


def _two_columns(table: Table) -> list[int]:
    named = [position for position, name in enumerate(table.columns) if name.strip()]
    if len(named) != 2:
        raise RestyleError(
            f"{table.name} has {len(named)} named column{'s' * (len(named) != 1)}, "
            f"and it is not clear which are the texts before and after. {_ADVICE}"
        )
    names = [table.columns[position].strip() for position in named]
    is_below_data = any(sum(cell not in (None, "") for cell in row) > 1 for row in table.titles)
    if not table.found and (is_below_data or any(is_prose(name) or name[-1] in ".!?。" for name in names)):
        raise RestyleError(f"{table.name} seems to have no header. {_ADVICE}")
    return named
