"""`restyle query`. The views are the report's, in `tasks/report/views.py`.

- database.py opens them, runs a user's SQL, and saves them for plain DuckDB.
- results.py prints or writes a result.
- reference.py writes the reference in docs/sql.md.
"""
