"""Taxi's options, machine and task graph."""

import itertools

from rlevo.descriptions import (
    STOP,
    Act,
    Call,
    Child,
    If,
    Machine,
    Option,
    Primitive,
    Task,
    Test,
    choice_of,
    nothing,
)
from rlevo.domains.finite.grid import MOVES
from rlevo.domains.finite.routes import route
from rlevo.domains.taxi import ABOARD, PICK_UP, PUT_DOWN, STANDS, Seen, Taxi

# What Put thinks of letting the passenger out at another stand, which Gymnasium's rules allow.
WRONG_STAND = -100


def _is_aboard(seen: Seen) -> bool:
    return seen.passenger == ABOARD


def _source(seen: Seen) -> int:
    """Any stand will do once the passenger is aboard, since nothing then depends on it."""
    return 0 if _is_aboard(seen) else seen.passenger


def _destination(seen: Seen) -> int:
    return seen.destination


def drives(taxi: Taxi) -> list[Option]:
    """To each stand by the best route."""
    squares = list(itertools.product(range(taxi.size), repeat=2))

    def drive(stand: int) -> Option:
        way = route(squares, taxi.stands()[stand], len(MOVES), taxi.moves)
        return Option(
            f"drive to {STANDS[stand]}",
            applies=lambda seen: seen.square in way,
            policy=lambda seen: way[seen.square],
        )

    return [drive(stand) for stand in range(len(STANDS))]


def errand(taxi: Taxi) -> Machine:
    """The order of the job is given, and the way is learned."""
    stands, move = taxi.stands(), choice_of("move", len(MOVES))

    def navigate(name: str, is_there: Test) -> Machine:
        return Machine(name, {"check": If(is_there, STOP, "move"), "move": Call(move, "check")})

    fetch = navigate("fetch", lambda seen: seen.square == stands[_source(seen)])
    deliver = navigate("deliver", lambda seen: seen.square == stands[seen.destination])
    return Machine(
        "errand",
        {
            "fetch": Call(fetch, then="pick up"),
            "pick up": Act(PICK_UP, then="deliver"),
            "deliver": Call(deliver, then="put down"),
            "put down": Act(PUT_DOWN),
        },
    )


def root_task(taxi: Taxi) -> Task:
    """Dietterich's graph and state abstractions."""
    stands, lets_out = taxi.stands(), taxi.rules == "gymnasium"
    moves = [Child([Primitive(move, nothing)], lambda seen: seen.square) for move in MOVES]

    def navigate(stand: int) -> Task:
        return Task(
            "navigate", moves, lambda seen: seen.square == stands[stand], argument=STANDS[stand]
        )

    def can_pick_up(seen: Seen) -> bool:
        return not _is_aboard(seen) and seen.square == stands[seen.passenger]

    def can_put_down(seen: Seen) -> tuple[bool, bool]:
        """At the destination, and at all."""
        delivers = _is_aboard(seen) and seen.square == stands[seen.destination]
        return delivers, delivers or (lets_out and _is_aboard(seen) and seen.square in stands)

    def delivery(seen: Seen) -> float:
        return 0 if seen.passenger == seen.destination else WRONG_STAND

    drive = [navigate(stand) for stand in range(len(STANDS))]
    get = Task(
        "get",
        [
            Child(drive, sees=_source, pick=_source),
            Child([Primitive(PICK_UP, can_pick_up)], lambda seen: (_source(seen), seen.square)),
        ],
        done=_is_aboard,
    )
    put = Task(
        "put",
        [
            Child(drive, sees=_destination, pick=_destination),
            Child(
                [Primitive(PUT_DOWN, can_put_down)], lambda seen: (seen.destination, seen.square)
            ),
        ],
        done=lambda seen: not _is_aboard(seen),
        pseudo_reward=delivery if lets_out else None,
    )
    return Task(
        "root",
        [Child([get], lambda seen: (_source(seen), seen.destination)), Child([put], sees=None)],
    )
