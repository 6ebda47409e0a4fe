"""The files of a checkpoint's weights."""

NETWORK = "network"  # a folder that transformers can load by itself
PREFIX = "prefix.json"
