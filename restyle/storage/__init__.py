"""Our own files on disk: JSON, Parquet and tensors, each written whole or not at all."""
