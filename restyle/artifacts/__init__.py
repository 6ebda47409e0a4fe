"""What the stages leave on disk: paths, Parquet schemas and atomic writes."""
