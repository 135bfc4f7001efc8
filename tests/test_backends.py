"""The real SDKs against a loopback server, and real processes."""

import json
import socket

import pytest

from drafthouse_tui.agents import router
from tests.support.model_server import Reply
from tests.support.reviews import APPROVE, SPEC, answer, fix, git, is_alive, point, wait_for

KEY = "dummy-key-0123456789"
PATHS = {
    "anthropic": "/v1/messages",
    "openai": "/v1/responses",
    "compat": "/v1/chat/completions",
    "ollama": "/api/chat",
}
every_api = pytest.mark.parametrize("backend", PATHS)


@pytest.fixture
def call(cli, spec, server, monkeypatch):
    for name, value in {
        "ANTHROPIC_API_KEY": KEY,
        "OPENAI_API_KEY": KEY,
        "ANTHROPIC_BASE_URL": server.url,
        "OPENAI_BASE_URL": f"{server.url}/v1",
        "OLLAMA_HOST": server.url.removeprefix("http://"),
    }.items():
        monkeypatch.setenv(name, value)

    def run(backend, *replies, flags=()):
        server.queue(*replies)
        server.is_ollama = server.is_ollama or backend == "ollama"
        url = ["--base-url", f"{server.url}/v1"] if backend == "compat" else []
        return cli(spec, "--reviewer", f"{backend}:some-model", "--json", *url, *flags)

    return run


def failure(result):
    assert (result.code, result.outcome, result.statuses) == (4, "incomplete", {})
    return result.events("turn_failed")[0]["kind"]


@every_api
def test_a_whole_review(call, server, backend):
    result = call(backend, point("Café \x85😀"), fix(), answer("R1-01", "RESOLVED"))
    assert (result.outcome, result.statuses) == ("clean", {"R1-01": "resolved"})
    assert [(request["path"], request["body"]["model"]) for request in server.requests] == [
        (PATHS[backend], "some-model")
    ] * 3
    assert json.dumps(SPEC)[1:-1] in json.dumps(server.requests[0]["body"])
    cached = 0 if backend == "ollama" else 180
    assert result.json["usage"] == {"input_tokens": 300, "cached_tokens": cached, "output_tokens": 21, "cost_usd": None}
    assert KEY not in git(result.folder, "log", "--patch")


@pytest.mark.parametrize(
    ("backend", "flags", "where"),
    [
        ("anthropic", ["--reply-format", "json"], ["output_config", "format", "schema"]),
        ("openai", ["--reply-format", "json"], ["text", "format", "schema"]),
        ("compat", [], ["response_format", "json_schema", "schema"]),
        ("ollama", [], ["format"]),
    ],
)
def test_json_replies_send_the_schema_and_are_the_default_for_local_models(call, server, backend, flags, where):
    assert call(backend, '{"points": [], "signal": "APPROVED"}', flags=flags).outcome == "clean"
    schema = server.requests[0]["body"]
    for key in where:
        schema = schema[key]
    assert "points" in schema["required"]


@every_api
@pytest.mark.parametrize(
    ("ending", "kind"), [("cut", "cut_off"), ("length", "output_limit"), ("refusal", "refused"), ("error", "server")]
)
def test_a_reply_that_does_not_end_well_counts_for_nothing(call, backend, ending, kind):
    assert failure(call(backend, Reply(point() + APPROVE, ending))) == kind


@every_api
@pytest.mark.parametrize(
    ("status", "message", "kind"),
    [
        (401, f"Bad key {KEY}", "auth"),
        (404, "No such model", "bad_request"),
        (429, "Slow down", "rate_limit"),
        (500, "Oops", "server"),
        (400, "prompt is too long", "context_too_long"),
    ],
)
def test_errors_give_the_providers_reason_and_never_the_key(call, backend, status, message, kind):
    result = call(backend, Reply(message, status=status))
    assert failure(result) == kind
    assert message.removesuffix(KEY) in result.json["reason"]
    assert KEY not in result.out + result.err + git(result.folder, "log", "--patch")


@pytest.mark.parametrize("backend", ["anthropic", "compat"])
def test_a_server_that_is_down(cli, spec, monkeypatch, backend):
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        assert failure(cli(spec, "--reviewer", f"{backend}:m", "--base-url", url, "--json")) == "connection"


def test_the_openai_key_never_goes_to_another_server(call, server, monkeypatch):
    monkeypatch.setenv("OPENAI_ORG_ID", "org-private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "x-gateway-token: private\nauthorization: Bearer private")
    call("compat", APPROVE)
    monkeypatch.setenv("DRAFTHOUSE_API_KEY", "its-own")
    call("compat", APPROVE)
    first, second = (str(request["headers"]) for request in server.requests)
    assert KEY not in first + second
    assert "private" not in first
    assert "Bearer its-own" in second


def test_ollama_is_told_never_to_cut_the_prompt_even_when_called_compat(call, server, spec):
    spec.write_text(SPEC + "word " * 20_000)
    server.is_ollama = True
    call("compat", APPROVE)
    body = server.requests[0]["body"]
    assert (body["truncate"], body["shift"]) == (False, False)
    assert body["options"]["num_ctx"] > 30_000
    assert body["messages"][1]["content"].count("word ") >= 20_000


def test_a_bare_model_name_goes_to_its_vendor_else_to_compat():
    url = "http://127.0.0.1:1/v1"
    agents = router.resolve_agents(["claude-haiku-5-5", "gpt-6-luna", "qwen3:8b", "gpt-oss-20b"], url)
    assert [(agent.backend, agent.base_url) for agent in agents] == [
        ("anthropic", None),
        ("openai", None),
        ("compat", url),
        ("compat", url),
    ]


def test_a_command_has_no_shell_and_need_not_read_its_prompt(cli, spec, tmp_path):
    spec.write_text(SPEC + "word " * 100_000)
    result = cli(spec, "--reviewer", "command:printf '%s\\n' $HOME; 'SIGNAL: APPROVED' > out", "--json")
    assert (result.outcome, (tmp_path / "out").exists()) == ("clean", False)
    assert result.file("turns/001-round-1-reviewer.reply.md").startswith("$HOME;\n")


def test_a_command_runs_where_it_was_named_even_on_resume(cli, spec, tmp_path, monkeypatch):
    assert cli(spec, "--reviewer", "command:cat reply.md", "--json").code == 4
    (tmp_path / "reply.md").write_text(APPROVE)
    monkeypatch.chdir(tmp_path / "home")
    assert cli("resume", "last", "--json").outcome == "clean"


def test_what_a_command_leaves_running_is_ended(cli, spec, tmp_path):
    command = "command:sh -c 'sleep 90 & echo $! > pid; echo SIGNAL: APPROVED'"
    assert cli(spec, "--reviewer", command, "--json").outcome == "clean"
    wait_for(lambda: not is_alive((tmp_path / "pid").read_text()))


def test_a_command_that_hangs_or_floods_is_stopped(cli, spec, monkeypatch):
    assert failure(cli(spec, "--reviewer", "command:yes", "--json")) == "output_limit"
    monkeypatch.setattr(router, "IDLE_SECONDS", 0.2)
    assert failure(cli(spec, "--reviewer", "command:sleep 90", "--json")) == "timeout"
