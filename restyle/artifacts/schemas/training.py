"""What training leaves besides weights."""

import pyarrow as pa

CURVES = pa.schema(
    [("phase", pa.string()), ("step", pa.int64()), ("metric", pa.string()), ("value", pa.float64())]
)
