"""Holds what the tests of gathering share."""

from pathlib import Path

import pytest

from drafthouse_tui.engine.start.gathering import gather
from drafthouse_tui.engine.start.requests import StartReview
from drafthouse_tui.errors import InputError
from tests.support.designs import write_files


def gathered(first, *more, encoding=None):
    """Return the design that these arguments of `review` name."""
    return gather(StartReview(Path(first), more=tuple(map(Path, more)), encoding=encoding))


def names(design):
    """Return the names of a design's documents, in order."""
    return list(design.original.files)


def refusal(*arguments):
    """Return the message with which these arguments are refused."""
    with pytest.raises(InputError) as caught:
        gathered(*arguments)
    return str(caught.value)


def write_named(folder, *file_names):
    """Write files that each hold their own name as a heading, and return their folder."""
    return write_files(Path(folder), {name: f"# {name}\n" for name in file_names})
