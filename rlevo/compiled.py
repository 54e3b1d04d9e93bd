"""All that a compiled domain of your own needs."""

from typing import TYPE_CHECKING

import numpy as np

from rlevo import interface
from rlevo.domain import Domain, Spaces
from rlevo.interface import Port
from rlevo.jit import fields, inline, record
from rlevo.own.compiled import register
from rlevo.streams import below, between, chance, uniform

__all__ = [
    "Domain",
    "Port",
    "Spaces",
    "Step",
    "below",
    "between",
    "chance",
    "fields",
    "record",
    "register",
    "uniform",
]

if TYPE_CHECKING:
    from rlevo.interface import Step
else:

    @inline
    def Step(  # noqa: N802
        reward: float, discount: float, actor: int, terminated: bool, truncated: bool
    ) -> interface.Step:
        """Takes any kind of number. Numba cannot mix a step that pays 1 with one that pays 1.0."""
        return interface.Step(
            np.float64(reward), np.float64(discount), int(actor), bool(terminated), bool(truncated)
        )
