"""Atomic writes, and checked reads of the JSON files."""

import json
import os
import re
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from rlevo.errors import RlevoError
from rlevo.settings import Table, TableT, describe

FORMAT = 1
# The way on from a damaged file that describes runs, and holds none.
WRITE_AGAIN = "Delete this file and repeat the `rlevo run` command: its runs are kept."


class Stored(Table):
    """A JSON file that carries its format version."""

    format: int = FORMAT


def safe_name(text: str) -> str:
    """`text` as a file name that stays in its folder and is no spreadsheet formula."""
    return re.sub(r"[^\w+=-]+", "_", text)[:60].lstrip("_+=-").rstrip("_") or "unnamed"


def write_atomically(path: Path, content: bytes) -> None:
    """Readers see the old file or the whole new one, even after a power cut."""
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise RlevoError(f"cannot write {path}: {error.strerror}") from None
    finally:
        if partial.exists():
            partial.unlink()


def write_if_changed(path: Path, content: bytes) -> bool:
    """Whether it was written. A file that already has this content is left alone."""
    if path.is_file() and read_bytes(path) == content:
        return False
    write_atomically(path, content)
    return True


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise RlevoError(f"cannot read {path}: {error.strerror}") from None


def mirror(source: Path, target: Path) -> bool:
    """Make the folder `target` like `source`, touching only what differs. Whether anything did."""
    wanted = {target / path.relative_to(source): path for path in sorted(source.rglob("*"))}
    # Backwards, so that a folder comes after what it holds.
    extra = [path for path in sorted(target.rglob("*"), reverse=True) if path not in wanted]
    for path in extra:
        path.rmdir() if path.is_dir() else path.unlink()
    files = {path: origin for path, origin in wanted.items() if origin.is_file()}
    written = [write_if_changed(path, read_bytes(origin)) for path, origin in files.items()]
    return bool(extra) or any(written)


def write_json(path: Path, record: BaseModel, indent: int | None = 1) -> None:
    write_atomically(path, record.model_dump_json(indent=indent).encode() + b"\n")


def read_json(path: Path, model: type[TableT], way_on: str) -> TableT:
    """Read `model` from `path`. `way_on` tells the user what to do about a damaged file."""
    try:
        values: Any = json.loads(path.read_bytes())
    except OSError as error:
        raise RlevoError(f"cannot read {path}: {error.strerror}. {way_on}") from None
    except (ValueError, RecursionError) as error:
        raise RlevoError(f"{path} is empty, cut off or not JSON ({error}). {way_on}") from None
    version = values.get("format") if isinstance(values, dict) else None
    if isinstance(version, int) and version > FORMAT:
        raise RlevoError(
            f"{path} has format version {version}, and this rlevo reads up to {FORMAT}. "
            "Upgrade rlevo."
        )
    try:
        return model.model_validate(values)
    except ValidationError as error:
        raise RlevoError(f"{path} is not valid ({describe(error)}). {way_on}") from None
