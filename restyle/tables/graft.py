"""What graft mines, and the sentences that its models carry as evidence."""

import pyarrow as pa

# `old` and `new` are words joined by spaces, and may be empty. `contexts` counts the surroundings that the
# two share in the corpus; it is 0 for a swap that only the word vectors suggest.
SWAPS = pa.schema(
    [
        ("source", pa.string()),
        ("target", pa.string()),
        ("old", pa.string()),
        ("new", pa.string()),
        ("probability", pa.float64()),
        ("contexts", pa.int64()),
    ]
)

# `weights` has one entry a style, in the styles' order.
WORDS = pa.schema([("word", pa.string()), ("count", pa.int64()), ("weights", pa.list_(pa.float32()))])

EXAMPLES = pa.schema([("text", pa.string())])
