"""Runs a tree on many weights at once: a stack machine whose values are rows of numbers."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rlevo.gp import trees
from rlevo.jit import inline, kernel
from rlevo.lanes import LANES, Floats, aligned_zeros, load, splat, store, where_positive
from rlevo.streams import Stream, below, uniform

# Long enough to hide the cost of reading a node, and short enough to stay in the fastest cache.
ROW = 32 * LANES
# Protected division: by anything smaller than this, it gives 1 (Koza's rule).
TINY = 1e-6

ADD, SUBTRACT, MULTIPLY, DIVIDE, WEIGHT, UNIFORM, NORMAL, CAUCHY, CONSTANT = range(9)
_SYMBOLS = ("+", "-", "*", "/", trees.WEIGHT, trees.UNIFORM, trees.NORMAL, trees.CAUCHY)


class Program(NamedTuple):
    """A tree's nodes from last to first, so that a function finds its left argument on top."""

    codes: NDArray[np.int64]
    constants: Floats
    stack: Floats


def new_program(tree: trees.Tree) -> Program:
    nodes = tree[::-1]
    return Program(
        np.array([_SYMBOLS.index(node) if isinstance(node, str) else CONSTANT for node in nodes]),
        np.array([0 if isinstance(node, str) else node for node in nodes], np.float32),
        aligned_zeros(trees.MAX_DEPTH + 1, ROW),
    )


@inline
def fill_uniform(stream: Stream, row: Floats) -> None:
    """Numbers in [-1, 1]. Unlike draws in turn, hashes of a counter are made in vector lanes."""
    counter = np.uint32(below(stream, 2**32 - 1))
    for index in range(len(row)):
        counter = np.uint32(counter + np.uint32(0x9E3779B9))
        # As in the finaliser of MurmurHash3. Without the casts, Numba would widen to 64 bits.
        bits = np.uint32(np.uint32(counter ^ (counter >> np.uint32(16))) * np.uint32(0x85EBCA6B))
        bits = np.uint32(np.uint32(bits ^ (bits >> np.uint32(13))) * np.uint32(0xC2B2AE35))
        row[index] = np.float32(np.int32(bits)) * np.float32(2.0**-31)


@inline
def _fill_normal(stream: Stream, row: Floats) -> None:
    """By the method of Box and Muller."""
    for index in range(0, len(row), 2):
        radius = math.sqrt(-2 * math.log(1 - uniform(stream)))
        angle = 2 * math.pi * uniform(stream)
        row[index] = radius * math.cos(angle)
        row[index + 1] = radius * math.sin(angle)


@inline
def _fill_leaf(code: int, constant: float, weights: Floats, stream: Stream, row: Floats) -> None:
    if code == WEIGHT:
        for at in range(0, ROW, LANES):
            store(row, at, load(weights, at))
    elif code == CONSTANT:
        for at in range(0, ROW, LANES):
            store(row, at, splat(constant))
    elif code == UNIFORM:
        fill_uniform(stream, row)
    elif code == NORMAL:
        _fill_normal(stream, row)
    else:
        for index in range(ROW):
            row[index] = math.tan(math.pi * (uniform(stream) - 0.5))


@inline
def _combine(code: int, lefts: Floats, rights: Floats) -> None:
    """The result takes the place of `rights`."""
    for at in range(0, ROW, LANES):
        left = load(lefts, at)
        right = load(rights, at)
        if code == ADD:
            result = left + right
        elif code == SUBTRACT:
            result = left - right
        elif code == MULTIPLY:
            result = left * right
        else:
            result = where_positive(right * right - splat(TINY**2), left / right, splat(1))
        store(rights, at, result)


@inline
def evaluate(program: Program, weights: Floats, stream: Stream) -> None:
    """The new values of the first ROW of `weights`, into `program.stack[0]`."""
    height = 0
    for node in range(len(program.codes)):
        code = program.codes[node]
        if code <= DIVIDE:
            height -= 1
            _combine(code, program.stack[height], program.stack[height - 1])
        else:
            _fill_leaf(code, program.constants[node], weights, stream, program.stack[height])
            height += 1


@kernel
def apply(program: Program, rows: Floats, stream: Stream) -> None:
    """Give every weight in `rows`, each of which is ROW long, its new value."""
    for row in range(len(rows)):
        evaluate(program, rows[row], stream)
        for index in range(ROW):
            rows[row, index] = program.stack[0, index]
