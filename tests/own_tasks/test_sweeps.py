from pathlib import Path

import pytest

import rlevo
from rlevo.experiment.request import parse_sweep
from tests.own_tasks import using

OPTIONS = {"preset": "quick", "jobs": 1, "progress": False}


def test_a_grid_has_a_condition_per_cell_and_one_for_a_method_that_reads_no_key():
    grid = {"td.alpha": [0.01, 0.1], "evolution.population": [10, 20, 30]}
    runs = rlevo.run("server-scheduling", ["neat+q", "neat", "fifo"], sweep=grid, runs=1, **OPTIONS)
    assert runs.method.value_counts().to_dict() == {"neat+q": 6, "neat": 3, "fifo": 1}
    cells = runs[runs.method == "neat+q"]
    assert len(cells.groupby(list(grid))) == cells.train_score.nunique() == 6


def test_the_best_cell_is_optimistic_until_it_has_fresh_seeds():
    command = ("run", "server-scheduling", "--method", "neat", "--preset", "quick", "--jobs", "1")
    printed = using.rlevo(*command, "--sweep", "evolution.generations=1,10")
    assert "neat: evolution.generations=10" in printed
    assert "(optimistic)" in printed
    assert "--seed 2" in printed
    using.rlevo(*command, "--set", "evolution.generations=10", "--seed", "2", "--runs", "3")
    row = next(line for line in using.rlevo("report").splitlines() if "(optimistic)" in line)
    assert row.endswith("n = 3")
    assert "figures/sweep-" in Path(using.rlevo("plot").splitlines()[-1]).as_posix()


def test_a_million_cells_are_refused_before_any_is_resolved():
    grid = {key: range(1, 101) for key in ("td.alpha", "td.anneal", "evolution.generations")}
    with pytest.raises(rlevo.RlevoError, match=r"1,000,000 cells.*1,000"):
        rlevo.run("server-scheduling", sweep=grid, **OPTIONS)


def test_values_are_read_as_people_type_them():
    typed = ["td.alpha = .1, 1e-2,", "w=q:domain.kind=mask,False"]
    assert parse_sweep(typed) == {"td.alpha": [0.1, 0.01], "w=q:domain.kind": ["mask", False]}
    assert parse_sweep(["domain.sizes=[1,2],[3]"]) == {"domain.sizes": [[1, 2], [3]]}


def test_a_sweep_of_lists_is_drawn():
    maps = [["SG"], ["SF", "FG"]]
    rlevo.run("gym:FrozenLake-v1", "random", sweep={"domain.desc": maps}, runs=1, **OPTIONS)
    assert "sweep-" in using.rlevo("plot")


@pytest.mark.parametrize("values", [0.1, "0.1,0.2"])
def test_a_sweep_needs_a_list(values):
    with pytest.raises(rlevo.RlevoError, match="needs a list"):
        rlevo.run("server-scheduling", sweep={"td.alpha": values}, **OPTIONS)
