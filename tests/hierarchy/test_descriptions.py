import pytest

from rlevo.descriptions import (
    STOP,
    Act,
    Call,
    Child,
    Choose,
    If,
    Machine,
    Option,
    Primitive,
    Task,
    always,
    choice_of,
    never,
)
from rlevo.domains.taxi import Taxi
from rlevo.errors import RlevoError
from rlevo.hierarchy.controller import controller
from rlevo.hierarchy.graph import graph
from rlevo.hierarchy.situations import Situations, unpacked
from tests.hierarchy.corridor import ON, Corridor
from tests.runs import condition

CORRIDOR = Situations(Corridor().spaces())
STEP = Child([Primitive(ON)])


@pytest.mark.parametrize(("abstraction", "values"), [(True, 632), (False, 14_000)])
def test_the_values_that_maxq_stores_for_taxi(abstraction, values):
    taxi = Taxi()
    tables = graph(taxi.task_graph(), Situations(taxi.spaces(), taxi.seen), abstraction)
    used = {*tables.edges["cell"].flat, *tables.status["cell"].flat} - {0}
    assert len(used) == tables.cells - 1 == values


def test_a_machine_called_from_two_places_learns_apart_in_each():
    inner = Machine("inner", {"pick": Choose({"a": always, "b": always}), "a": Act(0), "b": Act(1)})
    outer = Machine("outer", {"first": Call(inner, "second"), "second": Call(inner)})
    tables = controller(outer, CORRIDOR)
    assert tables.targets.shape == (5, 4)
    assert set(unpacked(tables.names)[1:]) == {"outer > inner"}


def test_an_options_policy_is_asked_only_where_the_option_applies():
    way = {(0,): ON, (1,): ON}
    option = Option("half way", way.__contains__, way.__getitem__)
    tables = controller(choice_of("choose", 1, [option]), CORRIDOR)
    assert tables.actions.max(axis=1).tolist() == [ON, ON, 0, 0, 0]


def recursive_machine():
    states = {}
    states["again"] = Call(Machine("m", states))
    return states


@pytest.mark.parametrize(
    ("states", "message"),
    [
        ({"go": Act(ON, "goo")}, "no state 'goo'. Did you mean 'go'"),
        ({}, "no state"),
        ({"go": Act(2)}, "is not from 0 to 1"),
        ({"go": Act(lambda seen: seen[0] - 1)}, r"is not from 0 to 1, on seeing \(0,\)"),
        ({"a": If(lambda seen: seen[0] == 3, "a", "go"), "go": Act(ON)}, r"never get.*\(3,\)"),
        ({"a": Choose({"go": never}), "go": Act(ON)}, "never get to an action"),
        ({"a": Choose({"go": always, STOP: always}), "go": Act(ON)}, "never get to an action"),
        ({"go": Act(lambda seen: [ON][seen[0]])}, r"py, line \d+: IndexError.*seeing \(1,\)"),
        ({"go": Act(lambda seen: None)}, r"TypeError.*seeing \(0,\)"),
        ({"a": Choose({})}, "never get to an action"),
        (recursive_machine(), "calls itself"),
    ],
)
def test_a_faulty_machine_is_refused(states, message):
    with pytest.raises(RlevoError, match=message):
        controller(Machine("m", states), CORRIDOR)


def cyclic_task():
    children = []
    task = Task("root", children)
    children.append(Child([task]))
    return task


@pytest.mark.parametrize(
    ("root", "message"),
    [
        (Task("root", [STEP], done=lambda seen: seen[0] == 2), r"root task is done.*\(2,\)"),
        (Task("root", []), "no child to call"),
        (Task("root", [Child([Task("idle", [STEP], done=always)])]), "no child to call"),
        (Task("root", [Child([Primitive(7)])]), "is not from 0 to 1"),
        (Task("root", [Child([Primitive(ON)], pick=lambda seen: 1)]), "a pick of 'root'"),
        (Task("root", [Child(STEP.nodes, None)], pseudo_reward=lambda _: 1), "needs `sees`"),
        (cyclic_task(), "has a cycle"),
    ],
)
def test_a_faulty_task_graph_is_refused(root, message):
    with pytest.raises(RlevoError, match=message):
        graph(root, CORRIDOR, abstraction=True)


@pytest.mark.parametrize(
    ("experiment", "method", "changes", "message"),
    [
        ("mountain-car", "maxq", {}, "needs discrete observations"),
        ("mountain-car", "optimal", {}, "needs a table of all outcomes"),
        ("taxi", "maxq", {"maxq__cooling": [["rot", 0.5]]}, "Did you mean 'root'"),
        ("taxi", "maxq", {"maxq__cooling": [["root", 5]]}, "less than or equal to 1"),
        ("taxi", "maxq", {"domain__size": 7}, "multiple of 5"),
        ("taxi", "options", {"td__trace_decay": 0.5}, "no effect"),
    ],
)
def test_what_cannot_run_says_why(experiment, method, changes, message):
    with pytest.raises(RlevoError, match=message):
        condition(experiment, method, **changes)


def test_a_missing_description_is_named():
    assert "no machine" in condition("taxi", "ham-q").family.misfit(Corridor())
