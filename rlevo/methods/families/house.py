"""Controllers that know the house robot's senses."""

from rlevo.domain import Domain
from rlevo.domains.house import HouseRobot
from rlevo.domains.house.program_settings import ProgramFile, ProgramSettings
from rlevo.methods.contract import Method
from rlevo.methods.families.fixed import FixedController


class HouseProgram(FixedController):
    module = "rlevo.methods.fixed.house_programs"
    revision = 1

    program: ProgramSettings

    def misfit(self, domain: Domain) -> str | None:
        return None if isinstance(domain, HouseRobot) else "it drives the house robot"


METHODS = {"house-program": Method("follows strict priorities around the house", HouseProgram)}
POLICY_KINDS = {"house-program": (ProgramFile, HouseProgram.module)}
