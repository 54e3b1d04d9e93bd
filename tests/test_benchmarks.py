"""What the benchmarks cover and print. Nothing here is timed."""

import importlib

from click.testing import CliRunner

from benchmarks import table
from benchmarks.compiling import distinct_experiments
from benchmarks.experiments import quick_conditions
from benchmarks.measuring import Row
from rlevo.experiment.file import built_in


def test_every_group_exists():
    for group, module in table.GROUPS.items():
        assert hasattr(importlib.import_module(f"benchmarks.{module}"), group)


def test_the_first_compile_meets_every_method_on_every_domain():
    def kinds(names):
        return {(each.domain.name, each.base) for name in names for each in quick_conditions(name)}

    names = distinct_experiments()
    assert kinds(names) >= kinds(built_in())
    assert "taxi" in names
    assert "taxi-plain" not in names


def test_a_row_has_three_significant_figures():
    row = Row("walking", 1_234_567, "steps/s", 1200.4, "crawling", 0.12345)
    assert table.line(row) == "| walking | 1,230,000 steps/s | crawling | 0.123 | 1,200 |  |"


def test_a_wrong_group_or_folder_is_refused_before_anything_is_measured(tmp_path):
    for arguments, fault in (
        (["--results", str(tmp_path), "analysis", "breading"], "breeding"),
        (["--results", str(tmp_path / "missing"), "analysis"], "missing"),
    ):
        result = CliRunner().invoke(table.main, arguments)
        assert result.exit_code == 2
        assert fault in result.output
        assert table.HEADER not in result.output
