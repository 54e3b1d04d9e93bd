"""Learners with a value per state: flat Q-learning, the hierarchies, and the optimum."""

import math

from rlevo.descriptions import Described
from rlevo.domain import Domain
from rlevo.domains.finite import FiniteDomain
from rlevo.errors import nearest
from rlevo.hierarchy.files import MAX_ACTIONS, MachineFile, TaskGraphFile
from rlevo.hierarchy.settings import MaxqSettings, OptionSettings, SubgoalSettings, TabularSettings
from rlevo.methods.contract import Family, Method
from rlevo.methods.families.fixed import FixedController
from rlevo.methods.families.td import TableLearning
from rlevo.methods.sections import CHOOSING, BudgetSettings, TestSettings
from rlevo.settings import Count, Real, Section, setting
from rlevo.td.settings import TdSettings

# A description's functions are called in Python for each of them.
MAX_OBSERVATIONS = 100_000


def _td_keys_but(*read: str) -> set[str]:
    return {f"td.{key}" for key in TdSettings.model_fields if key not in read}


class PaceSettings(Section):
    episodes: Count = setting(
        0, "over which scores are averaged for `steps_to_level`; 0: no such metric", ge=0
    )
    level: Real = setting(0.0, "the score at which the task counts as learned")

    def unread(self) -> set[str]:
        return set() if self.episodes else {"level"}


class TabularQ(TableLearning):
    module = "rlevo.methods.tabular.tabular_q"
    revision = 1

    tabular: TabularSettings
    pace: PaceSettings


class Hierarchy(Family):
    td: TdSettings
    tabular: TabularSettings
    pace: PaceSettings
    budget: BudgetSettings
    test: TestSettings

    def unread(self) -> set[str]:
        return CHOOSING | _td_keys_but("alpha", "anneal", "gamma", "epsilon")

    def episodes(self, domain: Domain) -> int:
        return self.budget.episodes

    def misfit(self, domain: Domain) -> str | None:
        spaces = domain.spaces()
        if not (spaces.levels and spaces.actions and spaces.actors == 1):
            return "it needs discrete observations and actions, and one actor"
        if math.prod(spaces.levels) > MAX_OBSERVATIONS:
            return f"the domain passes the limit of {MAX_OBSERVATIONS:,} different observations"
        if spaces.actions > MAX_ACTIONS:
            return f"the domain passes the limit of {MAX_ACTIONS} actions"
        return self.missing(domain)

    def missing(self, domain: Domain) -> str | None:
        """The description that it needs, if the domain has none."""
        return None


class HamQ(Hierarchy):
    module = "rlevo.methods.tabular.machines"
    revision = 1

    def missing(self, domain: Domain) -> str | None:
        has_one = isinstance(domain, Described) and domain.machine()
        return None if has_one else "the domain describes no machine"


class Options(Hierarchy):
    module = HamQ.module
    revision = HamQ.revision

    options: OptionSettings

    def missing(self, domain: Domain) -> str | None:
        has_some = isinstance(domain, Described) and domain.options()
        return None if has_some else "the domain describes no options; path-clustering finds some"


class Maxq(Hierarchy):
    module = "rlevo.methods.tabular.maxq"
    revision = 1

    maxq: MaxqSettings

    def unread(self) -> set[str]:
        return super().unread() | (set() if self.tabular.temperature else {"maxq.cooling"})

    def missing(self, domain: Domain) -> str | None:
        root = domain.task_graph() if isinstance(domain, Described) else None
        if root is None:
            return "the domain describes no task graph"
        names = root.task_names()
        for name, _ in self.maxq.cooling:
            if name not in names:
                return f"maxq.cooling: there is no task {name!r}. {nearest(name, names)}"
        return None


class PathClustering(Hierarchy):
    module = "rlevo.methods.tabular.path_clustering"
    revision = 1

    subgoals: SubgoalSettings


class MaxqOptions(PathClustering):
    module = "rlevo.methods.tabular.maxq_options"


class Optimal(FixedController):
    module = "rlevo.methods.tabular.optimal"
    revision = 1

    td: TdSettings

    def unread(self) -> set[str]:
        return CHOOSING | _td_keys_but("gamma")

    def misfit(self, domain: Domain) -> str | None:
        return None if isinstance(domain, FiniteDomain) else "it needs a table of all outcomes"


METHODS = {
    "tabular-q": Method(
        "Q-learning on a plain table", TabularQ, {"table.tilings": 1, "table.on_policy": False}
    ),
    "options": Method("SMDP Q-learning over the domain's options", Options),
    "ham-q": Method("Q-learning at the choice points of the domain's machine", HamQ),
    "maxq": Method("MAXQ-Q on the domain's task graph", Maxq),
    "path-clustering": Method("SMDP Q-learning over options that it discovers", PathClustering),
    "maxq-options": Method("MAXQ-Q with discovered options as subtasks", MaxqOptions),
    "optimal": Method("the best policy for the true states, by value iteration", Optimal),
}
POLICY_KINDS = {
    "machine": (MachineFile, "rlevo.methods.tabular.machines"),
    "task-graph": (TaskGraphFile, "rlevo.methods.tabular.maxq"),
}
