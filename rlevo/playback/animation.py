"""An episode as a GIF. The domain draws each frame."""

import io

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from numpy.typing import NDArray
from PIL import Image

from rlevo import stepping
from rlevo.domain import Domain, World
from rlevo.interface import Port, new_port
from rlevo.playback.policy import Policy
from rlevo.streams import Purpose, key

MILLISECONDS_PER_FRAME = 80


def picture(domain: Domain, world: World, port: Port, title: str = "") -> NDArray[np.uint8]:
    """The world as it is now: height x width x RGB."""
    canvas = FigureCanvasAgg(Figure(figsize=(5.6, 4.2), dpi=90))
    axes = canvas.figure.add_axes((0.14, 0.12, 0.82, 0.79))
    domain.draw(world, port.observation[: len(port.wanted)], axes)
    axes.set_title(title, loc="left", fontsize=10, parse_math=False)
    canvas.draw()
    return np.array(canvas.buffer_rgba())[..., :3]


def animation(
    policy: Policy, domain: Domain, seed: int, frames: int, steps_per_frame: int
) -> bytes:
    """The start of the first test episode of `seed`.

    A player may have a method `caption`, which says what lies behind its last decision.
    """
    world, port = domain.world_to_draw(), new_port(domain.spaces())
    player = policy.player(port)
    stepping.prepare(player, port)
    last = stepping.start(world, port, key(seed, Purpose.TEST), 0)
    images: list[Image.Image] = []
    steps, total = 0, 0.0
    while len(images) < frames:
        is_over = last.terminated or last.truncated
        action = stepping.act(player, port, last.actor)
        if is_over or steps % steps_per_frame == 0:
            title = f"step {steps:,}   reward {total:,.6g}   {getattr(player, 'caption', str)()}"
            images.append(Image.fromarray(picture(domain, world, port, title)).quantize(128))
        if is_over:
            break
        last = stepping.advance(world, port, action)
        domain.check(world)
        steps += 1
        total += last.reward
    content = io.BytesIO()
    images[0].save(
        content,
        "GIF",
        save_all=True,
        append_images=images[1:],
        duration=MILLISECONDS_PER_FRAME,
        loop=0,
    )
    return content.getvalue()
