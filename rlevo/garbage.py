"""Garbage collection in the processes that are rlevo's own: the command, and its workers."""

import gc


def collect_seldom() -> None:
    """Imports make very many objects that last, and looking through them slows a short job."""
    gc.set_threshold(100_000)
