"""Hand-coded house robots. Like the learners, they have only the senses, and no memory."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rlevo.domain import Domain, Spaces
from rlevo.domains import house as names
from rlevo.domains.house import FAMILY, HERE, MOVES, STRANGER, UNIDENTIFIED, UNSEEN, HouseRobot
from rlevo.interface import Port, Step, decide
from rlevo.jit import Record, as_record, fields, implements, inline, record
from rlevo.lanes import Floats
from rlevo.methods.arena import Arena
from rlevo.methods.contract import Outcome, Work
from rlevo.methods.families.house import (
    CONCERNS,
    IDLING,
    HouseProgram,
    ProgramFile,
    ProgramSettings,
)
from rlevo.methods.fresh_tests import fresh_tests
from rlevo.streams import Stream, below, chance
from rlevo.td.exploration import within_mask

SMOKE, OPEN_SMOKE, AVOID_FAMILY, FOLLOW_STRANGER, IDENTIFY, PLUG, DIRT = range(len(CONCERNS))
WANDER, LEAVE_WALLS, GO_TO_PLUG, STAY = range(len(IDLING))
_IDLE, _NOISE = len(CONCERNS), len(CONCERNS) + 1


class Program(NamedTuple):
    rule: Record
    priorities: NDArray[np.int64]
    last: Record

    def caption(self) -> str:
        return "rule: " + (*CONCERNS, "idle", "random move")[self.last["concern"]]


def run(domain: Domain, settings: HouseProgram, seed: int, saved: None) -> Work[Outcome]:
    player = new_program(settings.program)
    metrics = yield from fresh_tests(Arena(domain, seed), player, settings.test.episodes)
    return Outcome(metrics, policy=ProgramFile(program=settings.program))


def policy_spaces(file: ProgramFile) -> Spaces:
    return HouseRobot().spaces()


def frozen_player(file: ProgramFile, port: Port) -> Program:
    return new_program(file.program)


def new_program(settings: ProgramSettings) -> Program:
    priorities = np.array([CONCERNS.index(name) for name in settings.priorities.split()], np.int64)
    rule = as_record(settings, idle=IDLING.index(settings.idle))
    return Program(rule, priorities, record(fields(concern=np.int64)))


@inline
def _away_from(direction: int, stream: Stream) -> int:
    """Any of the three moves that lead away."""
    return (direction + 3 + below(stream, 3)) % MOVES


@inline
def _call_of(concern: int, senses: Floats, stream: Stream) -> int:
    """The action that a concern calls for, or UNSEEN."""
    human, identity = int(senses[names.HUMAN]), senses[names.IDENTITY]
    if concern == SMOKE or (concern == OPEN_SMOKE and not senses[names.SMOKE_HIDDEN]):
        return int(senses[names.SMOKE])
    if concern == AVOID_FAMILY and identity == FAMILY:
        return below(stream, MOVES) if human == HERE else _away_from(human, stream)
    if concern == FOLLOW_STRANGER and identity == STRANGER:
        return human
    if concern == IDENTIFY and identity == UNIDENTIFIED:
        return human
    if concern == PLUG and senses[names.FULL] and senses[names.PLUG] != HERE:
        return int(senses[names.PLUG])
    if concern == DIRT and not senses[names.FULL] and senses[names.DIRT] != HERE:
        return int(senses[names.DIRT])
    return UNSEEN


@inline
def _wish(program: Program, senses: Floats, stream: Stream) -> int:
    for concern in program.priorities:
        action = _call_of(concern, senses, stream)
        if action != UNSEEN:
            program.last.concern = concern
            return action
    program.last.concern = _IDLE
    return UNSEEN


@inline
def _past_wall(program: Program, action: int, senses: Floats, stream: Stream) -> int:
    if action == senses[names.WALL] and chance(stream, program.rule.sidestep):
        return (action + 2 * below(stream, 2) - 1) % MOVES
    return action


@inline
def _action(program: Program, port: Port) -> int:
    rule, senses, stream = program.rule, port.observation, port.exploration
    if chance(stream, rule.noise):
        program.last.concern = _NOISE
        return below(stream, MOVES)
    action = _wish(program, senses, stream)
    if action != UNSEEN:
        return _past_wall(program, action, senses, stream)
    if rule.idle == GO_TO_PLUG and senses[names.PLUG] != HERE:
        return _past_wall(program, int(senses[names.PLUG]), senses, stream)
    if rule.idle == LEAVE_WALLS and senses[names.WALL] != UNSEEN:
        return _away_from(int(senses[names.WALL]), stream)
    return HERE if rule.idle == STAY else below(stream, MOVES)


@implements(decide, Program)
def _decide(program: Program, seat: int, port: Port, last: Step) -> int:
    return within_mask(_action(program, port), port)
