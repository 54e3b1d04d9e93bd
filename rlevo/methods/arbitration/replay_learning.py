"""Monolithic and hierarchical Q-learning: trials, each followed by replays of its steps."""

import numpy as np

from rlevo.arbitration.agents import agent_files, read_agents
from rlevo.arbitration.choosing import annealed
from rlevo.arbitration.estimators import (
    estimator_files,
    forget_values,
    have_diverged,
    new_estimators,
)
from rlevo.arbitration.files import AgentFile, SwitchFile
from rlevo.arbitration.switch import Switch, new_switch, new_trials, replay_trial
from rlevo.domain import Domain
from rlevo.methods.arbitration.agent_training import goals_of, played, replay_rate, trained_agents
from rlevo.methods.arbitration.policies import tested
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
    room = new_trials(min(trials.remembered, trials.count), trials.steps, len(levels))
    switch = new_switch(agents, estimators, trials.first_temperature, trials.epsilon, room)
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
    trials, log = settings.trials, Log()
    arrays = {"weights": switch.estimators.bank.weights, **switch.trials._asdict()}
    if saved:
        log.restore(saved)
        for name, array in arrays.items():
            array[:] = saved[name]
    stage = key(arena.seed, Purpose.TRAINING)
    world = goals_of(arena).stretch(trials.steps, None if trials.redraw else stage)
    while log.episodes < trials.count and not have_diverged(switch.estimators):
        trial, share = log.episodes, log.episodes / max(trials.count - 1, 1)
        temperature = annealed(trials.first_temperature, trials.last_temperature, share)
        switch.rule["temperature"], switch.rule["trial"] = temperature, trial % trials.remembered
        round_ = new_round(new_selection(1), 1, stage, trial)
        score = mean_score((yield from played(arena, switch, round_, world, trial / trials.count)))
        yield from _replay(switch, settings, trial, key(arena.seed, Purpose.SELECTION, trial))
        log.add(1, trials.steps + (0 if trial else earlier_steps), score=score)
        yield Progress(log.episodes / trials.count, score, snapshot=lambda: log.snapshot() | arrays)
    return log


def _replay(switch: Switch, settings: ReplayLearning, trial: int, draws_key: int) -> Work[None]:
    trials, done = settings.trials, trial / settings.trials.count
    draws = np.random.default_rng(draws_key % 2**64)
    others = draws.integers(min(trial + 1, trials.remembered), size=settings.replay.passes - 1)
    alpha = replay_rate(settings.replay, done)
    for replayed in (trial % trials.remembered, *others.tolist()):
        replay_trial(switch.estimators, switch.trials, replayed, trials.gamma, alpha)
        yield Progress(done)
    forget_values(switch.estimators)
