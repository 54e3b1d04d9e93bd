"""All that a compiled domain of your own needs."""

from rlevo.domain import Domain, Spaces
from rlevo.interface import Port, Step
from rlevo.jit import fields, record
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
