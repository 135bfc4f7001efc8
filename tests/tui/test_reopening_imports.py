"""Checks that a review that is only opened is painted without what running it would need."""

import subprocess
import sys

from tests.support.reviews import SPEC
from tests.support.screen import new_record

OPEN_AND_LIST_MODULES = """
import asyncio, pathlib, sys
from drafthouse_tui.engine.start.requests import OpenReview
from drafthouse_tui.tui.widgets import panes
# However slow the machine is, what waits for the screen to settle must not start.
panes.SETTLING_SECONDS = 600
from drafthouse_tui.tui.app import DraftHouseApp

async def main():
    app = DraftHouseApp(OpenReview(pathlib.Path(sys.argv[1])))
    with app.leftovers:
        async with app.run_test(size=(180, 50)) as pilot:
            while not any("scrub" in row.text for row in app.screen._compositor.render_strips()):
                await pilot.pause(0.02)
            await pilot.press("shift+tab", "pagedown")
            print(*sys.modules, file=sys.__stdout__)
            await app.screen.jobs.close()

asyncio.run(main())
"""
NEEDED_LATER = (
    "drafthouse_tui.agents.router",
    "drafthouse_tui.checks.moves",
    "drafthouse_tui.engine.run.call",
    "drafthouse_tui.engine.run.consultations",
    "drafthouse_tui.engine.run.turn",
    "drafthouse_tui.protocol.json_form",
    "drafthouse_tui.protocol.parsing.parser",
    "drafthouse_tui.protocol.parsing.scanner",
    "drafthouse_tui.protocol.parsing.values",
    "drafthouse_tui.protocol.prompts",
    "drafthouse_tui.tui.screens.home",
    "drafthouse_tui.tui.screens.picker",
    "pygments.lexers.python",
    "watchfiles",
)


def test_an_opened_review_answers_keys_before_the_rest_is_loaded(spec):
    spec.write_text(f"{SPEC}\n```python\nreturn 1\n```\n")
    record = new_record(spec, "rules")
    record.close()
    command = [sys.executable, "-c", OPEN_AND_LIST_MODULES, record.folder]
    modules = subprocess.check_output(command, text=True, timeout=60).split()
    assert "drafthouse_tui.tui.screens.review" in modules
    assert [name for name in modules if name.startswith(NEEDED_LATER)] == []
