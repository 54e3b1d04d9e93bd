"""The `neat.*` settings."""

from typing import Literal

from rlevo.settings import Count, Real, Section, probability, setting

MAX_POPULATION = 100_000
MAX_LINKS = 50_000_000


class NeatSettings(Section):
    """The defaults are for users' tasks. The published values are in experiments/parts/."""

    wiring: Literal["full", "single", "layered", "random"] = setting(
        "full",
        "first networks: every input to every output, one link (FS-NEAT), "
        "a full hidden layer as well, or random hidden nodes as well",
    )
    hidden: Count = setting(
        10, "hidden nodes of a layered wiring; most of a random one", ge=1, le=1000
    )
    initial_weight: Real = setting(3.0, "new weights are uniform within this", gt=0, le=1e6)
    max_weight: Real = setting(5.0, "mutated weights are clipped to this", gt=0, le=1e6)

    add_node: Real = probability(0.05, "chance that a mutation splits a link with a new node")
    split_oldest_below: Count = setting(
        15, "a genome with fewer links splits its oldest first, and so grows wide, not deep", ge=0
    )
    bias_new_nodes: bool = setting(True, "a new node also gets a link from the bias")
    add_link: Real = probability(0.3, "chance, otherwise, that it adds a link")
    link_tries: Count = setting(50, "pairs of nodes tried for a new link", ge=1, le=10_000)
    cycle: Real = probability(0.2, "chance that a recurrent network's new link closes a cycle")
    mutate_weights: Real = probability(1.0, "chance, otherwise, that it changes the weights")
    weight_power: Real = setting(2.5, "a weight changes by up to this", gt=0, le=1e6)
    weight_scheme: Literal["paper", "stanley-code"] = setting(
        "paper", "how weights are picked: by `perturb` and `redraw`, or as in Stanley's program"
    )
    perturb: Real = probability(0.4, "chance that a weight is moved")
    redraw: Real = probability(0.03, "chance that a weight is drawn anew instead")

    mutate_only: Real = probability(0.3, "chance that a child has one parent")
    mate_only: Real = probability(0.0, "chance that a crossover is not mutated")
    averaging: Real = probability(0.1, "chance that a crossover averages matching weights")
    interspecies: Real = probability(0.001, "chance that a mate is from another species")
    stay_disabled: Real = probability(0.65, "chance that a link disabled in a parent stays so")
    survival: Real = setting(0.1, "share of a species that may breed", gt=0, le=1)
    elite_above: Count = setting(5, "a species with more offspring keeps its best", ge=0)

    excess: Real = setting(1.0, "distance per excess link (c1)", ge=0)
    disjoint: Real = setting(1.0, "distance per disjoint link (c2)", ge=0)
    weight_distance: Real = setting(0.4, "distance per mean weight difference (c3)", ge=0)
    normalise_distance: bool = setting(False, "divide c1 and c2 by the length, from 20 links up")
    threshold: Real = setting(3.0, "distance within which a genome joins a species", gt=0)
    target_species: Count = setting(5, "the threshold moves toward this many; 0: it stays", ge=0)
    threshold_step: Real = setting(0.3, "by this much a generation, and no lower than it", gt=0)
    stagnation: Count = setting(
        15, "generations without progress that make a species stagnant", ge=1
    )
    stagnant_share: Real = probability(0.0, "share of its offspring that a stagnant species keeps")
    population_stagnation: Count = setting(
        20, "generations without any progress after which only the best two species breed", ge=1
    )

    def unread(self) -> set[str]:
        keys = set() if self.wiring in ("layered", "random") else {"hidden"}
        keys |= set() if self.weight_scheme == "paper" else {"perturb", "redraw"}
        return keys | (set() if self.target_species else {"threshold_step"})

    def too_large(self, inputs: int, outputs: int, size: int) -> str | None:
        links = (inputs + 1) * outputs
        if "hidden" not in self.unread():
            links += (inputs + 1 + outputs) * self.hidden
        links = max(links, size) if self.wiring == "single" else links * size
        if links > MAX_LINKS:
            return f"the population would start with {links:,} links; the limit is {MAX_LINKS:,}"
        return None
