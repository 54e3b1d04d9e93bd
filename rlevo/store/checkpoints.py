"""Snapshots of work under way: named arrays in an .npz file, with no pickle."""

import io
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

from rlevo.errors import RlevoError
from rlevo.store.files import FORMAT, write_atomically

# Each value is an array, or a number that is read back as an array of no dimensions.
Snapshot = dict[str, Any]


def write_snapshot(path: Path, snapshot: Snapshot) -> None:
    content = io.BytesIO()
    np.savez(content, allow_pickle=False, format=FORMAT, **snapshot)
    write_atomically(path, content.getvalue())


def read_snapshot(path: Path, way_on: str) -> Snapshot:
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as arrays:
            snapshot = dict(arrays)
        version = int(snapshot.pop("format"))
    except OSError as error:
        raise RlevoError(f"cannot read {path}: {error.strerror}. {way_on}") from None
    except (zipfile.BadZipFile, ValueError, KeyError, EOFError, NotImplementedError):
        raise RlevoError(f"{path} is empty, cut off or damaged. {way_on}") from None
    if version > FORMAT:
        raise RlevoError(f"{path} was written by a later rlevo. Upgrade rlevo.")
    return snapshot
