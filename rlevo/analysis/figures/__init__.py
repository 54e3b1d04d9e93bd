"""The figures of an experiment. They need no display."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from rlevo.analysis.figures.canvas import Drawing, captioned, paper_style, rendered
from rlevo.analysis.figures.champion import champions
from rlevo.analysis.figures.final_scores import final_scores
from rlevo.analysis.figures.network import KEY, draw_network
from rlevo.analysis.figures.over_time import birth_scores, learning_curves, network_size, solved
from rlevo.analysis.figures.series import Results, read_results
from rlevo.analysis.figures.sweep import sweeps
from rlevo.discovery import submodules
from rlevo.store.destinations import output_folder
from rlevo.store.files import write_atomically
from rlevo.store.folders import StoredCondition
from rlevo.store.policies import NetworkFile

FOLDER = "figures"
PRINT_DPI = 200
SUMMARIES = (learning_curves, solved, final_scores, birth_scores, network_size)
FIGURES = (*SUMMARIES, champions, sweeps)

Figures = Sequence[Callable[[Results], Iterator[Drawing]]]
# `map`, or one that works in several processes.
Map = Callable[[Callable[[Any], Any], Sequence[Any]], Iterator[Any]]


def drawings(results: Results, figures: Figures = FIGURES) -> Iterator[Drawing]:
    """Each of `figures`, and of the studies' own, for which there is data."""
    studies = submodules(f"{__name__}.studies")
    for draw in (*figures, *(each for study in studies for each in study.FIGURES)):
        yield from draw(results)


def images(
    conditions: list[StoredCondition], suffix: str, dpi: int, figures: Figures = FIGURES
) -> list[tuple[str, str, bytes]]:
    """The name, caption and file content of each figure of one experiment."""
    with paper_style():
        return [
            (drawing.name, drawing.caption, rendered(drawing.figure, suffix, dpi))
            for drawing in drawings(read_results(conditions), figures)
        ]


def network_image(network: NetworkFile, title: str) -> bytes:
    with paper_style():
        drawing = captioned(title, draw_network(network), title, KEY[network.recurrent])
        return rendered(drawing.figure, "png", PRINT_DPI)


def write_figures(
    found: dict[Path, list[StoredCondition]], suffix: str, map_: Map
) -> Iterator[Path]:
    """Draw the experiments, by folder, giving each path once it is written."""
    drawn = map_(partial(images, suffix=suffix, dpi=PRINT_DPI), list(found.values()))
    for folder, own_images in zip(found, drawn, strict=True):
        for name, _, content in own_images:
            path = output_folder(folder) / FOLDER / f"{name}.{suffix}"
            write_atomically(path, content)
            yield path
