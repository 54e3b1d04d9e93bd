"""Networks the slow and obvious way, in float64."""

import functools

import numpy as np
from scipy.special import expit

from rlevo.networks.links import first_hidden, new_links


def outputs_of(shape):
    return range(shape.inputs + 1, first_hidden(shape))


def _incoming(links, weights):
    incoming = {}
    for link, weight in zip(links.tolist(), weights, strict=True):
        source, target, _, _, enabled = link
        if enabled:
            incoming.setdefault(target, []).append((source, float(weight)))
    return incoming


def output_sums(links, shape, inputs, weights=None):
    """Of a feed-forward network."""
    incoming = _incoming(links, links["weight"] if weights is None else weights)
    given = [*map(float, inputs), 1.0]

    def value(node):
        return given[node] if node < len(given) else expit(shape.slope * total(node))

    @functools.cache
    def total(node):
        return sum(weight * value(source) for source, weight in incoming.get(node, []))

    return np.array([total(node) for node in outputs_of(shape)], float)


def recurrent_outputs(links, shape, rows):
    incoming = _incoming(links, links["weight"])
    nodes = {*outputs_of(shape), *links["target"].tolist(), *links["source"].tolist()}
    values = {}
    for row in rows:
        before = values | dict(enumerate([*map(float, row), 1.0]))
        values = {
            node: expit(shape.slope * sum(w * before.get(s, 0) for s, w in incoming.get(node, [])))
            for node in nodes
        }
        yield [values[node] for node in outputs_of(shape)]


def random_links(random, shape, hidden, count):
    """Any topology: some links are disabled, outputs feed nodes, and nodes are left dangling."""
    hidden_nodes = first_hidden(shape) + random.choice(3 * hidden + 1, hidden, replace=False)
    nodes = random.permutation([*outputs_of(shape), *hidden_nodes]).tolist()
    pairs = [
        (source, target)
        for place, target in enumerate(nodes)
        for source in [*range(shape.inputs + 1), *(nodes if shape.recurrent else nodes[:place])]
    ]
    chosen = np.array(pairs)[random.permutation(len(pairs))[:count]]
    links = new_links(*chosen.T, random.uniform(-1.5, 1.5, len(chosen)))
    links["enabled"] = random.random(len(links)) < 0.85
    return links
