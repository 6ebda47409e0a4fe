"""What training leaves besides weights."""

import pyarrow as pa

from restyle.artifacts.parquet import column

CURVES = pa.schema(
    [
        column("phase", pa.string(), "The phase of the stage's training"),
        column("step", pa.int64(), "The step within the phase"),
        column("metric", pa.string(), "What was logged, such as `loss`"),
        column("value", pa.float64(), "Its value at that step"),
    ]
)
