from pathlib import Path

import pandas as pd

from rlevo.own.fingerprint import fingerprint
from tests.own_tasks.using import blocks, contents, refusal, rlevo, succeed

PAYS = """
from typing import NamedTuple
from rlevo.compiled import Domain, Spaces, Step, register

PAY = {pay}

class State(NamedTuple):
    unused: int

def wage():
    return PAY

def reset(state, port, slot):
    return 0

def step(state, port, action):
    return Step(wage(), 1.0, 0, True, False)

@register("{name}", reset=reset, step=step)
class Pays(Domain):
    def spaces(self):
        return Spaces((0,), (1,), (1,), actions=2)

    def world(self):
        return State(0)
"""
RANDOM = ("--method", "random", "--runs", "1")


def test_an_edit_runs_the_new_code_as_a_new_condition():
    for pay in (1.0, 2.0):
        Path("pays.py").write_text(PAYS.format(name="pays", pay=pay))
        rlevo("run", "pays.py", *RANDOM)
    runs = pd.read_csv("results/pays/runs.csv")
    assert sorted(runs.test_score) == [1, 2]
    assert runs.condition.nunique() == 2


def test_two_classes_named_state_each_run_their_own_code():
    for name, pay in (("one", 1.0), ("two", 2.0)):
        Path(f"{name}.py").write_text(PAYS.format(name=name, pay=pay))
    script = (
        "import rlevo\n"
        "for name in ('one.py', 'two.py'):\n"
        "    print(rlevo.run(name, 'random', runs=1, progress=False).test_score[0])"
    )
    assert succeed("-c", script).split() == ["1.0", "2.0"]


def test_a_step_takes_any_kind_of_number():
    code = PAYS.format(name="pays", pay=3).replace(
        "    return Step(wage(), 1.0, 0, True, False)",
        "    if action:\n"
        "        return Step(wage(), discount=1, actor=0, terminated=1, truncated=0)\n"
        "    return Step(port.mask[0] * port.mask[1] * 3, 1.0, 0, True, False)",
    )
    Path("pays.py").write_text(code)
    rlevo("run", "pays.py", *RANDOM)
    assert list(pd.read_csv("results/pays/runs.csv").test_score) == [3]


def test_a_toml_file_names_a_domain_and_workers_give_the_same_bytes():
    Path("task").mkdir()
    Path("task/thermostat.py").write_text(blocks("compiled-domain.md")[0])
    Path("task/warm.toml").write_text('domain = "thermostat.py"\nsettings.domain.goal = 25\n')
    for jobs in "12":
        options = ("--preset", "quick", "--method", "neat", "--jobs", jobs, "--out", jobs)
        rlevo("run", "task/warm.toml", *options)
    assert len(contents("1")) == 4
    assert contents("1") == contents("2")

    policy = str(next(Path("1").rglob("seed-0.json")))
    assert "--on" in refusal("evaluate", policy)
    printed = rlevo("evaluate", policy, "--on", "task/thermostat.py", "--episodes", "10")
    test_score = pd.read_csv("1/warm/runs.csv").test_score[0]
    assert abs(float(printed.split()[1]) - test_score) <= 0.5


def test_code_that_does_not_compile_is_refused_with_its_line():
    Path("bad.py").write_text(PAYS.format(name="bad", pay=1.0).replace("wage(), ", "state.wage, "))
    message = refusal("run", "bad.py", *RANDOM)
    assert "Unknown attribute 'wage'" in message
    assert 'bad.py", line 17' in message


def test_a_fingerprint_follows_helpers_and_constants_but_not_comments():
    def of(source):
        names = {}
        exec(compile(source, "cell", "exec"), names)
        return fingerprint([names["step"]])

    source = "K = 1\ndef helper():\n    return K + 1\ndef step():\n    return helper()\n"
    assert of(source) == of("# a comment\n" + source)
    assert of(source) != of(source.replace("K = 1", "K = 2"))
    assert of(source) != of(source.replace("K + 1", "K - 1"))
