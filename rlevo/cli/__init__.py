"""The command line. Only click is imported until a command runs, so that --help is quick."""

from typing import Any

import click

from rlevo.cli.evaluate import evaluate
from rlevo.cli.list import list_
from rlevo.cli.plot import plot
from rlevo.cli.reference import reference
from rlevo.cli.report import report
from rlevo.cli.run import run
from rlevo.cli.show import show
from rlevo.cli.verify import verify
from rlevo.errors import RlevoError
from rlevo.garbage import collect_seldom


class _Group(click.Group):
    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except BrokenPipeError:
            raise
        except (RlevoError, OSError) as error:
            raise click.ClickException(str(error)) from None
        except MemoryError:
            raise click.ClickException("out of memory. Ask for a smaller run.") from None


@click.group(cls=_Group, commands=[list_, run, plot, report, evaluate, show, verify, reference])
@click.version_option(package_name="rlevo")
def main() -> None:
    """Experiments where evolution meets reinforcement learning.

    Start with: rlevo run server-scheduling --method neat+q
    """
    collect_seldom()
