"""The lower tier: many small evolutions of a network's weights, side by side."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rlevo.gp.evaluator import ROW, Program, evaluate, fill_uniform
from rlevo.gp.flock import GROUP, Flock, squared_errors
from rlevo.gp.settings import BedSettings
from rlevo.jit import Record, as_record, inline, kernel
from rlevo.lanes import (
    LANES,
    Floats,
    aligned_zeros,
    at_least,
    at_most,
    load,
    padded,
    splat,
    store,
    where_positive,
)
from rlevo.streams import Stream, below, chance, new_stream, restart, uniform


class Bed(NamedTuple):
    """A genome is a row of weights, padded to whole vectors."""

    # The `bed.*` settings.
    rule: Record
    # By run and member.
    parents: Floats
    parent_errors: Floats
    # Run by run, padded to whole groups. `genes` is the same memory as `children`, in rows of ROW.
    children: Floats
    genes: Floats
    child_errors: Floats
    # 0, 1, 2, ... along a genome. Scratch: where its crossover cuts, and a row of draws.
    places: Floats
    cuts: Floats
    draws: Floats
    # The operator has its own stream, so that all operators meet the same other draws.
    breeding: Stream
    mutating: Stream


def new_bed(settings: BedSettings, links: int) -> Bed:
    width = padded(links)
    count = -(-settings.runs * max(settings.population, settings.children) // GROUP) * GROUP
    children = aligned_zeros(count, width)
    return Bed(
        as_record(settings),
        aligned_zeros(settings.runs, settings.population, width),
        aligned_zeros(settings.runs, settings.population),
        children,
        children.reshape(-1, ROW),
        aligned_zeros(count),
        np.arange(width, dtype=np.float32),
        aligned_zeros(settings.cuts),
        aligned_zeros(ROW),
        new_stream(),
        new_stream(),
    )


@inline
def _copy(source: Floats, into: Floats) -> None:
    for at in range(0, len(into), LANES):
        store(into, at, load(source, at))


@inline
def _start(bed: Bed, flock: Flock) -> None:
    for row in range(len(bed.genes)):
        fill_uniform(bed.breeding, bed.draws)
        for at in range(0, ROW, LANES):
            store(bed.genes[row], at, load(bed.draws, at) * splat(bed.rule.initial_weight))
    squared_errors(flock, bed.children, bed.child_errors)
    for run in range(bed.rule.runs):
        for member in range(bed.rule.population):
            born = run * bed.rule.population + member
            _copy(bed.children[born], bed.parents[run, member])
            bed.parent_errors[run, member] = bed.child_errors[born]


@inline
def _cross(bed: Bed, parents: Floats, links: int, child: Floats) -> None:
    """Parents are drawn with equal chance. With one parent, the child is its copy."""
    first = below(bed.breeding, len(parents))
    other = below(bed.breeding, len(parents))
    second = other if chance(bed.breeding, bed.rule.crossover) else first
    for cut in range(len(bed.cuts)):
        bed.cuts[cut] = below(bed.breeding, links - 1) + 0.5
    for at in range(0, len(child), LANES):
        # Its sign changes at each cut.
        side = splat(1)
        for cut in range(len(bed.cuts)):
            side = side * (splat(bed.cuts[cut]) - load(bed.places, at))
        store(child, at, where_positive(side, load(parents[first], at), load(parents[second], at)))


@inline
def _mutate(bed: Bed, program: Program) -> None:
    width = bed.children.shape[1]
    limit = splat(bed.rule.max_weight)
    # A weight is mutated if a draw from (-1, 1) is under this.
    threshold = 2 * bed.rule.mutation - 1
    left_in_child = 0
    for row in range(len(bed.genes)):
        genes = bed.genes[row]
        evaluate(program, genes, bed.mutating)
        fill_uniform(bed.breeding, bed.draws)
        for at in range(0, ROW, LANES):
            if not bed.rule.per_weight and left_in_child == 0:
                threshold = 1.0 if uniform(bed.breeding) < bed.rule.mutation else -1.0
                left_in_child = width
            left_in_child -= LANES
            new = at_most(at_least(load(program.stack[0], at), splat(0) - limit), limit)
            is_mutated = splat(threshold) - load(bed.draws, at)
            store(genes, at, where_positive(is_mutated, new, load(genes, at)))


@inline
def _worst(errors: Floats) -> int:
    worst = 0
    worst_error = errors[0]
    for member in range(1, len(errors)):
        worst = member if errors[member] > worst_error else worst
        worst_error = max(errors[member], worst_error)
    return worst


@inline
def _survive(bed: Bed, run: int) -> None:
    """Keep the best of the parents and the children."""
    errors = bed.parent_errors[run]
    worst = _worst(errors)
    for child in range(run * bed.rule.children, (run + 1) * bed.rule.children):
        if bed.child_errors[child] < errors[worst]:
            errors[worst] = bed.child_errors[child]
            _copy(bed.children[child], bed.parents[run, worst])
            worst = _worst(errors)


@kernel
def _evolve(bed: Bed, flock: Flock, program: Program, key: int, slot: int) -> None:
    rule = bed.rule
    restart(bed.breeding, key, 2 * slot)
    restart(bed.mutating, key, 2 * slot + 1)
    _start(bed, flock)
    for _ in range(rule.generations):
        for run in range(rule.runs):
            for child in range(run * rule.children, (run + 1) * rule.children):
                _cross(bed, bed.parents[run], len(flock.sources), bed.children[child])
        _mutate(bed, program)
        squared_errors(flock, bed.children, bed.child_errors)
        for run in range(rule.runs):
            _survive(bed, run)


def final_errors(
    bed: Bed, flock: Flock, program: Program, key: int, slot: int
) -> NDArray[np.float64]:
    """Per run: the mean squared error of its best network at the end."""
    _evolve(bed, flock, program, key, slot)
    return bed.parent_errors.min(axis=1).astype(float) / len(flock.targets)
