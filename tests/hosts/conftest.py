"""Holds the fixtures of the tests of `setup` and `hook`."""

from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.support.agents import write
from tests.support.reviews import SPEC, git


@pytest.fixture
def leftovers():
    """Return a stack for whatever must be ended with the test."""
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def project(tmp_path, monkeypatch):
    """Return the repository that the coding agent works in, which is the current folder."""
    folder = tmp_path / "project"
    folder.mkdir()
    git(folder, "init", "-q")
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def plan(project):
    """Return the file of a plan, which is outside the project as Claude Code's are."""
    return write(Path.home() / ".claude/plans/pay.md", SPEC)
