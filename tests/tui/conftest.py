"""Holds the fixtures that the tests of the screen share."""

from types import SimpleNamespace

import pytest


@pytest.fixture(autouse=True)
def reading_clock(monkeypatch):
    """Stop the clock by which the spec moves on, so that where it stands never depends on speed."""
    clock = SimpleNamespace(now=0)
    stand_in = SimpleNamespace(monotonic=lambda: clock.now)
    monkeypatch.setattr("drafthouse_tui.tui.following.guide.time", stand_in)
    return clock


@pytest.fixture
def copied(monkeypatch):
    """Give a list that gains each text that would have gone to the clipboard."""
    texts = []

    async def copy(_, text):
        texts.append(text)

    monkeypatch.setattr("drafthouse_tui.tui.terminal.Terminal.copy", copy)
    return texts
