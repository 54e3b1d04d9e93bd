"""A domain as Python sees it: its settings, its spaces, and how to build its compiled world."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from rlevo.errors import RlevoError
from rlevo.settings import Section

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# The NamedTuple of a domain's state, for which the functions in `rlevo.interface` have bodies.
World = Any
# Plays one frozen policy for a number of episodes of a world, and gives their scores.
Play = Callable[[World, int], NDArray[np.float64]]


@dataclass(frozen=True)
class Spaces:
    """What is observed and what can be done."""

    # Per observed value: its range, and the factor that makes it an input to a network.
    low: tuple[float, ...]
    high: tuple[float, ...]
    scale: tuple[float, ...]
    # Either a number of discrete actions, or the (low, high) of each continuous control.
    actions: int = 0
    controls: tuple[tuple[float, float], ...] = ()
    actors: int = 1
    # If the observed values are discrete: how many whole numbers each can be, from its `low` up.
    levels: tuple[int, ...] = ()
    # Whether an observed value can leave its range, which is then only the usual one.
    overshoots: bool = False
    # Subtracted from each observed value before it is scaled.
    offset: tuple[float, ...] = ()
    # The typical size of a return. `td.scale` and `evolution.temperature` are multiples of it.
    reward_unit: float = 1.0
    # How many episodes a network plays in a generation, unless `evolution.episodes` is set.
    episodes_each: int = 1

    def __post_init__(self) -> None:
        sizes = {len(each) for each in (self.low, self.high, self.offset or self.scale)}
        if sizes != {len(self.scale)} or not self.scale:
            raise RlevoError("Spaces: 'low', 'high' and 'scale' need one entry per observed value")
        if (self.actions > 0) == bool(self.controls) or self.actors < 1:
            raise RlevoError("Spaces: either 'actions' or 'controls' is needed, and an actor")

    @classmethod
    def discrete(cls, levels: tuple[int, ...], low: tuple[int, ...] = (), **rest: Any) -> "Spaces":
        """Observed values that are names, not amounts: each level gets its own input or tile."""
        low = low or (0,) * len(levels)
        high = tuple(first + count - 1 for first, count in zip(low, levels, strict=True))
        return cls(low, high, (1,) * len(levels), levels=levels, **rest)

    @classmethod
    def symmetric(cls, high: tuple[float, ...], **rest: Any) -> "Spaces":
        """Observed values that are usually within plus or minus `high`."""
        return cls(tuple(-each for each in high), high, overshoots=True, **rest)

    @classmethod
    def unbounded(
        cls, observed: int, actions: int, controls: tuple[tuple[float, float], ...] = ()
    ) -> "Spaces":
        return cls((-np.inf,) * observed, (np.inf,) * observed, (1,) * observed, actions, controls)

    @property
    def outputs(self) -> int:
        return self.actions or len(self.controls)

    def bins(self, wanted: int) -> list[int]:
        """Per observed value: its levels if it is discrete, or else `wanted`."""
        return list(self.levels or (wanted,) * len(self.scale))


class Domain(Section):
    """The `domain.*` settings. Importing a subclass must not import Numba."""

    name: ClassVar[str]
    # Raised whenever the same settings and seed would give other episodes.
    revision: ClassVar[int]
    # Whether it is a user's code, which a policy file alone must never cause to run.
    is_own: ClassVar[bool] = False
    # Whether it is quicker to play two episodes at once. That takes twice as long to compile.
    plays_in_pairs: ClassVar[bool] = False

    def current_revision(self) -> int:
        return self.revision

    def spaces(self) -> Spaces:
        raise NotImplementedError

    def world(self) -> World:
        """A fresh state, for one run."""
        raise NotImplementedError

    def check(self, world: World) -> None:
        """Raise what went wrong inside the world, which has ended an episode with a NaN."""

    def world_to_draw(self) -> World:
        return self.world()

    def draw(self, world: World, observation: NDArray[np.float32], axes: "Axes") -> None:
        """Draw the present state on empty axes. By default, the observed values as bars."""
        spaces = self.spaces()
        axes.bar(range(len(observation)), observation)
        limits = min(*spaces.low, 0), max(spaces.high)
        axes.set(xlabel="observed value", ylim=limits if np.isfinite(limits).all() else None)

    def input_groups(self) -> dict[str, range]:
        """By metric: the observed values of which it counts those that a network reads."""
        return {"inputs_used": range(len(self.spaces().scale))}

    def can_be_solved(self) -> bool:
        """Whether learning stops at a solution. Runs then have the metric `solved`."""
        return False

    def examines(self) -> bool:
        """Whether one episode cannot show a solution, so that `measure` gives `solved`."""
        return False

    def measure(self, play: Play) -> dict[str, float]:
        """The domain's own metrics of a policy."""
        return {}
