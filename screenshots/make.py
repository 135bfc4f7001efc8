"""Makes the pictures in this folder from the real app: `make screenshots`. It needs the font DejaVu Sans Mono."""

import asyncio
import io
import os
import re
import tempfile
from pathlib import Path

import resvg_py
from PIL import Image

from drafthouse_tui.engine.start.requests import StartDemo
from drafthouse_tui.tui.app import DraftHouseApp

HERE = Path(__file__).resolve().parent
# Keys, the name of a still if one is taken after them, and for how many seconds the animation then holds.
SCENES = [
    (["n"], "review", 2.5),
    (["e"], "decision", 3.5),
    (["1"], None, 0),
    (["j", "j", "j", "j"], None, 2),
    (["d"], "diff", 3.5),
    (["escape", "escape", "["], None, 0.6),
    *[(["["], None, 0.6)] * 4,
    (["["], None, 2),
    (["j", "t", "2", "escape", "j"], "scrubbed-light", 0),
]


def picture(svg: str, width: int) -> Image.Image:
    svg = re.sub(r"@font-face\s*{.*?}", "", svg, flags=re.DOTALL).replace(
        "Fira Code", "DejaVu Sans Mono"
    )
    return Image.open(
        io.BytesIO(bytes(resvg_py.svg_to_bytes(svg_string=svg, width=width)))
    ).convert("RGB")


async def record() -> tuple[list[tuple[str, float]], dict[str, str]]:
    app = DraftHouseApp(StartDemo())
    frames = []
    stills = {}

    async def film_until_it_stops() -> None:
        """At twice its real speed."""
        while not (
            app.last_record
            and (state := app.last_record.state).stopped
            and state.stopped.seq == state.seq > seen
        ):
            await asyncio.sleep(0.6)
            if app.return_value:
                raise app.return_value
            if hasattr(app.screen, "desk"):
                frames.append((app.export_screenshot(), 0.3))

    with app.leftovers:
        async with app.run_test(size=(150, 40)) as pilot:
            seen = 0
            await film_until_it_stops()
            for keys, still, seconds in SCENES:
                seen = app.last_record.state.seq
                for key in keys:
                    await pilot.press(key)
                    await pilot.pause(0.3)
                if keys == ["1"]:
                    await film_until_it_stops()
                stills |= {still: app.export_screenshot()} if still else {}
                frames += [(app.export_screenshot(), seconds)] if seconds else []
    return frames, stills


def main() -> None:
    frames, stills = asyncio.run(record())
    for name, svg in stills.items():
        picture(svg, 1800).quantize(255, dither=Image.Dither.NONE).save(
            HERE / f"{name}.png", optimize=True
        )
    # One palette for every frame lets the file hold only what changes between them.
    sheet = Image.new("RGB", (1300, 2400))
    for number, name in enumerate(("review", "decision", "diff")):
        sheet.paste(picture(stills[name], 1300), (0, 800 * number))
    palette = sheet.quantize(128, method=Image.Quantize.FASTOCTREE)
    first, *rest = (
        picture(svg, 1300).quantize(palette=palette, dither=Image.Dither.NONE) for svg, _ in frames
    )
    durations = [round(seconds * 1000) for _, seconds in frames]
    first.save(
        HERE / "demo.gif",
        save_all=True,
        append_images=rest,
        duration=durations,
        loop=0,
        optimize=True,
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["DRAFTHOUSE_HOME"] = home
        os.environ.pop("NO_COLOR", None)
        main()
