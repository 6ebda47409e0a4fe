"""How torch's threads wait for one another."""

import os

_SPINS = "1000"  # libgomp's default is 300,000


def wait_briefly() -> None:
    """Call before torch loads, which reads this once.

    A thread spins after each operation. If another program has a core, it spins in the place of the thread
    that it is waiting for, and a model of many small operations is 30 times as slow.
    """
    if "OMP_WAIT_POLICY" not in os.environ:
        os.environ.setdefault("GOMP_SPINCOUNT", _SPINS)
