"""The manifest of a condition, and the record of a finished run."""

from typing import Literal

from pydantic import AwareDatetime, JsonValue

from rlevo.settings import Preset, Table
from rlevo.store.files import Stored
from rlevo.store.published import Claim, Published

Status = Literal["finished", "diverged"]


class About(Table):
    """What analysis needs to know of an experiment."""

    name: str
    title: str
    # The main column of runs.csv, and what its numbers are.
    metric: str
    unit: str
    # What the `score` of a curve is, and the column that it is drawn against.
    score_unit: str
    x_axis: Literal["episodes", "steps"]
    # In the order of the experiment's file.
    methods: list[str]
    claims: list[Claim]
    published: dict[str, Published]


class Paper(Table):
    """A condition under the paper preset: its runs, and the settings that are then different."""

    runs: int
    settings: dict[str, JsonValue]


class Manifest(Stored):
    experiment: About
    method: str
    # The built-in method that `method` is, or is derived from.
    base: str
    domain: str
    learns: bool
    # The presets that resolve to exactly these settings. Empty if the user changed any.
    presets: list[Preset]
    settings: dict[str, JsonValue]
    paper: Paper | None = None
    revisions: dict[str, int]
    versions: dict[str, str]
    # Of two conditions that stand for one method and preset, the later one is current.
    written: AwareDatetime
    # As in the reference results: the records are in runs.csv alone, and curves have few rows.
    thinned: bool = False


class RunRecord(Stored):
    """Written last, so that its presence marks the run as finished."""

    seed: int
    preset: Preset
    status: Status
    metrics: dict[str, int | float]
    # These show whether the curve is whole, even after a spreadsheet has saved it again.
    # A thinned run has neither.
    curve_rows: int | None
    curve_end: list[float]
    has_policy: bool
    versions: dict[str, str]
