"""Makes the pictures in this folder from the real app.

`make screenshots` runs it. It needs the font DejaVu Sans Mono.
"""

import asyncio
import io
import os
import re
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import resvg_py
from PIL import Image

from drafthouse_tui.engine.start.requests import StartDemo
from drafthouse_tui.tui.app import DraftHouseApp
from drafthouse_tui.tui.screens.review import ReviewScreen

HERE = Path(__file__).resolve().parent
STILL_WIDTH = 1800
FRAME_WIDTH = 1300
FRAME_HEIGHT = 800
FONT_FACES = re.compile(r"@font-face\s*{.*?}", re.DOTALL)


class Scene(NamedTuple):
    """Holds some keys to press, and what to keep of the screen after them."""

    keys: list[str]
    seconds: float = 0
    """How long the animation holds the screen. With 0, it leaves it out."""
    still: str | None = None
    """The name of the still to take, if one is wanted."""
    sets_going: bool = False
    """Whether the keys give the agents work, which is then filmed."""


class Frame(NamedTuple):
    """Holds one picture of the animation, and how long it stays."""

    svg: str
    seconds: float


@dataclass
class Film:
    """Collects the animation's frames, and the stills by name."""

    frames: list[Frame] = field(default_factory=list)
    stills: dict[str, str] = field(default_factory=dict)


SCENES = [
    Scene(["n"], 2.5, still="review"),
    Scene(["e"], 3.5, still="decision"),
    Scene(["1"], sets_going=True),
    Scene(["j", "j", "j", "j"], 2),
    Scene(["d"], 3.5, still="diff"),
    Scene(["escape", "escape", "["], 0.6),
    *(Scene(["["], 0.6) for _ in range(4)),
    Scene(["["], 2),
    Scene(["j", "t", "2", "escape", "j"], still="scrubbed-light"),
]


def picture(svg: str, width: int) -> Image.Image:
    """Draw one of Textual's screenshots with a local font, in place of the web font it names."""
    svg = FONT_FACES.sub("", svg).replace("Fira Code", "DejaVu Sans Mono")
    png = bytes(resvg_py.svg_to_bytes(svg_string=svg, width=width))
    return Image.open(io.BytesIO(png)).convert("RGB")


def has_stopped(app: DraftHouseApp, after_seq: int) -> bool:
    """Return whether the review has come to a stop since the event with this number."""
    if app.last_review is None:
        return False
    state = app.last_review.state
    return state.stopped is not None and state.stopped.seq == state.seq > after_seq


async def film_until_it_stops(app: DraftHouseApp, film: Film, after_seq: int) -> None:
    """Film the agents at work, at twice their real speed."""
    while not has_stopped(app, after_seq):
        await asyncio.sleep(0.6)
        if app.return_value:
            raise app.return_value
        if isinstance(app.screen, ReviewScreen):
            film.frames.append(Frame(app.export_screenshot(), 0.3))


async def record() -> Film:
    """Run the demo, and play each scene on it."""
    app = DraftHouseApp(StartDemo())
    film = Film()
    with app.leftovers:
        async with app.run_test(size=(150, 40)) as pilot:
            await film_until_it_stops(app, film, after_seq=0)
            for scene in SCENES:
                seq_before = app.last_review.state.seq
                for key in scene.keys:
                    await pilot.press(key)
                    await pilot.pause(0.3)
                if scene.sets_going:
                    await film_until_it_stops(app, film, seq_before)
                if scene.still:
                    film.stills[scene.still] = app.export_screenshot()
                if scene.seconds:
                    film.frames.append(Frame(app.export_screenshot(), scene.seconds))
    return film


def save_animation(film: Film) -> None:
    """Write demo.gif. With one palette for every frame, it holds only what changes between them."""
    samples = ("review", "decision", "diff")
    sheet = Image.new("RGB", (FRAME_WIDTH, FRAME_HEIGHT * len(samples)))
    for number, name in enumerate(samples):
        sheet.paste(picture(film.stills[name], FRAME_WIDTH), (0, FRAME_HEIGHT * number))
    palette = sheet.quantize(128, method=Image.Quantize.FASTOCTREE)
    first, *rest = (
        picture(frame.svg, FRAME_WIDTH).quantize(palette=palette, dither=Image.Dither.NONE)
        for frame in film.frames
    )
    first.save(
        HERE / "demo.gif",
        save_all=True,
        append_images=rest,
        duration=[round(frame.seconds * 1000) for frame in film.frames],
        loop=0,
        optimize=True,
    )


def main() -> None:
    """Write every still and the animation."""
    film = asyncio.run(record())
    for name, svg in film.stills.items():
        still = picture(svg, STILL_WIDTH).quantize(255, dither=Image.Dither.NONE)
        still.save(HERE / f"{name}.png", optimize=True)
    save_animation(film)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["DRAFTHOUSE_HOME"] = home
        os.environ.pop("NO_COLOR", None)
        main()
