"""The learning curve of a run, kept in bounded memory however long the run is."""

import numpy as np

from rlevo.methods.contract import Outcome
from rlevo.store.checkpoints import Snapshot
from rlevo.store.curves import MAX_ROWS, Curve, window_mean


class Log:
    """Entries are merged into rows. When the rows run out, each two become one."""

    def __init__(self) -> None:
        self.episodes = 0
        self.steps = 0
        self.entries = 0
        self.entries_per_row = 1
        self._columns: list[str] = []
        # Per row: its episodes and steps, then each column summed over its episodes.
        self._sums = np.zeros((0, 0))

    def add(self, episodes: int, steps: int, **means: float) -> None:
        if not self.entries:
            self._columns = list(means)
            self._sums = np.zeros((MAX_ROWS, 2 + len(means)))
        if self.entries == MAX_ROWS * self.entries_per_row:
            merged = self._sums[0::2] + self._sums[1::2]
            self._sums = np.concatenate((merged, np.zeros_like(merged)))
            self.entries_per_row *= 2
        row = self.entries // self.entries_per_row
        self._sums[row] += [episodes, steps, *(mean * episodes for mean in means.values())]
        self.episodes += episodes
        self.steps += steps
        self.entries += 1

    def curve(self) -> Curve:
        episodes, steps, *sums = self._sums[self._sums[:, 0] > 0].T
        means = {name: column / episodes for name, column in zip(self._columns, sums, strict=True)}
        return {"episodes": episodes.cumsum(), "steps": steps.cumsum(), **means}

    def metrics(self) -> dict[str, float]:
        curve, end = self.curve(), self.episodes
        return {
            "episodes": self.episodes,
            "steps": self.steps,
            "train_score": window_mean(curve, "score", "episodes", 0.9 * end, end),
            "online_score": window_mean(curve, "score", "episodes", 0, end),
        }

    def diverged(self) -> Outcome:
        return Outcome(
            {"episodes": self.episodes, "steps": self.steps}, self.curve(), status="diverged"
        )

    def snapshot(self) -> Snapshot:
        counts = [self.episodes, self.steps, self.entries, self.entries_per_row]
        return {"log_counts": counts, "log_columns": self._columns, "log_sums": self._sums}

    def restore(self, saved: Snapshot) -> None:
        self.episodes, self.steps, self.entries, self.entries_per_row = saved["log_counts"].tolist()
        self._columns = saved["log_columns"].tolist()
        self._sums = saved["log_sums"]
