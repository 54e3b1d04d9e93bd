"""The report: the same sections as terminal text, as Markdown and as one HTML page."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from rlevo.analysis.report.html import Image, as_html, embedded_images, linked_images
from rlevo.analysis.report.markdown import as_markdown
from rlevo.analysis.report.sections import Section, read_sections
from rlevo.analysis.report.terminal import as_text
from rlevo.store.files import write_if_changed

__all__ = ["as_text", "embedded_images", "linked_images", "read_sections", "write_report"]


def write_report(
    folder: Path, sections: list[Section], images: Iterable[list[Image]]
) -> Iterator[Path]:
    """Give each path once it is written. `images` has those of each section."""
    write_if_changed(folder / "report.md", as_markdown(sections).encode())
    yield folder / "report.md"
    write_if_changed(folder / "report.html", as_html(sections, list(images)).encode())
    yield folder / "report.html"
