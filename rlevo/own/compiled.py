"""A user's compiled domain. Its code travels with its class, so it runs in any worker."""

import collections
import sys
import threading
from collections.abc import Callable
from typing import Any, ClassVar, TypeVar

from rlevo.domain import Domain, Spaces, World
from rlevo.domains import DOMAINS
from rlevo.errors import RlevoError
from rlevo.own.blame import blamed
from rlevo.own.fingerprint import fingerprint, is_users, reachable

REGISTERED: dict[str, type[Domain]] = {}
# Workers of a cluster run in threads.
_making_class = threading.Lock()

Body = Callable[..., Any]
DomainClass = TypeVar("DomainClass", bound=type[Domain])


def register(
    name: str,
    *,
    reset: Body,
    step: Body,
    score: Body | None = None,
    solved: Body | None = None,
    unpaid: Body | None = None,
) -> Callable[[DomainClass], DomainClass]:
    """Decorates a `Domain` subclass. The functions, and those that they call, are compiled."""
    given = {"reset": reset, "step": step, "score": score, "solved": solved, "unpaid": unpaid}

    def decorate(domain: DomainClass) -> DomainClass:
        if name in DOMAINS:
            raise RlevoError(f"{name!r} is the name of a built-in domain")
        members = {
            "__module__": domain.__module__,
            "__qualname__": domain.__qualname__,
            "name": name,
            "bodies": {key: getattr(body, "py_func", body) for key, body in given.items() if body},
        }
        REGISTERED[name] = type(domain.__name__, (_Compiled, domain), members)
        return REGISTERED[name]  # type: ignore[return-value]

    return decorate


class _Compiled(Domain):
    is_own = True
    bodies: ClassVar[dict[str, Body]]

    def current_revision(self) -> int:
        return fingerprint([type(self), *self.bodies.values()])

    def spaces(self) -> Spaces:
        with blamed(self.name):
            return super().spaces()

    def world(self) -> World:
        with blamed(self.name):
            state = super().world()
        if not hasattr(state, "_fields"):
            raise RlevoError(f"the world of the domain {self.name} must be a NamedTuple")
        functions = list(filter(is_users, reachable(self.bodies.values())))
        # When Numba loads cached code, it imports the module of each function in it.
        for function in functions:
            if function.__module__ not in sys.modules:
                function.__module__ = __name__
        modules = {function.__module__ for function in functions}
        name = f"World{fingerprint([type(state), *functions], (modules, self.bodies)):x}"
        with _making_class:
            if name not in globals():
                globals()[name] = _world_class(name, state._fields, self.bodies, functions)
        return globals()[name](*state)


def _world_class(
    name: str, fields: tuple[str, ...], bodies: dict[str, Body], functions: list[Body]
) -> type:
    """A class named after the code, in this module: Numba's cache finds it in any process."""
    from rlevo import interface, jit

    world = collections.namedtuple(name, fields, module=__name__)  # type: ignore[misc]
    for function in functions:
        jit.make_callable(function)
    for generic, body in bodies.items():
        jit.implements(getattr(interface, generic), world)(body)
    return world
