"""Elevator dispatchers that do not learn."""

from typing import Literal

from pydantic import Field

from rlevo.domain import Domain
from rlevo.domains.elevators import Elevators
from rlevo.methods.contract import Method
from rlevo.methods.families.fixed import FixedController
from rlevo.settings import Section, setting
from rlevo.store.policies import PolicyFile

Rule = Literal["sector", "huff", "lqf"]


class DispatcherSettings(Section):
    rule: Rule = setting("huff", "which calls a car stops for")


class Dispatching(FixedController):
    module = "rlevo.methods.fixed.dispatchers"
    revision = 1

    dispatcher: DispatcherSettings

    def misfit(self, domain: Domain) -> str | None:
        if not isinstance(domain, Elevators):
            return "it dispatches elevators"
        if domain.view != "state":
            return "it reads where each car is, and so needs domain.view=state"
        return None


class DispatcherFile(PolicyFile):
    kind: Literal["dispatcher"] = "dispatcher"
    rule: Rule
    floors: int = Field(ge=3, le=1000)
    cars: int = Field(ge=1, le=1000)


def _dispatcher(rule: Rule, summary: str) -> Method:
    return Method(summary, Dispatching, {"dispatcher.rule": rule})


METHODS = {
    "sector": _dispatcher("sector", "each car serves a fixed zone of floors"),
    "huff": _dispatcher("huff", "an empty car goes to the highest unanswered floor"),
    "lqf": _dispatcher("lqf", "an empty car goes to the floor that has waited longest"),
}
POLICY_KINDS = {"dispatcher": (DispatcherFile, "rlevo.methods.fixed.dispatchers")}
