import re
import subprocess
import sys

import pytest

from rlevo.analysis.labels import labelled
from rlevo.analysis.scores import score_table
from rlevo.analysis.text import number
from tests.analysis.made_up import NOISE, controller, learner, run, write


def cells(table):
    return [re.split(r"\s{2,}", line) for line in table.splitlines()[:-1]]


def test_the_table_has_the_scores_that_apply_and_counts_diverged_runs(tmp_path):
    runs = [*learner(300 * NOISE - 11_000), run(status="diverged", train_score=1e9)]
    conditions = [write(tmp_path, "random", controller([3.5])), write(tmp_path, "neat", runs)]
    assert cells(score_table(conditions)) == [
        ["method", "n", "diverged", "train_score", "test_score", "seconds"],
        ["neat", "6", "1", "-11,000 ± 286", "-10,999 ± 286", "2.0"],
        ["random", "1", "0", "-", "3.5", "-"],
    ]


def test_the_table_shows_how_many_runs_solved_the_task(tmp_path):
    runs = [run(episodes=100, solved=1), run(episodes=100, solved=0)]
    condition = write(tmp_path, "neat", runs, about={"metric": "episodes"})
    assert cells(score_table([condition]))[1] == ["neat", "2", "1/2", "100 ± 0", "-"]


def test_a_condition_without_runs_has_an_empty_row(tmp_path):
    assert cells(score_table([write(tmp_path, "neat", [])]))[1] == ["neat", "0", "-"]


@pytest.mark.parametrize(
    ("variants", "details"),
    [
        ([{"presets": ["quick"]}, {"presets": ["standard"]}], ["standard", "quick"]),
        (
            [{"presets": [], "settings": {"td": {"alpha": x, "gamma": 1}}} for x in (10, 2)],
            ["td.alpha=2", "td.alpha=10"],
        ),
        (
            [
                {"presets": ["standard"], "settings": {"size": 9, "rule": "a"}},
                {"presets": ["quick"], "settings": {"size": 1, "rule": "a"}},
                {"presets": [], "settings": {"size": 1, "rule": "b"}},
            ],
            ["standard", "quick", "quick, rule=b"],
        ),
        ([{"settings": {"size": x}} for x in (1, 2)], ["paper, size=1", "paper, size=2"]),
        (
            [{"revisions": {"domain": 1, "method": x}, "day": x} for x in (1, 2)],
            ["paper, revision method=2", "paper, revision method=1"],
        ),
    ],
)
def test_conditions_of_one_method_are_labelled_by_what_differs(tmp_path, variants, details):
    conditions = [write(tmp_path, "neat", learner([1]), **fields) for fields in variants]
    assert list(labelled(conditions)) == [f"neat ({detail})" for detail in details]


@pytest.mark.parametrize(
    ("value", "margin", "text"),
    [
        (-11045.4, 120, "-11,045"),
        (0.93012, 0.025, "0.930"),
        (-0.001, 3, "0.0"),
        (1200, 0, "1,200"),
        (3.14159, 0, "3.142"),
        (2e30, 1e29, "2e+30"),
    ],
)
def test_numbers_show_the_digits_that_matter(value, margin, text):
    assert number(value, margin) == text


@pytest.mark.parametrize(
    ("modules", "unwanted"),
    [
        ("rlevo.analysis.scores", {"pandas", "matplotlib", "scipy.stats", "numba"}),
        ("rlevo.analysis.report", {"numba", "matplotlib.pyplot"}),
        ("rlevo.cli.plot, rlevo.cli.report", {"numpy", "pydantic"}),
    ],
)
def test_slow_imports_are_avoided(modules, unwanted, pytestconfig):
    command = [sys.executable, "-c", f"import sys, {modules}; print(*sys.modules)"]
    loaded = subprocess.check_output(command, text=True, cwd=pytestconfig.rootpath).split()
    assert not unwanted & set(loaded)
