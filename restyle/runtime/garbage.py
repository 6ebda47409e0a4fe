"""For our own processes, never for a program that imports the library."""

import atexit
import gc


def collect_seldom() -> None:
    """Importing torch makes a million lasting objects. Walking them again and again doubles its time."""
    gc.set_threshold(50_000, 50)
    atexit.register(gc.freeze)
