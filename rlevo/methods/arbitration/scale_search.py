"""The W-learning family: agents learn once, and a genetic algorithm searches their rewards."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rlevo.arbitration.agents import Agents, agent_files
from rlevo.arbitration.arbiter import Arbiter, learning_w, new_arbiter
from rlevo.arbitration.estimators import (
    Estimators,
    estimator_files,
    have_diverged,
    read_estimators,
)
from rlevo.arbitration.files import ArbiterFile
from rlevo.arbitration.genetic import first_generation, next_generation, ranking
from rlevo.arbitration.settings import TABLE_RULES
from rlevo.arbitration.w_tables import W_ENTRY, WTable, new_w_tables
from rlevo.domain import Domain, World
from rlevo.lanes import Floats
from rlevo.methods.arbitration.agent_training import (
    goals_of,
    played,
    split,
    trained_agents,
    trained_w_networks,
)
from rlevo.methods.arbitration.policies import tested
from rlevo.methods.arena import Arena, new_round
from rlevo.methods.contract import Outcome, Progress, Work
from rlevo.methods.families.arbitration import ScaleSearch
from rlevo.methods.log import Log
from rlevo.methods.selection import new_selection
from rlevo.store.checkpoints import Snapshot
from rlevo.streams import Purpose, key


class Members(NamedTuple):
    """Sets of reward scales, each with the W that it learned and its score in its test."""

    scales: Floats
    w: WTable
    fitness: NDArray[np.float64]

    def only(self, chosen: NDArray[np.intp]) -> "Members":
        return Members(self.scales[chosen], self.w[chosen], self.fitness[chosen])

    def best(self, count: int) -> "Members":
        return self.only(ranking(self.fitness)[:count])

    def snapshot(self, name: str) -> Snapshot:
        return {f"{name}_{field}": values for field, values in self._asdict().items()}

    @classmethod
    def restored(cls, saved: Snapshot, name: str) -> "Members":
        scales, w, fitness = (saved[f"{name}_{field}"] for field in cls._fields)
        return cls(scales, w.astype(W_ENTRY), fitness)


def run(domain: Domain, settings: ScaleSearch, seed: int, saved: Snapshot | None) -> Work[Outcome]:
    arena, arbitration = Arena(domain, seed), settings.arbitration
    agents, steps = yield from trained_agents(arena, settings.agents)
    estimators = read_estimators([], arena.spaces.levels)
    if arbitration.rule == "w-learning-full":
        estimators, w_steps = yield from trained_w_networks(
            arena, agents, settings.agents, arbitration.w_steps, settings.replay
        )
        steps += w_steps
        if have_diverged(estimators):
            return Outcome({"episodes": 0, "steps": steps}, status="diverged")
    search = _Search(arena, settings, agents, estimators)
    latest, record = yield from search.evolve(steps, saved)
    winner = (yield from search.retested(latest)) if settings.search.finalists else record
    policy = search.policy(winner)
    metrics = yield from tested(arena, policy, settings.test.episodes)
    metrics["best_test"] = float(record.fitness[0])
    metrics["selection_bias"] = metrics["best_test"] - metrics["test_score"]
    metrics |= {f"scale_{name}": r for name, r in zip(agents.names, policy.scales, strict=True)}
    return Outcome(search.log.metrics() | metrics, search.log.curve(), policy)


class _Search:
    def __init__(
        self, arena: Arena, settings: ScaleSearch, agents: Agents, estimators: Estimators
    ) -> None:
        self.arena = arena
        self.settings = settings
        self.agents = agents
        self.estimators = estimators
        self.log = Log()
        self.test_world = goals_of(arena).stretch(
            -(-goals_of(arena).steps // settings.search.parts)
        )

    def evolve(self, earlier_steps: int, saved: Snapshot | None) -> Work[tuple[Members, Members]]:
        """The last generation, and the member with the best test of all."""
        search, log = self.settings.search, self.log
        if saved:
            log.restore(saved)
            latest, record = Members.restored(saved, "latest"), Members.restored(saved, "record")
        for generation in range(log.entries, search.generations):
            breeding = np.random.default_rng(
                key(self.arena.seed, Purpose.BREEDING, generation) % 2**64
            )
            if generation:
                scales = next_generation(latest.scales, latest.fitness, search, breeding)
            else:
                scales = first_generation(len(self.agents.names), search, breeding)
            w, w_steps = yield from self._learn_w(scales, generation, breeding)
            fitness, steps = yield from self._test(scales, w, generation)
            latest = Members(scales, w, fitness)
            if not generation or fitness.max() > record.fitness[0]:
                record = latest.best(1)
            steps += w_steps + (0 if generation else earlier_steps)
            score = float(fitness.mean())
            log.add(len(scales) * search.parts, steps, score=score, best_test=record.fitness[0])
            snapshot = log.snapshot() | latest.snapshot("latest") | record.snapshot("record")
            yield Progress(log.entries / search.generations, score, snapshot=snapshot.copy)
        return latest, record

    def retested(self, members: Members) -> Work[Members]:
        """The best of the leaders on further tests, which they share."""
        search, validation = self.settings.search, key(self.arena.seed, Purpose.VALIDATION)
        scales, w, _ = members.best(search.finalists)
        player = self._arbiter(scales, w)
        means = yield from self.arena.judge(player, len(scales), search.final_tests, validation)
        return Members(scales, w, means).best(1)

    def policy(self, winner: Members) -> ArbiterFile:
        spaces, settings = self.arena.spaces, self.settings
        return ArbiterFile(
            levels=spaces.levels,
            actions=spaces.actions,
            agents=agent_files(self.agents, goals_of(self.arena).goals(), spaces.actions),
            agent_temperature=settings.agents.temperature,
            epsilon=settings.arbitration.epsilon,
            networks=estimator_files(self.estimators, settings.replay),
            rule=settings.arbitration.rule,
            scales=winner.scales[0].tolist(),
            w=winner.w["w"][0].tolist(),
        )

    def _arbiter(self, scales: Floats, w: WTable) -> Arbiter:
        rule, epsilon = self.settings.arbitration.rule, self.settings.arbitration.epsilon
        return new_arbiter(self.agents, rule, epsilon, scales, w, self.estimators)

    def _learn_w(
        self, scales: Floats, generation: int, breeding: np.random.Generator
    ) -> Work[tuple[WTable, int]]:
        """Each member's W, if the rule has any, and the steps that all took."""
        settings, members = self.settings, len(scales)
        if settings.arbitration.rule not in TABLE_RULES:
            return np.zeros((members, 0), W_ENTRY), 0
        w = new_w_tables(members, self.agents, breeding)
        world, each, _ = split(self.arena, settings.arbitration.w_steps, settings.agents.stretch)
        learner = learning_w(self._arbiter(scales, w), world.rewards, settings.agents.gamma)
        _, steps = yield from self._play(learner, world, each, Purpose.FURTHER_TRAINING, generation)
        return w, steps

    def _test(
        self, scales: Floats, w: WTable, generation: int
    ) -> Work[tuple[NDArray[np.float64], int]]:
        player, parts = self._arbiter(scales, w), self.settings.search.parts
        return self._play(player, self.test_world, parts, Purpose.TRAINING, generation)

    def _play(
        self, player: Arbiter, world: World, episodes: int, purpose: Purpose, generation: int
    ) -> Work[tuple[NDArray[np.float64], int]]:
        """So many episodes for each member. Gives their mean scores, and the steps of all."""
        search, members = self.settings.search, len(player.scales)
        stage = key(self.arena.seed, purpose, generation)
        round_ = new_round(new_selection(members), members * episodes, stage, shared=search.shared)
        yield from played(self.arena, player, round_, world, generation / search.generations)
        return round_.selection.tallies["mean"], int(round_.state["steps"])
