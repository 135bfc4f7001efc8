"""Holds the fixtures that the tests of the screen share."""

import pytest


@pytest.fixture
def copied(monkeypatch):
    """Give a list that gains each text that would have gone to the clipboard."""
    texts = []

    async def copy(_, text):
        texts.append(text)

    monkeypatch.setattr("drafthouse_tui.tui.terminal.Terminal.copy", copy)
    return texts
