"""Prints one table. Name groups to run only those: python -m benchmarks.table breeding."""

import multiprocessing
import resource
import sys
from concurrent.futures import ProcessPoolExecutor

from benchmarks import against_neat_python, interfaces, learners
from benchmarks.measuring import Row

GROUPS = {
    group.__name__: group
    for group in (
        against_neat_python.whole_loop,
        against_neat_python.breeding,
        against_neat_python.python_fitness,
        learners.main_job,
        learners.growth,
        interfaces.through_gymnasium,
        interfaces.commands,
    )
}


def measure(name: str) -> tuple[list[Row], float]:
    """The rows, and the peak megabytes of the process, with whatever it compares against."""
    rows = list(GROUPS[name]())
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return rows, peak / (2**20 if sys.platform == "darwin" else 2**10)


def main() -> None:
    print("| What | rlevo | Against | Ratio | Peak MB of the group |\n|---|--:|---|--:|--:|")
    for name in sys.argv[1:] or GROUPS:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            rows, megabytes = process.submit(measure, name).result()
        for row in rows:
            ours = f"{float(f'{row.ours:.3g}'):,.10g} {row.unit}"
            ratio = f"{row.ratio:.3g}" if row.ratio else ""
            print(
                f"| {row.what} | {ours} | {row.against} | {ratio} | {megabytes:.0f} |", flush=True
            )


if __name__ == "__main__":
    main()
