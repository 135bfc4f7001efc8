"""Driving the real app with Textual's pilot."""

import asyncio
from contextlib import asynccontextmanager, closing

from drafthouse_tui.agents.naming import AgentBook
from drafthouse_tui.debate.routing import next_turn
from drafthouse_tui.engine.record import Record
from drafthouse_tui.engine.review import Review
from drafthouse_tui.engine.runner import Mode
from drafthouse_tui.store.manifest import Setup
from drafthouse_tui.tui.app import DraftHouseApp


def new_record(spec, agent_name, base_url=None, **settings):
    return Record.create(spec, Setup(reviewers=tuple(AgentBook().resolve([agent_name], base_url)), **settings))


class Session:
    def __init__(self, pilot, review):
        self.pilot, self.app, self.review = pilot, pilot.app, review
        self.screen = pilot.app.screen
        self.panes = self.screen.panes

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            await self.loaded()

    async def loaded(self):
        await self.until(lambda: all(worker.name != "load" or worker.is_finished for worker in self.app.workers))

    async def until(self, condition, seconds=30):
        try:
            async with asyncio.timeout(seconds):
                while not condition():  # noqa: ASYNC110  (it watches the screen, which has no event to wait on)
                    await asyncio.sleep(0.02)
        except TimeoutError:
            raise AssertionError(f"it never happened; the screen shows:\n{self.text()}") from None
        await self.pilot.pause()

    async def sees(self, words, widget=None):
        await self.until(lambda: words in self.words(widget))

    async def stopped(self):
        await self.until(lambda: next_turn(self.review.state) is None and self.screen.runner.turn is None)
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

    @property
    def statuses(self):
        return {point.id: point.status for point in self.review.state.points.values()}


@asynccontextmanager
async def on_screen(record, mode=Mode.RUNNING, size=(180, 50)):
    with closing(record):
        review = Review(record)
        app = DraftHouseApp(review, mode)
        try:
            async with app.run_test(size=size, notifications=True) as pilot:
                session = Session(pilot, review)
                await session.until(lambda: session.panes.spec.document is not None)
                engine = [worker._task for worker in app.workers]
                yield session
            await asyncio.gather(*engine, return_exceptions=True)
        finally:
            review.finish()
        assert app.return_value is None
