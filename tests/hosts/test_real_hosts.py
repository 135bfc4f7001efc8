"""The real coding agents, each on its own screen in plan mode, after a real `setup`."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from tests.hosts.terminals import Screen, Tmux, allow
from tests.support.agents import KEY, MODELS, write
from tests.support.model_server import Reply
from tests.support.model_server.server import calling
from tests.support.reviews import SPEC, answer, escalate, fix, point

pytestmark = pytest.mark.agent_cli

REVISED = "waits at most 30 s"
OPEN_POINT = "Refunds have no deadline"
FIRST_READING = point() + point(OPEN_POINT, location="§2", quote="handled later")
REVIEW = (FIRST_READING, fix() + escalate("R1-02"), answer("R1-01", "RESOLVED"))
LAST_WORDS = "I will start now."


class Model:
    """Answers the host's own requests from one list, and those of its reviews from another."""

    def __init__(self, server, host_replies, review_replies=REVIEW):
        self.server = server
        self.host_replies = list(host_replies)
        self.review_replies = list(review_replies)
        self.host_requests = []
        server.queue(self._reply)

    def _reply(self):
        body = self.server.requests[-1]["body"]
        sent = json.dumps(body)
        if "called the spec" in sent:
            return Reply(self.review_replies.pop(0))
        # Such as a request for the session's title.
        if not re.search("ExitPlanMode|exit_plan_mode|<proposed_plan>", sent):
            return Reply("Payments")
        self.host_requests.append(sent)
        reply = self.host_replies.pop(0)
        return reply(sent) if callable(reply) else reply


@pytest.fixture
def hosts(seats, project, monkeypatch):
    """Get each CLI past its first questions, as it is for anybody who has used it."""
    seats.prepare("claude")
    allow("bash")
    own = Path.home()
    state = {
        "hasCompletedOnboarding": True,
        "customApiKeyResponses": {"approved": [KEY[-20:]], "rejected": []},
        "projects": {str(project): {"hasTrustDialogAccepted": True}},
    }
    write(own / ".claude.json", json.dumps(state))
    config = own / ".codex/config.toml"
    config.write_text(
        f'model = "{MODELS["codex"]}"\nfeatures.daemon_auto_start = false\n{config.read_text()}\n'
        f'[projects."{project}"]\ntrust_level = "trusted"\n'
    )
    settings = {
        "privacy": {"usageStatisticsEnabled": False},
        "general": {"enableAutoUpdate": False},
        "security": {"auth": {"selectedType": "gemini-api-key"}},
    }
    write(own / ".gemini/settings.json", json.dumps(settings))
    monkeypatch.setenv("GEMINI_CLI_TRUST_WORKSPACE", "true")


def output_of(*command):
    ran = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    assert ran.returncode == 0, ran.stderr
    return ran.stdout + ran.stderr


def opened(leftovers, *command):
    screen = Screen(list(command))
    leftovers.callback(screen.close)
    return screen


def claude_planning():
    def write_plan(sent):
        path = re.search(r"/[\w/.-]+/plans/[\w-]+\.md", sent)[0]
        return calling("!Write", file_path=path, content=SPEC)

    return [write_plan, calling("!ExitPlanMode"), Reply(LAST_WORDS)]


def approve_in_claude(screen, model):
    """Check that the person is asked about the revised plan, and that the model then gets it."""
    screen.sees("Would you like to proceed?")
    assert "DraftHouse: this plan was reviewed." in screen.text
    assert len(model.host_requests) == 2, "the plan went ahead with nobody asked"
    screen.press("2")
    screen.sees(LAST_WORDS)
    approved = model.host_requests[-1].partition("## Approved Plan")[2]
    assert REVISED in approved
    return approved


