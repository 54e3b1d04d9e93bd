"""Progress: workers write it to a mapped file, and a thread of the command draws it."""

import functools
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from rlevo.runner.plan import Run

_ROW = np.dtype([("done", float), ("score", float), ("scored_at", float), ("compiling", bool)])


@functools.lru_cache(maxsize=1)
def _rows(path: Path) -> Any:
    return np.memmap(path, _ROW, "r+").view(np.ndarray)


@dataclass(frozen=True)
class Slot:
    """One run's row."""

    path: Path
    index: int

    def show(self, done: float, score: float | None = None) -> None:
        row = _rows(self.path)[self.index]
        row["done"] = done
        if score is not None:
            row["score"], row["scored_at"] = score, time.time()

    def show_compiling(self, compiling: bool) -> None:
        _rows(self.path)[self.index]["compiling"] = compiling


@contextmanager
def progress_board(runs: list[Run], title: str, visible: bool) -> Iterator[list[Slot]]:
    with tempfile.TemporaryDirectory(prefix="rlevo-", ignore_cleanup_errors=True) as folder:
        path = Path(folder) / "progress"
        np.zeros(len(runs), _ROW).tofile(path)
        stop = threading.Event()
        given = _rows(path), runs, _shares(runs), title, visible, stop
        painter = threading.Thread(target=_draw, args=given)
        painter.start()
        try:
            yield [Slot(path, index) for index in range(len(runs))]
        finally:
            stop.set()
            painter.join()


def _draw(
    rows: Any, runs: list[Run], sizes: Any, title: str, visible: bool, stop: threading.Event
) -> None:
    layout = "{desc} {percentage:3.0f}%|{bar}| {elapsed}, {remaining} left{postfix}"
    with tqdm(
        total=1, desc=title, bar_format=layout, disable=not visible, dynamic_ncols=True
    ) as bar:
        has_told = stopped = False
        # A log file gets a line now and then, not a hundred a minute.
        pause = 0.2 if visible and bar.fp.isatty() else 10
        drawn_at = 0.0
        while visible and not stopped:
            stopped = stop.wait(0.2)
            if rows["compiling"].any() and not has_told:
                bar.write("Compiling. This happens once for each domain.", file=bar.fp)
                has_told = True
            if stopped or time.monotonic() - drawn_at >= pause:
                drawn_at = time.monotonic()
                bar.n = min(np.average(rows["done"], weights=sizes), 1)
                bar.set_postfix_str(_status(rows, runs))


def _shares(runs: list[Run]) -> Any:
    """Each experiment counts the same, as episodes in one domain say nothing of another's."""
    sizes = np.array([run.condition.size[0] for run in runs], float)
    _, experiments = np.unique([run.files.folder.parent.name for run in runs], return_inverse=True)
    return sizes / np.bincount(experiments, sizes)[experiments]


def _status(rows: Any, runs: list[Run]) -> str:
    status = f"{np.count_nonzero(rows['done'] == 1)}/{len(runs)} runs"
    latest = rows["scored_at"].argmax()
    if rows["scored_at"][latest]:
        status += f", {runs[latest].condition.method} scores {rows['score'][latest]:,.6g}"
    return status
