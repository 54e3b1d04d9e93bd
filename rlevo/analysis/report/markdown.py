"""The report as Markdown. It holds no dates or timings, so the same runs give the same bytes."""

import re
from collections.abc import Iterable

from rlevo.analysis.report.sections import HOW_TO_READ, TITLE, ClaimGroup, Section
from rlevo.analysis.text import TextTable, one_line

# An underscore inside a word, and a bracket that starts no link, are already plain text.
MARKUP = re.compile(r"[\\`*|$~#]|(?<![^\W_])_|_(?![^\W_])|(?<=\])[(\[]")
ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def as_markdown(sections: list[Section]) -> str:
    blocks = [f"# {TITLE}"]
    if any(section.groups for section in sections):
        blocks.append(HOW_TO_READ)
    for section in sections:
        blocks += [f"## {escaped(section.title)}", escaped(section.summary)]
        for table in section.tables:
            blocks += [_table(table), table.note]
        for group in section.groups:
            blocks += [f"### {group.heading}: {group.tally}", _claims(group)]
    return "\n\n".join(blocks) + "\n"


def _table(table: TextTable) -> str:
    header, *rows = ([escaped(cell) for cell in row] for row in (table.header, *table.rows))
    return grid([header, ["---"] + ["--:"] * (len(header) - 1), *rows])


def _claims(group: ClaimGroup) -> str:
    header = ["verdict", "claim", *group.rows[0].details]
    rows = [
        [
            f"**{row.verdict}**",
            escaped(row.text),
            *("<br>".join(map(escaped, lines)) for lines in row.details.values()),
        ]
        for row in group.rows
    ]
    return grid([header, ["---"] * len(header), *rows])


def grid(rows: Iterable[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def escaped(text: str) -> str:
    return MARKUP.sub(r"\\\g<0>", one_line(text)).translate(ENTITIES)
