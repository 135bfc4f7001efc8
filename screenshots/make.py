"""Makes the pictures in this folder from the real app: `make screenshots`. It needs the font DejaVu Sans Mono."""

import asyncio
import os
import re
import tempfile
from contextlib import closing
from pathlib import Path

import resvg_py

from drafthouse_tui.agents.naming import AgentBook
from drafthouse_tui.engine.record import Record
from drafthouse_tui.engine.review import Review
from drafthouse_tui.engine.runner import Mode
from drafthouse_tui.store.manifest import Setup
from drafthouse_tui.tui.app import DraftHouseApp

HERE = Path(__file__).resolve().parent


def save(app: DraftHouseApp, name: str) -> None:
    svg = re.sub(r"@font-face\s*{.*?}", "", app.export_screenshot(), flags=re.DOTALL)
    png = resvg_py.svg_to_bytes(svg_string=svg.replace("Fira Code", "DejaVu Sans Mono"))
    (HERE / f"{name}.png").write_bytes(bytes(png))


async def main() -> None:
    setup = Setup(reviewers=tuple(AgentBook().resolve(["command:examples/scripted_agent.py"])))
    with closing(Record.create(Path("examples/payments.md"), setup)) as record:
        app = DraftHouseApp(Review(record), Mode.RUNNING)
        async with app.run_test(size=(160, 42)) as pilot:
            while not record.state.stopped:
                if record.state.failure:
                    raise SystemExit(record.state.failure.message)
                await pilot.pause(0.2)
            for name, keys in {"review": ["n"], "decision": ["e"], "scrubbed-light": ["escape", "t", "[", "j"]}.items():
                for key in keys:
                    await pilot.press(key)
                    await pilot.pause(0.3)
                save(app, name)


if __name__ == "__main__":
    os.chdir(HERE.parent)
    with tempfile.TemporaryDirectory() as home:
        os.environ["DRAFTHOUSE_HOME"] = home
        asyncio.run(main())
