"""Gives these tests the clock by which the dialog tells a repeated key from a new press."""

from dataclasses import dataclass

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
    """Make each key come long after the last, unless a test says otherwise."""
    clock = Clock()
    monkeypatch.setattr("drafthouse_tui.tui.deciding.key_guard.monotonic", clock)
    return clock
