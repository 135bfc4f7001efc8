"""Checks when the bars are redrawn for a step that has to be loaded."""

import asyncio

from tests.support.screen import debated


async def test_the_marker_waits_for_the_panes_but_not_for_a_slow_load(spec, agent, monkeypatch):
    async with debated(spec, agent) as driver:
        scrubber = driver.screen.scrubber
        scrubber._documents_by_version.clear()
        may_load = asyncio.Event()
        document_at = driver.review.document_at

        async def slow_document_at(step):
            await may_load.wait()
            return await document_at(step)

        monkeypatch.setattr(driver.review, "document_at", slow_document_at)
        timeline = driver.screen.timeline
        scrubber.scrub_to(0)
        assert timeline._scrubbed_to is None
        await driver.until(lambda: timeline._scrubbed_to == 0)
        assert scrubber.on_show is driver.review.steps[-1]
        may_load.set()
        await driver.until(lambda: scrubber.on_show is driver.review.steps[0])
