"""The report as one HTML page."""

import base64
from dataclasses import dataclass

import jinja2

from rlevo.analysis.figures import images
from rlevo.analysis.figures.champion import CHAMPION
from rlevo.analysis.report.sections import HOW_TO_READ, TITLE, Section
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
    return [
        Image(
            f"{name}. {caption}",
            f"data:image/png;base64,{base64.b64encode(png).decode()}",
            name.startswith(CHAMPION),
        )
        for name, caption, png in images(conditions, "png", SCREEN_DPI)
    ]
