"""What arbitration asks of a domain: several rewards, each with its own view of the state."""

from typing import Protocol, runtime_checkable

from rlevo.domain import World

# Agents and actions each fill the lanes of one vector.
MAX_AGENTS = 16
MAX_ACTIONS = 16
# A float32 holds an agent's row exactly, and an int64 the whole state.
MAX_ROWS = 100_000
MAX_STATES = 2**62


@runtime_checkable
class ManyGoals(Protocol):
    """A domain with one actor, discrete actions, and discrete observations from 0."""

    # The length of the episodes of its `world()`.
    steps: int

    def goals(self) -> dict[str, tuple[int, ...]]:
        """By name: which of the observed values the agent with that goal sees."""

    def stretch(self, steps: int, place: int | None = None) -> World:
        """A world whose episodes are cut off after `steps`, and never end by themselves.

        At each step it writes what each goal is paid to its float32 array `rewards`.
        With `place`, all its episodes are in the same surroundings, drawn from that number.
        """
