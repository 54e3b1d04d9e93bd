"""A hash of a user's code, which needs no source file and so works in a notebook."""

import hashlib
import inspect
import sysconfig
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

import numpy as np

_LIBRARIES = [
    str(Path(__file__).parents[1]),
    *map(sysconfig.get_path, ("stdlib", "purelib", "platlib")),
]


def is_users(function: Any) -> bool:
    return isinstance(function, FunctionType) and is_users_file(function.__code__.co_filename)


def is_users_file(file: str) -> bool:
    is_library = any(Path(file).is_relative_to(folder) for folder in _LIBRARIES)
    return not is_library and not file.startswith("<frozen")


def reachable(roots: Iterable[Any]) -> list[Any]:
    """The roots, and all that the user's functions and classes among them refer to by name."""
    found: dict[int, Any] = {}
    waiting = list(roots)
    while waiting:
        value = waiting.pop()
        if id(value) not in found:
            found[id(value)] = value
            waiting += _referred_to(value)
    return list(found.values())


def fingerprint(roots: Iterable[Any], data: Any = None) -> int:
    """It changes with the code and the constants that it reads, but not with comments."""
    parts = {_text(value) for value in reachable(roots)} | {_constant(data)}
    return int.from_bytes(hashlib.sha256(repr(sorted(parts)).encode()).digest()[:6])


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)


def _named(function: FunctionType) -> dict[str, Any]:
    """The globals and closed-over values that a function reads, also as `module.name`."""
    names = {name for code in _codes(function.__code__) for name in code.co_names}
    named = {name: function.__globals__[name] for name in names & function.__globals__.keys()}
    for prefix, module in list(named.items()):
        if inspect.ismodule(module) and any(map(is_users, vars(module).values())):
            named |= {
                f"{prefix}.{name}": vars(module)[name] for name in names & vars(module).keys()
            }
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    return named | {name: cell.cell_contents for name, cell in cells}


def _members(owner: type) -> dict[str, Any]:
    """The attributes of a class and its bases, of those that the user wrote a method for."""
    own = [each for each in reversed(owner.__mro__) if any(map(is_users, vars(each).values()))]
    return {
        f"{each.__name__}.{name}": value
        for each in own
        for name, value in vars(each).items()
        if is_users(value) or not name.startswith("__")
    }


def _referred_to(value: Any) -> list[Any]:
    if is_users(value):
        return list(_named(value).values())
    if isinstance(value, type):
        return list(_members(value).values())
    # The function inside one compiled by Numba, a property, or a static or class method.
    inner = (inspect.getattr_static(value, name, None) for name in ("py_func", "fget", "__func__"))
    return [
        each.__get__(value) if inspect.ismemberdescriptor(each) else each for each in inner if each
    ]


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
    return ""


def _constant(value: Any) -> str:
    """Plain data as text. Anything else counts by its name, or not at all."""
    if isinstance(value, np.ndarray) and not value.dtype.hasobject:
        return f"{value.dtype}{value.shape}{hashlib.sha256(value.tobytes()).hexdigest()}"
    if isinstance(value, tuple | list):
        return repr([_constant(each) for each in value])
    if isinstance(value, dict | frozenset | set):
        return repr(sorted(map(_constant, value.items() if isinstance(value, dict) else value)))
    if isinstance(value, int | float | str | bytes | np.generic | np.dtype):
        return repr(value)
    return str(getattr(value, "__name__", ""))
