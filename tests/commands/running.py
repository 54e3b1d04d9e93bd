"""Runs the command line, in this process or in one of its own."""

import contextlib
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
from click.testing import CliRunner

from rlevo.cli import main

PROJECT = Path(__file__).parents[2]
# Only a hang takes this long, even with everything to compile on a busy machine.
PATIENCE = 200

SMALL = """\
title = "Small"
domain = "server-scheduling"

[settings]
evolution.population = 10
evolution.generations = 4
test.episodes = 5
test.validation = 2

[methods.neat]

[methods."neat+q"]
td.scale = -1000

[methods.random]

[presets.standard]
runs = 2

[presets.quick]
evolution.generations = 2
"""


def invoke(*arguments):
    return CliRunner().invoke(main, [str(each) for each in arguments], catch_exceptions=False)


def succeed(*arguments):
    result = invoke(*arguments)
    assert result.exit_code == 0, result.output
    return result.stdout


def refusal(*arguments):
    result = invoke(*arguments)
    assert result.exit_code in (1, 2), result.output
    return result.stderr


def run_small(*options, out="results"):
    succeed("run", "small.toml", "--jobs", 1, "--out", out, *options)
    return curves_and_policies(out)


def curves_and_policies(out="results"):
    return {str(path.relative_to(out)): path.read_bytes() for path in Path(out).rglob("seed-*.*")}


def stamps(out="results"):
    """These change if a run's file is written again, even with the same bytes."""
    paths = [*Path(out).rglob("seed-*.*"), *Path(out).rglob("run-*.json")]
    return {path: (path.stat().st_ino, path.stat().st_mtime_ns) for path in paths}


def the(pattern):
    (path,) = Path("results").rglob(pattern)
    return path


@contextlib.contextmanager
def process(*arguments, first="pass"):
    """The command, in its own process group as in a terminal, after the Python code `first`."""
    program = f"{first}\nfrom rlevo.cli import main\nmain()"
    with subprocess.Popen(
        [sys.executable, "-c", program, *map(str, arguments)],
        env=os.environ | {"PYTHONPATH": str(PROJECT)},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        # A shell's background jobs ignore Ctrl-C, and would pass that on.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as started:
        try:
            yield started
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(started.pid, signal.SIGKILL)


def ended(started, status=0):
    output, errors = started.communicate(timeout=PATIENCE)
    assert started.returncode == status, errors
    assert "Traceback" not in errors
    return output + errors


def wait_until(is_true, started=None):
    deadline = time.monotonic() + PATIENCE
    while not is_true():
        assert not started or started.poll() is None, started.communicate()
        assert time.monotonic() < deadline
        time.sleep(0.01)


def is_alive(child):
    try:
        return child.is_running() and child.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
