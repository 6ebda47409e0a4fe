"""Prefect flows. DVC decides what is stale and caches results; Prefect owns order, retries and schedules."""

import os

# Flows report progress and faults themselves. Prefect's log, tracebacks included, still goes to its server.
os.environ.setdefault("PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL", "CRITICAL")
