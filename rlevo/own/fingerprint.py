"""A hash of a user's code, which needs no source file and so works in a notebook."""

import argparse
import dis
import functools
import hashlib
import inspect
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from numbers import Number
from pathlib import Path, PurePath
from types import CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np

_LIBRARIES = [
    str(Path(__file__).parents[1]),
    *map(sysconfig.get_path, ("stdlib", "purelib", "platlib")),
]
_PLAIN = Number | str | bytes | range | PurePath | np.generic | np.dtype
# The function inside Numba's, a decorator's, a property or a method; and a method's object.
_INNER = "py_func", "__wrapped__", "fget", "func", "__func__", "__self__"


def is_users(function: Any) -> bool:
    return isinstance(function, FunctionType) and is_users_file(function.__code__.co_filename)


@functools.cache
def is_users_file(file: str) -> bool:
    is_library = any(Path(file).is_relative_to(folder) for folder in _LIBRARIES)
    return not is_library and not file.startswith("<frozen")


def _is_users_module(module: ModuleType) -> bool:
    file = vars(module).get("__file__")
    return module.__name__ == "__main__" or (isinstance(file, str) and is_users_file(file))


def _is_users_class(owner: type) -> bool:
    # A worker that was sent the class may not have its module.
    module = sys.modules.get(owner.__module__)
    return module is None or _is_users_module(module)


def reachable(roots: Iterable[Any]) -> list[Any]:
    """The roots, and all that they hold or, if they are the user's code, refer to by name."""
    found: dict[int, Any] = {}
    waiting = list(roots)
    while waiting:
        value = waiting.pop()
        if id(value) not in found and not isinstance(value, _PLAIN):
            found[id(value)] = value
            waiting += _referred_to(value)
    return list(found.values())


def fingerprint(roots: Iterable[Any], data: Any = None) -> int:
    """It changes with the code and the constants that it reads, but not with comments."""
    parts = {_text(value) for value in reachable([*roots, data])} | {_constant(data)}
    return int.from_bytes(hashlib.sha256(repr(sorted(parts)).encode()).digest()[:6])


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)


def _named(function: FunctionType) -> dict[str, Any]:
    """The globals and closed-over values that a function reads, also as `module.name`."""
    codes = list(_codes(function.__code__))
    names = {name for code in codes for name in code.co_names}
    # `self.env` is not the global `env`, which may change as the user plays with it.
    steps = (step for code in codes for step in dis.get_instructions(code))
    loaded = {step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")}
    named = {name: function.__globals__[name] for name in loaded & function.__globals__.keys()}
    for prefix, value in list(named.items()):
        named |= _read_through(prefix, value, names)
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    return named | {name: cell.cell_contents for name, cell in cells}


def _read_through(prefix: str, module: Any, names: set[str]) -> dict[str, Any]:
    """The user's values that `names` may spell, in a module or in those below it."""
    if not inspect.ismodule(module):
        return {}
    found = {}
    for name in names & vars(module).keys():
        value = vars(module)[name]
        if _is_users_module(module):
            found[f"{prefix}.{name}"] = value
        found |= _read_through(f"{prefix}.{name}", value, names - {name})
    return found


def _members(owner: type) -> dict[str, Any]:
    """The attributes of a class and its bases, of those that the user wrote."""
    return {
        f"{each.__name__}.{name}": value
        for each in reversed(owner.__mro__)
        if _is_users_class(each) or any(map(is_users, vars(each).values()))
        for name, value in vars(each).items()
        if is_users(value) or not name.startswith("__")
    }


def _state(value: Any) -> Any:
    """What an object of the user's holds. Other objects give None."""
    if isinstance(value, functools.partial):
        return value.func, value.args, value.keywords
    if isinstance(value, SimpleNamespace | argparse.Namespace) or _is_users_class(type(value)):
        return object.__getstate__(value)
    return None


def _referred_to(value: Any) -> list[Any]:
    if is_users(value):
        return [*_named(value).values(), value.__defaults__, value.__kwdefaults__]
    if isinstance(value, type):
        return list(_members(value).values())
    if isinstance(value, tuple | list | frozenset | set):
        return list(value)
    if isinstance(value, dict):
        return list(value.values())
    inner = [inspect.getattr_static(value, name, None) for name in _INNER]
    inner = [each.__get__(value) if inspect.ismemberdescriptor(each) else each for each in inner]
    return [*inner, _state(value), type(value) if _is_users_class(type(value)) else None]


def _text(value: Any) -> str:
    if is_users(value):
        codes = [
            (code.co_code, code.co_names, code.co_varnames, _constant(code.co_consts))
            for code in _codes(value.__code__)
        ]
        defaults = _constant((value.__defaults__, value.__kwdefaults__))
        return repr((value.__name__, codes, defaults, _constant(_named(value))))
    if isinstance(value, type):
        return repr((_constant(_members(value)), getattr(value, "_fields", None)))
    return _constant(_state(value))


def _constant(value: Any, opens: bool = True) -> str:
    """Plain data as text. The user's objects are opened one level, as they may form cycles.

    Anything else counts by its name, or not at all.
    """
    if isinstance(value, _PLAIN):
        return repr(value)
    if isinstance(value, np.ndarray) and not value.dtype.hasobject:
        return f"{value.dtype}{value.shape}{hashlib.sha256(value.tobytes()).hexdigest()}"
    if isinstance(value, tuple | list):
        return repr([_constant(each, opens) for each in value])
    if isinstance(value, dict | frozenset | set):
        items = value.items() if isinstance(value, dict) else value
        return repr(sorted(_constant(each, opens) for each in items))
    if opens and (state := _state(value)):
        return type(value).__name__ + _constant(state, opens=False)
    return str(getattr(value, "__name__", ""))
