"""An experiment's conditions made ready to draw: read once, each with its label and style."""

import textwrap
from collections import Counter
from dataclasses import dataclass
from typing import Any

from rlevo.analysis.conditions import about, diverged_seeds, finished_seeds
from rlevo.analysis.figures.colours import colours
from rlevo.analysis.labels import labelled
from rlevo.analysis.text import one_line
from rlevo.store.curves import Curve
from rlevo.store.folders import StoredCondition
from rlevo.store.published import Published
from rlevo.store.records import About

# These tell apart the conditions that share a colour.
DASHES = ("solid", (0, (5, 1.5)), (0, (5, 1.2, 1, 1.2)), (0, (2, 1)), (0, (9, 2)))
BAND_OPACITY = 0.16
LABEL_WIDTH = 70


@dataclass(frozen=True)
class Series:
    condition: StoredCondition
    label: str
    colour: str
    dashes: Any
    band_opacity: float
    finished: list[Curve]
    diverged: list[Curve]

    @property
    def method(self) -> str:
        return self.condition.manifest.method

    @property
    def label_with_runs(self) -> str:
        diverged = f", {len(self.diverged)} diverged" if self.diverged else ""
        label = textwrap.fill(one_line(self.label), LABEL_WIDTH, break_on_hyphens=False)
        return f"{label}, n = {len(self.finished)}{diverged}"


@dataclass(frozen=True)
class Results:
    about: About
    series: list[Series]


def read_results(conditions: list[StoredCondition]) -> Results:
    experiment, by_label = about(conditions), labelled(conditions)
    colour_of = colours(experiment.methods + [each.manifest.method for each in by_label.values()])
    sharing = Counter(colour_of[each.manifest.method] for each in conditions)
    uses: Counter[str] = Counter()
    series = []
    for label, condition in by_label.items():
        colour = colour_of[condition.manifest.method]
        finished = [condition.curve(seed) for seed in finished_seeds(condition)]
        diverged = [condition.curve(seed) for seed in diverged_seeds(condition)]
        dashes = DASHES[uses[colour] % len(DASHES)]
        # Many bands of one colour would add up, and hide their lines.
        opacity = BAND_OPACITY / sharing[colour] ** 0.5
        series.append(Series(condition, label, colour, dashes, opacity, finished, diverged))
        uses[colour] += 1
    return Results(experiment, series)


def published_note(marker: str, shown: list[Published]) -> str:
    """A sentence that credits the published values, and says how well each is sourced."""
    sources = dict.fromkeys(
        each.source + ("" if each.origin == "published" else f" [{each.origin}]") for each in shown
    )
    return f" {marker}: {'; '.join(sources)}." if shown else ""