def test_claude_code_gets_the_revised_plan_from_its_own_cli(hosts, cli, server, leftovers):
    assert "a separate run of Claude Code" in cli("setup", "claude", "--hook").out
    assert re.search("drafthouse.*Connected", output_of("claude", "mcp", "list"))
    model = Model(server, claude_planning())
    screen = opened(leftovers, "claude", "--permission-mode=plan")
    screen.sees("plan mode on")
    screen.enter("Plan the payments")

    assert OPEN_POINT in approve_in_claude(screen, model)
    assert "drafthouse: Have a plan, spec" in model.host_requests[0]
    assert model.review_replies == []
    assert len(cli("list", "--json").json) == 1

    cli("setup", "claude", "--remove")
    assert "drafthouse" not in output_of("claude", "mcp", "list")


def test_claude_code_gets_the_plan_that_was_settled_in_a_tmux_popup(
    hosts, cli, server, agent, leftovers
):
    agent.says(r1=REVIEW[0], i1=REVIEW[1], r2=REVIEW[2])
    cli("setup", "claude", "--hook", "--reviewer", agent.name)
    model = Model(server, claude_planning())
    screen = Tmux(leftovers, "claude", "--permission-mode=plan").attach()
    screen.sees("plan mode on")
    screen.enter("Plan the payments")

    screen.sees("quit to hand the plan back")
    screen.until(lambda: cli("show", "last", "--json").outcome == "needs_human")
    assert cli("decide", "last", "R1-02", "--dismiss").code == 0
    screen.until(lambda: cli("show", "last", "--json").outcome == "clean")
    screen.press("\x1b")
    screen.press("q")

    assert OPEN_POINT not in approve_in_claude(screen, model)
    assert agent.calls == ["r1", "i1", "r2"]


def test_codex_is_sent_back_once_for_the_revised_plan(hosts, cli, server, leftovers):
    assert f"codex:{MODELS['codex']}" in cli("setup", "codex", "--hook").out
    assert re.search("drafthouse.*enabled", output_of("codex", "mcp", "list"))

    def propose_again(sent):
        plan = Path(re.search(r"Read (\S+),", sent.rpartition("<hook_prompt")[2])[1]).read_text()
        return Reply(f"<proposed_plan>\n{plan}</proposed_plan>")

    first = Reply(f"<proposed_plan>\n{SPEC}</proposed_plan>")
    model = Model(server, [first, propose_again, Reply("That is no plan.")])
    screen = opened(leftovers, "codex")
    screen.sees("Trust all and continue")
    screen.press("2")
    screen.press("\r")
    screen.sees("Ask Codex to do anything")
    screen.enter("/plan")
    screen.enter("Plan the payments")

    screen.sees("Implement this plan?")
    assert "this is the very plan" in screen.text
    assert REVISED in screen.text
    assert OPEN_POINT in model.host_requests[1]
    assert "drafthouse/SKILL.md" in model.host_requests[0]

    screen.press("3")
    screen.enter("One question")
    screen.sees("That is no plan.")
    assert len(model.host_requests) == 3
    assert len(cli("list", "--json").json) == 1

    cli("setup", "codex", "--remove")
    assert "drafthouse" not in output_of("codex", "mcp", "list")


def test_gemini_cli_asks_about_the_revised_plan(hosts, cli, server, leftovers):
    assert "a separate run of Gemini CLI" in cli("setup", "gemini", "--hook").out
    write_plan = calling("!write_file", file_path="pay.md", content=SPEC)
    leave = calling("!exit_plan_mode", plan_filename="pay.md")
    model = Model(server, [write_plan, leave, Reply(LAST_WORDS)])
    screen = opened(leftovers, "gemini", "--approval-mode=plan", "-m", MODELS["gemini"])
    screen.sees("Type your message")
    screen.enter("Plan the payments")

    screen.sees("Yes, manually accept edits")
    assert REVISED in screen.text
    assert OPEN_POINT in screen.text
    assert len(model.host_requests) == 2
    assert "Have a plan, spec" in model.host_requests[0]
    screen.press("\r")
    screen.sees(LAST_WORDS)
    (plan,) = Path.home().glob(".gemini/tmp/*/*/plans/pay.md")
    assert f"stored at: {plan}" in model.host_requests[-1]
    assert REVISED in plan.read_text()
    assert len(cli("list", "--json").json) == 1
