"""Opens the comments screen on a review, and reads it back."""

from contextlib import asynccontextmanager

from drafthouse_tui.tui.curating.screen import CommentsScreen
from tests.support.reviews import point
from tests.support.screen import REFUNDS, TIMEOUT, new_record, on_screen


@asynccontextmanager
async def curating(spec, agent, size=(120, 35)):
    """Show the comments of a review with no implementer: R1-01, R1-03 and R1-02, in that order."""
    agent.says(r1=point() + REFUNDS + TIMEOUT)
    record = new_record(spec, agent.name, author_revises=True)
    async with on_screen(record, size=size, shows_result=True) as driver:
        await driver.sees("Next: K shows the comments for the author")
        await driver.click("comments", driver.screen.hints)
        await driver.sees("3 kept")
        yield driver


def comments(driver):
    """Return the comments screen, or None if it is not open."""
    screens = [each for each in driver.app.screen_stack if isinstance(each, CommentsScreen)]
    return screens[0] if screens else None


def to_be_sent(driver):
    """Return the words of the selected comment, as they are on the screen."""
    return driver.words(comments(driver).sent)


def unwrapped(text):
    """Return a text with its white space as `to_be_sent` has it."""
    return " ".join(text.split())
