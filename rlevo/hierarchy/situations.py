"""Every observation of a discrete domain, over which a description's functions are tabulated."""

import itertools
import json
from collections.abc import Callable, Hashable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rlevo.descriptions import Sees, users_fault
from rlevo.domain import Spaces
from rlevo.errors import RlevoError

# In a table of actions or of nodes.
NONE = -1

# Text in a player would send Numba down a slow path at every call, so names are kept as bytes.
Names = NDArray[np.uint8]


def packed(names: list[str]) -> Names:
    return np.frombuffer(json.dumps(names).encode(), np.uint8)


def unpacked(names: Names) -> list[str]:
    return json.loads(names.tobytes())


class Situations:
    """A state is an index into `seen`. They are in the order of a table's rows."""

    def __init__(self, spaces: Spaces, seen: Callable[[tuple[int, ...]], Hashable] = tuple) -> None:
        ranges = (
            range(int(low), int(low) + levels)
            for low, levels in zip(spaces.low, spaces.levels, strict=True)
        )
        self.seen = [seen(values) for values in itertools.product(*ranges)]
        self.actions = spaces.actions

    def __len__(self) -> int:
        return len(self.seen)

    def table(self, function: Callable[[Any], Any], dtype: Any = bool) -> NDArray[Any]:
        seen = None
        try:
            return np.fromiter((function(seen := each) for each in self.seen), dtype, len(self))
        except Exception as error:
            raise users_fault(error, f"on seeing {seen}") from error

    def indices(
        self, given: int | Callable[[Any], int], count: int, what: str
    ) -> NDArray[np.int64]:
        """A number under `count` for each state."""
        table = self.table(given, np.int64) if callable(given) else np.full(len(self), given)
        self.refuse((table < 0) | (table >= count), f"{what} is not from 0 to {count - 1}")
        return table

    def groups(self, sees: Sees) -> NDArray[np.int64]:
        """For each state, the number of the group of states that look the same."""
        numbers: dict[Hashable, int] = {}
        return self.table(lambda seen: numbers.setdefault(sees(seen), len(numbers)), np.int64)

    def refuse(self, is_wrong: NDArray[np.bool_], problem: str) -> None:
        if is_wrong.any():
            raise RlevoError(f"{problem}, on seeing {self.seen[is_wrong.argmax()]}")
