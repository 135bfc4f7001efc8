"""Sets up reviews that wait for the person, and sends keys as a terminal may."""

from contextlib import asynccontextmanager

from textual import events

from drafthouse_tui.tui.deciding.dialog import DecisionDialog
from tests.support.reviews import escalate, point
from tests.support.screen import new_record, on_screen

ASKS_FOR_A_NUMBER = "ESCALATED\nASK: What is the peak rate?\nNo figure is given.\n\n"


@asynccontextmanager
async def deciding(spec, agent, points=3, size=(80, 24), settings=None, **replies):
    """Open the dialog on a stopped review, in which by default every point is escalated."""
    names = [f"R1-{number:02}" for number in range(1, points + 1)]
    script = {
        "r1": "".join(point(f"Title of {name}") for name in names),
        "i1": "".join(escalate(name) for name in names),
        "i2": "Working<<WAIT finish>>",
    }
    agent.says(**script | replies)
    async with on_screen(new_record(spec, agent.name, **settings or {}), size=size) as driver:
        await driver.stopped()
        await driver.press("e")
        yield driver


def is_open(driver):
    """Tell whether the decision dialog is on top."""
    return isinstance(driver.app.screen, DecisionDialog)


def shown(driver):
    """Return the words inside the dialog's border."""
    return driver.words(driver.app.screen.box)


def rulings(driver):
    """Return the decision and the text of each ruling that stands, by point."""
    standing = driver.review.state.own_rulings
    return {each.id: (ruling.decision, ruling.text) for each, ruling in standing}


async def burst(driver, *keys):
    """Send keys all at once, as a slow link does, and wait until each has been dealt with."""
    for key in keys:
        driver.app.post_message(events.Key(key, key if len(key) == 1 else None))
    await driver.pilot.pause()
    await driver.pilot.pause()
