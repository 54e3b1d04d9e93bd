"""`rlevo show`."""

from pathlib import Path

import click

from rlevo.cli.options import WholeNumber, domain_to_play, episode_seed, played_on


@click.command()
@click.argument("path", metavar="POLICY", type=click.Path(path_type=Path))
@click.option(
    "--out", metavar="DIR", type=click.Path(path_type=Path), help="Default: beside POLICY."
)
@click.option("--frames", type=WholeNumber(1, 5000), default=200, show_default=True)
@click.option(
    "--every", type=WholeNumber(1, 10_000), default=1, help="Steps per frame. Default: 1."
)
@played_on
@episode_seed
def show(path: Path, out: Path | None, frames: int, every: int, seed: int, on: str | None) -> None:
    """Draw the network of POLICY, and animate an episode as a GIF."""
    from rlevo.analysis.figures import network_image
    from rlevo.playback.animation import animation
    from rlevo.playback.policy import load
    from rlevo.store.destinations import output_folder
    from rlevo.store.files import write_atomically
    from rlevo.store.policies import NetworkFile

    policy = load(path)
    contents = {}
    if isinstance(policy.file, NetworkFile):
        contents["network.png"] = network_image(policy.file, path.stem)
    if on or policy.file.domain or not contents:
        contents["episode.gif"] = animation(policy, domain_to_play(policy, on), seed, frames, every)
    for ending, content in contents.items():
        target = output_folder(out or path.parent) / f"{path.stem}-{ending}"
        write_atomically(target, content)
        click.echo(target)
