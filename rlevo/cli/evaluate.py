"""`rlevo evaluate`."""

from pathlib import Path

import click

from rlevo.cli.options import WholeNumber, domain_to_play, episode_seed, played_on


@click.command()
@click.argument("path", metavar="POLICY", type=click.Path(path_type=Path))
@click.option("--episodes", type=WholeNumber(1, 10_000_000), default=100, show_default=True)
@played_on
@episode_seed
def evaluate(path: Path, episodes: int, seed: int, on: str | None) -> None:
    """Score POLICY, a run's seed-N.json, on episodes that it has not trained on."""
    from rlevo.analysis.statistics import mean
    from rlevo.analysis.text import counted, number, plus_minus
    from rlevo.playback import evaluation
    from rlevo.playback.policy import load

    policy = load(path)
    scores, metrics = evaluation.evaluate(policy, domain_to_play(policy, on), episodes, seed)
    estimate = plus_minus(mean(dict(enumerate(scores))))
    click.echo(f"score: {estimate} (mean and 95% t interval of {counted(episodes, 'episode')})")
    for name, value in metrics.items():
        click.echo(f"{name}: {number(value)}")
