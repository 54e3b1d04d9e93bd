"""Turns an exception in a user's code into a message that names the line."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from rlevo.errors import RlevoError
from rlevo.own.fingerprint import is_users_file


@contextmanager
def blamed(name: str) -> Iterator[None]:
    try:
        yield
    except RlevoError:
        raise
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        # The user's own line says more than one deep in a library that it called.
        place = ([each for each in frames if is_users_file(each.filename)] or frames)[-1]
        raise RlevoError(
            f"{name}: {type(error).__name__}: {error} ({place.filename}, line {place.lineno})"
        ) from error
