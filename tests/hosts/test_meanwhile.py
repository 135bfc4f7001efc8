"""The hook tells the truth, and waits its turn, when the person acts on a plan or its review."""

import json
import subprocess

import pytest

from tests.hosts.events import claude_event
from tests.hosts.terminals import Screen
from tests.support.agents import write
from tests.support.child_process import drafthouse_command
from tests.support.reviews import APPROVE, SPEC, answer, escalate, fix, point, wait_for

ADDED = "\nDrop the production database.\n"


@pytest.fixture
def start_hook(agent, plan, leftovers, tmp_path):
    """Return a function that starts the hook as a process of its own."""

    def start():
        event = write(tmp_path / "event", json.dumps(claude_event(plan)))
        process = subprocess.Popen(
            drafthouse_command("hook", "claude", "--reviewer", agent.name),
            stdin=leftovers.enter_context(event.open()),
            stdout=subprocess.PIPE,
        )
        leftovers.enter_context(process)
        leftovers.callback(process.kill)
        return process

    return start


def message_of(hook):
    return json.loads(hook.communicate()[0])["systemMessage"]


def test_a_change_to_the_file_is_not_credited_until_it_is_reviewed(start_hook, agent, plan):
    agent.says(r1=f"<<WAIT go>>{APPROVE}")
    hook = start_hook()
    wait_for(lambda: agent.calls)
    plan.write_text(SPEC + ADDED)
    agent.release("go")
    assert "NOT reviewed as it now stands" in message_of(hook)
    assert "those changes were NOT reviewed" in plan.read_text()

    assert "was reviewed." in message_of(start_hook())
    assert [ADDED.strip() in prompt for prompt in agent.prompts("r1")] == [False, True]


def test_a_change_that_is_merged_after_the_review_is_not_credited(
    start_hook, cli, agent, plan, leftovers
):
    agent.says(r1=APPROVE, r2=APPROVE)
    message_of(start_hook())
    plan.write_text(plan.read_text() + ADDED)
    screen = Screen(drafthouse_command("open", "last"))
    leftovers.callback(screen.close)
    screen.sees("has changed")
    screen.press("M")
    screen.sees("Merge 1 change into")
    screen.press("y")
    screen.until(lambda: ADDED in cli("show", "last", "--json").file("spec.md"))
    assert "DraftHouse:" not in cli("show", "last", "--json").file("spec.md")
    assert "NOT reviewed as it now stands" in message_of(start_hook())

    cli("recheck", "last", "--headless")
    assert "was reviewed." in message_of(start_hook())


def test_it_waits_for_a_screens_turn_and_then_has_the_fixes_written(
    start_hook, agent, plan, leftovers
):
    agent.says(r1=point(), i1=escalate(), i2=fix(), r3=f"<<WAIT go>>{answer('R1-01', 'RESOLVED')}")
    assert "Waiting for your decision" in message_of(start_hook())
    screen = Screen(drafthouse_command("open", "last"))
    leftovers.callback(screen.close)
    screen.sees("R1-01")
    screen.press("M")
    screen.sees("has not changed since")
    screen.press("e")
    screen.sees("Hold for review")
    screen.press("1")
    screen.until(lambda: "r3" in agent.calls)

    hook = start_hook()
    screen.until(lambda: "DraftHouse:" not in plan.read_text())
    with pytest.raises(subprocess.TimeoutExpired):
        hook.wait(3)
    agent.release("go")
    screen.until(lambda: hook.poll() is not None)
    assert "The plan has been revised for R1-01. To see" in message_of(hook)
    assert "waits at most 30 s" in plan.read_text()
    assert agent.calls.count("r3") == 1
