"""Drives the real app with Textual's pilot."""

import asyncio
from contextlib import ExitStack, asynccontextmanager, closing
from unittest.mock import patch

import pytest
from rich.cells import cell_len

from drafthouse_tui.agents.catalog import AgentCatalog
from drafthouse_tui.config.manifest import Setup
from drafthouse_tui.debate.turn_order import next_turn
from drafthouse_tui.engine.session import Mode, Session
from drafthouse_tui.engine.start.gathering import gather
from drafthouse_tui.engine.start.requests import StartReview
from drafthouse_tui.store.record import Record
from drafthouse_tui.tui.app import DraftHouseApp
from drafthouse_tui.tui.result.controls import ResultControls
from drafthouse_tui.tui.screens.review import ReviewScreen
from tests.support.reviews import answer, escalate, fix, git, point


def new_record(spec, agent_name, base_url=None, **settings):
    """Start a review of a file or a folder, with one agent in both seats."""
    reviewers = tuple(AgentCatalog().resolve([agent_name], base_url))
    return Record.create(gather(StartReview(spec)), Setup(reviewers=reviewers, **settings))


class Driver:
    """Presses keys and clicks as a person would, and reads back what is on the screen."""

    def __init__(self, pilot):
        self.pilot = pilot
        self.app = pilot.app

    @property
    def screen(self):
        return next(
            (screen for screen in self.app.screen_stack if isinstance(screen, ReviewScreen)), None
        )

    @property
    def review(self):
        return self.screen.session.reader

    @property
    def panes(self):
        return self.screen.panes

    @property
    def spec(self):
        """The working copy, as committed."""
        return git(self.review.folder, "show", "main:spec.md")

    async def opened(self):
        await self.until(lambda: self.screen and self.panes.spec.document is not None)

    async def type(self, text):
        await self.pilot.press(*text)
        await self.press("enter")

    async def select(self, subject):
        while self.panes.selected != subject:
            await self.press("j")

    def styled_as(self, style):
        """The text on screen that has all of a style."""
        strips = self.app.screen._compositor.render_strips()
        rows = []
        for strip in strips:
            parts = [s.text if s.style and s.style + style == s.style else " " for s in strip]
            rows.append("".join(parts))
        return " ".join(" ".join(rows).split())

    def events(self, kind):
        return [
            entry.event
            for step in self.review.steps
            for entry in step.entries
            if entry.event.event == kind
        ]

    async def click(self, words, widget=None, **options):
        await self.pilot.click(offset=self.place_of(words, widget), **options)
        await self.loaded()

    async def drag(self, first, last, widget=None):
        """From the start of some words to the end of others."""
        start = self.place_of(first, widget)
        x, y = self.place_of(last, widget)
        await self.pilot.mouse_down(offset=start)
        await self.pilot.hover(offset=(x + cell_len(last) - 1, y))
        await self.pilot.mouse_up(offset=(x + cell_len(last) - 1, y))
        await self.loaded()

    def place_of(self, words, widget=None):
        left, top = widget.content_region.offset if widget else (0, 0)
        y, line = next(
            (y, line) for y, line in enumerate(self.text(widget).split("\n")) if words in line
        )
        return left + cell_len(line[: line.index(words)]), top + y

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            await self.loaded()

    async def loaded(self):
        await self.until(
            lambda: all(worker.name != "load" or worker.is_finished for worker in self.app.workers)
        )

    async def until(self, condition, seconds=30):
        try:
            async with asyncio.timeout(seconds):
                while not condition():  # noqa: ASYNC110  (it watches the screen, which has no event to wait on)
                    await asyncio.sleep(0.02)
        except TimeoutError:
            raise AssertionError(f"it never happened; the screen shows:\n{self.text()}") from None
        await self.pilot.pause()

    async def sees(self, words, widget=None):
        def places():
            # Read across the whole screen, a toast's wrapped lines have other panes between them.
            return [widget] if widget else [None, *self.app.screen.query("Toast")]

        await self.until(lambda: any(words in self.words(place) for place in places()))

    async def stopped(self):
        await self.until(
            lambda: next_turn(self.review.state) is None and self.screen.session.turn is None
        )
        await self.loaded()

    def text(self, widget=None):
        """What the terminal would be sent, or the part of it inside one widget."""
        strips = self.app.screen._compositor.render_strips()
        if widget is not None:
            x, y, width, height = widget.content_region
            strips = [strip.crop(x, x + width) for strip in strips[y : y + height]]
        return "\n".join(strip.text for strip in strips)

    def words(self, widget=None):
        """The same, with wrapping and bars taken out."""
        return " ".join(self.text(widget).translate(str.maketrans("▌▐", "  ")).split())

    def spec_words(self):
        """The words in the Spec pane, without its ruler."""
        lines = [line[:-2] for line in self.text(self.panes.spec).split("\n")]
        return " ".join(" ".join(lines).split())

    @property
    def statuses(self):
        return {point.id: point.status for point in self.review.state.points.values()}


@asynccontextmanager
async def running(wanted=None, size=(180, 50), *, shows_result=False):
    """Run the app.

    Most tests are about the panes, which the result would cover when the review stops. So the
    person counts as busy, and it waits for its key, unless `shows_result` is given.
    """
    app = DraftHouseApp(wanted)
    with app.leftovers, ExitStack() as patches:
        if not shows_result:
            patches.enter_context(patch.object(ResultControls, "_is_person_busy", lambda _: True))
        async with app.run_test(size=size, notifications=True) as pilot:
            driver = Driver(pilot)
            yield driver
            if driver.screen:
                await driver.screen.jobs.close()
    if app.return_value:
        raise app.return_value


@asynccontextmanager
async def on_screen(record, mode=Mode.RUNNING, size=(180, 50), *, shows_result=False):
    with closing(record):
        async with running(Session(record, mode), size, shows_result=shows_result) as driver:
            await driver.opened()
            yield driver


REFUNDS = point("Nobody owns refunds", location="§2", quote="Refunds are handled later.")
TIMEOUT = point("The timeout is short", "LOW", quote="5 s")


@asynccontextmanager
async def debated(spec, agent, size=(180, 50), *, shows_result=False, **replies):
    """Show a stopped review: R1-01 is resolved, R1-02 flagged, and R1-03 qualified and resolved."""
    qualified = (
        fix("R1-03", "5 s", "9 s", verb="QUALIFIED") + "ASSUMPTION: Gateways are slow (for R1-03)\n"
    )
    script = {
        "r1": point() + REFUNDS + TIMEOUT,
        "i1": fix() + escalate("R1-02") + qualified,
        "r2": answer("R1-01", "RESOLVED") + answer("R1-03", "RESOLVED"),
    }
    agent.says(**script | replies)
    record = new_record(spec, agent.name)
    async with on_screen(record, size=size, shows_result=shows_result) as driver:
        await driver.stopped()
        yield driver


def configure(home, text):
    home.mkdir(exist_ok=True)
    (home / "config.toml").write_text(text)


def script(path, body):
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


both_sizes = pytest.mark.parametrize("size", [(180, 50), (80, 24)])
