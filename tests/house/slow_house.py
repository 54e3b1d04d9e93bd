"""The house in plain Python, with sets of (row, column). It copies only the drawn plan."""

import itertools
import math
from collections import Counter
from fractions import Fraction

from rlevo.domains.house.grid import MARGIN, WIDTH

MOVES = [(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (0, 0)]


class SplitMix:
    def __init__(self, stream):
        self.state = int(stream["state"])

    def bits(self):
        bits = self.state = (self.state + 0x9E3779B97F4A7C15) % 2**64
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % 2**64
        return bits ^ bits >> 31

    def chance(self, probability):
        return (self.bits() >> 11) / 2**53 < probability

    def below(self, count):
        return (self.bits() >> 32) * count >> 32


def place(square):
    return int(square) // WIDTH - MARGIN, int(square) % WIDTH - MARGIN


def square_of(spot):
    return (spot[0] + MARGIN) * WIDTH + spot[1] + MARGIN


def moved(spot, action):
    return spot[0] + MOVES[action][0], spot[1] + MOVES[action][1]


def floor_of(house):
    return {place(square) for square, wall in enumerate(house.plan.squares["wall"]) if not wall}


def apart(first, second):
    return max(abs(first[0] - second[0]), abs(first[1] - second[1]))


class SlowHouse:
    def __init__(self, domain, house, port):
        self.rules = domain
        self.floor = floor_of(house)
        self.toward = house.plan.squares["toward"].copy()
        self.entrances = [place(each) for each in house.plan.entrances]
        self.robot, self.plug = place(house.robot["square"]), place(house.robot["plug"])
        self.events, self.noise = SplitMix(port.events), SplitMix(port.noise)
        self.dirt, self.flames, self.bag = set(), [], 0
        self.human, self.exit, self.stranger, self.known = None, 0, False, False
        self.happened = Counter()

    def direction(self, spot):
        if spot is None:
            return 9
        down, right = spot[0] - self.robot[0], spot[1] - self.robot[1]
        if not (down or right):
            return 8
        return max(
            range(8),
            key=lambda move: (
                (MOVES[move][0] * down + MOVES[move][1] * right) / math.hypot(*MOVES[move])
            ),
        )

    def hidden(self, spot):
        def part(offset, share):
            return int(math.copysign(math.ceil(abs(offset) * share - Fraction(1, 2)), offset))

        (row, column), length = self.robot, apart(self.robot, spot)
        shares = [Fraction(along, length) for along in range(1, length)]
        line = {(row + part(spot[0] - row, s), column + part(spot[1] - column, s)) for s in shares}
        return not line <= self.floor

    def sees(self, spot):
        return bool(spot) and apart(self.robot, spot) <= self.rules.sight and not self.hidden(spot)

    def nearest(self, spots):
        def remoteness(spot):
            return apart(self.robot, spot), math.dist(self.robot, spot), self.direction(spot), spot

        return min(filter(self.sees, spots), key=remoteness, default=None)

    def wall(self):
        around = itertools.product(*(range(each - 3, each + 4) for each in self.robot))
        return self.direction(self.nearest(set(around) - self.floor))

    def senses(self):
        seen = self.sees(self.human)
        smelt = [each for each in self.flames if apart(self.robot, each) <= self.rules.smell]
        flame = min(smelt, key=lambda each: apart(self.robot, each), default=None)
        return [
            self.direction(self.nearest(self.dirt)),
            self.bag == self.rules.bag,
            self.direction(self.plug),
            self.wall(),
            self.direction(self.human if seen else None),
            1 + self.stranger if seen and self.known else 0,
            self.direction(flame),
            bool(flame) and self.hidden(flame),
        ]

    def move_human(self):
        if self.human == self.entrances[self.exit]:
            self.human = None
        elif self.human:
            self.human = place(self.toward[square_of(self.human), self.exit])
        elif self.events.chance(self.rules.entry_rate):
            self.exit = self.events.below(2)
            self.human, self.known = self.entrances[1 - self.exit], False
            self.stranger = self.events.chance(self.rules.stranger_share)
        if self.human and self.events.chance(self.rules.dirt_rate):
            self.dirt.add(self.human)

    def burn(self):
        if self.flames and self.noise.chance(self.rules.dying_rate):
            self.flames = []
        if self.flames and self.noise.chance(self.rules.spread_rate):
            walker = self.flames[-1]
            for _ in range(100):
                ahead = moved(walker, self.noise.below(8))
                walker = ahead if ahead in self.floor else walker
                if walker not in self.flames:
                    self.flames.append(walker)
                    break
        if self.events.chance(self.rules.fire_rate):
            spark = None
            while spark not in self.floor:
                spark = self.events.below(self.rules.size), self.events.below(self.rules.size)
            self.flames = self.flames or [spark]

    def step(self, action):
        """The global reward, each goal's reward, and the senses."""
        start, wall = self.robot, self.wall()
        if moved(start, action) in self.floor:
            self.robot = moved(start, action)
        self.move_human()
        self.burn()
        arrived = start != self.robot == self.plug
        emptied = arrived and self.bag > 0
        self.bag = 0 if arrived else self.bag
        picked = self.robot in self.dirt and self.bag < self.rules.bag
        self.bag += picked
        seen = self.sees(self.human)
        close = seen and apart(self.robot, self.human) <= self.rules.identification
        identified, self.known = close and not self.known, self.known or close
        quenched = self.robot in self.flames
        self.flames = [each for each in self.flames if each != self.robot]
        in_the_way = self.human == self.robot and not self.stranger
        points = {
            "dirt": 1 * picked,
            "quench": 5 * (quenched and not self.flames),
            "plug": 0.1 * emptied,
            "family": -1 * in_the_way,
            "stranger": -0.1 * (bool(self.human) and self.stranger and not seen),
            "fire": -0.1 * bool(self.flames),
            "large fire": -0.5 * (len(self.flames) >= self.rules.large_fire),
        }
        self.happened.update(name for name, value in points.items() if value)
        paid = [picked, arrived, seen and self.stranger, not in_the_way, quenched]
        paid += [wall != 9 == self.wall(), 9 != wall == self.wall(), identified]
        senses = self.senses()
        if picked:
            self.dirt.remove(self.robot)
        return sum(points.values()), paid, senses
