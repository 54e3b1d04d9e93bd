"""What TD learning on networks and on tables have in common."""

from rlevo.jit import Record, inline


@inline
def learning_rate(rule: Record, episodes_played: int) -> float:
    if rule.anneal == 0:
        return rule.alpha
    return rule.alpha * max(0.0, 1 - episodes_played / rule.anneal)


@inline
def td_target(rule: Record, reward: float, discount: float, next_output: float) -> float:
    """(r + gamma Q') / c, where Q' = c * next_output (Whiteson and Stone 2006, Algorithm 3)."""
    return reward / rule.scale + rule.gamma * discount * next_output
