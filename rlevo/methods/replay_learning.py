"""Monolithic and hierarchical Q-learning: trials, each followed by replays of its steps."""

from rlevo.arbitration.agents import agent_files, read_agents
from rlevo.arbitration.choosing import cooled
from rlevo.arbitration.estimators import (
    estimator_files,
    forget_values,
    have_diverged,
    new_estimators,
)
from rlevo.arbitration.files import AgentFile, SwitchFile
from rlevo.arbitration.switch import Switch, new_switch, replay_trial
from rlevo.domain import Domain
from rlevo.methods.agent_training import goals_of, played, replay_rate, trained_agents
from rlevo.methods.arbitration_policies import tested
from rlevo.methods.arena import Arena, mean_score, new_round
from rlevo.methods.contract import Outcome, Progress, Work
from rlevo.methods.families.arbitration import ReplayLearning
from rlevo.methods.log import Log
from rlevo.methods.selection import new_selection
from rlevo.store.checkpoints import Snapshot
from rlevo.streams import Purpose, generator, key


def run(
    domain: Domain, settings: ReplayLearning, seed: int, saved: Snapshot | None
) -> Work[Outcome]:
    arena, trials = Arena(domain, seed), settings.trials
    levels, actions = arena.spaces.levels, arena.spaces.actions
    files: list[AgentFile] = []
    earlier_steps = 0
    if settings.switch.agents:
        everyone, earlier_steps = yield from trained_agents(arena, settings.agents)
        files = agent_files(everyone, goals_of(arena).goals(), actions)[: settings.switch.agents]
    agents = read_agents(files, levels, actions, settings.agents.temperature)
    birth = generator(seed, Purpose.BIRTH)
    estimators = new_estimators(len(files) or actions, levels, settings.replay, birth)
    switch = new_switch(agents, estimators, arena.port, 1.0, trials.epsilon, learns=True)
    log = yield from _train(arena, switch, settings, earlier_steps, saved)
    if have_diverged(estimators):
        return log.diverged()
    policy = SwitchFile(
        levels=levels,
        actions=actions,
        agents=files,
        agent_temperature=settings.agents.temperature,
        epsilon=trials.epsilon,
        networks=estimator_files(estimators, settings.replay),
        temperature=trials.test_temperature,
    )
    metrics = yield from tested(arena, policy, settings.test.episodes)
    return Outcome(log.metrics() | metrics, log.curve(), policy)


def _train(
    arena: Arena,
    switch: Switch,
    settings: ReplayLearning,
    earlier_steps: int,
    saved: Snapshot | None,
) -> Work[Log]:
    trials, log, weights = settings.trials, Log(), switch.estimators.bank.weights
    if saved:
        log.restore(saved)
        weights[:] = saved["weights"]
    stage = key(arena.seed, Purpose.TRAINING)
    world = goals_of(arena).stretch(trials.steps, None if trials.redraw else stage)
    while log.episodes < trials.count and not have_diverged(switch.estimators):
        done = log.episodes / trials.count
        share = log.episodes / max(trials.count - 1, 1)
        switch.rule["temperature"] = cooled(
            trials.first_temperature, trials.last_temperature, share
        )
        round_ = new_round(new_selection(1), 1, stage, log.episodes)
        score = mean_score((yield from played(arena, switch, round_, world, done)))
        for _ in range(settings.replay.passes):
            replay_trial(switch, trials.gamma, replay_rate(settings.replay, done))
            yield Progress(done)
        forget_values(switch.estimators)
        log.add(1, trials.steps + (0 if log.episodes else earlier_steps), score=score)
        yield Progress(done, score, snapshot=lambda: {**log.snapshot(), "weights": weights})
    return log
