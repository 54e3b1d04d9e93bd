"""Rewrites the marked regions of Markdown pages. docs/report.md gives the syntax."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path

from rlevo.analysis.reference import tables
from rlevo.analysis.reference.tables import Conditions
from rlevo.errors import RlevoError, nearest
from rlevo.store.folders import read_experiment

# A block of code is matched only so that the markers in it are passed over.
_REGION = re.compile(
    r"^```.*?^```"
    r"|^(?P<marker><!-- results:(?P<request>.*?)-->)"
    r"(?P<rest>(?:(?!^<!-- results:).)*?<!-- end -->)?",
    re.DOTALL | re.MULTILINE,
)


class _NotYetError(Exception):
    """Its message is an experiment that the reference results lack."""


def pages(project: Path) -> Iterator[Path]:
    yield from project.glob("README.md")
    yield from sorted(project.glob("docs/**/*.md"))


class Regions:
    def __init__(self, reference: Path, experiments: Collection[str]) -> None:
        """`experiments` are the names that a marker may use."""
        self._experiments = {name: read_experiment(reference / name) for name in experiments}
        # Says of each region that was left as it is what it waits for.
        self.waiting: list[str] = []

    def rewritten(self, page: Path) -> str:
        text = page.read_text(encoding="utf-8")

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
            except _NotYetError as missing:
                self.waiting.append(f"{where} waits for {missing}")
                return match[0]

        return _REGION.sub(rewrite, text)

    def _content(self, request: str) -> str:
        first, *lines = [line.strip() for line in request.splitlines() if line.strip()] or [""]
        match first.split():
            case [*names, "methods"] if names:
                options = _options(lines)
                return tables.methods({name: self._conditions(name) for name in names}, **options)
            case [name, "claims"]:
                conditions = self._conditions(name)
                picked = [tables.chosen(conditions, opening) for opening in lines]
                return tables.claims(picked or tables.judged(conditions))
            case ["headline"] if lines:
                pairs = [line.partition(":")[::2] for line in lines]
                picked = [
                    tables.chosen(self._conditions(name), text.strip()) for name, text in pairs
                ]
                return tables.claims(picked, [name for name, _ in pairs])
            case ["verdicts"] if not lines:
                return tables.verdicts(
                    {name: own for name, own in self._experiments.items() if own}
                )
        raise RlevoError(
            "a marker asks for 'EXPERIMENT methods', 'EXPERIMENT claims', 'verdicts', or "
            f"'headline' with a line for each claim, but this has {first!r}"
        )

    def _conditions(self, name: str) -> Conditions:
        if name not in self._experiments:
            raise RlevoError(f"there is no experiment {name!r}. {nearest(name, self._experiments)}")
        if not self._experiments[name]:
            raise _NotYetError(name)
        return self._experiments[name]


def _options(lines: list[str]) -> dict[str, list[str]]:
    options: dict[str, list[str]] = {"rows": [], "columns": []}
    for line in lines:
        key, _, values = line.partition(":")
        if key not in options:
            raise RlevoError(f"{line!r} must start with 'rows:' or 'columns:'")
        options[key] += [value.strip() for value in values.split(",") if value.strip()]
    return options
