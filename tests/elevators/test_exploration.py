"""The two options of network TD learning that team Q-learning relies on."""

import numpy as np
import pytest

from rlevo import stepping
from rlevo.domains.elevators import Elevators
from rlevo.interface import Step, decide, seat_of
from rlevo.jit import kernel
from rlevo.methods.arena import Arena
from rlevo.methods.casting import Casting
from rlevo.methods.sections import NetworkSettings
from rlevo.networks.bank import with_learned_weights
from rlevo.networks.links import joined, new_links
from rlevo.td.settings import TdSettings

pytestmark = pytest.mark.kernels

BIAS = 46


@kernel
def respond(player, port, last):
    return decide(player, seat_of(player, 0), port, last)


def learner(outputs, **td):
    """A network that has only biases, so that its outputs are the same everywhere."""
    arena = Arena(Elevators(), 0)
    casting = Casting(arena, NetworkSettings(output="linear"), TdSettings(epsilon=0, **td))
    genomes = joined([new_links([BIAS, BIAS], [BIAS + 1, BIAS + 2], outputs)])
    player = casting.learner(genomes)
    stepping.prepare(player, arena.port)
    return player, arena.port, genomes


@pytest.mark.parametrize("scale", [2, -2])
@pytest.mark.parametrize(("played", "temperature"), [(0, 4), (5, 2), (10, 1), (50, 1)])
def test_boltzmann_chances_follow_the_falling_temperature(scale, played, temperature):
    td = {"alpha": 0, "scale": scale, "temperature": 4, "cooling": 0.25, "anneal": 10}
    player, port, _ = learner([0, 1], **td)
    player.ages[0] += played
    stops = np.mean([respond(player, port, Step(0.0, 1.0, 0, False, False)) for _ in range(3000)])
    assert stops == pytest.approx(1 / (1 + np.exp(-scale / temperature)), abs=0.025)


@pytest.mark.parametrize(("max_error", "expected"), [(0, 1 - 0.55), (6, 1 - 0.55), (3, 1 - 0.3)])
def test_a_hand_worked_update_in_continuous_time(max_error, expected):
    # The error is -10 / 2 + 0.5 * 1 - 1 = -5.5. Another car's decision comes between.
    player, port, genomes = learner([0, 1], alpha=0.1, gamma=1, scale=2, max_error=max_error)
    for reward, discount, car in [(0.0, 1.0, 2), (-99.0, 0.9, 1), (-10.0, 0.5, 2)]:
        assert respond(player, port, Step(reward, discount, car, False, False)) == 1
    weights = with_learned_weights(genomes, player.bank).links["weight"]
    assert weights.tolist() == pytest.approx([0, expected])
