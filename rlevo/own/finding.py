"""Finds the domain that a name stands for."""

import importlib.util
import sys
import traceback
from pathlib import Path

from rlevo.domain import Domain
from rlevo.domains import DOMAINS
from rlevo.errors import RlevoError, nearest
from rlevo.own.compiled import REGISTERED
from rlevo.own.environment import PREFIX, GymDomain


def names_own_domain(name: str) -> bool:
    """`gym:ID`, a Python file, or a name given to `register`."""
    return name.lower().startswith(PREFIX) or name in REGISTERED or bool(_python_file(name))


def find_domain(name: str, beside: Path) -> type[Domain]:
    if name.lower().startswith(PREFIX):
        return GymDomain
    if file := _python_file(name):
        return _from_file(beside / Path(file).expanduser(), name.removeprefix(file).lstrip(":"))
    known = DOMAINS | REGISTERED
    if name not in known:
        raise RlevoError(f"unknown domain {name!r}. {nearest(name, known)}")
    return known[name]


def _python_file(name: str) -> str:
    stem, suffix, rest = name.rpartition(".py")
    return stem + suffix if stem and rest[:1] in ("", ":") else ""


def _from_file(path: Path, wanted: str) -> type[Domain]:
    """Runs the file. It is left out of `sys.modules`, so that workers are sent its code."""
    spec = importlib.util.spec_from_file_location("rlevo_own_domain", path)
    if not (path.is_file() and spec):
        raise RlevoError(f"there is no file {path}")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    sys.path += {str(path.resolve().parent)} - set(sys.path)
    try:
        # Not through the loader, whose cache misses an edit made within the same second.
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    except Exception as error:
        lines = [
            each.lineno
            for each in traceback.extract_tb(error.__traceback__)
            if each.filename == str(path)
        ]
        place = f"{path}, line {lines[-1]}" if lines else path
        raise RlevoError(f"{place}: {type(error).__name__}: {error}") from error
    finally:
        del sys.modules[spec.name]
    found = [
        each
        for each in REGISTERED.values()
        if any(each is value for value in vars(module).values())
    ]
    chosen = [each for each in found if wanted in ("", each.name, each.__name__)]
    if len(chosen) != 1:
        names = ", ".join(f"{path}:{each.name}" for each in found)
        raise RlevoError(f"name one of {names}" if found else f"{path} registers no domain")
    return chosen[0]
