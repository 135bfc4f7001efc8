"""Holds the fixture that the tests of a person's actions share."""

from contextlib import ExitStack, closing

import pytest

from drafthouse_tui.store.record import Record


@pytest.fixture
def reviewed(review):
    """Give a function that runs a review as `review` does, and opens its record for writing."""
    with ExitStack() as records:

        def run(*flags, **replies):
            folder = review(*flags, **replies).folder
            return records.enter_context(closing(Record.open(folder, write=True)))

        yield run
