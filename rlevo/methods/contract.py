"""What the runner asks of a method.

A family's module has `run(domain, settings, seed, saved)`. It yields `Progress` at least once a
second, and returns an `Outcome`. `saved` is None, or a snapshot from which it goes on exactly.
"""

from collections.abc import Callable, Generator
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, ClassVar, TypeVar

from rlevo.domain import Domain
from rlevo.settings import Table
from rlevo.store.checkpoints import Snapshot
from rlevo.store.curves import Curve, empty_curve
from rlevo.store.policies import PolicyFile
from rlevo.store.records import Status


@dataclass(frozen=True)
class Progress:
    # The share of the run that is done, and the latest score.
    done: float
    score: float | None = None
    # Whether the time since the last Progress went into training.
    training: bool = True
    # Given at the points where the run can be checkpointed.
    snapshot: Callable[[], Snapshot] | None = None


@dataclass(frozen=True)
class Outcome:
    metrics: dict[str, float]
    curve: Curve = field(default_factory=empty_curve)
    policy: PolicyFile | None = None
    status: Status = "finished"


# How many cores the run may use. The result must not depend on it.
cores = ContextVar("cores", default=1)

Result = TypeVar("Result")
Work = Generator[Progress, None, Result]


class Family(Table):
    """The settings of a family of methods, a section per field. It must not import Numba."""

    # The module that has `run`. The last part of its name is in the hash of every condition.
    module: ClassVar[str]
    # Raised whenever the same settings and seed would give another result.
    revision: ClassVar[int]
    learns: ClassVar[bool] = True

    def current_revision(self) -> int:
        """For a change that touches only some settings."""
        return self.revision

    def unread(self) -> set[str]:
        """Sections, and keys such as `td.alpha`, that the other values leave without effect."""
        return set()

    def misfit(self, domain: Domain) -> str | None:
        """Why these settings cannot run on `domain`, if they cannot."""
        return None

    def episodes(self, domain: Domain) -> int:
        """The size of a run: the most episodes that it trains on, or else is tested on."""
        raise NotImplementedError

    def read(self) -> dict[str, Any]:
        """The settings that affect a run, by dotted key."""
        unread = self.unread()
        return {
            f"{prefix}.{key}": value
            for prefix, section in self
            for key, value in section.read().items()
            if not {prefix, f"{prefix}.{key}"} & unread
        }


@dataclass(frozen=True)
class Method:
    """A built-in method: a family, and a bundle of its settings by dotted key."""

    summary: str
    family: type[Family]
    bundle: dict[str, Any] = field(default_factory=dict)
