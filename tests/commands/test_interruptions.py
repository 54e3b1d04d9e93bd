"""Kills, Ctrl-C, commands that race, and full disks."""

import errno
import itertools
import os
import signal
from pathlib import Path

import pandas as pd
import psutil
import pytest

from tests.commands.running import (
    curves_and_policies,
    ended,
    invoke,
    is_alive,
    process,
    run_small,
    stamps,
    the,
    wait_until,
)

# Checkpoints every generation, and halts after the fifth, so that the kill cannot come too late.
HALT_AT_FIFTH_CHECKPOINT = """
import os, pathlib, time
from rlevo.runner import worker
assert worker.CHECKPOINT_SECONDS
worker.CHECKPOINT_SECONDS = 0
time.monotonic = lambda: 0
replace, checkpoints = os.replace, []

def replace_and_halt(source, target):
    if "checkpoint" in str(target):
        checkpoints.append(target)
    if len(checkpoints) == 6:
        pathlib.Path("halted").touch()
        time.sleep(1000)
    replace(source, target)

os.replace = replace_and_halt
"""


def leftovers():
    return [*Path("results").rglob("*.partial"), *Path("results").rglob("checkpoint-*")]


def test_a_run_killed_while_it_writes_goes_on_to_the_same_bytes(monkeypatch):
    options = ["--method", "neat+q", "--runs", 1]
    options += ["--set", "evolution.generations=10", "--set", "neat.add_node=1"]
    whole = run_small(*options, out="whole")
    with process("run", "small.toml", *options, first=HALT_AT_FIFTH_CHECKPOINT) as command:
        wait_until(Path("halted").exists, command)
        command.kill()
        ended(command, -signal.SIGKILL)
    assert len(leftovers()) == 2

    from rlevo.neat.engine import Neat

    told, tell = [], Neat.tell
    monkeypatch.setattr(Neat, "tell", lambda neat, fitness: told.append(1) or tell(neat, fitness))
    assert run_small(*options) == whole
    assert 0 < len(told) <= 5, "it goes on from the checkpoint, and does not start again"
    assert len(pd.read_csv(the("runs.csv"))) == 1
    assert not leftovers()


@pytest.mark.parametrize("event", ["ctrl-c", "kill the command", "kill a worker"])
def test_a_stopped_command_keeps_its_work_and_leaves_no_worker(event):
    options = ["--method", "random", "--method", "neat", "--runs", 1]
    endless = ["--set", "neat:evolution.generations=1e7"]
    expected = run_small("--method", "random", "--runs", 1, out="whole")
    with process("run", "small.toml", "--jobs", 2, *options, *endless) as command:
        for name in ("run-0.json", "checkpoint-0.npz"):
            wait_until(lambda name=name: any(Path("results").rglob(name)), command)
        children = psutil.Process(command.pid).children(recursive=True)
        if event == "ctrl-c":
            os.killpg(command.pid, signal.SIGINT)
            assert "same command again" in ended(command, 130)
        elif event == "kill the command":
            command.kill()
            command.wait()
        else:
            max(children, key=lambda child: child.memory_info().rss).kill()
            assert "a worker was killed" in ended(command, 1)
        assert len(children) >= 2
        wait_until(lambda: not any(map(is_alive, children)))
    assert curves_and_policies() == expected

    from rlevo.store.checkpoints import read_snapshot

    assert read_snapshot(the("checkpoint-0.npz"), "")["generation"] > 0


def test_two_commands_at_once_and_two_workers_give_the_bytes_of_one():
    whole = run_small("--runs", 12, out="whole")
    with (
        process("run", "small.toml", "--runs", 12, "--jobs", 2) as first,
        process("run", "small.toml", "--runs", 8, "--jobs", 1) as second,
    ):
        ended(first)
        ended(second)
    assert curves_and_policies() == whole
    assert len(pd.read_csv(the("runs.csv"))) == 36
    assert not leftovers()


def test_a_disk_that_fills_at_any_write_damages_nothing(monkeypatch):
    options = ["--method", "neat", "--runs", 2]
    whole, fsync = run_small(*options, out="whole"), os.fsync
    for room in itertools.count():
        writes, out = itertools.count(), f"room-{room}"

        def fsync_or_fail(descriptor, writes=writes, room=room):
            if next(writes) >= room:
                os.ftruncate(descriptor, 3)
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            fsync(descriptor)

        with monkeypatch.context() as full:
            full.setattr(os, "fsync", fsync_or_fail)
            result = invoke("run", "small.toml", "--jobs", 1, "--out", out, *options)
        if result.exit_code == 0:
            break
        assert "cannot write" in result.stderr
        assert os.strerror(errno.ENOSPC) in result.stderr
        assert not list(Path(out).rglob("*.partial"))
        finished = {path: stamp for path, stamp in stamps(out).items() if "run-" in path.name}
        assert run_small(*options, out=out) == whole
        assert finished.items() <= stamps(out).items()
    assert room >= 8
