"""The files of recast's weights."""

NETWORK = "network"  # a folder that transformers can load by itself
SETTINGS = "recast.json"
STYLE_CLASSIFIER = "critic.safetensors"
PAIRS = "pairs.parquet"  # the pairs that it learnt from, and the pseudo-labels that were dropped
