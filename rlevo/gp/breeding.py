"""Makes trees: by the grow method, and from parents."""

from collections.abc import Sequence

import numpy as np

from rlevo.gp.settings import GpSettings
from rlevo.gp.trees import FUNCTIONS, UNIFORM, WEIGHT, Tree, levels, subtree_end

_CONSTANT = "constant"
_TERMINALS = (WEIGHT, UNIFORM, _CONSTANT)
_PRIMITIVES = (*_TERMINALS, *FUNCTIONS)


class Breeder:
    def __init__(self, settings: GpSettings, random: np.random.Generator) -> None:
        self.settings = settings
        self.random = random

    def grow(self, depth: int) -> Tree:
        """Each node is any function or terminal, with equal chance, until `depth` is used up."""
        choices = _PRIMITIVES if depth > 1 else _TERMINALS
        node = choices[self.random.integers(len(choices))]
        if node in FUNCTIONS:
            return (node, *self.grow(depth - 1), *self.grow(depth - 1))
        if node == _CONSTANT:
            # Few digits keep a formula both short and exact.
            return (float(f"{self.random.uniform(-1, 1) * self.settings.constant:.3g}"),)
        return (node,)

    def parent(self, ranked: Sequence[Tree]) -> Tree:
        """Over-selection, from a population with the best first."""
        top = min(max(round(self.settings.top * len(ranked)), 1), len(ranked) - 1)
        is_from_top = self.random.random() < self.settings.from_top
        first, end = (0, top) if is_from_top else (top, len(ranked))
        return ranked[int(self.random.integers(first, end))]

    def child(self, ranked: Sequence[Tree]) -> Tree:
        settings, tree = self.settings, self.parent(ranked)
        if self.random.random() < settings.recombination:
            donor = self.parent(ranked)
            tree = self._grafted(tree, donor[self._any_subtree(donor)])
        if self.random.random() < settings.mutation:
            tree = self._grafted(tree, self.grow(settings.depth))
        return repaired(tree, settings.depth)

    def _any_subtree(self, tree: Tree) -> slice:
        start = int(self.random.integers(len(tree)))
        return slice(start, subtree_end(tree, start))

    def _grafted(self, tree: Tree, branch: Tree) -> Tree:
        cut = self._any_subtree(tree)
        return tree[: cut.start] + branch + tree[cut.stop :]


def repaired(tree: Tree, depth: int) -> Tree:
    """A function on the last level gives way to the first leaf below it."""
    return tuple(
        next(leaf for leaf in tree[index:] if leaf not in FUNCTIONS) if level == depth else node
        for index, (node, level) in enumerate(zip(tree, levels(tree), strict=True))
        if level <= depth
    )
