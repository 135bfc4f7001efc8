"""Checks the `acp` backend against an agent that follows a script, however wrong that is."""

import asyncio
import json
import shlex
import sys
from contextlib import closing

import pytest

from drafthouse_tui.agents.acp import session
from drafthouse_tui.agents.base import Activity, Text, Thinking
from drafthouse_tui.engine.review import Review
from drafthouse_tui.engine.run.runner import Runner
from tests.support.acp_agents import (
    FINISH,
    FIX,
    GO_ON,
    POINT,
    RAISE,
    RESOLVED,
    ScriptedAcpAgent,
    model_agent_command,
    titles,
)
from tests.support.agents import failure, write
from tests.support.model_server import calling
from tests.support.reviews import APPROVE, SPEC, point, processes_under, wait_for
from tests.support.screen import new_record, script


@pytest.fixture
def scripted(tmp_path, seats):
    """Return an ACP agent that has no script yet."""
    return ScriptedAcpAgent(tmp_path, seats)


# A working agent


def test_a_whole_review_through_the_tools_with_a_model_and_an_effort(seats, server, tmp_path):
    write(tmp_path / "code/pay.py", "TIMEOUT = 'never'\n")
    seats.spec.write_text(f"/logout\n\n{SPEC}")
    command = json.dumps(model_agent_command(server.url))
    seats.configure(
        f'[agents.mine]\nbackend = "acp"\ncommand = {command}\n'
        'model = "other-model"\neffort = "high"'
    )
    server.queue(
        calling("read_source", "Let me look.", path="pay.py"),
        calling("raise_point", **POINT),
        calling("finish", signal="CONTINUE"),
        "I raised one point.",
        calling("answer_point", **FIX),
        calling("finish", signal="CONTINUE"),
        "",
        calling("answer_point", **RESOLVED),
        calling("finish", signal="APPROVED"),
        "Done.",
    )
    result = seats.cli(seats.spec, "--reviewer", "mine", "--source", tmp_path / "code", "--json")
    assert (result.outcome, result.statuses) == ("clean", {"R1-01": "resolved"}), result.err
    assert "TIMEOUT = 'never'" in server.sent(1)
    bodies = [request["body"] for request in server.requests]
    assert {(body["model"], body["reasoning_effort"]) for body in bodies} == {
        ("other-model", "high")
    }
    assert not bodies[0]["messages"][0]["content"].lstrip().startswith("/")
    assert result.json["usage"]["input_tokens"] == 1000
    assert result.json["usage"]["cost_usd"] == pytest.approx(0.0107)
    assert "reading pay.py" in result.err
    assert "refused" not in result.err


def test_the_start_and_doctor_say_that_it_is_not_confined(scripted, cli):
    assert "not confined by DraftHouse" in scripted.review([APPROVE]).err
    assert "not confined by DraftHouse" in cli("doctor").out
    assert len(scripted.heard("initialize")) == 1


def test_it_starts_in_an_empty_folder_and_finds_its_own_files(scripted, cli, spec, tmp_path, home):
    scripted.plays([APPROVE])
    script(tmp_path / "start", f"echo $PWD * > {tmp_path}/seen\nexec {scripted.command}")
    for command in ("./start", "sh start"):
        assert cli(spec, "--reviewer", f"acp:{command}", "--json").outcome == "clean"
        folder, files = (tmp_path / "seen").read_text().split()
        assert files == "*"
        assert folder.startswith(str(home))
        assert scripted.heard("session/new")[-1]["cwd"] == folder


@pytest.mark.parametrize("carrier", ['exec "$@"', 'exec sh -c "$1"'], ids=["docker", "ssh"])
def test_behind_a_prefix_it_gets_a_folder_there_and_no_tools(scripted, tmp_path, carrier):
    elsewhere = tmp_path / "elsewhere"
    elsewhere.mkdir()
    name = "ssh" if "sh -c" in carrier else "docker"
    setting_up = f"export PATH=/usr/bin:/bin TMPDIR={elsewhere}\necho Welcome"
    prefix = script(tmp_path / name, f"{setting_up}\n{carrier}")
    result = scripted.review([point(), GO_ON], prefix=str(prefix))
    assert result.statuses == {"R1-01": "open"}, result.err
    (opened,) = scripted.heard("session/new")
    assert opened["cwd"].startswith(str(elsewhere))
    assert opened["mcpServers"] == []
    assert not list(elsewhere.iterdir())


def test_a_prefix_that_fails_says_why(scripted, tmp_path):
    prefix = script(tmp_path / "docker", "echo No such container >&2\nexit 1")
    result = scripted.review([APPROVE], prefix=str(prefix))
    assert failure(result) == "process"
    assert "No such container" in result.json["reason"]


