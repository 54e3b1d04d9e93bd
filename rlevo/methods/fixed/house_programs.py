"""Hand-coded house robots."""

from rlevo.domain import Domain, Spaces
from rlevo.domains.house import HouseRobot
from rlevo.domains.house.program import Program, new_program
from rlevo.domains.house.program_settings import ProgramFile
from rlevo.interface import Port
from rlevo.methods.arena import Arena
from rlevo.methods.contract import Outcome, Work
from rlevo.methods.families.house import HouseProgram
from rlevo.methods.fresh_tests import fresh_tests


def run(domain: Domain, settings: HouseProgram, seed: int, saved: None) -> Work[Outcome]:
    player = new_program(settings.program)
    metrics = yield from fresh_tests(Arena(domain, seed), player, settings.test.episodes)
    return Outcome(metrics, policy=ProgramFile(program=settings.program))


def policy_spaces(file: ProgramFile) -> Spaces:
    return HouseRobot().spaces()


def frozen_player(file: ProgramFile, port: Port) -> Program:
    return new_program(file.program)
