"""Judging anyone's table of sources and outputs, a few rows at a time."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from restyle.artifacts.schemas.scores import PASS
from restyle.files.columns import Column
from restyle.files.rows import Row, Table, open_table
from restyle.files.sinks import open_table_sink
from restyle.limits import check_text
from restyle.metrics.settings import JudgeModels, Keeps
from restyle.runtime.hub import from_pretrained
from restyle.runtime.progress import Tally
from restyle.text.languages import ENGLISH, language_of
from restyle.text.tokens import words

SOURCE = Column("source", ("source", "sources input original text"), "Name it source.")
OUTPUT = Column("output", ("output", "outputs rewrite rewritten prediction"), "Name it output.")

_ROWS_AT_A_TIME = 1000
_LEAST_WHOLE = 0.7  # of the words


def judge_table(
    path: Path,
    output: Path | None,
    keeps: Keeps,
    models: JudgeModels,
    device: str,
    encoding: str | None = None,
) -> str:
    """Write the table again with `meaning` and `fluency`, and return a summary."""
    with open_table(path, [SOURCE, OUTPUT], encoding) as table:
        batches = _batches(table)
        first = next(batches, [])

        from restyle.metrics.pretrained import PretrainedJudges  # after the table's faults, as torch is slow
        from restyle.runtime.devices import choose_device

        english = is_english([source for _, source, _ in first], models)
        judges = PretrainedJudges(models, keeps, choose_device(device), english=english)
        passed: Counter[str] = Counter()
        tally = Tally()
        with open_table_sink(table, output, {"meaning": float, "fluency": float}) as write:
            for batch in filter(None, chain([first], batches)):
                rows, sources, outputs = zip(*batch, strict=True)
                scores = judges.score(sources, outputs)
                write(list(zip(rows, scores, strict=True)))
                judges.clear_caches()
                for source, text, (meaning, fluency) in zip(sources, outputs, scores, strict=True):
                    if source.strip() or text.strip():
                        passed.update(
                            rows=1, meaning=int(meaning >= PASS), fluency=int((fluency or 0) >= PASS)
                        )
                tally.show(passed["rows"])
        tally.clear()
    fluent = f"{passed['fluency']:,} are fluent" if english else "fluency is not measured outside English"
    return f"Of {passed['rows']:,} rewrites, {passed['meaning']:,} keep the {keeps}, and {fluent}."


def is_english(texts: Sequence[str], models: JudgeModels) -> bool:
    """A few terse rows have none of the words that tell. But an English model knows their words whole."""
    counts = Counter(word for text in texts for word in words(text) if word.isalpha())
    if language_of(counts) is ENGLISH:
        return True
    if not any(map(str.isascii, counts)):
        return False
    from transformers import AutoTokenizer

    tokenizer = from_pretrained(AutoTokenizer, models.fluency)
    whole = sum(count for word, count in counts.items() if len(tokenizer.tokenize(f" {word}")) == 1)
    return whole >= _LEAST_WHOLE * counts.total()


def _batches(table: Table) -> Iterator[list[tuple[Row, str, str]]]:
    def checked(row: Row) -> tuple[Row, str, str]:
        source, output = (table.text(row, position) for position in table.found)
        for text in (source, output):
            check_text(text, f"a text in {table.place(row)}")
        return row, source, output

    rows = map(checked, table.rows)
    while batch := list(islice(rows, _ROWS_AT_A_TIME)):
        yield batch
