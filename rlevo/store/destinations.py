"""Keeps what commands write out of the reference results."""

import os
from pathlib import Path

REFERENCE = Path("results", "reference")
FROM_REFERENCE = "from-reference"


def _redirected(folder: Path) -> Path | None:
    # Either `folder` or `results` itself may be a symbolic link.
    for path in (Path(os.path.normpath(folder)), folder.resolve()):
        for ancestor in (path, *path.parents):
            if ancestor.parts[-2:] == REFERENCE.parts:
                return ancestor.with_name(FROM_REFERENCE) / path.relative_to(ancestor)
    return None


def is_reference(folder: Path) -> bool:
    """Whether `folder` is part of the committed reference results."""
    return _redirected(folder) is not None


def output_folder(folder: Path) -> Path:
    """`folder` itself, unless it is part of the reference results, which are only read."""
    return _redirected(folder) or folder
