"""Between lists of links and policy files."""

import numpy as np

from rlevo.networks.links import Links, Shape, first_hidden, new_links
from rlevo.store.policies import Coding, Decoding, NetworkFile


def network_file(links: Links, shape: Shape, coding: Coding, decoding: Decoding) -> NetworkFile:
    links = links[links["enabled"]]
    # Hidden nodes are numbered again without gaps.
    ends = np.stack((links["source"], links["target"]))
    is_hidden = ends >= first_hidden(shape)
    ends[is_hidden] = first_hidden(shape) + np.unique(ends[is_hidden], return_inverse=True)[1]
    # The shortest decimals that give the same float32.
    weights = [float(str(weight)) for weight in links["weight"]]
    return NetworkFile(
        coding=coding,
        decoding=decoding,
        outputs=shape.outputs,
        slope=shape.slope,
        recurrent=shape.recurrent,
        links=list(zip(*ends.tolist(), weights, strict=True)),
    )


def read_network(file: NetworkFile) -> tuple[Links, Shape]:
    links = new_links(*np.array(file.links).reshape(-1, 3).T)
    return links, Shape(file.coding.inputs, file.outputs, file.slope, file.recurrent)
