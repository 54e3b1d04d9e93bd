"""The report as one HTML page that needs no other file."""

import base64
from dataclasses import dataclass

import jinja2

from rlevo.analysis.figures import images
from rlevo.analysis.figures.champion import CHAMPION
from rlevo.analysis.report.sections import HOW_TO_READ, TITLE, Section

SCREEN_DPI = 130


@dataclass(frozen=True)
class _Image:
    description: str
    png_base64: str
    is_champion: bool


def as_html(sections: list[Section]) -> str:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("rlevo.analysis.report", ""),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return templates.get_template("page.html.jinja").render(
        title=TITLE, how_to_read=HOW_TO_READ, sections=sections, images_of=_images
    )


def _images(section: Section) -> list[_Image]:
    return [
        _Image(f"{name}. {caption}", base64.b64encode(png).decode(), name.startswith(CHAMPION))
        for name, caption, png in images(section.conditions, "png", SCREEN_DPI)
    ]
