"""What is particular to each API backend, to `command`, and to backends from other packages."""

import json
import os
import re
import socket
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from drafthouse_tui.agents import router
from drafthouse_tui.agents.api import gemini, http
from drafthouse_tui.agents.catalog import AgentCatalog
from drafthouse_tui.agents.secrets import Redactor
from tests.support.agents import APIS, KEY, failure, write
from tests.support.model_server import Reply
from tests.support.reviews import APPROVE, ROOT, SPEC, answer, fix, git, is_alive, point, wait_for

WHOLE = (point(), fix(), answer("R1-01", "RESOLVED"))
LONG_SPEC = SPEC + "word " * 5000


def dig(value, path):
    for key in path.split("."):
        value = value[key]
    return value


@pytest.mark.parametrize(
    ("backend", "flags", "where"),
    [
        ("anthropic", ["--reply-format", "json"], "output_config.format.schema"),
        ("openai", ["--reply-format", "json"], "text.format.schema"),
        ("gemini", ["--reply-format", "json"], "generationConfig.responseJsonSchema"),
        ("compat", [], "response_format.json_schema.schema"),
        ("ollama", [], "format"),
    ],
)
def test_json_replies_send_the_schema_and_are_the_default_for_local_models(
    seats, server, backend, flags, where
):
    assert (
        seats.review(backend, '{"points": [], "signal": "APPROVED"}', flags=flags).outcome
        == "clean"
    )
    assert "points" in dig(server.requests[0]["body"], where)["required"]


@pytest.mark.parametrize("backend", APIS)
def test_an_error_inside_a_stream_counts_for_nothing(seats, backend):
    assert failure(seats.review(backend, Reply(point() + APPROVE, "error"))) == "server"


@pytest.mark.parametrize("backend", ["anthropic", "gemini", "compat"])
def test_a_server_that_is_down(seats, backend):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        assert (
            failure(
                seats.cli(seats.spec, "--reviewer", f"{backend}:m", "--base-url", url, "--json")
            )
            == "connection"
        )


def test_the_openai_key_never_goes_to_another_server(seats, server, monkeypatch):
    monkeypatch.setenv("OPENAI_ORG_ID", "org-private")
    monkeypatch.setenv(
        "OPENAI_CUSTOM_HEADERS", "x-gateway-token: private\nauthorization: Bearer private"
    )
    seats.review("compat", APPROVE)
    monkeypatch.setenv("DRAFTHOUSE_API_KEY", "its-own")
    seats.review("compat", APPROVE)
    first, second = (str(request["headers"]) for request in server.requests)
    assert KEY not in first + second
    assert "private" not in first
    assert "Bearer its-own" in second


def test_ollama_is_told_never_to_cut_the_prompt_even_when_called_compat(seats, server, spec):
    spec.write_text(SPEC + "word " * 20_000)
    server.is_ollama = True
    seats.review("compat", APPROVE)
    body = server.requests[0]["body"]
    assert (body["truncate"], body["shift"]) == (False, False)
    assert body["options"]["num_ctx"] > 30_000
    assert body["messages"][1]["content"].count("word ") >= 20_000


def test_a_bare_model_name_goes_to_its_vendor_else_to_compat():
    names = [
        "claude-haiku-5-5",
        "gpt-6-luna",
        "gemini-4-argon",
        "gemini-cli",
        "qwen3:8b",
        "gpt-oss-20b",
    ]
    agents = AgentCatalog().resolve(names, "http://127.0.0.1:1/v1")
    assert [agent.backend for agent in agents] == [
        "anthropic",
        "openai",
        "gemini",
        "gemini-cli",
        "compat",
        "compat",
    ]
    assert [bool(agent.base_url) for agent in agents] == [False] * 4 + [True] * 2


def test_anthropic_caches_the_background_for_the_review_and_the_spec_for_the_next_turn(
    seats, server
):
    seats.review("anthropic", *WHOLE, flags=["--brief", "Goals."])
    first, second, third = (
        request["body"]["messages"][0]["content"] for request in server.requests
    )
    assert [block.get("cache_control", {}).get("ttl") for block in first] == ["1h", "5m", None]
    assert first[:2] == second[:2]
    assert (third[0], "at most 30 s" in third[1]["text"]) == (first[0], True)


