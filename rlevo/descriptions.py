"""Options, machines and task graphs: what a domain with discrete observations tells a hierarchy.

They are plain data. Each function in them takes one observation, and is called once for every
observation before learning starts, so it may be as slow as it likes.
"""

import traceback
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rlevo.domain import Domain
from rlevo.errors import RlevoError

Test = Callable[[Any], bool]
# A state abstraction: observations for which it gives the same result share one stored value.
Sees = Callable[[Any], Hashable]

# The state that every machine has. It returns to the caller; the root machine starts again.
STOP = "stop"
# Of calls within calls.
MAX_DEPTH = 100


def always(seen: Any) -> bool:
    return True


def never(seen: Any) -> bool:
    return False


def everything(seen: Any) -> Hashable:
    return seen


def nothing(seen: Any) -> Hashable:
    return ()


@dataclass(frozen=True)
class Option:
    """It may start where `applies` holds, and follows `policy` for as long as that is so."""

    name: str
    applies: Test
    policy: Callable[[Any], int]

    def action(self, seen: Any) -> int:
        """The policy is asked only where the option applies. Elsewhere any action will do."""
        return self.policy(seen) if self.applies(seen) else 0


@dataclass(frozen=True)
class Act:
    """Take an action, and go on to the state `then`."""

    action: int | Callable[[Any], int]
    then: str = STOP


@dataclass(frozen=True)
class Call:
    """Run another machine until it stops."""

    machine: "Machine"
    then: str = STOP


@dataclass(frozen=True)
class If:
    test: Test
    then: str
    otherwise: str


@dataclass(frozen=True)
class Choose:
    """The learner picks the next state, among those whose test holds."""

    states: Mapping[str, Test]


MachineState = Act | Call | If | Choose


@dataclass(frozen=True)
class Machine:
    """A finite-state controller with gaps for the learner. It starts in its first state."""

    name: str
    states: Mapping[str, MachineState]


@dataclass(frozen=True, eq=False)
class Primitive:
    """A leaf of a task graph. `sees` is what the action's mean reward depends on."""

    action: int
    sees: Sees = everything


@dataclass(frozen=True)
class Child:
    """What a task may call. With several `nodes`, `pick` gives the index of the one to call.

    `sees` is what the value of completing the task after this child depends on.
    With None, that value is always 0, and is not stored.
    """

    nodes: Sequence["Task | Primitive"]
    sees: Sees | None = everything
    pick: Callable[[Any], int] = lambda _: 0


@dataclass(frozen=True, eq=False)
class Task:
    """It calls children until `done` holds. The root task ends only with the episode.

    Tasks of one `name` share a temperature, and `argument` tells them apart. `pseudo_reward` says
    how much the task itself likes the place where it ends; its goal is where that is highest.
    """

    name: str
    children: Sequence[Child]
    done: Test = never
    pseudo_reward: Callable[[Any], float] | None = None
    argument: str = ""

    def parts(self) -> tuple[list[Primitive], list["Task"]]:
        """The primitives below it, and the tasks: each after its children, and this one last."""
        found: dict[Task | Primitive, None] = {}

        def visit(node: Task | Primitive, depth: int) -> None:
            if depth > MAX_DEPTH:
                raise RlevoError(f"the task {self.name!r} has a cycle, or over {MAX_DEPTH} levels")
            if isinstance(node, Task) and node not in found:
                for called in (each for child in node.children for each in child.nodes):
                    visit(called, depth + 1)
            found[node] = None

        visit(self, 1)
        leaves = [node for node in found if isinstance(node, Primitive)]
        return leaves, [node for node in found if isinstance(node, Task)]

    def task_names(self) -> list[str]:
        return list(dict.fromkeys(task.name for task in self.parts()[1]))


class Described(Domain):
    """A domain that has any of the three descriptions."""

    def seen(self, values: tuple[int, ...]) -> Hashable:
        """An observation in the form that the descriptions' functions take."""
        return values

    def options(self) -> Sequence[Option]:
        return ()

    def machine(self) -> Machine | None:
        return None

    def task_graph(self) -> Task | None:
        return None


def users_fault(error: Exception, occasion: str) -> RlevoError:
    """What went wrong in a function that is being tabulated, with its line if it is a user's."""
    places = [
        f"{frame.filename}, line {frame.lineno}: "
        for frame in traceback.extract_tb(error.__traceback__)
        if not Path(frame.filename).is_relative_to(Path(__file__).parent)
    ]
    return RlevoError(f"{''.join(places[:1])}{type(error).__name__}: {error}, {occasion}")


def choice_of(name: str, actions: int, options: Sequence[Option] = ()) -> Machine:
    """A machine that does one thing: any of the first `actions` actions, or any of `options`."""
    tests: dict[str, Test] = {f"action {action}": always for action in range(actions)}
    states: dict[str, MachineState] = {state: Act(action) for action, state in enumerate(tests)}
    for index, option in enumerate(options):
        loop = {"act": Act(option.action, "check"), "check": If(option.applies, "act", STOP)}
        tests[f"option {index}"] = option.applies
        states[f"option {index}"] = Call(Machine(option.name, loop))  # type: ignore[arg-type]
    return Machine(name, {"choose": Choose(tests), **states})
