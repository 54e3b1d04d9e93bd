"""The one compile policy: how functions are compiled, dispatched and cached."""

import functools
import hashlib
import inspect
import re
import sys
import threading
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

import numba
import numpy as np
import platformdirs
from filelock import FileLock
from numba.extending import is_jitted, overload, register_jitable

from rlevo.settings import Section

Function = TypeVar("Function", bound=Callable[..., Any])

# One element of a structured array: named fields that a kernel can assign to.
Record = Any

_NUMBER = int | float
_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}
# Without the runtime, arrays held in tuples are not reference-counted at every call.
_INLINE = {**_OPTIONS, "forceinline": True, "_nrt": False}

_compiled_modules: set[str] = set()
_callable: set[Callable[..., Any]] = set()
_implementations: dict[Callable[..., Any], dict[type, Callable[..., Any]]] = {}
# Workers of a cluster run in threads. Holding Numba's compiler lock instead would deadlock with a
# thread that is making Numba's target context.
_making_dispatcher = threading.Lock()


class Compiling(threading.local):
    """The time that this thread has spent compiling, and whom to tell while it does."""

    def __init__(self) -> None:
        self.seconds = 0.0
        self.announce: Callable[[bool], None] = lambda _: None


compiling = Compiling()


def record(layout: np.dtype) -> Record:
    # With room on both sides, so that no other thread writes to its cache lines.
    margin = 128 // layout.itemsize + 1
    return np.zeros(2 * margin + 1, layout)[margin]


def as_record(settings: Section, **more: float) -> Record:
    """The numbers and flags among `settings`, and `more`, for a kernel."""
    values = {key: value for key, value in vars(settings).items() if isinstance(value, _NUMBER)}
    values |= more
    layout = fields(**{key: type(value) for key, value in values.items()})
    return np.array([tuple(values.values())], layout)[0]


# Numba keeps every dtype object that it meets, so equal ones are made once.
@functools.cache
def _layout(*types: tuple[str, type]) -> np.dtype:
    return np.dtype(list(types), align=True)


def fields(**types: Any) -> np.dtype:
    return _layout(*types.items())


def compiled_here(module: str) -> None:
    """For a module of intrinsics alone: an edit to it makes the kernels that use it stale."""
    _compiled_modules.add(module)


def inline(function: Function) -> Function:
    """A part of a hot loop. It cannot allocate.

    It must not return an array, even in a tuple, to a caller that can: that caller would free it.
    """
    _compiled_modules.add(function.__module__)
    return register_jitable(**_INLINE)(function)


def make_callable(function: Callable[..., Any]) -> None:
    """Like `inline`, for a user's function, which has its own fingerprint and may have no file."""
    if function not in _callable:
        _callable.add(function)
        register_jitable(**_INLINE)(function)


def view(function: Function) -> Function:
    """Returns slices of its arguments. It is pasted into its caller, which counts references."""
    _compiled_modules.add(function.__module__)
    return numba.njit(inline="always")(function)


def subroutine(function: Function) -> Function:
    """A part of an allocating kernel."""
    _compiled_modules.add(function.__module__)
    return register_jitable(**_OPTIONS)(function)


def generic(default: Function) -> Function:
    """An inlined function whose body is chosen by the NamedTuple class of its first argument.

    Unlike a function passed as an argument, this lets the caller be cached on disk.
    """
    bodies = _implementations[default] = {}
    overload(default, jit_options=_INLINE, strict=False)(
        lambda owner, *_: bodies.get(owner.instance_class, default)
    )
    return default


def implements(function: Callable[..., Any], owner: type) -> Callable[[Function], Function]:
    """Give a generic function its body for the class `owner`, in the module of that class."""
    # Numba tells NamedTuple classes apart by name alone.
    owner.__name__ = f"{owner.__module__}.{owner.__qualname__}".replace(".", "_")

    def register(body: Function) -> Function:
        _implementations[function][owner] = body
        return body

    return register