def test_a_server_on_loopback_is_not_reached_through_the_proxy(seats, server, monkeypatch):
    with type(server)() as proxy:
        proxy.queue(APPROVE)
        monkeypatch.setenv("http_proxy", proxy.url)
        assert seats.review("acp", APPROVE).outcome == "clean"
    assert (len(server.requests), len(proxy.requests)) == (1, 0)


async def test_it_streams_and_a_cancel_is_sent_before_all_is_ended(scripted, spec, home):
    own_tool = ["update", "tool_call", {"toolCallId": "1", "title": "grep refunds"}]
    scripted.plays([["start_a_child"], ["think", "Hm."], own_tool, "First", ["wait", 600]])
    heard = []
    with closing(new_record(spec, f"acp:{scripted.command}")) as record:
        review = Review(record)
        runner = Runner(review, lambda progress: heard.append(getattr(progress, "event", None)))
        running = asyncio.create_task(runner.run())
        await asyncio.to_thread(wait_for, lambda: Text("First") in heard)
        running.cancel()
        await asyncio.gather(running, return_exceptions=True)
        review.finish()
    assert Thinking("Hm.") in heard
    assert Activity("calling grep refunds") in heard
    assert scripted.heard("session/cancel") == [{"sessionId": "session-1"}]
    await asyncio.to_thread(wait_for, lambda: not processes_under(home))


def test_noise_and_huge_lines_do_no_harm(scripted):
    banner = ["print", 'Welcome!\n{"id": 0, "level": "info"}\n[1]\n\x1b]0;title\x07']
    greeting = ["say", point("Said before the prompt")]
    long_point = point("Half \ud83d an emoji") + "word " * 200_000
    steps = [["complain", "log line\n", 100_000], ["update", "news", {}], long_point, f"\n{GO_ON}"]
    scripted.plays(steps, initialize=[banner], new=[greeting])
    assert titles(scripted.review()) == ["Half \ufffd an emoji"]


def test_output_on_stderr_counts_as_life(scripted):
    ticking = [["complain", "."], ["wait", 0.2]] * 20
    scripted.review([APPROVE])
    assert scripted.review([*ticking, APPROVE], idle_timeout=3).outcome == "clean"


# The handshake, and agents that break


@pytest.mark.parametrize(
    ("command", "says"),
    [
        ("cat", "refused to begin"),
        ("yes", "is not the Agent Client Protocol"),
        ("false", "exited with code 1"),
        ("printf 'Usage: agent --acp'", 'exited with code 0. It last printed "Usage: agent --acp"'),
    ],
)
def test_a_program_that_is_no_agent(cli, spec, command, says):
    result = cli(spec, "--reviewer", f"acp:{command}", "--json")
    assert failure(result) == "process"
    assert says in result.json["reason"]
    assert "ACP mode" in result.json["reason"]


@pytest.mark.parametrize(
    ("name", "says"), [("acp", "needs a program"), ("acp:no-such-agent", "was not found")]
)
def test_a_missing_program_is_bad_usage(cli, spec, name, says):
    result = cli(spec, "--reviewer", name, "--json")
    assert result.code == 2
    assert says in result.err


def error(code, message, **data):
    return ["error", {"code": code, "message": message, "data": data}]


def stop(reason):
    return ["result", {"stopReason": reason}]


@pytest.mark.parametrize(
    ("method", "steps", "kind", "says"),
    [
        ("initialize", [["result", {"protocolVersion": 2}]], "setup", "speaks version 2"),
        ("initialize", [["result", {}]], "process", "missing protocolVersion"),
        ("initialize", [["complain", "Bad flag"], ["exit", 2]], "process", "code 2: Bad flag"),
        ("initialize", [["error", "no object"]], "process", "not the Agent Client Protocol"),
        ("new", [error(-32000, "Authentication required")], "auth", "Run it yourself and log in"),
        ("new", [["exit", 0]], "process", "ended before it answered"),
        ("prompt", [["exit", 3]], "process", "exited with code 3"),
        ("prompt", [error(-32603, "Internal error", details="Oops")], "process", "error: Oops"),
        ("prompt", [error(-32603, "prompt is too long")], "context_too_long", "never cut short"),
        ("prompt", [error(-32003, "Quota exceeded")], "quota", "Quota exceeded"),
        ("prompt", [stop("max_tokens")], "output_limit", "output limit"),
        ("prompt", [stop("max_turn_requests")], "cut_off", "limit on steps"),
        ("prompt", [stop("refusal")], "refused", "declined"),
        ("prompt", [stop("cancelled")], "cut_off", "cancelled its own turn"),
        ("prompt", [stop("tired")], "process", "wrong or missing stopReason"),
        ("prompt", [["print", "x", 300_000], ["wait", 600]], "output_limit", "line with no end"),
    ],
)
def test_each_way_to_fail_is_named(scripted, monkeypatch, home, method, steps, kind, says):
    monkeypatch.setattr("drafthouse_tui.agents.process._LONGEST_LINE", 200_000)
    if method == "prompt":
        scripted.plays([RAISE, FINISH, *steps])
    else:
        scripted.plays(**{method: steps})
    result = scripted.review()
    assert failure(result) == kind, result.err
    assert says in result.json["reason"]
    assert len(scripted.heard("initialize")) == 1
    if method == "prompt":
        assert POINT["title"] in result.file(result.events("call_ended")[0]["reply_file"])
    wait_for(lambda: not processes_under(home))


