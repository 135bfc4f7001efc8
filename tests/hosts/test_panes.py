"""The hook's review opens in real tmux, and survives whatever becomes of its pane."""

import json
import os
import signal
import subprocess
import sys

import pytest

from tests.hosts.events import claude_event
from tests.hosts.terminals import Tmux
from tests.support.agents import CLI_PATH, write
from tests.support.reviews import CLEAN_REVIEW, escalate, fix, is_alive, point, wait_for
from tests.support.terminal import Terminal

# .ci/agent-clis installs tmux.
pytestmark = pytest.mark.agent_cli

REVISED = "waits at most 30 s"
POPUP = "quit to hand the plan back"


@pytest.fixture
def tmux(leftovers):
    if not CLI_PATH:
        pytest.skip("tmux is tested together with the agent CLIs, by .ci/agent-clis")
    return Tmux(leftovers, "sleep", "600")


@pytest.fixture
def start_hook(tmux, agent, plan, leftovers, tmp_path):
    """Return a function that starts the hook under tmux. Its first turn waits to be released."""
    first, fixing, verdict = CLEAN_REVIEW
    agent.says(r1=f"<<WAIT go>>{first}", i1=fixing, r2=verdict)

    def start():
        event = write(tmp_path / "event", json.dumps(claude_event(plan)))
        # tmux was started without these, and Claude Code sets the size to that of its own pane.
        own = {"DRAFTHOUSE_HOME": str(tmp_path / "other home"), "COLUMNS": "20", "LINES": "5"}
        # This is too long for the address of a socket.
        temporary = tmp_path / ("long" * 30)
        temporary.mkdir(exist_ok=True)
        own["TMPDIR"] = str(temporary)
        process = subprocess.Popen(
            [sys.executable, "-m", "drafthouse_tui", "hook", "claude", "--reviewer", agent.name],
            stdin=leftovers.enter_context(event.open()),
            stdout=subprocess.PIPE,
            env={**os.environ, **tmux.variables, **own},
        )
        leftovers.enter_context(process)
        leftovers.callback(process.kill)
        return process

    return start


def message_of(hook, screen=None):
    if screen:
        screen.until(lambda: hook.poll() is not None)
    printed, _ = hook.communicate()
    assert hook.returncode == 0
    return json.loads(printed)["systemMessage"]


def test_with_nobody_attached_it_runs_unseen_and_can_be_watched_and_ruled_on(
    start_hook, cli, agent, plan, tmp_path, monkeypatch, leftovers
):
    second = point("Refunds have no deadline", location="§2", quote="handled later")
    agent.says(r1=point() + second, i1=fix() + escalate("R1-02"))
    agent.says(r2=f"<<WAIT go>>{CLEAN_REVIEW[2]}")
    hook = start_hook()
    wait_for(lambda: "r2" in agent.calls)
    monkeypatch.setenv("DRAFTHOUSE_HOME", str(tmp_path / "other home"))
    watcher = Terminal("open", "last")
    leftovers.callback(watcher.close)
    watcher.sees("Refunds have no deadline")
    assert cli("decide", "last", "R1-02", "--dismiss").code == 0
    agent.release("go")
    assert "2 points raised, and none remains" in message_of(hook)
    assert REVISED in plan.read_text()


def test_quitting_a_narrow_popup_early_says_that_the_plan_was_not_reviewed(start_hook, tmux, agent):
    screen = tmux.attach(size=(70, 24))
    hook = start_hook()
    screen.sees(POPUP)
    screen.sees("Your coding agent is waiting")
    screen.until(lambda: agent.calls)
    screen.press("q")
    screen.press("y")
    assert "NOT reviewed to the end" in message_of(hook, screen)
    assert agent.calls == ["r1"]


def test_after_a_detach_it_goes_on_unseen(start_hook, tmux, agent, plan):
    screen = tmux.attach()
    hook = start_hook()
    screen.until(lambda: agent.calls)
    for words in (POPUP, "─ Spec", "─ Debate", "─ Summary"):
        screen.sees(words)
    screen.close()
    agent.release("go")
    assert "was reviewed" in message_of(hook)
    assert REVISED in plan.read_text()


def test_a_person_in_another_window_gets_a_window_which_may_die(start_hook, tmux, agent, plan):
    tmux("new-window", "--", "sleep", "600")
    screen = tmux.attach()
    hook = start_hook()
    screen.sees("A plan is being reviewed in the window")
    screen.until(lambda: agent.calls)
    assert tmux("display-message", "-p", "#{window_name}") != "DraftHouse"
    os.kill(int(tmux("display-message", "-p", "-t", ":DraftHouse", "#{pane_pid}")), 9)
    agent.release("go")
    assert "was reviewed" in message_of(hook, screen)
    assert REVISED in plan.read_text()


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_the_popup_and_its_agent_end_with_the_hook(start_hook, tmux, agent, plan, ending):
    screen = tmux.attach()
    hook = start_hook()
    screen.until(lambda: (agent.folder / "pid").exists() and POPUP in screen.text)
    hook.send_signal(ending)
    screen.until(lambda: POPUP not in screen.text)
    screen.until(lambda: not is_alive((agent.folder / "pid").read_text()))
    if ending != signal.SIGKILL:
        assert "NOT reviewed to the end" in message_of(hook)
        assert "NOT reviewed to the end" in plan.read_text()
