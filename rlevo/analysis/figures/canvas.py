"""The look that all figures share, and turning one into a file's content."""

import io
import textwrap
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any

import matplotlib.style
import PIL.Image
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure

from rlevo.analysis.text import one_line

INK = "#222222"
FAINT = "#666666"
SMALL = 8
MARGIN_INCHES = 0.1
MAX_PIXELS = 16_000
STYLE: dict[Any, Any] = {
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.titlelocation": "left",
    # Left to itself, matplotlib measures every tick label to place each title.
    "axes.titley": 1,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e8e8e8",
    # A name such as `$x_1$` is not a formula.
    "text.parse_math": False,
    # It takes a tenth of the drawing, and does not show at these resolutions.
    "text.hinting": "no_hinting",
    # Journals refuse Type 3 fonts.
    "pdf.fonttype": 42,
    "svg.hashsalt": "rlevo",
}
OPTIONS: dict[str, dict[str, Any]] = {
    # The default level takes longer than the drawing, for a slightly smaller file.
    "png": {"pil_kwargs": {"compress_level": 2}},
    # Without a date, the same runs give the same bytes.
    "svg": {"metadata": {"Date": None}},
    "pdf": {"metadata": {"CreationDate": None}},
}


@dataclass(frozen=True)
class Drawing:
    name: str
    caption: str
    figure: Figure


def paper_style() -> AbstractContextManager[None]:
    return matplotlib.style.context(["default", STYLE])


def panels(
    width: float, height: float, rows: int = 1, columns: int = 1
) -> tuple[Figure, list[Axes]]:
    """Axes of about this size in inches. Their labels lie outside, and `rendered` makes room."""
    figure = Figure(figsize=(width * columns, height * rows))
    edges = {"left": 0, "right": 1, "bottom": 0, "top": 1, "hspace": 0.4 / height, "wspace": 0.12}
    grid = figure.subplots(rows, columns, squeeze=False, gridspec_kw=edges)
    return figure, list(grid.flat)


def group_thousands(axis: Axis) -> None:
    def label(value: float, _: float) -> str:
        # Longer labels would run into each other.
        in_millions = (
            axis.get_scale() == "linear" and max(map(abs, axis.get_view_interval())) >= 1e7
        )
        number, unit = (value / 1e6, "M") if in_millions and value else (value, "")
        return f"{round(number, 12):z,.10g}{unit}".replace("-", "\N{MINUS SIGN}")

    axis.set_major_formatter(label)


def captioned(name: str, figure: Figure, title: str, caption: str) -> Drawing:
    """Put the title above the first panel and the caption under the last row."""
    figure.axes[0].set_title(one_line(title), pad=10)
    last = figure.axes[-1]
    below = 0.55 + 0.15 * last.get_xlabel().count("\n") if last.axison else 0.1
    figure.text(
        0,
        -below / figure.get_figheight(),
        textwrap.fill(one_line(caption), max(60, int(17 * figure.get_figwidth()))),
        va="top",
        size=SMALL,
        color=FAINT,
    )
    return Drawing(name, caption, figure)


def rendered(figure: Figure, suffix: str, dpi: int) -> bytes:
    content = io.BytesIO()
    figure.set_dpi(min(dpi, MAX_PIXELS / figure.get_figheight()))
    # With bbox_inches="tight", the figure would be drawn twice.
    box = figure.get_tightbbox(RendererAgg(1, 1, figure.dpi)).padded(MARGIN_INCHES)
    figure.savefig(content, format=suffix, dpi=figure.dpi, bbox_inches=box, **OPTIONS[suffix])
    return content.getvalue()


def with_palette(png: bytes, colours: int = 256) -> bytes:
    """The same picture in a quarter of the bytes, or fewer."""
    content = io.BytesIO()
    image = PIL.Image.open(io.BytesIO(png)).convert("RGB")
    image = image.quantize(colours, PIL.Image.Quantize.FASTOCTREE)
    # The paper's colour has been averaged with the palest others.
    palette, paper = image.getpalette() or [], image.tobytes()[0]
    palette[3 * paper : 3 * paper + 3] = 255, 255, 255
    image.putpalette(palette)
    image.save(content, "png")
    return content.getvalue()
