"""One colour per method, from the colour-blind safe schemes of Okabe and Ito, and of Paul Tol."""

import itertools

# Methods that share a colour never meet in a built-in experiment.
METHODS_BY_COLOUR = {
    "#0072B2": ("neat", "w-learning", "maxq", "td", "lspi", "gp"),
    "#D55E00": ("neat+q", "fs-neat", "negotiated-w", "options", "residual-gradient", "gaussian"),
    "#009E73": ("q-learning", "averager", "uniform"),
    "#CC79A7": ("softmax-neat", "hierarchical-q", "ham-q"),
    "#E69F00": ("softmax-neat+q", "collective-w", "path-clustering"),
    "#56B4E9": ("epsilon-greedy-neat", "w-learning-full"),
    "#332288": ("interval-neat", "w=q"),
    "#882255": ("lamarckian-neat+q", "collective-happiness"),
    "#999933": ("replay-neat+q", "least-worst-unhappiness"),
    "#000000": ("hindsight", "hand-coded", "huff"),
    "#AA4499": ("lp", "fitted-q", "lqf"),
    "#663333": ("insertion", "sarsa-cmac"),
    "#44AA99": ("c-mu", "sector"),
    "#EE6677": ("fifo",),
    "#888888": ("random",),
}
BUILT_IN = {method: colour for colour, names in METHODS_BY_COLOUR.items() for method in names}


def colours(methods: list[str]) -> dict[str, str]:
    """For all of an experiment's methods, run or not. Unknown ones take the colours left over."""
    taken = {BUILT_IN.get(method) for method in methods}
    spare = itertools.cycle(sorted(METHODS_BY_COLOUR, key=lambda colour: colour in taken))
    return {method: BUILT_IN.get(method) or next(spare) for method in dict.fromkeys(methods)}
