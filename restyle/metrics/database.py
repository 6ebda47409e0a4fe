"""The DuckDB connection that counts n-grams and answers the report's queries."""

import duckdb


def connect(temp_directory: str = "") -> duckdb.DuckDBPyConnection:
    """An in-memory DuckDB that downloads nothing. One thread, so that sums and row orders repeat."""
    connection = duckdb.connect(
        config={
            "autoinstall_known_extensions": False,
            "threads": 1,
            "memory_limit": "2GB",
            "temp_directory": temp_directory,
        }
    )
    connection.execute("SET enable_progress_bar = false")
    return connection
