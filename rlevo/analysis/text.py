"""Numbers and tables as plain text."""

import math
from dataclasses import dataclass

from rlevo.analysis.statistics import Estimate

ABSENT = "-"


def number(value: float, margin: float = 0.0) -> str:
    """`value` to the second digit of its `margin`; without one, to four digits."""
    if not math.isfinite(value):
        return "undefined"
    scale = margin or abs(value) / 100
    if abs(value) >= 1e12 or 0 < scale < 1e-7:
        return f"{value:.4g}"
    decimals = max(0, 1 - math.floor(math.log10(scale))) if scale else 0
    digits = f"{value:z,.{decimals}f}"
    return digits.rstrip("0").rstrip(".") if decimals and not margin else digits


def exact(value: float) -> str:
    """A number that someone wrote down, with all of its digits."""
    return f"{value:,.12g}"


def _margin(estimate: Estimate) -> float:
    half = (estimate.high - estimate.low) / 2
    # Anything smaller is the noise of floating point.
    return half if estimate.is_bounded and half > 1e-12 * abs(estimate.value) else 0.0


def plus_minus(estimate: Estimate | None) -> str:
    if estimate is None:
        return ABSENT
    margin = _margin(estimate)
    value = number(estimate.value, margin)
    return f"{value} ± {number(margin, margin)}" if estimate.is_bounded else value


def with_bounds(estimate: Estimate) -> str:
    margin = _margin(estimate)
    value, low, high = (number(x, margin) for x in (estimate.value, estimate.low, estimate.high))
    return f"{value} [{low}, {high}]" if estimate.is_bounded else f"{value} [unbounded]"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def one_line(text: str) -> str:
    """`text` without line breaks or terminal control codes."""
    return " ".join("".join(char if char.isprintable() else " " for char in text).split())


@dataclass(frozen=True)
class TextTable:
    """The first column holds names, and the others are aligned as numbers."""

    header: list[str]
    rows: list[list[str]]
    note: str

    def __str__(self) -> str:
        rows = [[one_line(cell) for cell in row] for row in (self.header, *self.rows)]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = [
            "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])])
            for name, *cells in rows
        ]
        return "\n".join([*lines, self.note])
