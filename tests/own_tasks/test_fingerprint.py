"""An edit that the hash misses would run stale machine code, and pool unlike runs."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from rlevo.own.fingerprint import fingerprint

IMPORTS = "import argparse, dataclasses, enum, functools, pathlib, types\n"
HOLDER = "class Holder:\n    def __init__(self, x): self.x = x\n"
# Each defines `it`, with a number to fill in.
PLACES = {
    "a global": "it = {}",
    "a path": "it = pathlib.Path('data-{}.csv')",
    "a class of constants": "class it:\n    COST = {}",
    "an enumeration of integers": "class it(enum.IntEnum):\n    COST = {}",
    "a member of an enumeration": "class Kind(enum.Enum):\n    A = {}\nit = Kind.A",
    "a namespace": "it = types.SimpleNamespace(cost={})",
    "parsed arguments": "it = argparse.Namespace(cost={})",
    "slots": "@dataclasses.dataclass(slots=True)\nclass Costs:\n    x: int\nit = Costs({})",
    "nested objects": HOLDER + "it = Holder([Holder(Holder(Holder({})))])",
    "a cycle": HOLDER + "it = Holder({})\nit.others = {{Holder(it), Holder(it)}}",
    "an object's method": "class Cost:\n    def get(self): return {}\nit = Cost()",
    "a bound method": HOLDER + "    def get(self): return self.x\nit = Holder({}).get",
    "a cached function": "@functools.cache\ndef it(): return {}",
    "a partial's argument": "it = functools.partial(max, {})",
    "a partial's function": "it = functools.partial(lambda x: x * {}, 5)",
    "a table of functions": "it = dict(cost=lambda: {})",
    "a default": "def it(cost=lambda: {}): return cost()",
}


def hash_of(source):
    names = {"__name__": "__main__"}
    exec(compile(f"{IMPORTS}{source}\ndef step(): return it", "mine.py", "exec"), names)
    return fingerprint([names["step"]])


@pytest.mark.parametrize("place", PLACES)
def test_an_edit_is_noticed_and_a_comment_is_not(place):
    source = PLACES[place]
    assert hash_of(source.format(1)) != hash_of(source.format(2))
    assert hash_of(source.format(1)) == hash_of("# Costs.\n" + source.format(1))


def test_two_objects_may_not_swap_their_values():
    source = HOLDER + "it = Holder(dict(heat=Holder({}), cold=Holder({})))"
    assert hash_of(source.format(1, 2)) != hash_of(source.format(2, 1))


def test_a_global_with_the_name_of_an_attribute_does_not_count():
    source = HOLDER + "x = Holder({})\nit = Holder"
    assert hash_of(source.format(1)) == hash_of(source.format(2))


def test_a_long_chain_of_objects_is_followed_to_its_end():
    source = HOLDER + "it = {}\nfor _ in range(5000): it = Holder(it)"
    assert hash_of(source.format(1)) != hash_of(source.format(2))


@pytest.mark.parametrize("module", ["costs", "mine.costs"])
def test_a_module_of_constants_counts_as_far_as_it_is_read(module):
    script = f"""import {module}
from rlevo.own.fingerprint import fingerprint
print(fingerprint([lambda: {module}.HEAT]))"""
    path = Path(*module.split(".")).with_suffix(".py")
    path.parent.mkdir(exist_ok=True)

    def hash_with(text):
        path.write_text(text)
        environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
        return subprocess.check_output([sys.executable, "-c", script], env=environment)

    assert hash_with("HEAT = 1") == hash_with("HEAT = 1; COLD = 5") != hash_with("HEAT = 2")
