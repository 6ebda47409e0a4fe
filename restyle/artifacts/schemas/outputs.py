"""A system's rewrites of the test cases, in their order."""

import pyarrow as pa

from restyle.artifacts.parquet import added

# All but the first three are null for outputs made elsewhere.
OUTPUTS = pa.schema(
    [
        ("source", pa.string()),
        ("target", pa.string()),
        ("output", pa.string()),
        ("status", pa.string()),
        ("confidence", pa.float64()),
        ("steps", pa.list_(pa.string())),
        ("evidence", pa.list_(pa.string())),
        added("quality", pa.float64()),
        added("problems", pa.list_(pa.string())),
        added("maker", pa.string()),  # in a cascade
    ]
)

# The same cases rewritten at several strengths, for the report's trade-off curve.
SWEEP = pa.schema(
    [("strength", pa.float64()), ("source", pa.string()), ("target", pa.string()), ("output", pa.string())]
)
