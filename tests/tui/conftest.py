"""Holds the fixtures that the tests of the screen share."""

from dataclasses import dataclass
from types import SimpleNamespace

import pytest


@dataclass
class Clock:
    """Moves on by a set time whenever it is read, however fast or slow the machine is."""

    seconds_a_key: float = 10
    now: float = 0

    def __call__(self):
        self.now += self.seconds_a_key
        return self.now


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """Make each key of the decision dialog come long after the last, unless a test changes it."""
    clock = Clock()
    monkeypatch.setattr("drafthouse_tui.tui.deciding.key_guard.monotonic", clock)
    return clock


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
