"""Drives a world one step at a time."""

from rlevo import stepping
from rlevo.interface import new_port


class Driver:
    def __init__(self, domain, world=None, key=0):
        self.key = key
        self.world = world or domain.world()
        self.port = new_port(domain.spaces())
        self.start(0)

    def start(self, slot):
        stepping.start(self.world, self.port, self.key, slot)

    def step(self, action=0):
        return stepping.advance(self.world, self.port, int(action))

    @property
    def seen(self):
        return self.port.observation[: len(self.port.wanted)].tolist()
