"""The one evolution loop. FS-NEAT, NEAT+Q, on-line selection and replay are its settings."""

import numpy as np

from rlevo.domain import Domain
from rlevo.methods.arena import UNLIMITED, Arena, Round, mean_score, new_round
from rlevo.methods.candidates import Candidate, Candidates, candidate
from rlevo.methods.casting import Casting
from rlevo.methods.contract import Outcome, Progress, Work, cores
from rlevo.methods.crew import Crew
from rlevo.methods.families.evolution import Evolution
from rlevo.methods.log import Log
from rlevo.methods.selection import new_selection
from rlevo.neat.engine import Fitness, Neat
from rlevo.networks.bank import with_learned_weights
from rlevo.networks.links import Genomes, joined
from rlevo.store.checkpoints import Snapshot
from rlevo.streams import Purpose, key
from rlevo.td import journal
from rlevo.td.network_player import NetworkPlayer, replay
from rlevo.td.settings import FROZEN


def run(domain: Domain, settings: Evolution, seed: int, saved: Snapshot | None) -> Work[Outcome]:
    loop = Loop(domain, settings, seed)
    champion = yield from loop.evolve(saved)
    if champion is None:
        return loop.log.diverged()
    links = champion.learned
    sizes = loop.casting.sizes(loop.casting.frozen(joined([links])).bank)
    metrics = {"generations": loop.log.entries, **sizes}
    if domain.can_be_solved():
        metrics["solved"] = int(loop.solved)
    return (yield from loop.casting.outcome(links, loop.log, settings.test.episodes, **metrics))


