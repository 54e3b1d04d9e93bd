"""One iteration of each batch method: from weights, by action and feature, to the next ones."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, eye_array
from scipy.sparse.linalg import SuperLU, splu

from rlevo.jit import kernel
from rlevo.lanes import Floats
from rlevo.linear.basis import Basis, Values, feature_matrix
from rlevo.linear.samples import Samples
from rlevo.linear.settings import BatchSettings

Iteration = Callable[[Values], Values]


class Batch:
    """Samples as features. Those of a state and an action lie in that action's own block."""

    def __init__(self, samples: Samples, basis: Basis, settings: BatchSettings) -> None:
        self.rewards = samples.rewards
        self.discounts = settings.gamma * samples.discounts
        self.ridge = settings.ridge
        self.shape = samples.next_masks.shape[1], basis.features
        self.taken = self.in_blocks(feature_matrix(basis, samples.observations), samples.actions)
        self.ahead = feature_matrix(basis, samples.next_observations)
        self._masks = samples.next_masks

    def in_blocks(self, features: csr_array, actions: NDArray[np.int64]) -> csr_array:
        columns = features.indices + (actions * self.shape[1]).repeat(np.diff(features.indptr))
        shape = len(actions), self.shape[0] * self.shape[1]
        return csr_array((features.data, columns, features.indptr), shape)

    def greedy(self, weights: Values) -> tuple[NDArray[np.int64], Values]:
        """The best allowed action after each sample, and its value."""
        actions, values = np.zeros(len(self.rewards), np.int64), np.zeros(len(self.rewards))
        _choose(self.ahead @ weights.T, self._masks, actions, values)
        return actions, values

    def targets(self, weights: Values) -> Values:
        return self.rewards + self.discounts * self.greedy(weights)[1]

    def factorised(self, matrix: csr_array) -> SuperLU:
        return splu((matrix + self.ridge * eye_array(matrix.shape[0])).tocsc())


@kernel
def _choose(q: Values, masks: Floats, actions: NDArray[np.int64], values: Values) -> None:
    """Ties go to the first action. A row that allows none keeps action 0 and value 0."""
    for row in range(len(q)):
        best_value = -np.inf
        for action in range(q.shape[1]):
            if masks[row, action] > 0 and q[row, action] > best_value:
                best_value = values[row] = q[row, action]
                actions[row] = action


def averager(batch: Batch) -> Iteration:
    """An anchor's value is the mean of the targets near it, weighted by its feature (Gordon 1995).

    An anchor with no sample near it takes the mean of all targets, which is an average too.
    """
    mass = batch.taken.sum(axis=0)

    def iterate(weights: Values) -> Values:
        targets = batch.targets(weights)
        means = np.full(len(mass), targets.mean())
        return np.divide(batch.taken.T @ targets, mass, means, where=mass > 0).reshape(batch.shape)

    return iterate


def regression(batch: Batch) -> Iteration:
    """The weights whose values are nearest to the targets, by least squares."""
    gram = batch.factorised(batch.taken.T @ batch.taken)
    return lambda weights: gram.solve(batch.taken.T @ batch.targets(weights)).reshape(batch.shape)


def lstd(batch: Batch) -> Iteration:
    """LSTDQ of the greedy policy (Lagoudakis and Parr 2003): solves A w = b, where

    A = sum phi(s, a) (phi(s, a) - gamma phi(s', policy(s')))^T and b = sum phi(s, a) r.
    """
    gram = batch.taken.T @ batch.taken
    earned = batch.taken.T @ batch.rewards
    discounted = batch.taken.multiply(batch.discounts[:, None]).T.tocsr()

    def iterate(weights: Values) -> Values:
        followed = batch.in_blocks(batch.ahead, batch.greedy(weights)[0])
        return batch.factorised(gram - discounted @ followed).solve(earned).reshape(batch.shape)

    return iterate


FITS = {"averager": averager, "regression": regression, "lstd": lstd}
