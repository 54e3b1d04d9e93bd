"""A real scheduler and workers on loopback, each in a folder of its own."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import distributed
import pytest

import rlevo
from rlevo.runner import cluster
from tests.commands.running import PATIENCE, succeed, wait_until
from tests.own_tasks.using import contents, refusal

JOB = {
    "experiment": "server-scheduling",
    "methods": ["neat+q", "q-learning", "c-mu"],
    "preset": "quick",
    "runs": 3,
    "settings": {"evolution.generations": 30},
    "progress": False,
}


@pytest.fixture
def dask(tmp_path):
    started = []

    def start(*arguments, **environment):
        folder = tmp_path / f"host-{len(started)}"
        folder.mkdir()
        command = [
            sys.executable,
            "-m",
            "dask",
            *arguments,
            "--host",
            "127.0.0.1",
            "--no-dashboard",
        ]
        command += ["--dashboard-address", "127.0.0.1:0"]
        started.append(subprocess.Popen(command, cwd=folder, env=os.environ | environment))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


@pytest.fixture
def address(dask, tmp_path):
    file = tmp_path / "scheduler.json"
    dask("scheduler", "--port", "0", "--scheduler-file", str(file))
    wait_until(lambda: file.exists() and file.read_text().strip().endswith("}"))
    return json.loads(file.read_text())["address"]


def test_a_cluster_writes_the_same_bytes_even_if_a_worker_is_killed(dask, address, request):
    rlevo.run(**JOB, out="local", jobs=1)
    doomed = dask("worker", address, "--no-nanny", "--nthreads", "1")
    with distributed.Client(address) as watcher:
        watcher.wait_for_workers(1)
        script = f"import rlevo; rlevo.run(**{JOB}, out='remote', cluster={address!r})"
        command = subprocess.Popen([sys.executable, "-c", script])
        request.addfinalizer(command.kill)
        wait_until(lambda: contents("remote") and any(watcher.processing().values()))
        doomed.kill()
    assert len(contents("remote")) < len(contents("local"))
    dask("worker", address, "--no-nanny", "--nthreads", "2")
    assert command.wait(PATIENCE) == 0
    assert contents("remote") == contents("local")
    assert not list(Path().glob("host-*/**/seed-*"))


def test_several_experiments_share_a_cluster(dask, address):
    dask("worker", address, "--no-nanny", "--nthreads", "1")
    job = ["run", "baird", "baird-limit", "--preset", "quick"]
    succeed(*job, "--out", "local", "--jobs", 1)
    succeed(*job, "--out", "remote", "--cluster", address)
    assert contents("remote") == contents("local")
    assert len(list(Path("remote").glob("*/runs.csv"))) == 2


def test_a_worker_with_another_version_is_refused(dask, address, tmp_path):
    metadata = tmp_path / "other" / "rlevo-0.0.1.dist-info" / "METADATA"
    metadata.parent.mkdir(parents=True)
    metadata.write_text("Metadata-Version: 2.1\nName: rlevo\nVersion: 0.0.1\n")
    dask("worker", address, "--no-nanny", PYTHONPATH=str(tmp_path / "other"))
    assert "has rlevo 0.0.1" in refusal("run", "xor", "--preset", "quick", "--cluster", address)


def test_an_unreachable_scheduler_is_a_clear_error(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.5)
    # Bound but not listening, so nothing else can be there.
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(rlevo.RlevoError, match="cannot reach a Dask scheduler"):
            rlevo.run(**JOB, cluster=f"tcp://127.0.0.1:{closed.getsockname()[1]}")