class Loop:
    def __init__(self, domain: Domain, settings: Evolution, seed: int) -> None:
        self.settings = settings
        self.arena = Arena(domain, seed)
        temperature = settings.evolution.temperature * self.arena.spaces.reward_unit
        self.evolution = settings.evolution.model_copy(update={"temperature": temperature})
        self.learns = self.evolution.learning != "none"
        self.casting = Casting(self.arena, settings.network, settings.td if self.learns else FROZEN)
        self.neat = Neat(settings.neat, self.casting.shape, self.evolution.population, seed)
        self.log = Log()
        self.candidates = Candidates(settings.test.candidates)
        self.journal = journal.new_journal(self.arena.port, 0)
        self.max_steps = settings.budget.steps or UNLIMITED
        self.solved = False
        # In each of these cases, what an episode does depends on other networks' episodes.
        is_serial = self.evolution.selection != "off-line" or self.evolution.replay
        # A solution ends a round at one exact episode, and a user's world may keep state.
        is_alone = is_serial or domain.can_be_solved() or domain.is_own
        has_help = cores.get() > 1 or domain.plays_in_pairs
        self.crew = Crew(self.arena, cores.get()) if has_help and not is_alone else None

    def evolve(self, saved: Snapshot | None) -> Work[Candidate | None]:
        """Returns the final champion, or None if a whole generation diverged."""
        if saved:
            self._restore(saved)
        while True:
            born = self.neat.genomes
            round_, learned = yield from self._live(born)
            fitness = _fitness(round_, learned)
            if not np.isfinite(fitness).any():
                return None
            solver = round_.state["solver"]
            is_last = (
                self.log.entries == self.evolution.generations or self.log.steps >= self.max_steps
            )
            if solver < 0 and (not is_last or self.arena.domain.examines()):
                solver = self._breed(fitness, learned)
            if solver >= 0 and np.isfinite(fitness[solver]):
                self.solved = True
                return candidate(solver, fitness, born, learned)
            if is_last:
                # A budget may end after a few episodes, played by copies of earlier champions.
                unplayed = round_.selection.tallies["count"] == 0
                fitness[unplayed] = fitness[np.isfinite(fitness)].min()
                return (
                    yield from self._validate(self.candidates.with_last(fitness, born, learned))
                )
            self.candidates.add_champion(candidate(int(fitness.argmax()), fitness, born, learned))
            yield Progress(self._done(0), mean_score(round_), snapshot=self._snapshot)

    def _live(self, born: Genomes) -> Work[tuple[Round, Genomes]]:
        """Play one generation's episodes, and log them."""
        steps_left = self.max_steps - self.log.steps
        # Only a single arena can stop exactly where the budget ends. It takes over when fewer than
        # two average generations are left, and plays a round again if a crew reached the end.
        may_end = steps_left * max(self.log.entries, 1) < 2 * self.log.steps
        crew = None if may_end else self.crew
        round_, player = yield from self._play(born, crew or self.arena)
        if crew and round_.state["steps"] >= steps_left:
            round_, player = yield from self._play(born, self.arena)
        learned = with_learned_weights(born, player.bank) if self.learns else born
        probed = {}
        if self.evolution.probe:
            probed["birth_score"] = yield from self._probe(born)
            probed["learned_score"] = yield from self._probe(learned)
        self._log(round_, player, probed)
        return round_, learned

    def _play(self, born: Genomes, stage: Arena | Crew) -> Work[tuple[Round, NetworkPlayer]]:
        player = self.casting.learner(born, self.evolution.replay if self.learns else 0)
        if self.journal.state["length"]:
            for member in range(self.evolution.population):
                replay(player, self.journal, member)
                yield Progress(self._done(0))
        self.journal = player.journal
        round_ = self._new_round()
        for share in stage.play(player, round_):
            yield Progress(self._done(share, int(round_.state["steps"])))
        return round_, player

    def _new_round(self) -> Round:
        evolution, seed, generation = self.evolution, self.arena.seed, self.log.entries
        return new_round(
            new_selection(
                evolution.population, evolution, key(seed, Purpose.SELECTION, generation)
            ),
            evolution.round_size(self.arena.spaces.episodes_each),
            key(seed, Purpose.TRAINING, 0 if evolution.draw == "fixed" else generation),
            shared=evolution.draw != "fresh",
            max_steps=self.max_steps - self.log.steps,
            stops_at_solution=self.arena.domain.can_be_solved(),
        )

    def _probe(self, genomes: Genomes) -> Work[float]:
        scores = yield from self.arena.judge(
            self.casting.frozen(genomes),
            self.evolution.population,
            self.evolution.probe,
            key(self.arena.seed, Purpose.PROBE, self.log.entries),
            self._done(1),
        )
        return float(scores.mean())

    def _log(self, round_: Round, player: NetworkPlayer, probed: dict[str, float]) -> None:
        self.log.add(
            int(round_.state["played"]),
            int(round_.state["steps"]),
            score=mean_score(round_),
            **probed,
            **self.casting.sizes(player.bank),
            species=len(self.neat.species),
        )

    def _breed(self, fitness: Fitness, learned: Genomes) -> int:
        """Make the next generation. Returns a parent that the domain finds a solution, or -1."""
        is_sound = np.isfinite(fitness)
        if self.evolution.learning == "lamarckian":
            inherited = np.repeat(is_sound, np.diff(learned.starts))
            links = self.neat.genomes.links.copy()
            links["weight"][inherited] = learned.links["weight"][inherited]
            self.neat.genomes = Genomes(links, learned.starts)
        improved = self.neat.tell(np.where(is_sound, fitness, fitness[is_sound].min()))
        if improved < 0 or not self.arena.domain.examines():
            return -1
        player = self.casting.frozen(joined([learned.of(improved)]))
        return improved if self.arena.measure(player)["solved"] else -1

    def _validate(self, candidates: list[Candidate]) -> Work[Candidate]:
        learned = [each.learned for each in candidates]
        return candidates[
            (yield from self.casting.validate(learned, self.settings.test.validation))
        ]

    def _done(self, share_of_generation: float, steps_in_it: int = 0) -> float:
        generations = (self.log.entries + share_of_generation) / self.evolution.generations
        return min(max(generations, (self.log.steps + steps_in_it) / self.max_steps), 1)

    def _snapshot(self) -> Snapshot:
        own = self.log.snapshot() | self.candidates.snapshot()
        return own | self.neat.snapshot() | journal.snapshot(self.journal)

    def _restore(self, saved: Snapshot) -> None:
        self.neat.restore(saved)
        self.log.restore(saved)
        self.candidates.restore(saved)
        self.journal = journal.restored(saved)


def _fitness(round_: Round, learned: Genomes) -> Fitness:
    """Mean scores. A network that diverged, or did not get to play, has minus infinity."""
    tallies = round_.selection.tallies
    fitness = np.where(tallies["count"] > 0, tallies["mean"], -np.inf)
    is_finite = np.isfinite(learned.links["weight"])
    if not is_finite.all():
        fitness[np.searchsorted(learned.starts, np.flatnonzero(~is_finite), "right") - 1] = -np.inf
    return fitness
