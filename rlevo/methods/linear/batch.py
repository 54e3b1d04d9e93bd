"""Fitted Q iteration and LSPI. An iteration counts as an episode, and a sample as a step."""

import time

import numpy as np

from rlevo.domain import Domain, Spaces
from rlevo.errors import RlevoError
from rlevo.interface import Port
from rlevo.linear.basis import new_basis
from rlevo.linear.files import LinearFile
from rlevo.linear.fits import FITS, Batch
from rlevo.linear.player import LinearPlayer
from rlevo.linear.samples import Samples, collect, new_samples
from rlevo.linear.settings import BatchSettings
from rlevo.methods.arena import Arena
from rlevo.methods.contract import Outcome, Progress, Work
from rlevo.methods.families.linear import BatchLearning
from rlevo.methods.log import Log
from rlevo.store.checkpoints import Snapshot
from rlevo.streams import Purpose, key

# A run has diverged once a value is this many times what the rewards could add up to.
RUNAWAY = 1000
_SECONDS_PER_CALL = 0.1


def run(
    domain: Domain, settings: BatchLearning, seed: int, saved: Snapshot | None
) -> Work[Outcome]:
    arena, terms, log = Arena(domain, seed), settings.batch, Log()
    low, high = arena.spaces.low, arena.spaces.high
    basis = new_basis(settings.basis, low, high)
    batch = Batch((yield from sampled(arena, terms)), basis, terms)
    iterate = FITS[terms.fit](batch)
    player = LinearPlayer(basis, np.zeros(batch.shape))
    weights, change = player.weights, np.inf
    if saved:
        log.restore(saved)
        weights[:], change = saved["weights"], float(saved["change"])

    def snapshot() -> Snapshot:
        return log.snapshot() | {"weights": weights, "change": change}

    steps_ahead = 1 / (1 - terms.gamma) if terms.gamma < 1 else terms.iterations
    runaway = RUNAWAY * steps_ahead * abs(batch.rewards).max()
    while log.episodes < terms.iterations and change > terms.tolerance:
        fitted = iterate(weights)
        change = float(abs(fitted - weights).max())
        weights[:] = fitted
        largest = float(abs(batch.taken @ weights.ravel()).max())
        done = log.episodes / terms.iterations
        (score,) = yield from arena.judge(player, 1, terms.probe, key(seed, Purpose.PROBE), done)
        log.add(1, 0 if log.entries else terms.samples, score=score, largest_value=largest)
        # LSPI solves afresh each time, so one wild iteration does not stop it from recovering.
        if largest > runaway and terms.fit != "lstd":
            return log.diverged()
        yield Progress(done, score, snapshot=snapshot)
    tested = yield from arena.test(player, settings.test.episodes)
    metrics = {
        "episodes": log.episodes,
        "steps": log.steps,
        "train_score": log.metrics()["train_score"],
        "converged": int(change <= terms.tolerance),
    }
    policy = LinearFile(basis=settings.basis, low=[*low], high=[*high], weights=weights.tolist())
    return Outcome(metrics | tested, log.curve(), policy)


def sampled(arena: Arena, terms: BatchSettings) -> Work[Samples]:
    samples = new_samples(terms.samples, len(arena.spaces.scale), arena.spaces.actions)
    samples_key, per_call = key(arena.seed, Purpose.TRAINING), 1000
    while samples.counts["filled"] < terms.samples:
        start = time.perf_counter()
        collect(arena.world, arena.port, samples, samples_key, terms.horizon, per_call)
        if not np.isfinite(samples.rewards).all():
            arena.domain.check(arena.world)
            raise RlevoError(f"the domain {arena.domain.name} gave a NaN or infinite reward")
        per_call *= 2 if time.perf_counter() - start < _SECONDS_PER_CALL else 1
        yield Progress(0.0)
    return samples


def policy_spaces(file: LinearFile) -> Spaces:
    return Spaces.unbounded(len(file.low), len(file.weights))


def frozen_player(file: LinearFile, port: Port) -> LinearPlayer:
    return LinearPlayer(new_basis(file.basis, file.low, file.high), np.array(file.weights))
