"""The best evolved network of each condition."""

from collections.abc import Iterator

from rlevo.analysis.conditions import finished_seeds, sample
from rlevo.analysis.curves import has_column
from rlevo.analysis.figures.canvas import Drawing, captioned
from rlevo.analysis.figures.network import KEY, draw_network, hidden_nodes
from rlevo.analysis.figures.series import Results
from rlevo.analysis.text import counted
from rlevo.store.files import read_json
from rlevo.store.folders import RunFiles
from rlevo.store.policies import AnyPolicy, NetworkFile

CHAMPION = "champion-"


def champions(results: Results) -> Iterator[Drawing]:
    for series in results.series:
        condition = series.condition
        # Only evolution records the size of its networks.
        if not any(has_column(curve, "links") for curve in series.finished):
            continue
        seeds = [
            seed for seed in finished_seeds(condition) if condition.files(seed).policy.exists()
        ]
        scores = sample(condition, "test_score")
        seed = max(seeds, key=lambda seed: scores.get(seed, float("-inf")), default=None)
        if seed is None or not (network := _read_network(condition.files(seed))):
            continue
        # The reference results keep only the best run's policy.
        runs = len(scores if scores.get(seed) == max(scores.values(), default=0) else seeds)
        choice = f", the best test_score of {counted(runs, 'run')}" if seed in scores else ""
        caption = (
            f"Seed {seed}{choice}: {counted(len(hidden_nodes(network)), 'hidden node')}, "
            f"{counted(len(network.links), 'link')}. {KEY[network.recurrent]}"
        )
        name = CHAMPION + condition.folder.resolve().name
        yield captioned(name, draw_network(network), f"Champion of {series.label}", caption)


def _read_network(files: RunFiles) -> NetworkFile | None:
    if read_json(files.policy, AnyPolicy, files.way_on).kind != "network":
        return None
    return read_json(files.policy, NetworkFile, files.way_on)
