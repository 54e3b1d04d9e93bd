"""What an experiment says of the literature: claims and curves, each with its origin."""

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, model_validator

from rlevo.settings import Count, Origin, Real, Table

Names = Annotated[list[str], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)]


class Claim(Table):
    """A statement about one metric that runs can confirm or contradict.

    `order`: the metric of `method`, less that of `versus`, is above 0.
    `ratio`: the metric of `method`, over that of `versus`, is within the bounds.
    `value`: the metric of `method` is within the bounds.
    With several names in `versus`, the claim is that it holds against each of them.
    """

    text: str
    source: str
    origin: Origin
    compare: Literal["order", "ratio", "value"]
    method: str
    versus: Names = []  # noqa: RUF012 (pydantic copies defaults)
    metric: str
    versus_metric: str | None = None
    # With a window on the x axis, the metrics name columns of the curve, averaged over it.
    window: tuple[Count, Count] | None = None
    at_least: Real | None = None
    at_most: Real | None = None
    # The source's own figure for the quantity compared: difference, ratio or value.
    published: Real | None = None

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if (self.compare == "value") == bool(self.versus):
            raise ValueError("an order or a ratio needs 'versus', and a value takes none")
        bounds = [bound for bound in (self.at_least, self.at_most) if bound is not None]
        if (self.compare == "order") == bool(bounds):
            raise ValueError("a ratio or a value needs 'at_least' or 'at_most'; an order neither")
        if bounds != sorted(bounds):
            raise ValueError("'at_least' is above 'at_most'")
        if self.window and not 0 <= self.window[0] < self.window[1]:
            raise ValueError("'window' must be [start, end], with 0 <= start < end")
        return self


class Published(Table):
    """One method's results in the literature: points of its curve, a final score, or both."""

    source: str
    origin: Origin
    x: tuple[Real, ...] = ()
    score: tuple[Real, ...] = ()
    test_score: Real | None = None

    @model_validator(mode="after")
    def _is_paired(self) -> Self:
        if len(self.x) != len(self.score):
            raise ValueError("'x' and 'score' differ in length")
        return self
