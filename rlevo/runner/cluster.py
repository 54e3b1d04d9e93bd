"""Runs on a Dask cluster. Workers send their results back, so they need no shared folder."""

import importlib.metadata
import sys
from collections.abc import Iterator
from typing import Any

from rlevo.errors import RlevoError
from rlevo.runner.board import Slot
from rlevo.runner.plan import Options, Run, versions
from rlevo.store.folders import RunFiles

CONNECT_SECONDS = 10


def compute_on_cluster(options: Options, runs: list[Run], slots: list[Slot]) -> Iterator[RunFiles]:
    try:
        import distributed
    except ImportError:
        raise RlevoError("--cluster needs Dask: pip install 'rlevo[cluster]'") from None
    address = options.cluster
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise RlevoError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        _check_workers(client)
        sent = {
            client.submit(_compute, run, versions()["rlevo"], pure=False): (run, slot)
            for run, slot in zip(runs, slots, strict=True)
        }
        for future in distributed.as_completed(sent, loop=client.loop):
            run, slot = sent.pop(future)
            try:
                finished = future.result()
            except (distributed.KilledWorker, distributed.CancelledError) as error:
                raise RlevoError(
                    f"the cluster lost a run ({error}). Finished runs are kept: repeat the command."
                ) from None
            future.release()
            with run.files.lock():
                run.files.write(*finished)
            slot.show(1, finished[0].metrics.get("test_score"))
            yield run.files


def _check_workers(client: Any) -> None:
    # A function of the standard library, since a worker may have no rlevo at all.
    found = client.run(importlib.metadata.version, "rlevo", on_error="return")
    if not found:
        print("Waiting for workers to join the scheduler.", file=sys.stderr)
    for worker, version in found.items():
        _check_version(worker, version if isinstance(version, str) else None, versions()["rlevo"])


def _check_version(worker: str, found: str | None, wanted: str) -> None:
    if found != wanted:
        has = f"rlevo {found}" if found else "no rlevo"
        raise RlevoError(f"{worker} has {has}, and this command has {wanted}. Install the same.")


def _compute(run: Run, version: str) -> Any:
    from rlevo.runner.worker import compute

    # Again here, for the workers that join later.
    _check_version("a worker", versions()["rlevo"], version)
    return compute(run)
