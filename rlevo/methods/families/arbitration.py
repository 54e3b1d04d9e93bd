"""Action selection among agents that each have a goal of their own (Humphrys 1997)."""

import math

from rlevo.arbitration.files import ArbiterFile, SwitchFile
from rlevo.arbitration.goals import MAX_ACTIONS, MAX_AGENTS, MAX_ROWS, MAX_STATES, ManyGoals
from rlevo.arbitration.settings import (
    MAX_SAVED_STEPS,
    AgentSettings,
    ArbitrationSettings,
    ReplaySettings,
    SearchSettings,
    SwitchSettings,
    TrialSettings,
)
from rlevo.domain import Domain
from rlevo.methods.contract import Family, Method
from rlevo.methods.sections import CHOOSING, MAX_EPISODES, TestSettings


class _AmongAgents(Family):
    agents: AgentSettings
    replay: ReplaySettings
    test: TestSettings

    def misfit(self, domain: Domain) -> str | None:
        spaces = domain.spaces()
        if not isinstance(domain, ManyGoals):
            return "it needs a domain with several goals, each with a reward of its own"
        if spaces.actors > 1 or not (spaces.levels and spaces.actions) or any(spaces.low):
            return "it needs one actor, discrete actions, and discrete observations from 0"
        views = domain.goals().values()
        if not 0 < len(views) <= MAX_AGENTS or spaces.actions > MAX_ACTIONS:
            return f"it takes 1 to {MAX_AGENTS} goals, and at most {MAX_ACTIONS} actions"
        rows = sum(math.prod(spaces.levels[each] for each in view) for view in views)
        if rows > MAX_ROWS or math.prod(spaces.levels) > MAX_STATES:
            return f"the limits are {MAX_ROWS:,} states of all agents, and {MAX_STATES:,} in all"
        return None


class ScaleSearch(_AmongAgents):
    module = "rlevo.methods.arbitration.scale_search"
    revision = 1

    arbitration: ArbitrationSettings
    search: SearchSettings

    def unread(self) -> set[str]:
        return CHOOSING | (set() if self.arbitration.rule == "w-learning-full" else {"replay"})

    def misfit(self, domain: Domain) -> str | None:
        search = self.search
        if max(search.elite + 1, search.finalists) > search.population:
            return "search.population must be above search.elite, and at least search.finalists"
        stretches = self.arbitration.w_steps / self.agents.stretch
        if "w_steps" in self.arbitration.read() and search.population * stretches > MAX_EPISODES:
            return f"a generation would pass {MAX_EPISODES:,} episodes; raise agents.stretch"
        return super().misfit(domain)

    def episodes(self, domain: Domain) -> int:
        return self.search.generations * self.search.population * self.search.parts


class ReplayLearning(_AmongAgents):
    module = "rlevo.methods.arbitration.replay_learning"
    revision = 1

    switch: SwitchSettings
    trials: TrialSettings

    def unread(self) -> set[str]:
        return CHOOSING | (set() if self.switch.agents else {"agents"})

    def misfit(self, domain: Domain) -> str | None:
        if isinstance(domain, ManyGoals) and self.switch.agents > len(domain.goals()):
            return f"switch.agents is above the domain's {len(domain.goals())} goals"
        if min(self.trials.remembered, self.trials.count) * self.trials.steps > MAX_SAVED_STEPS:
            return f"the limit is {MAX_SAVED_STEPS:,} saved steps; lower trials.remembered"
        return super().misfit(domain)

    def episodes(self, domain: Domain) -> int:
        return self.trials.count


def _search(rule: str, summary: str, bundle: dict[str, int] | None = None) -> dict[str, Method]:
    return {rule: Method(summary, ScaleSearch, {"arbitration.rule": rule} | (bundle or {}))}


METHODS = {
    "replay-q": Method("Q-learning with a network per action, and replay", ReplayLearning),
    "hierarchical-q": Method(
        "a switch learns which agent to obey", ReplayLearning, {"switch.agents": 5}
    ),
    **_search("w-learning", "agents learn what they lose if not obeyed; the highest wins"),
    **_search(
        "w-learning-full",
        "W-learning with networks that see the whole state",
        {"arbitration.w_steps": 30_000, "replay.passes": 10},
    ),
    **_search("w=q", "the agent with the highest Q wins"),
    **_search("negotiated-w", "agents take the lead in turn, each with more to lose"),
    **_search("collective-happiness", "the action with the highest sum of the agents' Q"),
    **_search("least-worst-unhappiness", "the action whose worst loss to an agent is least"),
    **_search("collective-w", "agents learn what they cost the others; the lowest wins"),
}
POLICY_KINDS = {
    "arbiter": (ArbiterFile, "rlevo.methods.arbitration.policies"),
    "switch": (SwitchFile, "rlevo.methods.arbitration.policies"),
}
