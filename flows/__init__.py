"""Prefect flows. DVC decides what is stale and caches results; Prefect owns order, retries and schedules.

- `restyle run`: pipeline.py takes the lock, plan.py finds the stale stages, stages.py runs them
  through commands.py, and display.py shows their progress.
- `restyle retrain`: retrain.py finds what is to do, release.py is its flow, and schedule.py repeats it.
- Dask: cluster.py connects. remote.py and worker.py train there, and shards.py and shard_worker.py rewrite.
- Prefect: server.py starts or finds its server, records.py closes killed runs, and prefect_internals.py has
  every undocumented call.
- children.py starts processes that cannot outlive us.
"""

import os

# Flows report progress and faults themselves. Prefect's log, tracebacks included, still goes to its server.
os.environ.setdefault("PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL", "CRITICAL")
