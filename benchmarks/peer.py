"""neat-python, set up as its documentation's examples are."""

from pathlib import Path

import neat

SECTIONS = {
    "NEAT": {
        "fitness_criterion": "max",
        "fitness_threshold": 0,
        "no_fitness_termination": True,
        "reset_on_extinction": False,
    },
    "DefaultGenome": {
        "num_hidden": 0,
        "feed_forward": True,
        "initial_connection": "full_direct",
        "activation_default": "sigmoid",
        "activation_options": "sigmoid",
        "activation_mutate_rate": 0,
        "aggregation_default": "sum",
        "aggregation_options": "sum",
        "aggregation_mutate_rate": 0,
        "compatibility_disjoint_coefficient": 1,
        "compatibility_weight_coefficient": 0.5,
        "conn_add_prob": 0.5,
        "conn_delete_prob": 0.5,
        "node_add_prob": 0.2,
        "node_delete_prob": 0.2,
        "enabled_default": True,
        "enabled_mutate_rate": 0.01,
    },
    "DefaultSpeciesSet": {"compatibility_threshold": 3},
    "DefaultStagnation": {
        "species_fitness_func": "max",
        "max_stagnation": 20,
        "species_elitism": 2,
    },
    "DefaultReproduction": {"elitism": 2, "survival_threshold": 0.2},
}
# Per gene: its initial mean and deviation, and the power, rate and replace rate of its mutation.
GENES = {
    "weight": (0, 1, 0.5, 0.8, 0.1),
    "bias": (0, 1, 0.5, 0.7, 0.1),
    "response": (1, 0, 0, 0, 0),
}
GENE_KEYS = ("init_mean", "init_stdev", "mutate_power", "mutate_rate", "replace_rate")


def neat_python_config(folder: Path, inputs: int, outputs: int, size: int) -> neat.Config:
    """Writes the file that neat-python needs to `folder`."""
    sections: dict[str, dict] = {name: dict(values) for name, values in SECTIONS.items()}
    sections["NEAT"]["pop_size"] = size
    genome = sections["DefaultGenome"]
    genome |= {"num_inputs": inputs, "num_outputs": outputs}
    for gene, values in GENES.items():
        genome |= {f"{gene}_{key}": value for key, value in zip(GENE_KEYS, values, strict=True)}
        genome |= {f"{gene}_min_value": -30, f"{gene}_max_value": 30}
    path = folder / "neat-python.ini"
    with path.open("w") as file:
        for name, values in sections.items():
            print(
                f"[{name}]",
                *(f"{key} = {value}" for key, value in values.items()),
                sep="\n",
                file=file,
            )
    parts = (
        neat.DefaultGenome,
        neat.DefaultReproduction,
        neat.DefaultSpeciesSet,
        neat.DefaultStagnation,
    )
    return neat.Config(*parts, str(path))
