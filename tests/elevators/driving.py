"""Drives a building one decision at a time, and keeps what happened."""

from dataclasses import dataclass

import numpy as np
from hypothesis import strategies as st

from rlevo import stepping
from rlevo.domains.elevators import Elevators
from rlevo.interface import new_port

BUILDINGS = st.builds(
    Elevators,
    floors=st.integers(3, 12),
    cars=st.integers(1, 5),
    capacity=st.sampled_from([1, 3, 20]),
    turn_time=st.sampled_from([0.0, 1.0]),
    load_time=st.sampled_from([0.5, 1.0]),
    down_traffic=st.sampled_from([0.0, 0.1, 0.5, 1.0]),
    up_traffic=st.sampled_from([0.0, 2.0]),
    interfloor=st.sampled_from([0.0, 0.1, 1.0]),
)


@dataclass
class Decision:
    time: float
    car: int
    floor: int
    direction: int
    action: int
    observation: np.ndarray


class Hour:
    """`choose(observation)` gives each action. By default a car stops at random."""

    def __init__(self, domain, seed=0, stop_chance=0.5, choose=None):
        random = np.random.default_rng(seed)
        choose = choose or (lambda _: int(random.random() < stop_chance))
        self.domain = domain
        self.building = building = domain.world()
        self.port = port = new_port(domain.spaces())
        self.decisions, self.steps = [], []
        last = stepping.start(building, port, seed, 0)
        while not last.terminated:
            observation = port.observation[: len(port.wanted)].copy()
            car, action = building.cars[last.actor], choose(observation)
            if not building.hour["is_over"]:
                place = int(car["floor"]), int(car["direction"])
                time = float(building.waits["time"])
                self.decisions.append(Decision(time, last.actor, *place, action, observation))
            last = stepping.advance(building, port, action)
            self.steps.append(last)
        self.passengers = building.passengers[: building.hour["arrived"]]

    def visits(self, car):
        return self.building.visits[car, : self.building.cars[car]["stops"]]

    def waiting(self, time):
        passengers = self.passengers
        return passengers[(passengers["arrived"] <= time) & (passengers["boarded"] > time)]

    def riding(self, car, time):
        own = self.passengers[self.passengers["car"] == car]
        return own[(own["boarded"] < time) & (own["delivered"] > time)]
