"""The report as plain text."""

import textwrap

from rlevo.analysis.report.sections import HOW_TO_READ, ClaimRow, Section
from rlevo.analysis.text import one_line

WIDTH = 100
VERDICT_WIDTH = 14
HEADING_WIDTH = 11


def as_text(sections: list[Section]) -> str:
    blocks = []
    for section in sections:
        title = one_line(section.title)
        blocks.append(f"{title}\n{'=' * len(title)}\n{_hanging('', section.summary)}")
        blocks += map(str, section.tables)
        for group in section.groups:
            blocks.append(f"{group.heading}: {group.tally}")
            blocks += map(_claim, group.rows)
    if any(section.groups for section in sections):
        blocks.append(_hanging("", HOW_TO_READ))
    return "\n\n".join(blocks) + "\n"


def _claim(row: ClaimRow) -> str:
    lines = [_hanging(row.verdict.upper().ljust(VERDICT_WIDTH), row.text)]
    for heading, texts in row.details.items():
        for index, text in enumerate(texts):
            start = " " * VERDICT_WIDTH + ("" if index else f"{heading}:").ljust(HEADING_WIDTH)
            lines.append(_hanging(start, text))
    return "\n".join(lines)


def _hanging(start: str, text: str) -> str:
    lines = textwrap.wrap(one_line(text), WIDTH - len(start), break_on_hyphens=False)
    return start + f"\n{' ' * len(start)}".join(lines)