def test_chatter_buys_a_handshake_no_time(cli, spec, tmp_path, monkeypatch, home):
    monkeypatch.setattr(session, "HANDSHAKE_SECONDS", 1)
    program = script(tmp_path / "chatter", "while :; do echo Open this link; sleep 0.1; done")
    result = cli(spec, "--reviewer", f"acp:{shlex.quote(str(program))}", "--json")
    assert failure(result) == "timeout"
    assert "did not answer within 1 s" in result.json["reason"]
    wait_for(lambda: not processes_under(home))


def offering(category, current, options):
    option = {"id": "x", "name": "X", "type": "select", "category": category}
    configured = [{**option, "currentValue": current, "options": options}]
    return [["result", {"sessionId": "session-1", "configOptions": configured}]]


_GROUP = {"group": "g", "name": "G", "options": [{"value": name, "name": name} for name in "ab"]}


@pytest.mark.parametrize(
    ("settings", "says"),
    [
        ({"model": "c"}, "has no model 'c'. It offers b, a."),
        ({"model": "b"}, "was asked for 'b', but kept 'a'"),
        ({"model": "a", "effort": "high"}, "offers no choice of effort"),
    ],
)
def test_a_model_or_an_effort_that_cannot_be_set_sends_nothing(scripted, settings, says):
    stubborn = offering("model", "a", [_GROUP])
    scripted.plays([APPROVE], new=stubborn, set_config_option=stubborn)
    result = scripted.review(**settings)
    assert failure(result) == "setup"
    assert says in result.json["reason"]
    assert scripted.prompts == []


# Usage


def cost(amount, currency="USD"):
    fields = {"used": 100, "size": 1000, "cost": {"amount": amount, "currency": currency}}
    return ["update", "usage_update", fields]


def counted(**counts):
    return ["result", {"stopReason": "end_turn", "usage": counts}]


_APART = counted(
    inputTokens=40, cachedReadTokens=60, outputTokens=5, thoughtTokens=2, totalTokens=107
)
_WITHIN = counted(
    inputTokens=100, cachedReadTokens=60, outputTokens=7, thoughtTokens=2, totalTokens=107
)


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ([cost(0.1), cost(0.25), _APART], (100, 60, 7, 0.25, False)),
        ([cost(3, "credits"), _WITHIN], (100, 60, 7, None, False)),
        ([RAISE, cost(0), _WITHIN], (100, 60, 7, None, True)),
        ([counted(inputTokens="many")], (0, 0, 0, None, False)),
    ],
)
def test_usage_is_what_the_agent_said_and_otherwise_unknown(scripted, steps, expected):
    usage = scripted.review([*steps, GO_ON if RAISE in steps else APPROVE]).json["usage"]
    keys = ("input_tokens", "cached_tokens", "output_tokens", "cost_usd", "estimated")
    assert tuple(usage[key] for key in keys) == expected


def test_a_budget_needs_a_price(cli, spec):
    result = cli(spec, "--reviewer", f"acp:{sys.executable}", "--budget", 1, "--json")
    assert result.code == 2
    assert "--budget none" in result.err


@pytest.mark.parametrize(
    ("reply", "is_whole"),
    [
        (f"{APPROVE}\nWait, the retries have a flaw, which is th", False),
        (f"{point()}SIGNAL: CON", False),
        (f"{APPROVE}\nLet me know if you need more.", True),
        (f"{APPROVE}ASSUMPTION: The gateway is ours\n", True),
    ],
)
def test_a_reply_that_is_cut_in_or_after_its_signal_counts_for_nothing(seats, reply, is_whole):
    result = seats.review("acp", reply, flags=["--reply-format", "markdown", "--rounds", 0])
    assert result.outcome == ("clean" if is_whole else "incomplete")


def test_a_tilde_in_an_argument_is_the_persons_home(seats, server):
    python, *arguments = shlex.split(model_agent_command(server.url))
    script_path = next(word for word in arguments if word.endswith(".py"))
    (seats.home.parent / "agent.py").symlink_to(script_path)
    words = ["~/agent.py" if word == script_path else word for word in arguments]
    server.queue(APPROVE)
    name = f"acp:{shlex.join([python, *words])}"
    assert seats.cli(seats.spec, "--reviewer", name, "--json").outcome == "clean"
