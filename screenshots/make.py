"""Makes the pictures in this folder from the real app.

`make screenshots` runs it. It needs the font DejaVu Sans Mono.
"""

import asyncio
import io
import os
import re
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import resvg_py
from PIL import Image
from textual.pilot import Pilot

from drafthouse_tui.engine.start.requests import StartDemo
from drafthouse_tui.tui.app import DraftHouseApp
from drafthouse_tui.tui.screens.review import ReviewScreen

HERE = Path(__file__).resolve().parent
STILL_WIDTH = 1800
FRAME_WIDTH = 1300
FRAME_HEIGHT = 800
# The decision dialog ignores a ruling that follows another too soon.
SECONDS_A_KEY = 1
FONT_FACES = re.compile(r"@font-face\s*{.*?}", re.DOTALL)


class Scene(NamedTuple):
    """Holds some keys to press, and what to keep of the screen after them."""

    keys: list[str]
    seconds: float = 0
    """How long the animation holds the screen. With 0, it leaves it out."""
    still: str | None = None
    """The name of the still to take, if one is wanted."""
    text: str = ""
    """What is typed after the keys."""
    until: Callable[[ReviewScreen], bool] | None = None
    """If the keys give an agent work, it is filmed until this holds."""


class Frame(NamedTuple):
    """Holds one picture of the animation, and how long it stays."""

    svg: str
    seconds: float


@dataclass
class Film:
    """Collects the animation's frames, and the stills by name."""

    frames: list[Frame] = field(default_factory=list)
    stills: dict[str, str] = field(default_factory=dict)


def has_proposed_a_fix(screen: ReviewScreen) -> bool:
    """Return whether the implementer has written its first fix, and has begun the next answer."""
    return screen.panes.spec.shows_proposals and screen.guide.headway.answered > 1


def has_answered(screen: ReviewScreen) -> bool:
    """Return whether the person's question has its answer."""
    questions = screen.session.reader.state.questions.values()
    return any(question.answer for question in questions)


def shows_result(screen: ReviewScreen) -> bool:
    """Return whether the review has stopped, and its result is in view."""
    return screen.result.is_showing


SCENES = [
    Scene([], until=has_proposed_a_fix, still="following"),
    Scene([], 2.5, until=shows_result),
    Scene(["escape", "n"], still="review"),
    Scene(["e"], 3),
    Scene(["a"], 1.2, text="What does each one cost us?"),
    Scene(["enter"], 3.5, until=has_answered, still="decision"),
    Scene(["t"], 1.8),
    Scene(["enter"], 2.2),
    Scene(["w"], 1.5, text="2 seconds"),
    Scene(["enter"], 2),
    Scene(["y"], 1.5),
    Scene(["y"], 4, until=shows_result, still="result"),
    Scene(["("], 1),
    Scene(["("], 1),
    Scene(["["], 3),
    Scene(["t", "2"], still="scrubbed-light"),
    Scene(["t", "1", "l", "d"], still="diff"),
]


def picture(svg: str, width: int) -> Image.Image:
    """Draw one of Textual's screenshots with a local font, in place of the web font it names."""
    svg = FONT_FACES.sub("", svg).replace("Fira Code", "DejaVu Sans Mono")
    png = bytes(resvg_py.svg_to_bytes(svg_string=svg, width=width))
    return Image.open(io.BytesIO(png)).convert("RGB")


async def film_until(app: DraftHouseApp, film: Film, done: Callable[[ReviewScreen], bool]) -> None:
    """Film the agents at work, at twice their real speed."""
    while True:
        await asyncio.sleep(0.7)
        if app.return_value:
            raise app.return_value
        reviews = [screen for screen in app.screen_stack if isinstance(screen, ReviewScreen)]
        if reviews:
            film.frames.append(Frame(app.export_screenshot(), 0.35))
            if done(reviews[0]):
                return


async def play(scene: Scene, pilot: Pilot, film: Film) -> None:
    """Press a scene's keys, and keep the pictures that it asks for."""
    app = pilot.app
    for key in scene.keys:
        await pilot.press(key)
        await pilot.pause(SECONDS_A_KEY)
    if scene.text:
        await pilot.press(*scene.text)
        await pilot.pause(SECONDS_A_KEY)
    if scene.until:
        await film_until(app, film, scene.until)
    if scene.still:
        film.stills[scene.still] = app.export_screenshot()
    if scene.seconds:
        film.frames.append(Frame(app.export_screenshot(), scene.seconds))


async def record() -> Film:
    """Run the demo, and play each scene on it."""
    app = DraftHouseApp(StartDemo())
    film = Film()
    with app.leftovers:
        async with app.run_test(size=(150, 40)) as pilot:
            for scene in SCENES:
                await play(scene, pilot, film)
    return film


def save_animation(film: Film) -> None:
    """Write demo.gif. With one palette for every frame, it holds only what changes between them."""
    samples = ("following", "decision", "result")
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
