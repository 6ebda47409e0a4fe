"""Released models: the gate that admits them, the folder that keeps them, and their history.

- candidate.py describes a new model. data_loss.py and gate.py decide on it, and seen.py tells the gate which
  test rows a model learnt from.
- decision.py has the tests that the gate shares with the report, and readers.py gives both the verdicts.
- store.py publishes, checks, rolls back and prunes, and records.py has the formats that it writes.
- recovery.py rebuilds a history, and wording.py puts decisions into sentences and tables.
"""
