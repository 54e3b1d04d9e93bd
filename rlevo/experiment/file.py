"""Finds an experiment's file, and checks its form."""

import tomllib
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from rlevo.errors import RlevoError, nearest
from rlevo.experiment.keys import Layer, all_keys, flatten
from rlevo.own.environment import PREFIX
from rlevo.own.finding import names_own_domain
from rlevo.settings import Count, Origin, Preset, Table, checked
from rlevo.store.files import safe_name
from rlevo.store.published import Claim, Names, Published

MAX_BYTES = 1_000_000
MAX_DEPTH = 20
MAX_RUNS = 100_000


class PresetTable(Table, extra="allow"):
    """Any other key is a setting."""

    runs: Count | None = Field(None, ge=1, le=MAX_RUNS)
    methods: dict[str, dict[str, Any]] = Field(default_factory=dict)


class MethodTable(Table, extra="allow"):
    """Any other key is a setting."""

    base: str | None = None


class ExperimentFile(Table):
    # Of several, the later wins.
    extends: Names = Field(default_factory=list)
    title: str | None = None
    domain: str | None = None
    metric: str = "test_score"
    unit: str = "score"
    score_unit: str = "score per episode"
    x_axis: Literal["episodes", "steps"] = "episodes"
    settings: dict[str, Any] = Field(default_factory=dict)
    methods: dict[str, MethodTable] = Field(default_factory=dict)
    presets: dict[Preset, PresetTable] = Field(default_factory=dict)
    # Where settings come from. A key may end in `*`.
    origins: dict[Origin, list[str]] = Field(default_factory=dict)
    claims: list[Claim] = Field(default_factory=list)
    published: dict[str, Published] = Field(default_factory=dict)


Files = dict[Path, ExperimentFile]


def _folder() -> Path:
    package = Path(__file__).parents[1]
    # A wheel holds the folder inside the package, and a checkout beside it.
    folders = (package / "experiments", package.parent / "experiments")
    return next(each for each in folders if each.is_dir())


def built_in() -> dict[str, Path]:
    return {
        path.stem: path for path in sorted(_folder().glob("*.toml"), key=lambda path: path.stem)
    }


def locate(name: str, beside: Path = Path()) -> Path:
    """A built-in name, or the path of a TOML file."""
    known = built_in()
    if name.strip().lower() in known:
        return known[name.strip().lower()]
    path = beside / Path(name).expanduser()
    if path.is_file():
        return path
    if path.suffix.lower() == ".toml":
        raise RlevoError(f"there is no file {path}")
    raise RlevoError(
        f"there is no experiment {name!r}. {nearest(name, known)} For Gymnasium, write gym:ID."
    )


def load(name: str, beside: Path = Path(), children: tuple[Path, ...] = ()) -> Files:
    """The files that an experiment extends, at any remove, and then its own."""
    if names_own_domain(name) and name not in built_in():
        # It has no file, and stands for one in `beside` that only names the domain.
        path, file = beside / safe_name(name), ExperimentFile(domain=name)
    else:
        path = locate(name, beside)
        file = read_file(path)
    if path.resolve() in children:
        raise RlevoError(f"{path} extends itself")
    if len(children) > MAX_DEPTH:
        raise RlevoError(f"the limit is {MAX_DEPTH} files that extend each other")
    parents = file.extends
    if file.domain and names_own_domain(file.domain) and not parents:
        parents = [str(_folder() / "parts" / "own-task.toml")]
    files: Files = {}
    for parent in parents:
        try:
            files |= load(parent, path.parent, (*children, path.resolve()))
        except RlevoError as error:
            raise RlevoError(f"{path}: extends: {error}") from None
    return files | {path: file}


def settings_layer(path: Path, file: ExperimentFile) -> Layer:
    is_gym = file.domain and file.domain.lower().startswith(PREFIX)
    implied = {"domain.id": file.domain[len(PREFIX) :].strip()} if file.domain and is_gym else {}
    return Layer(f"{path}, [settings]", implied | flatten(file.settings))


def method_layer(path: Path, file: ExperimentFile, name: str) -> Layer:
    values = file.methods[name].model_extra if name in file.methods else {}
    return Layer(f"{path}, [methods.{name}]", flatten(values))


def preset_layer(path: Path, file: ExperimentFile, preset: Preset, method: str = "") -> Layer:
    table = file.presets.get(preset)
    values = (table.methods.get(method) if method else table.model_extra) if table else {}
    return Layer(f"{path}, [presets.{preset}{method and '.methods.'}{method}]", flatten(values))


def read_file(path: Path) -> ExperimentFile:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise RlevoError(f"{path} is over the limit of {MAX_BYTES:,} bytes for an experiment")
        values = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise RlevoError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise RlevoError(f"{path} is not valid TOML: {error}{_hint(error)}") from None
    _refuse_misplaced_keys(path, values)
    return checked(ExperimentFile, values, str(path))


def _hint(error: Exception) -> str:
    # After [methods.neat], the parser takes [methods.neat+q] for the same table again.
    if "end of a table declaration" in str(error) or "Cannot declare ('methods'" in str(error):
        return '. A name with "+" or a space needs quotes: [methods."neat+q"]'
    return ". Text needs straight double quotes" if "Invalid value" in str(error) else ""


def _refuse_misplaced_keys(path: Path, values: dict[str, Any]) -> None:
    for name, value in values.items():
        is_a_section = name == "domain" and isinstance(value, dict)
        if name not in ExperimentFile.model_fields or is_a_section:
            key = next(iter(flatten({name: value})), name)
            valid = [*ExperimentFile.model_fields, "presets.standard.runs"]
            valid += [f"settings.{each}" for each in all_keys()]
            raise RlevoError(f"{path}: unknown key {key!r}. {nearest(key, valid)}")
