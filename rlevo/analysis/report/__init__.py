"""The report: the same sections as terminal text, as Markdown and as one HTML page."""

from collections.abc import Iterator
from pathlib import Path

from rlevo.analysis.destinations import output_folder
from rlevo.analysis.report.html import as_html
from rlevo.analysis.report.markdown import as_markdown
from rlevo.analysis.report.sections import Section, read_sections
from rlevo.analysis.report.terminal import as_text
from rlevo.store.files import write_atomically

__all__ = ["as_text", "read_sections", "write_report"]


def write_report(root: Path, sections: list[Section]) -> Iterator[Path]:
    """Give each path once it is written."""
    for name, render in (("report.md", as_markdown), ("report.html", as_html)):
        path = output_folder(root) / name
        write_atomically(path, render(sections).encode())
        yield path
