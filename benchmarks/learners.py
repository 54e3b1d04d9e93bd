"""The compiled learners on their own, and how their cost grows."""

from collections.abc import Iterator

from benchmarks.measuring import Row, steps_per_second

SMALL = {"evolution.generations": 10, "evolution.episodes": 2000, "test.episodes": 1}


def main_job() -> Iterator[Row]:
    speed = steps_per_second("server-scheduling", "neat+q", repeats=1)
    yield Row("neat+q on server-scheduling, published length", speed, "steps/s")


def growth() -> Iterator[Row]:
    """A ratio of 1 means that ten times the size costs ten times the time."""
    fixed = SMALL | {"neat.add_node": 0, "neat.add_link": 0}
    usual = steps_per_second("server-scheduling", "neat+q", settings=fixed)
    yield Row("neat+q on server-scheduling, fixed topology", usual, "steps/s")
    for what, larger in (
        ("population", {"evolution.population": 1000, "evolution.episodes": 20_000}),
        ("episodes", {"evolution.episodes": 20_000}),
        ("generations", {"evolution.generations": 100}),
    ):
        speed = steps_per_second("server-scheduling", "neat+q", settings=fixed | larger)
        yield Row(f"the same, ten times the {what}", speed, "steps/s", "usual size", speed / usual)