@pytest.mark.parametrize(
    ("backend", "mark"),
    [("anthropic", '"5m"'), ("openai", "breakpoint"), ("gemini", "cachedContent")],
)
def test_a_spec_that_no_later_call_will_read_is_not_written_to_a_cache(
    seats, server, spec, backend, mark
):
    spec.write_text(LONG_SPEC)
    assert seats.review(backend, APPROVE, flags=["--implementer", "rules"]).outcome == "clean"
    assert mark not in server.sent()


@pytest.mark.parametrize(
    ("model", "settings"),
    [
        ("gpt-6.3-astra", ["options"]),
        ("gpt-5.6-sol", ["options"]),
        ("gpt-5.5", ["retention"]),
        ("gpt-4o", []),
    ],
)
def test_openai_gets_the_cache_setting_that_its_model_takes(seats, server, model, settings):
    seats.review("openai", *WHOLE, model=model)
    bodies = [request["body"] for request in server.requests]
    assert len({body["prompt_cache_key"] for body in bodies}) == 1
    assert [
        name for name in ("options", "retention") if f"prompt_cache_{name}" in bodies[0]
    ] == settings
    assert ("prompt_cache_breakpoint" in bodies[0]["input"][0]["content"][0]) == (
        settings == ["options"]
    )


def test_openai_goes_on_without_a_cache_setting_that_is_refused(seats, server):
    refusal = Reply("Not supported", status=400, param="prompt_cache_retention")
    assert seats.review("openai", refusal, *WHOLE, model="gpt-5").outcome == "clean"
    assert ["prompt_cache_retention" in request["body"] for request in server.requests] == [
        True,
        False,
        False,
        False,
    ]


def cache_actions(server):
    assert not server.caches, "a cache was left behind"
    for request in server.requests:
        assert (
            "cachedContent" not in request["body"]
            or not {"systemInstruction", "tools"} & request["body"].keys()
        )
    return [action for action, _ in server.cache_log]


def test_gemini_shares_a_cache_between_seats_remakes_it_for_new_text_and_deletes_it(
    seats, server, spec
):
    spec.write_text(LONG_SPEC)
    result = seats.review("gemini", *WHOLE)
    names = [request["body"]["cachedContent"] for request in server.requests]
    assert names[0] == names[1] != names[2]
    assert cache_actions(server) == ["create", "delete", "create", "delete"]
    assert "word word" not in server.sent()
    assert result.json["usage"]["input_tokens"] == 300 + 2 * 5000


@pytest.mark.parametrize("why", ["too small", "refused"])
def test_gemini_does_without_a_cache(seats, server, spec, why):
    spec.write_text(SPEC if why == "too small" else LONG_SPEC)
    server.refuses_caches = why == "refused"
    assert (seats.review("gemini", *WHOLE).outcome, cache_actions(server)) == ("clean", [])
    assert "systemInstruction" in server.requests[0]["body"]


@pytest.mark.parametrize("noticed", [True, False])
def test_gemini_remakes_a_cache_that_has_expired(seats, server, spec, monkeypatch, noticed):
    spec.write_text(LONG_SPEC)
    if noticed:
        monkeypatch.setattr(gemini, "CACHE_SECONDS", 0)
    result = seats.review("gemini", lambda: server.caches.clear() or Reply(point()), *WHOLE[1:])
    assert (result.outcome, cache_actions(server).count("create"), len(server.requests)) == (
        "clean",
        3,
        3 if noticed else 4,
    )


def test_gemini_deletes_its_cache_after_a_failure(seats, server, spec):
    spec.write_text(LONG_SPEC)
    assert failure(seats.review("gemini", Reply("No.", "refusal"))) == "refused"
    assert cache_actions(server) == ["create", "delete"]


@pytest.mark.parametrize("backend", APIS)
def test_a_retry_waits_for_as_long_as_the_server_asks(seats, monkeypatch, backend):
    waits = []
    sleep = router.asyncio.sleep
    monkeypatch.setattr(router.asyncio, "sleep", lambda seconds: waits.append(seconds) or sleep(0))
    result = seats.review(
        backend, Reply("Slow down", status=429, headers={"retry-after": "17"}), APPROVE
    )
    assert (result.outcome, [wait for wait in waits if wait]) == ("clean", [17])
    assert "trying again in 17 s" in result.err


