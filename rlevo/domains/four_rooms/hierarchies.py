"""The options, machine and task graph of four rooms."""

from collections.abc import Iterator

from rlevo.descriptions import Call, Child, If, Machine, Option, Primitive, Task, choice_of
from rlevo.domains.finite.grid import MOVES, Square, beside
from rlevo.domains.finite.routes import route
from rlevo.domains.four_rooms import GOALS, MARKS, FourRooms

HALLWAYS = {"north": (3, 6), "west": (6, 2), "east": (7, 9), "south": (10, 6)}


def _crossings() -> Iterator[tuple[str, Square, list[Square]]]:
    """Two to a room: the name and square of a hallway, and the squares that lead to it, which
    are the room and its other hallway."""
    for room in "abcd":
        inside = [square for square, mark in MARKS.items() if mark == room]
        exits = {
            name: square
            for name, square in HALLWAYS.items()
            if any(beside(square, move) in inside for move in MOVES)
        }
        for name, target in exits.items():
            yield name, target, inside + [other for other in exits.values() if other != target]


def hallway_options(rooms: FourRooms) -> list[Option]:
    def option(name: str, target: Square, squares: list[Square]) -> Option:
        way = route(squares, target, len(MOVES), rooms.moves)
        return Option(f"to the {name} hallway", way.__contains__, way.__getitem__)

    return [option(*crossing) for crossing in _crossings()]


def room_by_room(rooms: FourRooms) -> Machine:
    """From hallway to hallway, and move by move at the doors of the goal's room and inside it."""
    room = MARKS[GOALS[rooms.goal]]

    def is_near(square: Square) -> bool:
        # A goal in a hallway has no room, and the options reach it.
        return room != "+" and any(MARKS.get(beside(square, move)) == room for move in MOVES)

    return Machine(
        "room by room",
        {
            "look": If(is_near, "search", "cross"),
            "search": Call(choice_of("search", len(MOVES))),
            "cross": Call(choice_of("cross", 0, hallway_options(rooms))),
        },
    )


def root_task() -> Task:
    """The options as subtasks whose policies are learned, beside the moves."""
    moves = [Child([Primitive(move)]) for move in MOVES]

    def task(name: str, target: Square, squares: list[Square]) -> Task:
        return Task(
            "to hallway",
            moves,
            done=lambda seen: seen not in squares,
            pseudo_reward=lambda seen: float(seen == target),
            argument=name,
        )

    return Task("root", [*moves, *(Child([task(*crossing)]) for crossing in _crossings())])
