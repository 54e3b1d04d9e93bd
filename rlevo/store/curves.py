"""Learning curves: CSV files in which a row sums up the episodes since the row before."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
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


def write_csv(
    path: Path, header: Iterable[str], rows: Iterable[Iterable[object]], exact: bool = False
) -> None:
    """Numbers have nine digits, or all of them if `exact`."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [_cell(value, exact) for value in row] for row in (header, *rows)
    )
    write_atomically(path, text.getvalue().encode())


def _cell(value: object, exact: bool) -> object:
    if isinstance(value, float):
        if value.is_integer() and abs(value) < 1e15:
            return int(value)
        return value if exact else f"{value:.9g}"
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        # A spreadsheet would run it as a formula.
        return "'" + value
    return value


def write_curve(path: Path, curve: Curve) -> None:
    write_csv(path, curve, zip(*(column.tolist() for column in curve.values()), strict=True))


@contextmanager
def csv_lines(path: Path, way_on: str) -> Iterator[list[list[str]]]:
    """The lines that are not blank. A ValueError in the block is reported as the file's fault."""
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            lines = [line for line in csv.reader(file) if "".join(line).strip()]
        if not lines:
            raise ValueError("the file is empty")
        yield lines
    except OSError as error:
        raise RlevoError(f"cannot read {path}: {error.strerror}. {way_on}") from None
    except UnicodeDecodeError:
        raise RlevoError(f"{path} is not UTF-8 text. Save it as CSV UTF-8. {way_on}") from None
    except (ValueError, csv.Error) as error:
        raise RlevoError(f"{path}: {error}. {way_on}") from None


def read_curve(path: Path, rows: int | None, last_row: Sequence[float], way_on: str) -> Curve:
    """Read a curve. If `rows` is known, it must have as many, and end with `last_row`."""
    with csv_lines(path, way_on) as lines:
        curve = parse_columns(lines, FIRST_COLUMNS, rows)
        if (np.diff(curve["episodes"]) <= 0).any():
            raise ValueError("its rows are not in order of episodes")
        end = [column[-1] for column in curve.values()] if rows else last_row
        if len(end) != len(last_row) or not np.allclose(end, last_row, rtol=1e-6):
            raise ValueError(
                "its last row is not as it was written: it is cut off, rounded or edited"
            )
    return curve


def parse_columns(lines: list[list[str]], first: tuple[str, ...], rows: int | None) -> Curve:
    header, body = [name.strip().lower() for name in lines[0] if name.strip()], lines[1:]
    if tuple(header[: len(first)]) != first:
        raise ValueError(
            f"the first line must start with {','.join(first)!r}, separated by commas, "
            f"but is {','.join(lines[0])[:60]!r}"
        )
    if rows is not None and len(body) != rows:
        raise ValueError(f"it has {len(body)} rows, not {rows}: it is cut off or edited")
    try:
        table = np.array(body, float).reshape(len(body), len(header))
    except ValueError:
        # Only a file that is damaged, or that a spreadsheet has padded, is read row by row.
        table = np.array([_numbers(line, len(header)) for line in body])
    if not (is_whole := np.isfinite(table).all(axis=1)).all():
        index = is_whole.argmin()
        raise ValueError(
            f"row {index + 1} must hold {len(header)} plain numbers, with a point for "
            f"decimals, but is {','.join(body[index])[:60]!r}"
        )
    return dict(zip(header, table.T, strict=True))


def _numbers(line: list[str], count: int) -> NDArray[np.float64]:
    try:
        return np.reshape([float(cell) for cell in line if cell.strip()], count)
    except ValueError:
        return np.full(count, np.nan)