def test_the_forms_of_retry_after():
    soon = format_datetime(datetime.now(UTC) + timedelta(hours=1), usegmt=True)
    assert http.status_failure(429, {}, "", {"retry-after": soon}).retry_after > 3000
    assert http.status_failure(429, {}, "", {"retry-after-ms": "250"}).retry_after == 0.25
    assert (
        http.status_failure(429, {"error": {"details": [{"retryDelay": "7s"}]}}, "").retry_after
        == 7
    )
    assert http.status_failure(429, {}, "", {"retry-after": "whenever"}).retry_after is None


@pytest.mark.parametrize(
    "refusal",
    [
        Reply("You are out of credit", status=429, code="insufficient_quota"),
        Reply("You are out of credit", status=429, headers={"retry-after": "7200"}),
    ],
)
def test_a_quota_that_runs_out_in_round_2_pauses_and_uses_up_no_round(
    seats, server, agent, refusal
):
    paused = seats.review(
        "openai", point(), fix(), answer("R1-01", "CONTESTED"), refusal, flags=["--rounds", 2]
    )
    assert (
        paused.code,
        "You are out of credit" in paused.json["reason"],
        len(server.requests),
    ) == (4, True, 4)
    agent.says(i2=fix(find="5 s", replace="9 s"), r3=WHOLE[2])
    assert seats.cli("resume", "last", "--reviewer", agent.name, "--json").outcome == "clean"


def test_words_about_errors_are_not_errors(review):
    prose = (
        'Error 429: rate limit exceeded. {"type": "error"} 401 Unauthorized; insufficient_quota.'
    )
    assert review("--rounds", 0, r1=point("HTTP 429 is not retried") + prose).statuses == {
        "R1-01": "open"
    }


def test_a_command_has_no_shell_and_need_not_read_its_prompt(cli, spec, tmp_path):
    spec.write_text(SPEC + "word " * 100_000)
    result = cli(
        spec, "--reviewer", "command:printf '%s\\n' $HOME; 'SIGNAL: APPROVED' > out", "--json"
    )
    assert (result.outcome, (tmp_path / "out").exists()) == ("clean", False)
    assert result.file("turns/001-round-1-reviewer.reply.md").startswith("$HOME;\n")


def test_a_command_runs_where_it_was_named_even_on_resume(cli, spec, tmp_path, monkeypatch):
    assert cli(spec, "--reviewer", "command:cat reply.md", "--json").code == 4
    (tmp_path / "reply.md").write_text(APPROVE)
    monkeypatch.chdir(tmp_path / "home")
    assert cli("resume", "last", "--json").outcome == "clean"


def test_a_command_behind_a_prefix_still_learns_its_role(seats, agent):
    agent.says(r1=APPROVE)
    command = json.dumps(agent.name.removeprefix("command:"))
    seats.configure(
        f'[agents.far]\nbackend = "command"\ncommand = {command}\n'
        f'prefix = "env -i PATH={os.environ["PATH"]}"'
    )
    assert seats.cli(seats.spec, "--reviewer", "far", "--json").outcome == "clean"


def test_what_a_command_leaves_running_is_ended(cli, spec, tmp_path):
    command = "command:sh -c 'sleep 90 & echo $! > pid; echo SIGNAL: APPROVED'"
    assert cli(spec, "--reviewer", command, "--json").outcome == "clean"
    wait_for(lambda: not is_alive((tmp_path / "pid").read_text()))


@pytest.mark.parametrize("signal_name", ["HUP", "TERM", "INT"])
def test_a_signal_ends_the_whole_process_group_even_if_it_ignores_being_asked(
    spec, tmp_path, signal_name
):
    command = (
        f"command:sh -c 'trap \"\" TERM; sleep 90 & echo $! > pid; kill -{signal_name} $PPID; wait'"
    )
    run = subprocess.run(
        [sys.executable, "-m", "drafthouse_tui", spec, "--reviewer", command], capture_output=True
    )
    assert run.returncode == 130
    wait_for(lambda: not is_alive((tmp_path / "pid").read_text()))


@pytest.mark.parametrize(
    ("setting", "command", "kind"),
    [
        ("", "yes", "output_limit"),
        ("idle_timeout = 0.2", "sh -c 'echo one line; sleep 90'", "timeout"),
        ("timeout = 0.3", "sh -c 'while :; do echo more; sleep 0.05; done'", "timeout"),
    ],
)
def test_a_command_that_hangs_or_floods_is_stopped(seats, setting, command, kind):
    seats.configure(setting)
    assert failure(seats.cli(seats.spec, "--reviewer", f"command:{command}", "--json")) == kind


