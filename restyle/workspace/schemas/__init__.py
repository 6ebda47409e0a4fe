"""The columns of a workspace's Parquet files, by subject."""
