"""Checks what a session refuses, and that looking at a review does not need one."""

import subprocess
import sys
from contextlib import closing

import pytest

from drafthouse_tui.debate.vocabulary import Priority
from drafthouse_tui.engine.progress import Committed
from drafthouse_tui.engine.session import Mode, Session, TextChangedError
from drafthouse_tui.errors import InputError
from drafthouse_tui.interop.workspace.source import WorkspaceSource
from tests.support.reviews import SPEC
from tests.support.screen import new_record


@pytest.fixture
def session(spec):
    """Give an idle session on a new review by the built-in rules."""
    with closing(Session(new_record(spec, "rules"))) as session:
        yield session


async def test_only_an_action_that_gives_the_agents_work_starts_an_idle_loop(session):
    progress = []
    session.listen(progress.append)
    await session.steer("Be brief.")
    assert session.mode is Mode.IDLE
    step = await session.raise_point(None, "Mine", Priority.LOW)
    assert session.mode is Mode.RUNNING
    assert Committed(step) in progress


async def test_an_apply_of_a_version_that_has_been_replaced_writes_nothing(session, spec):
    seen_version = session.reader.steps[-1].version
    await session.edit(SPEC, SPEC.replace("Support", "Staff"))
    with pytest.raises(TextChangedError):
        await session.apply([], seen_version)
    assert spec.read_text() == SPEC


async def test_a_review_that_is_held_elsewhere_refuses_actions_but_forks(session):
    with closing(Session.open(session.reader.folder, write=False)) as second:
        with pytest.raises(InputError, match="read-only"):
            await second.steer("Be brief.")
        with closing(await second.fork(second.reader.steps[0])) as fork:
            assert fork.reader.writable is True
            assert fork.mode == Mode.IDLE


async def test_a_workspace_can_only_be_looked_at(tmp_path):
    (tmp_path / "responses").mkdir()
    with closing(Session(WorkspaceSource(tmp_path))) as session:
        assert session.has_work is False
        assert session.turn is None
        assert await session.audit_trail() == []
        with pytest.raises(InputError, match="another tool"):
            await session.steer("Be brief.")
        with pytest.raises(InputError, match="another tool"):
            await session.fork(session.reader.steps[0])


@pytest.mark.parametrize(
    "command", [["list"], ["show", "last", "--json"], ["export", "last", "--format", "sarif"]]
)
def test_a_command_that_only_looks_imports_no_session(session, command):
    script = "import sys; from drafthouse_tui.cli.main import main; print(main(), *sys.modules)"
    output = subprocess.check_output([sys.executable, "-c", script, *command], text=True)
    code, *modules = output.splitlines()[-1].split()
    assert code == "0"
    assert {"drafthouse_tui.engine.session", "drafthouse_tui.engine.review"}.isdisjoint(modules)
