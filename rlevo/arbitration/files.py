"""The policy files of arbitration."""

import math
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from rlevo.arbitration.goals import MAX_ACTIONS, MAX_AGENTS, MAX_ROWS, MAX_STATES
from rlevo.arbitration.settings import TABLE_RULES, Rule
from rlevo.settings import Table
from rlevo.store.policies import NetworkFile, PolicyFile

Value = Annotated[float, Field(ge=-1e30, le=1e30)]
Temperature = Annotated[float, Field(ge=1e-6, le=1e6)]


class AgentFile(Table):
    name: str
    # Indices into the observation.
    sees: tuple[int, ...]
    # For a reward of 1. A row per state that it sees, with the last value changing fastest.
    q: list[list[Value]]


class _AgentsFile(PolicyFile):
    # How many values each part of the observation can take.
    levels: tuple[Annotated[int, Field(ge=1, le=MAX_ROWS)], ...] = Field(min_length=1)
    actions: int = Field(ge=1, le=MAX_ACTIONS)
    agents: list[AgentFile] = Field(max_length=MAX_AGENTS)
    agent_temperature: Temperature
    epsilon: float = Field(ge=0, le=1)
    # Each maps the observation, one-hot, to one value.
    networks: list[NetworkFile] = Field(default_factory=list)

    @model_validator(mode="after")
    def _fits_the_spaces(self) -> Self:
        if math.prod(self.levels) > MAX_STATES:
            raise ValueError(f"the limit is {MAX_STATES:,} states")
        for agent in self.agents:
            if not set(agent.sees) <= set(range(len(self.levels))):
                raise ValueError(f"the agent {agent.name!r} sees what is not observed")
            rows = math.prod(self.levels[each] for each in agent.sees)
            if len(agent.q) != rows or any(len(row) != self.actions for row in agent.q):
                raise ValueError(f"the agent {agent.name!r} needs {rows} x {self.actions} values")
        for network in self.networks:
            shape = (network.coding.inputs, network.outputs, network.recurrent, network.slope)
            if shape != (sum(self.levels), 1, False, self.networks[0].slope):
                raise ValueError("networks need an input per level, one output, and the same slope")
        return self


class ArbiterFile(_AgentsFile):
    kind: Literal["arbiter"] = "arbiter"
    rule: Rule
    # Per agent: its reward.
    scales: list[Annotated[float, Field(gt=0, le=1)]] = Field(min_length=1)
    # Per row of each agent in turn, if the rule has tables of W.
    w: list[Value] = Field(default_factory=list)

    @model_validator(mode="after")
    def _has_what_the_rule_needs(self) -> Self:
        needed = {
            "scales": len(self.agents),
            "w": sum(len(agent.q) for agent in self.agents) * (self.rule in TABLE_RULES),
            "networks": len(self.agents) * (self.rule == "w-learning-full"),
        }
        for name, count in needed.items():
            if len(getattr(self, name)) != count:
                raise ValueError(f"{name!r} must have {count} entries")
        return self


class SwitchFile(_AgentsFile):
    """A network per agent gives the value of obeying it. With no agents, one per action."""

    kind: Literal["switch"] = "switch"
    temperature: Temperature

    @model_validator(mode="after")
    def _has_a_network_per_choice(self) -> Self:
        if len(self.networks) != (len(self.agents) or self.actions):
            raise ValueError(f"'networks' must have {len(self.agents) or self.actions} entries")
        return self
