"""Small random generators (SplitMix64), each seeded from what it is for.

A draw depends on (seed, purpose, generation, slot) alone, so the order of work never matters.
"""

import enum
import hashlib

import numpy as np

from rlevo.jit import Record, fields, inline, record

Stream = Record

_STREAM = fields(state=np.uint64)
_INCREMENT = np.uint64(0x9E3779B97F4A7C15)


class Purpose(enum.IntEnum):
    TRAINING = 0
    VALIDATION = 1
    TEST = 2
    PROBE = 3
    BREEDING = 4
    SELECTION = 5
    FURTHER_TRAINING = 6
    BIRTH = 7


def key(seed: int, purpose: Purpose, generation: int = 0) -> int:
    """The key from which the streams of all slots of one generation are seeded."""
    text = f"{seed} {purpose.value} {generation}".encode()
    return int.from_bytes(hashlib.blake2b(text, digest_size=8).digest(), signed=True)


def generator(seed: int, purpose: Purpose) -> np.random.Generator:
    """For draws that are made in Python."""
    return np.random.default_rng(key(seed, purpose) % 2**64)


def new_stream(key: int = 0) -> Stream:
    stream = record(_STREAM)
    stream["state"] = key % 2**64
    return stream


@inline
def _scramble(bits: np.uint64) -> np.uint64:
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inline
def restart(stream: Stream, key: int, slot: int) -> None:
    stream.state = _scramble(np.uint64(key) + np.uint64(slot) * _INCREMENT)


@inline
def _draw(stream: Stream) -> np.uint64:
    stream.state += _INCREMENT
    return _scramble(stream.state)


@inline
def uniform(stream: Stream) -> float:
    """A number in [0, 1)."""
    return float(np.int64(_draw(stream) >> np.uint64(11))) * 2.0**-53


@inline
def between(stream: Stream, low: float, high: float) -> float:
    return low + (high - low) * uniform(stream)


@inline
def chance(stream: Stream, probability: float) -> bool:
    return uniform(stream) < probability


@inline
def below(stream: Stream, count: int) -> int:
    """A whole number in [0, count), for a count under 2^32."""
    return int(np.int64((_draw(stream) >> np.uint64(32)) * np.uint64(count) >> np.uint64(32)))