FLOOD = """\
import json, sys
prompt = sys.stdin.read()
sys.stderr.write("noise " * 2_000_000)
reply = f"{len(prompt)} " + "x" * 2_000_000 + "\\nSIGNAL: APPROVED"
"""


def fake_program(tmp_path, name, script):
    write(tmp_path / "bin" / name, f"#!{sys.executable}\n{script}").chmod(0o755)


@pytest.mark.parametrize("name", ["command:flood", "gemini-cli", "codex"])
def test_a_huge_line_a_flood_on_stderr_and_a_large_prompt(seats, tmp_path, name):
    """Stand-ins, since a real CLI cannot be made to do these things."""
    fake_program(tmp_path, "flood", FLOOD + "print(reply)")
    events = (
        "[{'type': 'item.completed', 'item': {'type': 'agent_message', 'text': reply}}, "
        "{'type': 'turn.completed'}]"
    )
    fake_program(
        tmp_path,
        "codex",
        FLOOD + f"print('a banner')\nfor event in {events}: print(json.dumps(event))",
    )
    events = (
        "[{'type': 'message', 'role': 'assistant', 'content': reply}, "
        "{'type': 'result', 'status': 'success'}]"
    )
    log = """open('../log.json', 'w').write('"finish_reasons": ["stop"]')\n"""
    fake_program(
        tmp_path, "gemini", FLOOD + log + f"for event in {events}: print(json.dumps(event))"
    )
    seats.spec.write_text(SPEC + "word " * 60_000)
    result = seats.cli(seats.spec, "--reviewer", name, "--json")
    assert result.outcome == "clean"
    assert int(result.file("turns/001-round-1-reviewer.reply.md").split()[0]) > 300_000


def test_gemini_clis_refusal_of_a_personal_account_is_explained(seats, tmp_path):
    """A stand-in, with the error's name as users have reported it."""
    fake_program(
        tmp_path,
        "gemini",
        "raise SystemExit('Error authenticating: IneligibleTierError: no longer supported')",
    )
    result = seats.cli(seats.spec, "--reviewer", "gemini-cli", "--json")
    assert (failure(result), "personal accounts" in result.json["reason"]) == ("auth", True)


def test_a_key_that_an_agent_repeats_is_stored_and_shown_nowhere(seats, home):
    result = seats.review("openai", point(f"The key {KEY} leaks") + KEY[:9], flags=["--rounds", 0])
    assert result.json["points"][0]["title"].endswith("_API_KEY] leaks")
    assert result.events("issue_raised")[0]["body"].endswith(KEY[:9])
    assert KEY not in result.out + result.err + git(result.folder, "log", "--patch")
    refused = seats.cli(seats.spec, "--reviewer", f"command:cat --key {KEY}")
    assert (refused.code, KEY in refused.err) == (2, False)


@given(st.lists(st.sampled_from([KEY, KEY[:5], "d", " and "]), max_size=8), st.integers(1, 9))
def test_redaction_does_not_depend_on_chunking(monkeypatch, parts, size):
    monkeypatch.setenv("SOME_TOKEN", KEY)
    text = "".join(parts)
    redactor = Redactor()
    streamed = (
        "".join(redactor.feed(text[n : n + size]) for n in range(0, len(text), size))
        + redactor.flush()
    )
    assert streamed == text.replace(KEY, "[SOME_TOKEN]")


def test_the_backend_in_the_guide_works_as_a_package_of_its_own(cli, spec, tmp_path, monkeypatch):
    (source,) = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/write-a-backend.md").read_text(), re.DOTALL
    )
    write(tmp_path / "site/drafthouse_canned.py", source)
    write(tmp_path / "site/canned-1.dist-info/METADATA", "Name: canned\nVersion: 1\n")
    points = (
        "canned = drafthouse_canned:CannedBackend\n"
        "broken = no_such_module:X\n"
        "rules = no_such_module:X\n"
    )
    write(tmp_path / "site/canned-1.dist-info/entry_points.txt", f"[drafthouse.backends]\n{points}")
    monkeypatch.syspath_prepend(tmp_path / "site")
    (tmp_path / "reply.md").write_text(point())
    assert cli(spec, "--reviewer", "canned:reply.md", "--rounds", 0, "--json").statuses == {
        "R1-01": "open"
    }
    assert "failed to load" in cli(spec, "--reviewer", "broken").err
    assert cli(spec, "--reviewer", "rules", "--json").outcome == "clean"
    assert "✗ broken" in cli("doctor").out
