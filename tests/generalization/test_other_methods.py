"""Methods that know nothing of these domains run on them."""

import pytest

from tests.runs import condition, outcome

SMALL = {
    "q-learning": {"budget.episodes": 300, "td.anneal": 300, "td.scale": 10, "td.gamma": 0.9},
    "neat": {"evolution.generations": 10, "evolution.population": 30},
}


@pytest.mark.parametrize("method", SMALL)
def test_they_solve_the_short_chain(method):
    chosen = condition("chain-walk-4", method, SMALL[method] | {"domain.max_steps": 100})
    assert outcome(chosen).metrics["optimal"] == 1


@pytest.mark.parametrize("method", SMALL)
def test_they_earn_nothing_in_bairds_world(method):
    metrics = outcome(condition("baird", method, SMALL[method])).metrics
    assert (metrics["test_score"], metrics["steps"]) == (0, 300 * 100)
