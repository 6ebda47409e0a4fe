"""What `preprocess` writes."""

import pyarrow as pa

_STRINGS = pa.list_(pa.string())

# `text` is the sentence as it was written; `words` is what the networks read.
SENTENCES = pa.schema([("text", pa.string()), ("words", _STRINGS), ("style", pa.string())])

# Sentences to rewrite. `style` is the source's; `references` are human rewrites into `target`, if any.
CASES = pa.schema(
    [("source", pa.string()), ("style", pa.string()), ("target", pa.string()), ("references", _STRINGS)]
)

# A style's row number is its id in the networks.
STYLES = pa.schema([("style", pa.string())])

# The words that the networks know, commonest first.
VOCABULARY = pa.schema([("word", pa.string()), ("count", pa.int64())])
