"""Server job scheduling (Whiteson and Stone 2006, section 4.2)."""

from typing import Any, Literal

from rlevo.domain import Domain, Spaces, World
from rlevo.settings import setting

TYPES = 4
BANDS = 4
BAND_WIDTH = 50
CELLS = TYPES * BANDS
PRELOADED = 100
JOBS = 200


class ServerScheduling(Domain):
    """Observation and action 4 * type + band are the same cell: its count, and its youngest job."""

    name = "server-scheduling"
    revision = 1
    plays_in_pairs = True

    empty_cell: Literal["random", "oldest", "mask"] = setting(
        "random", "an action on an empty cell serves a random job, the oldest, or is not offered"
    )

    def spaces(self) -> Spaces:
        return Spaces((0,) * CELLS, (PRELOADED,) * CELLS, (0.1,) * CELLS, actions=CELLS)

    def world(self) -> World:
        from rlevo.domains.scheduling.world import new_queue

        return new_queue(self)

    def draw(self, world: World, observation: Any, axes: Any) -> None:
        axes.imshow(observation.reshape(TYPES, BANDS), cmap="Blues", vmin=0, vmax=50, aspect="auto")
        for cell, count in enumerate(observation):
            axes.text(cell % BANDS, cell // BANDS, f"{count:.0f}", ha="center", va="center")
        axes.set_xticks(range(BANDS), [f"from {band * BAND_WIDTH}" for band in range(BANDS)])
        axes.set_yticks(range(TYPES), [str(row + 1) for row in range(TYPES)])
        axes.set(xlabel="age of the waiting jobs", ylabel="type")
