"""The report as one HTML page."""

import base64
from dataclasses import dataclass
from pathlib import Path

import jinja2

from rlevo.analysis.figures import FOLDER, images
from rlevo.analysis.figures.canvas import with_palette
from rlevo.analysis.figures.champion import CHAMPION
from rlevo.analysis.report.sections import HOW_TO_READ, TITLE, Section
from rlevo.store.files import read_bytes
from rlevo.store.folders import StoredCondition

SCREEN_DPI = 130


@dataclass(frozen=True)
class Image:
    description: str
    address: str
    is_champion: bool = False


def as_html(sections: list[Section], images_by_section: list[list[Image]]) -> str:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("rlevo.analysis.report", ""),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return templates.get_template("page.html.jinja").render(
        title=TITLE, how_to_read=HOW_TO_READ, sections=sections, images_by_section=images_by_section
    )


def embedded_images(conditions: list[StoredCondition]) -> list[Image]:
    """With these, the page needs no other file."""
    # The reference results have theirs already, drawn from curves that were not thinned.
    if conditions[0].manifest.thinned and (paths := _stored_figures(conditions)):
        return [Image(path.stem, _as_address(read_bytes(path))) for path in paths]
    return [
        Image(f"{name}. {caption}", _as_address(with_palette(png)), name.startswith(CHAMPION))
        for name, caption, png in images(conditions, "png", SCREEN_DPI)
    ]


def linked_images(conditions: list[StoredCondition], page_folder: Path) -> list[Image]:
    return [
        Image(path.stem, path.relative_to(page_folder).as_posix())
        for path in _stored_figures(conditions)
    ]


def _stored_figures(conditions: list[StoredCondition]) -> list[Path]:
    paths = (conditions[0].folder.parent / FOLDER).glob("*.png")
    return sorted(paths, key=lambda path: (path.stem != "learning-curves", path))


def _as_address(png: bytes) -> str:
    return f"data:image/png;base64,{base64.b64encode(png).decode()}"
