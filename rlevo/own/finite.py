"""A user's finite domain. Its rules are tabulated, so none of its code is compiled."""

from typing import Any

from rlevo.domains import DOMAINS, finite
from rlevo.domains.finite import Outcome
from rlevo.errors import RlevoError
from rlevo.own.compiled import REGISTERED
from rlevo.own.fingerprint import fingerprint

__all__ = ["FiniteDomain", "Outcome"]


class FiniteDomain(finite.FiniteDomain):
    """A subclass that sets `name` is registered by it."""

    is_own = True

    @classmethod
    def __pydantic_init_subclass__(cls, **keywords: Any) -> None:
        super().__pydantic_init_subclass__(**keywords)
        if name := vars(cls).get("name"):
            if name in DOMAINS:
                raise RlevoError(f"{name!r} is the name of a built-in domain")
            REGISTERED[name] = cls

    def current_revision(self) -> int:
        return fingerprint([type(self)])
