"""The one error that users see, and the wording shared by its messages."""

import difflib
from collections.abc import Iterable


class RlevoError(ValueError):
    """Bad input or a damaged file. The message names the cause and the way on."""


def nearest(name: str, valid: Iterable[str]) -> str:
    """A sentence that suggests the valid name closest to a wrong one."""
    names = list(valid)
    # A right key in the wrong table is likelier than a misspelling.
    last_part = name.rpartition(".")[2]
    moved = [other for other in names if other.rpartition(".")[2] == last_part]
    close = moved or difflib.get_close_matches(name, names, n=1, cutoff=0.5)
    if close:
        return f"Did you mean {' or '.join(map(repr, close))}?"
    return f"Choose from: {', '.join(names)}."
