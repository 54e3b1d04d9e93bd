"""Controllers that know the house robot's senses."""

from typing import Literal, get_args

from pydantic import field_validator

from rlevo.domain import Domain
from rlevo.domains.house import HouseRobot
from rlevo.methods.contract import Method
from rlevo.methods.families.fixed import FixedController
from rlevo.settings import Real, Section, probability, setting
from rlevo.store.policies import PolicyFile

CONCERNS = ("smoke", "open-smoke", "family", "stranger", "unidentified", "plug", "dirt")
Idling = Literal["wander", "leave-walls", "go-to-plug", "stay"]
IDLING = get_args(Idling)


class ProgramSettings(Section):
    """By default, the program by which the world is calibrated."""

    priorities: str = setting(
        "smoke family stranger unidentified plug dirt",
        f"what it heeds, the most urgent first, of: {' '.join(CONCERNS)}",
    )
    idle: Idling = setting("wander", "when none of them calls")
    sidestep: Real = probability(1.0, "chance that it turns aside from a move toward a wall")
    noise: Real = probability(0.25, "chance of a random move")

    @field_validator("priorities")
    @classmethod
    def _names_concerns(cls, priorities: str) -> str:
        named = priorities.lower().split()
        if not set(named) <= set(CONCERNS) or len(set(named)) < len(named):
            raise ValueError(f"list any of these once, with spaces between: {' '.join(CONCERNS)}")
        return " ".join(named)


class ProgramFile(PolicyFile):
    kind: Literal["house-program"] = "house-program"
    program: ProgramSettings


class HouseProgram(FixedController):
    module = "rlevo.methods.fixed.house_programs"
    revision = 1

    program: ProgramSettings

    def misfit(self, domain: Domain) -> str | None:
        return None if isinstance(domain, HouseRobot) else "it drives the house robot"


METHODS = {"house-program": Method("follows strict priorities around the house", HouseProgram)}
POLICY_KINDS = {"house-program": (ProgramFile, HouseProgram.module)}
