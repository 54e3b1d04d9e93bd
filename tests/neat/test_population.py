"""NEAT as a whole, through `rlevo.Population`."""

import array
import ctypes
import pickle
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import rlevo
from tests.neat.breeding import STANLEY

CASES = [[0, 0], [0, 1], [1, 0], [1, 1]]


def population(size=40, seed=0, **neat):
    settings = {"neat": STANLEY | neat, "network.slope": 4.9}
    return rlevo.Population(2, 1, size, seed, settings)


def errors(networks):
    return abs(np.array([network(CASES)[:, 0] for network in networks]) - [0, 1, 1, 0])


def fitness(networks):
    return (4 - errors(networks).sum(axis=1)) ** 2


def evolve(evolving, generations, judge=fitness):
    for _ in range(generations):
        evolving.tell(judge(evolving.ask()))
    return errors(evolving.ask()).tolist()


@pytest.mark.parametrize(
    ("settings", "judge"),
    [
        ({"threshold": 0.01}, fitness),
        ({"weight_power": 12}, fitness),
        ({"stagnation": 3}, lambda networks: [7] * len(networks)),
        ({"stagnation": 1, "population_stagnation": 1}, fitness),
        ({}, lambda networks: np.resize([1.7e308, -1.7e308, 5e-324], len(networks))),
    ],
    ids=["tiny threshold", "huge mutations", "flat fitness", "always stagnant", "huge fitness"],
)
@pytest.mark.parametrize("size", [2, 37])
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_the_population_keeps_its_exact_size(settings, judge, size):
    evolving = population(size, **settings)
    assert {len(evolve(evolving, 1, judge)) for _ in range(25)} == {size}


def test_the_best_network_is_never_lost():
    evolving, best = population(stagnation=2, threshold=1), []
    for _ in range(40):
        scores = fitness(evolving.ask())
        best.append(scores.max())
        evolving.tell(scores)
    assert best == sorted(best)
    assert fitness([evolving.best]) == [evolving.best_fitness] == [best[-1]]


@pytest.mark.parametrize("seed", range(3))
def test_lowering_every_fitness_by_1000_gives_the_same_run(seed):
    lowered = evolve(population(seed=seed), 30, lambda networks: fitness(networks) - 1000)
    assert lowered == evolve(population(seed=seed), 30)


def test_two_populations_in_one_process_do_not_disturb_each_other():
    first, second = population(add_node=0.5), population(seed=1, add_node=0.5)
    for _ in range(8):
        interleaved, other = evolve(first, 1), evolve(second, 1)
    assert interleaved == evolve(population(add_node=0.5), 8)
    assert interleaved != other


def test_a_saved_population_goes_on_exactly(tmp_path):
    original = population(add_node=1, target_species=3)
    evolve(original, 5)
    original.save(tmp_path / "saved")
    loaded = rlevo.Population.load(tmp_path / "saved")
    assert (loaded.generation, fitness([loaded.best])) == (5, [original.best_fitness])
    assert evolve(loaded, 5) == evolve(original, 5)


def test_a_saved_network_gives_the_same_outputs(tmp_path):
    evolving = population(add_node=0.5, add_link=0.5)
    evolve(evolving, 15)
    for network in evolving.ask()[:10]:
        network.save(tmp_path / "network.json")
        policy = rlevo.load(tmp_path / "network.json")
        np.testing.assert_allclose([policy(case) for case in CASES], network(CASES), atol=1e-6)


def test_a_network_takes_any_form_of_input_and_outlives_its_population():
    evolving = population()
    network = evolving.ask()[3]
    expected = network(CASES)[1].tolist()
    evolve(evolving, 2)
    del evolving
    for case in ([0, 1], (0.0, 1.0), np.array([False, True]), np.eye(2, dtype=np.float32)[:, 1]):
        assert network(case).tolist() == expected
    assert pickle.loads(pickle.dumps(network))([0, 1]).tolist() == expected


