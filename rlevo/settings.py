"""The base of every checked table: settings, experiment files and stored records."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from rlevo.errors import RlevoError

Origin = Literal["published", "second-hand", "unconfirmed", "assumed", "ours"]
Preset = Literal["quick", "standard", "paper"]

MAX_COUNT = 2**63 - 1


def _number(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("a number is needed")
    return value


def _count(value: Any) -> Any:
    """Accept a whole number however it is typed: 10000, 10_000 or 1e4."""
    if isinstance(value, str) and "e" in value.lower():
        try:
            return float(value)
        except ValueError:
            return value
    if isinstance(value, int) and abs(value) > MAX_COUNT:
        raise ValueError(f"the limit is {MAX_COUNT:,}")
    return _number(value)


Count = Annotated[int, BeforeValidator(_count)]
Real = Annotated[float, BeforeValidator(_number)]


class Table(BaseModel):
    """Frozen, with no unknown keys and no NaN."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, validate_default=True, defer_build=True
    )


class Section(Table):
    """The settings under one prefix, such as `neat.*`."""

    def unread(self) -> set[str]:
        """The keys that the other values leave without effect."""
        return set()

    def read(self) -> dict[str, Any]:
        """The settings that affect a run."""
        return self.model_dump(mode="json", exclude=self.unread())


def setting(default: Any, meaning: str, **limits: Any) -> Any:
    return Field(default, description=meaning, **limits)


def probability(default: float, meaning: str) -> Any:
    return setting(default, meaning, ge=0, le=1)


TableT = TypeVar("TableT", bound=BaseModel)


def checked(model: type[TableT], values: Mapping[str, Any], where: str) -> TableT:
    """Build `model`, or refuse with a message that starts with `where`."""
    try:
        return model.model_validate(values)
    except ValidationError as error:
        raise RlevoError(f"{where}: {describe(error)}") from None


def describe(error: ValidationError) -> str:
    """The first fault that pydantic found, in one line."""
    fault = error.errors()[0]
    key = ".".join(str(part) for part in fault["loc"])
    cause = fault["msg"].removeprefix("Value error, ")
    return f"{key}: {cause}" if key else cause
