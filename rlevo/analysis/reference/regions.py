"""Rewrites the marked regions of Markdown pages. docs/report.md gives the syntax."""

import re
from collections.abc import Callable, Collection, Iterator
from functools import partial
from pathlib import Path

from rlevo.analysis.reference import tables
from rlevo.analysis.text import counted
from rlevo.errors import RlevoError
from rlevo.store.files import read_bytes
from rlevo.store.folders import read_experiment

MAX_NAMED = 6
# A block of code is matched only so that the markers in it are passed over.
_REGION = re.compile(
    r"^```.*?^```"
    r"|^(?P<marker><!-- results:(?P<request>.*?)-->)"
    r"(?P<rest>(?:(?!^<!-- results:).)*?<!-- end -->)?",
    re.DOTALL | re.MULTILINE,
)


def pages(project: Path) -> Iterator[Path]:
    """Those that have a marker. Others are not ours to decode, or to change the line ends of."""
    every = [*project.glob("README.md"), *sorted(project.glob("docs/**/*.md"))]
    return (page for page in every if b"<!-- results:" in read_bytes(page))


class Regions:
    def __init__(self, reference: Path, experiments: Collection[str]) -> None:
        """`experiments` are the names that a marker may use."""
        self._experiments = {name: read_experiment(reference / name) for name in experiments}

    def rewritten(self, page: Path) -> str:
        try:
            text = page.read_text(encoding="utf-8")
        except UnicodeDecodeError:
            raise RlevoError(f"{page} is not UTF-8 text. Save it as UTF-8.") from None

        def rewrite(match: re.Match[str]) -> str:
            if not match["marker"]:
                return match[0]
            line = text.count("\n", 0, match.start()) + 1
            where = f"{page}, line {line}"
            if not match["rest"]:
                raise RlevoError(f"{where}: the region has no <!-- end -->")
            try:
                return f"{match['marker']}\n\n{self._content(match['request'])}\n\n<!-- end -->"
            except RlevoError as error:
                raise RlevoError(f"{where}: {error}") from None

        return _REGION.sub(rewrite, text)

    def _content(self, request: str) -> str:
        first, *lines = [line.strip() for line in request.splitlines() if line.strip()] or [""]
        match first.split():
            case [*names, "methods"] if names:
                columns = [
                    each.strip() for line in lines for each in line.split(",") if each.strip()
                ]
                return self._of(names, partial(tables.methods, columns=columns))
            case [*names, "claims"] if names and not lines:
                return self._of(names, partial(tables.claims, with_names=len(names) > 1))
            case ["headline"] if lines:
                pairs = [
                    (name, text.strip()) for name, _, text in (x.partition(":") for x in lines)
                ]
                return self._of([name for name, _ in pairs], partial(tables.headline, pairs))
            case ["verdicts"] if not lines:
                return self._of(list(self._experiments), tables.verdicts)
        raise RlevoError(
            "a marker asks for 'EXPERIMENT methods', 'EXPERIMENT claims', 'verdicts', or "
            f"'headline' with a line for each claim, but this has {first!r}"
        )

    def _of(self, names: list[str], table: Callable[[tables.Experiments], str]) -> str:
        """The table of those of the experiments that are there, and a note on the others."""
        tables.refuse_unknown("experiment", names, list(self._experiments))
        present = {name: self._experiments[name] for name in names if self._experiments[name]}
        blocks = [table(present)] if present else []
        if missing := [f"`{name}`" for name in dict.fromkeys(names) if name not in present]:
            named = (
                counted(len(missing), "experiment") if missing[MAX_NAMED:] else ", ".join(missing)
            )
            blocks.append(f"Not in the reference results yet: {named}.")
        return "\n\n".join(blocks)
