import os
import signal
from pathlib import Path

import pandas as pd

from tests.commands.running import (
    SMALL,
    curves_and_policies,
    ended,
    process,
    refusal,
    stamps,
    succeed,
    wait_until,
)


def test_killed_and_started_again_they_give_the_bytes_of_each_alone():
    Path("long.toml").write_text(SMALL.replace("generations = 4", "generations = 200"))
    names = ["small.toml", "long.toml"]
    for name in names:
        succeed("run", name, "--jobs", 1, "--out", "alone")
    with process("run", *names, "--jobs", 2) as command:
        wait_until(lambda: len(list(Path("results/small").rglob("run-*.json"))) == 6, command)
        os.killpg(command.pid, signal.SIGKILL)
        ended(command, -signal.SIGKILL)
    assert len(list(Path("results/long").rglob("run-*.json"))) < 6
    finished = stamps("results/small")
    succeed("run", *names, "--jobs", 1)
    assert curves_and_policies() == curves_and_policies("alone")
    assert stamps("results/small") == finished
    assert [len(pd.read_csv(path)) for path in Path("results").glob("*/runs.csv")] == [6, 6]


def test_all_are_checked_before_any_runs():
    Path("other").mkdir()
    Path("other/small.toml").write_text(SMALL)
    assert "two of the experiments" in refusal("run", "small.toml", "other/small.toml")
    assert "Did you mean 'xor'" in refusal("run", "small.toml", "xorr")
    many = ("--method", "neat", "--runs", 60_000, "--dry-run")
    assert "that is 120,000 runs" in refusal("run", "small.toml", "xor", *many)
    assert not Path("results").exists()
