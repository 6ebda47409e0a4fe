"""A system's rewrites of the test cases, in their order."""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from restyle.artifacts import layout
from restyle.artifacts.parquet import added, column, read_table
from restyle.artifacts.schemas.corpus import CASES, Case
from restyle.errors import RestyleError

# All but the first three are null for outputs made elsewhere, though an added model has `attempt`.
OUTPUTS = pa.schema(
    [
        CASES.field("source"),
        CASES.field("target"),
        column("output", pa.string(), "The rewrite that a user gets"),
        column("status", pa.string(), "`changed`, `already` or `failed`"),
        column(
            "confidence", pa.float64(), "The system's own probability that the output has the target style"
        ),
        column("steps", pa.list_(pa.string()), "How the rewrite came about"),
        column("evidence", pa.list_(pa.string()), "The training text that the system gave for its edits"),
        added("quality", pa.float64(), "The checker's probability that a reader accepts the output"),
        added("problems", pa.list_(pa.string()), "Why the rewrite failed"),
        added("maker", pa.string(), "In a cascade, the costliest member that wrote any of it"),
        added("attempt", pa.string(), "The rewrite with `checking.leave_alone` off"),
    ]
)

# Attempts at the same cases at several strengths, for the report's trade-off curve.
SWEEP = pa.schema(
    [("strength", pa.float64()), ("source", pa.string()), ("target", pa.string()), ("output", pa.string())]
)


def attempts_of(outputs: pa.Table) -> list[str]:
    """What the papers' measures are of. Where no attempt is stored, the output is all there is."""
    return [text or "" for text in pc.coalesce(outputs["attempt"], outputs["output"]).to_pylist()]


def read_outputs_of(name: str, cases: Sequence[Case]) -> pa.Table:
    """One run's, which must be of these cases and in their order."""
    outputs = read_table(path := layout.OUTPUTS / f"{name}.parquet", OUTPUTS)
    rows = outputs.select(["source", "target"]).to_pylist()
    if [(row["source"], row["target"]) for row in rows] != [(case.source, case.target) for case in cases]:
        raise RestyleError(f"{path} is not of today's test set: bring it up to date with `restyle run`")
    return outputs