FORMS = {
    "list": list,
    "ints": lambda x: [int(each) for each in x],
    "fractions": lambda x: tuple(map(Fraction, x)),
    "numpy numbers": lambda x: list(np.float32(x)),
    "float64": np.array,
    "float32": np.float32,
    "float16": np.float16,
    "int8": np.int8,
    "objects": lambda x: np.array(x, object),
    "big-endian": lambda x: np.array(x, ">f8"),
    "reversed": lambda x: np.array(x[::-1])[::-1],
    "read-only": lambda x: np.frombuffer(np.array(x).tobytes()),
    "array.array": lambda x: array.array("d", x),
    "ctypes": lambda x: (ctypes.c_double * len(x))(*x),
    "unaligned": lambda x: np.frombuffer(b" " + np.array(x).tobytes(), offset=1),
    "generator": lambda x: (each for each in x),
    "dict values": lambda x: dict(enumerate(x)).values(),
    "series": lambda x: pd.Series(x, index=range(len(x))[::-1]),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    ("inputs", "outputs", "wiring"), [(1, 1, "full"), (3, 20, "layered"), (70, 2, "single")]
)
def test_one_input_gives_what_its_row_of_a_batch_gives(form, inputs, outputs, wiring):
    rows = np.random.default_rng(0).integers(-2, 3, (8, inputs)).astype(float)
    for network in rlevo.Population(inputs, outputs, 3, settings={"neat.wiring": wiring}).ask():
        expected = network(rows)
        results = [network(FORMS[form](row)) for row in rows.tolist()]
        assert {(type(each), each.dtype.name) for each in results} == {(np.ndarray, "float64")}
        np.testing.assert_array_equal(results, expected, strict=True)


def test_a_batch_as_long_as_one_input_is_still_a_batch():
    network = population().ask()[0]
    for batch in (CASES[:2], np.eye(2), pd.DataFrame(CASES[:2])):
        assert network(batch).shape == (2, 1)
    assert rlevo.Population(1, 1).ask()[0](np.ones((1, 1))).shape == (1, 1)


def test_calls_leave_no_references_behind():
    network = population().ask()[0]
    number = float("0.25")
    inputs = [number, number], np.zeros(2), np.zeros(2, int), np.zeros((3, 2))
    before = list(map(sys.getrefcount, (number, *inputs)))
    results = [weakref.ref(network(each)) for each in inputs]
    assert list(map(sys.getrefcount, (number, *inputs))) == before
    assert [each() for each in results] == [None] * len(inputs)


def test_threads_may_call_the_networks_of_one_generation():
    def outputs(network):
        return [network(case)[0] for case in CASES * 50]

    networks = population().ask()
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(outputs, networks)) == list(map(outputs, networks))


def test_threads_may_give_batches_to_one_network():
    network = rlevo.Population(2, 1, settings={"neat.wiring": "layered", "neat.hidden": 64}).ask()[
        0
    ]
    # Long enough that the threads overlap, even on one core.
    batches = np.random.default_rng(0).uniform(-1, 1, (8, 100_000, 2))
    with ThreadPoolExecutor(4) as threads:
        together = list(threads.map(network, batches))
    np.testing.assert_array_equal(together, list(map(network, batches)))


def test_a_recurrent_network_has_one_memory_for_every_form_of_input():
    settings = {"network.recurrent": True, "neat.wiring": "layered"}
    network = rlevo.Population(2, 1, settings=settings).ask()[0]
    expected = [network(case)[0] for case in CASES]
    network.reset()
    forms = list, iter, pd.Series, list
    assert [network(form(case))[0] for form, case in zip(forms, CASES, strict=True)] == expected


@pytest.mark.parametrize("x", [[], [1], 1, None, np.ones(3), np.ones((2, 1)), np.ones((1, 1, 2))])
def test_an_input_of_the_wrong_shape_is_refused(x):
    with pytest.raises(rlevo.RlevoError, match="2 inputs"):
        population().ask()[0](x)


def test_an_input_that_is_no_number_is_refused():
    network = population().ask()[0]
    with pytest.raises(ValueError, match="left"):
        network([0, "left"])
    for missing in ([0, None], [[0, 1], [None, 1]]):
        with pytest.raises(rlevo.RlevoError, match="not None"):
            network(missing)
    assert network([0, -1]) == network([[0, -1]])[0]


@pytest.mark.parametrize("bad", [np.nan, np.inf, -np.inf])
def test_a_fitness_that_is_not_finite_is_refused(bad):
    evolving = population(3)
    with pytest.raises(rlevo.RlevoError, match="network 1"):
        evolving.tell([0, bad, 1])
    assert evolving.generation == 0


def test_wrong_calls_are_refused():
    with pytest.raises(rlevo.RlevoError, match="3 fitness values, not 2"):
        population(3).tell([1, 2])
    with pytest.raises(rlevo.RlevoError, match="2 inputs"):
        population().ask()[0]([1, 2, 3])
    with pytest.raises(rlevo.RlevoError, match=r"Did you mean 'neat\.add_node'"):
        population(add_nodes=0.1)
    with pytest.raises(rlevo.RlevoError, match=r"100,?000"):
        population(10**9)
