"""Single TD learners."""

from rlevo.domain import Domain, Spaces
from rlevo.methods.contract import Family, Method
from rlevo.methods.sections import (
    CHOOSING,
    NEEDS_DISCRETE,
    BudgetSettings,
    NetworkSettings,
    TableSettings,
    TestSettings,
)
from rlevo.store.policies import TableFile, count_tiles
from rlevo.td.settings import TdSettings

MAX_TABLE = 100_000_000
MAX_NETWORK = 5_000_000


class _TdLearning(Family):
    td: TdSettings
    budget: BudgetSettings
    test: TestSettings

    def misfit(self, domain: Domain) -> str | None:
        return NEEDS_DISCRETE if domain.spaces().controls else None

    def episodes(self, domain: Domain) -> int:
        return self.budget.episodes


class QLearning(_TdLearning):
    module = "rlevo.methods.q_learning"
    revision = 1

    network: NetworkSettings

    def unread(self) -> set[str]:
        unread = {"network.recurrent", "test.candidates"}
        return unread | (set() if self.test.copies else {"test.validation"})

    def misfit(self, domain: Domain) -> str | None:
        spaces = domain.spaces()
        inputs = sum(spaces.bins(self.network.bins or 1))
        if (inputs + spaces.outputs) * self.network.hidden > MAX_NETWORK:
            return f"its network would pass the limit of {MAX_NETWORK:,} links"
        return super().misfit(domain)


class TableLearning(_TdLearning):
    module = "rlevo.methods.tables"
    revision = 1

    table: TableSettings

    def unread(self) -> set[str]:
        of_networks = ("scale", "normalise", "temperature", "cooling", "max_error")
        return {*CHOOSING, *(f"td.{key}" for key in of_networks)}

    def tilings(self, spaces: Spaces) -> int:
        """Shifted grids would all cut discrete values in the same places."""
        return 1 if spaces.levels else self.table.tilings

    def misfit(self, domain: Domain) -> str | None:
        spaces = domain.spaces()
        if spaces.actors > 1:
            return "a table serves one actor"
        tiles = count_tiles(spaces.bins(self.table.bins), self.tilings(spaces))
        if tiles * spaces.outputs > MAX_TABLE:
            way_on = "" if spaces.levels else "; lower table.bins"
            return f"its table would pass the limit of {MAX_TABLE:,} values{way_on}"
        return super().misfit(domain)


METHODS = {
    "q-learning": Method("Q-learning on a hand-designed network", QLearning),
    "sarsa-cmac": Method("Sarsa on overlapping grids of tiles", TableLearning),
}
POLICY_KINDS = {"table": (TableFile, "rlevo.methods.tables")}
