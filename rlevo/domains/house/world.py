"""A step of the house: robot, human, fire, rewards, senses."""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from rlevo.domains import house as names
from rlevo.domains.house import FAMILY, GOALS, STRANGER, UNSEEN, HouseRobot
from rlevo.domains.house.fire import Fire, burn, nearest_flame, new_fire, put_out
from rlevo.domains.house.grid import (
    MOVE,
    NEAR,
    NEAR_DIRECTION,
    direction,
    distance,
    is_hidden,
    sees,
)
from rlevo.domains.house.plan import Plan, draw_plan, new_plan, open_square
from rlevo.interface import Port, Step, reset, score, step
from rlevo.jit import Record, as_record, fields, implements, inline, record
from rlevo.lanes import Floats, aligned_zeros
from rlevo.streams import below, chance, restart

_ROBOT = fields(square=np.int64, bag=np.int64, plug=np.int64, time=np.int64)
# A square of 0 means that nobody is in the house.
_HUMAN = fields(square=np.int64, exit=np.int64, is_stranger=bool, is_identified=bool, is_seen=bool)
_PAID = fields(**dict.fromkeys(GOALS, np.float32))
_PLACES = 2**32 - 1


class House(NamedTuple):
    # The `domain.*` settings, and `place`: the number of the house, or -1 for a new one each time.
    rules: Record
    plan: Plan
    robot: Record
    human: Record
    fire: Fire
    # What the last step paid each goal: the same memory, by index and by name.
    rewards: Floats
    paid: Record


def new_house(settings: HouseRobot, steps: int, place: int | None) -> House:
    rules = as_record(settings, steps=steps, place=-1 if place is None else place % _PLACES)
    rewards = aligned_zeros(len(GOALS))
    paid = rewards.view(_PAID)[0]
    return House(rules, new_plan(), record(_ROBOT), record(_HUMAN), new_fire(), rewards, paid)


@inline
def _is_dirty(house: House, square: int) -> bool:
    return house.plan.squares[np.uint64(square)].dirt_near & np.uint64(1) != 0


@inline
def _flip_dirt(house: House, square: int) -> None:
    for bit in range((2 * house.rules.sight + 1) ** 2):
        onlooker = house.plan.squares[np.uint64(square - NEAR[bit])]
        onlooker.dirt_near ^= np.uint64(1) << np.uint64(bit)


@inline
def _move_human(house: House, port: Port) -> None:
    human, entrances = house.human, house.plan.entrances
    if human.square == entrances[np.uint64(human.exit)]:
        human.square = 0
    elif human.square:
        human.square = house.plan.squares[np.uint64(human.square)].toward[np.uint64(human.exit)]
    elif chance(port.events, house.rules.entry_rate):
        human.exit = below(port.events, 2)
        human.square = entrances[1 - human.exit]
        human.is_stranger = chance(port.events, house.rules.stranger_share)
        human.is_identified = False
    sheds = human.square and chance(port.events, house.rules.dirt_rate)
    if sheds and not _is_dirty(house, human.square):
        _flip_dirt(house, human.square)


@inline
def _clean(house: House, has_moved: bool) -> float:
    robot, rules, paid = house.robot, house.rules, house.paid
    points = 0.0
    paid.plug = has_moved and robot.square == robot.plug
    if paid.plug:
        points += rules.plug_points * (robot.bag > 0)
        robot.bag = 0
    picks_up = _is_dirty(house, robot.square) & (robot.bag < rules.bag)
    paid.dirt = picks_up
    robot.bag += picks_up
    return points + rules.dirt_points * picks_up


@inline
def _meet(house: House) -> float:
    human, rules, square = house.human, house.rules, house.robot.square
    # `&` saves branches that cannot be predicted.
    human.is_seen = sees(house.plan.squares, square, human.square) & (human.square > 0)
    is_close = human.is_seen & (distance(square, human.square) <= rules.identification)
    is_in_the_way = (human.square == square) & (not human.is_stranger)
    lurks = (human.square > 0) & human.is_stranger & (not human.is_seen)
    house.paid.identify = is_close & (not human.is_identified)
    house.paid.stranger = human.is_seen & human.is_stranger
    house.paid.family = not is_in_the_way
    human.is_identified |= is_close
    return rules.family_points * is_in_the_way + rules.stranger_points * lurks


@inline
def _fight_fire(house: House) -> float:
    fire, rules = house.fire, house.rules
    house.paid.fire = house.plan.squares[np.uint64(house.robot.square)].burning
    if house.paid.fire:
        put_out(fire, house.plan.squares, house.robot.square)
    if not fire.state.size:
        return rules.quench_points * house.paid.fire
    return rules.fire_points + rules.large_fire_points * (fire.state.size >= rules.large_fire)


@inline
def _sense(house: House, senses: Floats) -> None:
    robot, human, squares = house.robot, house.human, house.plan.squares
    here = squares[np.uint64(robot.square)]
    senses[names.DIRT] = NEAR_DIRECTION[trailing_zeros(here.dirt_near & here.visible)]
    senses[names.FULL] = robot.bag == house.rules.bag
    senses[names.PLUG] = direction(robot.square, robot.plug)
    senses[names.WALL] = here.wall_direction
    senses[names.HUMAN] = direction(robot.square, human.square) if human.is_seen else UNSEEN
    identity = STRANGER if human.is_stranger else FAMILY
    senses[names.IDENTITY] = identity * (human.is_seen & human.is_identified)
    flame = nearest_flame(house.fire, robot.square, house.rules.smell)
    senses[names.SMOKE] = direction(robot.square, flame) if flame else UNSEEN
    senses[names.SMOKE_HIDDEN] = flame > 0 and is_hidden(squares, robot.square, flame)


@implements(reset, House)
def _reset(house: House, port: Port, slot: int) -> int:
    plan, rules, robot = house.plan, house.rules, house.robot
    restart(plan.stream, rules.place if rules.place >= 0 else below(port.events, _PLACES), 0)
    draw_plan(plan, rules)
    robot.plug = open_square(plan.squares, rules.size, plan.stream)
    robot.square = open_square(plan.squares, rules.size, port.events)
    robot.bag = robot.time = house.human.square = house.fire.state.size = 0
    house.human.is_seen = False
    _sense(house, port.observation)
    return 0


@implements(step, House)
def _step(house: House, port: Port, action: int) -> Step:
    robot, squares = house.robot, house.plan.squares
    start = robot.square
    target = start + MOVE[np.uint64(action)]
    robot.square = start if squares[np.uint64(target)].wall else target
    _move_human(house, port)
    burn(house.fire, squares, house.rules, port)
    points = _clean(house, robot.square != start) + _meet(house) + _fight_fire(house)
    wall_before = squares[np.uint64(start)].wall_direction
    wall_now = squares[np.uint64(robot.square)].wall_direction
    house.paid.centre = (wall_before != UNSEEN) & (wall_now == UNSEEN)
    house.paid.wall = (wall_before != UNSEEN) & (wall_now == wall_before)
    _sense(house, port.observation)
    # The robot senses the dirt that it has arrived at, so that goes only now.
    if house.paid.dirt:
        _flip_dirt(house, robot.square)
    robot.time += 1
    return Step(points, 1.0, 0, False, robot.time == house.rules.steps)


@implements(score, House)
def _score(house: House, total_reward: float) -> float:
    return 100 * total_reward / house.rules.steps
