"""Experiment files and options: what is accepted, and how the rest is refused."""

from pathlib import Path

import pytest

from rlevo.experiment.file import built_in
from tests.commands.running import SMALL, ended, process, refusal, succeed


def planned(*options):
    """It names each condition's folder, and so shows whether two requests are the same."""
    return succeed("run", "small.toml", "--dry-run", *options)


@pytest.mark.parametrize("name", built_in())
def test_every_built_in_experiment_resolves_under_every_preset(name):
    for preset in ("quick", "standard", "paper"):
        assert "runs to do" in succeed("run", name, "--preset", preset, "--dry-run")
    assert "Methods" in succeed("list", name)
    assert not Path("results").exists()


def test_a_starter_file_runs_what_it_extends():
    Path("mine.toml").write_text(succeed("list", "xor", "--toml"), encoding="utf-8")
    mine, theirs = (
        succeed("run", each, "--method", "neat", "--dry-run") for each in ("mine.toml", "xor")
    )
    assert Path(mine.split()[-1]).name == Path(theirs.split()[-1]).name


@pytest.mark.parametrize(
    "arguments",
    [["--help"], ["list"], ["list", "server-scheduling"], ["run", "mountain-car", "--dry-run"]],
    ids=" ".join,
)
def test_commands_that_compute_nothing_do_not_import_numba(arguments):
    with process(*arguments, first="import sys; sys.modules['numba'] = None") as command:
        assert len(ended(command)) > 100


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("test.episodes = 5", "neat.add_node = 5", ["neat.add_node", "1"]),
        ("population = 10", "population = 0", ["evolution.population", "2"]),
        ("population = 10", "population = 1e9", ["evolution.population", "100000"]),
        ("population = 10", "population = 10.5", ["evolution.population"]),
        ("population = 10", "population = true", ["evolution.population"]),
        ("test.episodes = 5", "neat.add_node = nan", ["neat.add_node"]),
        ("test.episodes = 5", "evolution.episodes = 5", ["at least evolution.population"]),
        ("evolution.population", "evolution.populaton", ["populaton", "'evolution.population'"]),
        ("evolution.population", "neat.population", ["neat.population", "'evolution.population'"]),
        ('title = "Small"', "population = 5", ["'settings.evolution.population'"]),
        ("[methods.neat]", "[methods.neat]\ntd.alpha = 0.5", ["td.alpha", "no effect"]),
        ("[methods.neat]", "[methods.naet]", ["naet", "'neat'"]),
        ("[methods.neat]", '[methods.a]\nbase = "b"\n[methods.b]\nbase = "a"', ["leads back"]),
        ('"neat+q"', "neat+q", ['[methods."neat+q"]']),
        ('title = "Small"', 'extends = "small.toml"', ["extends itself"]),
        ("presets.quick", "presets.quik", ["quik", "'quick'"]),
    ],
)
def test_a_bad_file_is_refused_before_anything_runs(old, new, expected):
    Path("small.toml").write_text(SMALL.replace(old, new), encoding="utf-8")
    message = refusal("run", "small.toml").replace("100,000", "100000")
    assert [part for part in ["small.toml", *expected] if part not in message] == [], message
    assert not Path("results").exists()


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("small.toml --set neat.add_node=5", "--set neat.add_node"),
        ("small.toml --set add_node=0.5", "'neat.add_node'"),
        ("small.toml --set neat.add_node", "="),
        ("small.toml --set domain.empty_cell=masked", "'mask'"),
        ("small.toml --set random:td.alpha=0.5", "no effect on random"),
        ("small.toml --set td.scale=0", "must not be 0"),
        ("small.toml --set network.recurrent=true", "backpropagates"),
        ("small.toml --set evolution.population=1e5 --set neat.wiring=layered", "the limit is"),
        ("small.toml --method neatq", "'neat+q'"),
        ("small.toml --runs 0", "runs"),
        ("small.toml --runs 1e5", "limit"),
        ("small.toml --seed -1", "seed"),
        ("small.toml --jobs 0", "jobs"),
        ("small.toml --out small.toml", "small.toml"),
        (
            "small.toml --method=q-learning --set=network.bins=1e3 --set=network.hidden=400",
            "limit",
        ),
        ("missing.toml", "no file missing.toml"),
        ("server-sceduling", "'server-scheduling'"),
        ("xor --method q-learning", "continuous"),
        ("xor --method lp", "cannot run on xor"),
        ("server-scheduling --method sarsa-cmac", "limit"),
    ],
)
def test_a_bad_option_is_refused_before_anything_runs(arguments, expected):
    assert expected in refusal("run", *arguments.split())
    assert not Path("results").exists()


def test_a_byte_order_mark_and_crlf_change_nothing():
    clean = planned()
    Path("small.toml").write_text(SMALL, encoding="utf-8-sig", newline="\r\n")
    assert planned() == clean
    Path("small.toml").write_text(SMALL, encoding="utf-16")
    assert "UTF-8" in refusal("run", "small.toml")


def test_names_and_counts_are_read_as_people_type_them():
    assert planned("--method", "NEAT+Q") == planned("--method", "neat+q")
    assert planned("--runs", "1e1") == planned("--runs", "10")
    clean = planned("--set", "evolution.generations=10000")
    assert clean != planned()
    for count in ("1e4", "10_000"):
        assert planned("--set", f"evolution.generations = {count}") == clean
        Path("small.toml").write_text(SMALL.replace("generations = 4", f"generations = {count}"))
        assert planned() == clean


def test_what_is_set_for_one_method_wins_in_either_order():
    one, every = "--set=neat:evolution.generations=7", "--set=evolution.generations=9"
    assert planned(one, every) == planned(every, one)
    assert "up to 70 episodes" in planned(one, every)
    assert "up to 90 episodes" in planned(one, every)
