"""A system's rewrites of the test cases, in their order."""

import pyarrow as pa
import pyarrow.compute as pc

from restyle.artifacts.parquet import added

# All but the first three are null for outputs made elsewhere.
OUTPUTS = pa.schema(
    [
        ("source", pa.string()),
        ("target", pa.string()),
        ("output", pa.string()),  # what a user gets
        ("status", pa.string()),
        ("confidence", pa.float64()),
        ("steps", pa.list_(pa.string())),
        ("evidence", pa.list_(pa.string())),
        added("quality", pa.float64()),
        added("problems", pa.list_(pa.string())),
        added("maker", pa.string()),  # in a cascade
        added("attempt", pa.string()),  # the text with `checking.leave_alone` off
    ]
)

# Attempts at the same cases at several strengths, for the report's trade-off curve.
SWEEP = pa.schema(
    [("strength", pa.float64()), ("source", pa.string()), ("target", pa.string()), ("output", pa.string())]
)


def attempts_of(outputs: pa.Table) -> list[str]:
    """What the papers' measures are of. Where no attempt is stored, the output is all there is."""
    return [text or "" for text in pc.coalesce(outputs["attempt"], outputs["output"]).to_pylist()]
