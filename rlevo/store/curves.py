"""Learning curves: CSV files in which a row sums up the episodes since the row before."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from rlevo.errors import RlevoError
from rlevo.store.files import write_atomically

Curve = dict[str, NDArray[np.float64]]

FIRST_COLUMNS = ("episodes", "steps", "score")
MAX_ROWS = 1000


def empty_curve() -> Curve:
    return {name: np.zeros(0) for name in FIRST_COLUMNS}


def window_mean(curve: Curve, column: str, axis: str, start: float, end: float) -> float:
    """The mean of `column` between two points of `axis`; each row counts by its overlap."""
    edges = np.clip(np.concatenate(([0.0], curve[axis])), start, end)
    return float(np.average(curve[column], weights=np.diff(edges)))


def write_csv(path: Path, header: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [_cell(value) for value in row] for row in (header, *rows)
    )
    write_atomically(path, text.getvalue().encode())


def _cell(value: object) -> object:
    if isinstance(value, float):
        return int(value) if value.is_integer() and abs(value) < 1e15 else f"{value:.9g}"
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        # A spreadsheet would run it as a formula.
        return "'" + value
    return value


def write_curve(path: Path, curve: Curve) -> None:
    write_csv(path, curve, zip(*(column.tolist() for column in curve.values()), strict=True))


def read_curve(path: Path, rows: int, last_row: Sequence[float], way_on: str) -> Curve:
    """Read a curve that is known to have `rows` rows, and to end with `last_row`."""
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            lines = [[cell.strip() for cell in line] for line in csv.reader(file)]
        return _parse([line for line in lines if any(line)], rows, last_row)
    except OSError as error:
        raise RlevoError(f"cannot read {path}: {error.strerror}. {way_on}") from None
    except UnicodeDecodeError:
        raise RlevoError(f"{path} is not UTF-8 text. Save it as CSV UTF-8. {way_on}") from None
    except (ValueError, csv.Error) as error:
        raise RlevoError(f"{path}: {error}. {way_on}") from None


def _parse(lines: list[list[str]], rows: int, last_row: Sequence[float]) -> Curve:
    if not lines:
        raise ValueError("the file is empty")
    header, *body = lines
    header = [name.lower() for name in header if name]
    if tuple(header[:3]) != FIRST_COLUMNS:
        raise ValueError(
            f"the first line must start with {','.join(FIRST_COLUMNS)!r}, separated by commas, "
            f"but is {','.join(lines[0])[:60]!r}"
        )
    if len(body) != rows:
        raise ValueError(f"it has {len(body)} rows, not {rows}: it is cut off or edited")
    table = np.empty((rows, len(header)))
    for index, line in enumerate(body):
        try:
            table[index] = np.reshape([float(cell) for cell in line if cell], len(header))
        except ValueError:
            table[index] = np.nan
        if not np.isfinite(table[index]).all():
            raise ValueError(
                f"row {index + 1} must hold {len(header)} plain numbers, with a point for "
                f"decimals, but is {','.join(line)[:60]!r}"
            )
    if (np.diff(table[:, 0]) <= 0).any():
        raise ValueError("its rows are not in order of episodes")
    if rows and not (len(header) == len(last_row) and np.allclose(table[-1], last_row, rtol=1e-6)):
        raise ValueError("its last row is not as it was written: it is cut off, rounded or edited")
    return dict(zip(header, table.T, strict=True))
