"""The columns of each Parquet artifact."""
