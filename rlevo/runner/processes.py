"""Worker processes that end with the command."""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from typing import Any

import joblib

from rlevo.errors import RlevoError
from rlevo.garbage import collect_seldom


def processes(workers: int, return_as: str, state: object) -> Any:
    """Idle workers of an earlier call are used again only if `state` is the same."""
    return joblib.Parallel(
        n_jobs=workers,
        return_as=return_as,
        batch_size=1,
        max_nbytes=None,
        initializer=_serve,
        initargs=(os.getpid(), state),
    )


def parallel_map(function: Callable[[Any], Any], items: Sequence[Any]) -> Iterator[Any]:
    """`map`, on all cores."""
    workers = max(1, min(joblib.cpu_count(), len(items)))
    # A worker stays in the folder where it started, and the items may hold relative paths.
    parallel = processes(workers, "generator", os.path.realpath(os.curdir))
    with reporting_kills():
        yield from parallel(map(joblib.delayed(function), items))


@contextmanager
def reporting_kills(way_on: str = "Repeat the command.") -> Iterator[None]:
    try:
        yield
    except BrokenProcessPool:
        raise RlevoError(f"a worker was killed, perhaps for want of memory. {way_on}") from None


def _serve(parent: int, _state: object) -> None:
    """A worker leaves Ctrl-C to the command, and ends when the command is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.1)
        os._exit(1)

    collect_seldom()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
