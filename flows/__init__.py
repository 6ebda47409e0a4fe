"""Prefect flows. DVC decides what is stale and caches results; Prefect owns order, retries and schedules.

- entrypoints.py has the public flows.
- `restyle run`: pipeline.py takes the lock, plan.py finds the stale stages, and stages.py runs them through
  commands.py. display.py shows them in the terminal, and stage_log.py and scores.py in Prefect,
  from which redaction.py keeps sentences and keys.
- `restyle retrain`: retrain.py finds what is to do, release.py does it, and schedule.py repeats it.
- Dask: cluster.py connects. remote.py and worker.py train there, and shards.py and shard_worker.py rewrite.
- Prefect: server.py starts or finds its server, records.py closes killed runs, and prefect_internals.py has
  every undocumented call.
- children.py starts processes that cannot outlive us.
"""

import os

# Flows report progress and faults themselves. Prefect's log, tracebacks included, still goes to its server.
os.environ.setdefault("PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL", "CRITICAL")
