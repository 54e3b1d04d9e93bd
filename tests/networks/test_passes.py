import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit

from rlevo.jit import kernel
from rlevo.lanes import LANES, aligned_zeros, load, padded, sigmoid, store
from rlevo.networks.bank import INPUTS_AT, count_readers, network_of, new_frames
from rlevo.networks.calling import networks
from rlevo.networks.decoding import decode
from rlevo.networks.links import Shape, joined, new_links
from rlevo.networks.passes import add_gradient, backward, forward
from tests.networks.twin import output_sums, random_links, recurrent_outputs

pytestmark = pytest.mark.kernels

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=100)
# Sizes on both sides of the blocks of 16 in which nodes are held, and of the 64 output bits.
sizes = st.sampled_from([1, 2, 3, 15, 16, 17, 35, 70])


@st.composite
def populations(draw, recurrent=False):
    shape = Shape(draw(sizes), draw(sizes), draw(st.sampled_from([1.0, 2.0])), recurrent)
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    members = st.tuples(st.just(0) | sizes, st.sampled_from([0, 1, 5, 30, 100, 300]))
    lists = [
        random_links(random, shape, *each)
        for each in draw(st.lists(members, min_size=3, max_size=3))
    ]
    return shape, lists, random.uniform(-1, 1, (4, shape.inputs)).astype(np.float32)


@kernel
def _sigmoids(sums, slope, values):
    for start in range(0, len(sums), LANES):
        store(values, start, sigmoid(load(sums, start), slope))


@kernel
def _gradient(bank, member, frame, output, blame, into):
    network = network_of(bank, member)
    forward(network, frame)
    backward(network, frame, output, blame)
    add_gradient(network, frame, output, blame, 1.0, into)


def sigmoids(sums, slope):
    sums = np.resize(np.array(sums, np.float32), padded(len(sums)))
    values = np.empty_like(sums)
    _sigmoids(sums, slope, values)
    return sums.astype(float), values


@pytest.mark.parametrize("slope", [1.0, 4.9])
def test_the_sigmoid_is_right_to_float32(slope):
    sums, values = sigmoids(np.linspace(-25, 25, 100_001) / slope, slope)
    np.testing.assert_allclose(values, expit(slope * sums), rtol=4e-6)


def test_the_sigmoid_is_right_halfway_between_powers_of_two():
    slope = math.log(2)
    sums, values = sigmoids(np.arange(-32, 32) + 0.5, slope)
    np.testing.assert_allclose(values, expit(slope * sums), rtol=4e-6)


def test_the_sigmoid_saturates():
    sums, values = sigmoids([-1e30, -1e9, -200, -30, 0, 30, 200, 1e9, 1e30], 4.9)
    np.testing.assert_allclose(values, expit(sums * 4.9), atol=1e-11)


@seeded
@given(populations())
def test_a_network_computes_what_its_genome_says(population):
    shape, lists, rows = population
    for links, network in zip(lists, networks(joined(lists), shape), strict=True):
        expected = [expit(shape.slope * output_sums(links, shape, row)) for row in rows]
        np.testing.assert_allclose(network(rows), expected, atol=2e-5)


@seeded
@given(populations(recurrent=True))
def test_a_recurrent_network_reads_its_nodes_a_step_late_until_reset(population):
    shape, lists, rows = population
    for links, network in zip(lists, networks(joined(lists), shape), strict=True):
        expected = list(recurrent_outputs(links, shape, rows))
        for _ in range(2):
            np.testing.assert_allclose([network(row) for row in rows], expected, atol=2e-5)
            network.reset()


@settings(seeded, max_examples=60)
@given(populations(), st.integers(0, 1000))
def test_gradients_match_finite_differences(population, seed):
    shape, lists, rows = population
    genomes, random = joined(lists), np.random.default_rng(seed)
    bank = decode(genomes, shape)
    frame, blame = new_frames(bank, 1)[0], aligned_zeros(bank.layout.width)
    frame[INPUTS_AT : INPUTS_AT + shape.inputs] = rows[0]
    for member, links in enumerate(lists):
        output, into = int(random.integers(shape.outputs)), np.zeros_like(bank.weights)
        _gradient(bank, member, frame, output, blame, into)
        homes = bank.homes[genomes.starts[member] : genomes.starts[member + 1]]
        places = homes[homes >= 0] - bank.extents[member]["first_row"] * LANES
        gradient = np.zeros(len(links))
        gradient[homes >= 0] = into[places]
        assert not np.delete(into, places).any(), "a link that is not in the genome would learn"
        for direction in random.normal(size=(3, len(links))):
            above, below = (
                output_sums(links, shape, rows[0], links["weight"] + step * direction)[output]
                for step in (1e-6, -1e-6)
            )
            assert gradient @ direction == pytest.approx((above - below) / 2e-6, abs=1e-4, rel=1e-4)


def test_nodes_fed_by_the_bias_alone_or_by_nothing_and_an_output_without_links():
    # Input 0, bias 1, outputs 2 to 4, and hidden nodes: 5 is fed by the bias, and 6 by nothing.
    links = new_links([1, 5, 6], [5, 2, 3], [2, 3, 4])
    (network,) = networks(joined([links]), Shape(1, 3, 1.0, False))
    assert network([9]) == pytest.approx([expit(3 * expit(2)), expit(4 * 0.5), 0.5], abs=1e-6)


def test_parts_that_reach_no_output_are_not_counted():
    # Inputs 0 to 2, bias 3, output 4. Node 5 leads nowhere, and the link from input 2 is disabled.
    links = new_links([0, 6, 1, 2], [6, 4, 5, 4], 1)
    links["enabled"][3] = False
    bank = decode(joined([links]), Shape(3, 1, 1.0, False))
    assert bank.extents[["nodes", "links"]].tolist() == [(2, 2)]
    readers = np.zeros(3, np.int64)
    count_readers(bank, np.arange(3), readers, np.full(3, -1))
    assert readers.tolist() == [1, 0, 0]


def test_a_network_that_reads_two_bins_of_a_value_counts_once():
    # Inputs 0 and 1 are bins of the first value, and input 2 is the second value.
    both, last = new_links([0, 1], [4, 4], 1), new_links([1, 2], [4, 4], 1)
    bank = decode(joined([both, last]), Shape(3, 1, 1.0, False))
    readers = np.zeros(2, np.int64)
    count_readers(bank, np.array([0, 0, 1]), readers, np.full(2, -1))
    assert readers.tolist() == [2, 1]
