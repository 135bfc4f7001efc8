"""A clone of a review's folder can be read anywhere, but nothing in it is run or changed."""

import shutil

import pytest

from drafthouse_tui.engine.start.requests import OpenReview
from tests.support.debates import DEBATE_WITH_MARKUP
from tests.support.reviews import git
from tests.support.screen import running


@pytest.fixture
def reviewed(review):
    """Give the result of a finished review whose points end in several ways."""
    return review(**DEBATE_WITH_MARKUP)


@pytest.fixture
def clone(reviewed, home, tmp_path, spec):
    """Give a clone of the review, with neither its home nor its spec left on this machine."""
    git(tmp_path, "clone", "-q", reviewed.folder, "from a colleague")
    shutil.rmtree(home)
    spec.unlink()
    return tmp_path / "from a colleague"


def test_a_clone_can_be_read_but_its_agents_and_paths_are_never_used(clone, cli, reviewed, agent):
    calls = agent.calls
    assert cli("show", "from a colleague", "--json").statuses == reviewed.statuses
    assert cli("verify", clone).code == 0
    assert cli("export", clone, "--format", "sarif").code == 0
    for command in (
        ["resume"],
        ["apply"],
        ["apply", "--patch"],
        ["fork", "--round", 0],
        ["decide", "R1-02", "--defer"],
    ):
        result = cli(command[0], clone, *command[1:])
        assert result.code == 2
        assert "elsewhere" in result.err or "read-only" in result.err
    assert agent.calls == calls
    assert cli("show", clone.parent).code == 2


async def test_a_clone_opens_on_screen(clone):
    async with running(OpenReview(clone)) as driver:
        await driver.sees("needs your decision on 2 points")
        await driver.press("[", "[")
        assert "read-only" in driver.text(driver.screen.status)
        assert "until the gateway" in driver.words(driver.panes.spec)
        await driver.press("e")
        await driver.sees("outside DraftHouse's home")