def kernel(function: Function) -> Function:
    """A compiled function that Python calls. It cannot allocate."""
    return _entry(function, allocates=False)


def allocating_kernel(function: Function) -> Function:
    return _entry(function, allocates=True)


def _entry(function: Function, allocates: bool) -> Function:
    """Compiles `function` when it is first called, once for each set of tuple classes."""
    dispatchers: dict[tuple[type, ...], Any] = {}

    def dispatcher_for(arguments: tuple[Any, ...]) -> Any:
        owners = tuple([type(each) for each in arguments if isinstance(each, tuple)])
        if owners not in dispatchers:
            with _making_dispatcher:
                dispatchers.setdefault(owners, _cached(function, owners, allocates))
        return dispatchers[owners]

    def call(*arguments: Any) -> Any:
        return dispatcher_for(arguments)(*arguments)

    call.dispatcher_for = dispatcher_for  # type: ignore[attr-defined]
    return call  # type: ignore[return-value]


def unchecked(function: Function, *examples: Any) -> Function:
    """A kernel's machine code for arguments of exactly these types, which it does not check.

    Finding the types of tuples takes microseconds, which matters where Python calls at each step.
    """
    return machine_code(function, examples, tuple(map(numba.typeof, examples)))


def machine_code(function: Any, owners: tuple[Any, ...], signature: tuple[Any, ...]) -> Any:
    return function.dispatcher_for(owners).compile(signature)


def _cached(function: Callable[..., Any], owners: tuple[type, ...], allocates: bool) -> Any:
    # Numba's own cache notices an edit to the kernel's file, but not to a callee's.
    cache = Path(numba.config.CACHE_DIR or platformdirs.user_cache_dir("rlevo"))
    folder = cache / f"{function.__name__}-{_digest([function, *owners])}"
    users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        dispatcher = numba.njit(cache=True, nogil=True, _nrt=allocates, **_OPTIONS)(function)
    finally:
        numba.config.CACHE_DIR = users_folder
    compile_or_load = dispatcher.compile

    def compile_once(signature: Any) -> Any:
        start = time.perf_counter()
        compiling.announce(not any(folder.rglob("*.nbc")))
        try:
            # Other workers wait here, and then load what this one compiled.
            with FileLock(Path(dispatcher.stats.cache_path) / "lock"):
                return compile_or_load(signature)
        finally:
            compiling.announce(False)
            compiling.seconds += time.perf_counter() - start

    dispatcher.compile = compile_once
    return dispatcher


def _digest(roots: list[Any]) -> str:
    """A hash of all that the machine code depends on."""
    parts = [sys.version, numba.__version__, np.__version__, numba.config.BOUNDSCHECK]
    parts += [(root.__module__, root.__qualname__) for root in roots]
    for name, module in sorted(_reachable(root.__module__ for root in roots).items()):
        constants = {
            key: value
            for key, value in vars(module).items()
            if key.isupper() and isinstance(value, int | float | tuple | np.dtype)
        }
        parts += [name, inspect.getsource(module), repr(constants)]
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:20]


def _reachable(names: Iterable[str]) -> dict[str, ModuleType]:
    """These modules, and those from which they import compiled code, at any remove."""
    waiting = {__name__, *names} - {"builtins"}
    found: dict[str, ModuleType] = {}
    while waiting:
        name = waiting.pop()
        found[name] = sys.modules[name]
        for value in vars(found[name]).values():
            home = value.__name__ if inspect.ismodule(value) else getattr(value, "__module__", "")
            if home not in found and (home in _compiled_modules or is_jitted(value)):
                waiting.add(home)
    return found


def cause_of(error: Exception) -> str:
    """The innermost fault in one of Numba's nested messages, with its lines of source."""
    text = str(error).rpartition("Failed in nopython mode pipeline")[2].partition("\n")[2]
    return re.split(r"\n\s*(?:During: Pass|raised from)", text or str(error))[0].strip()
