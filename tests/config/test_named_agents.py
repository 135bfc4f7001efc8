"""An agent that the config names gets its own model, address and key, and the key stays secret."""

import pytest

from tests.support.agents import KEY
from tests.support.model_server import Reply
from tests.support.reviews import APPROVE, git


@pytest.mark.parametrize(
    ("backend", "effort"),
    [
        ("anthropic", '"effort": "high"'),
        ("openai", '"effort": "high"'),
        ("gemini", '"HIGH"'),
        ("compat", '"reasoning_effort": "high"'),
    ],
)
def test_a_named_agent(seats, server, monkeypatch, backend, effort):
    monkeypatch.setenv("WORK", "the-key-for-work")
    seats.configure(
        f'reviewer = "work"\n[agents.work]\nbackend = "{backend}"\nmodel = "big"\neffort = "high"\n'
        f'base_url = "{server.url}/own"\nkey_variable = "WORK"\nidle_timeout = 30\n'
    )
    server.queue(APPROVE + "MEMO: the-key-for-work")
    result = seats.cli(seats.spec, "--json")
    (request,) = server.requests
    assert result.outcome == "clean"
    assert request["path"].startswith("/own/")
    assert effort in server.sent()
    assert "the-key-for-work" in str(request["headers"])
    assert KEY not in str(request["headers"])
    assert "the-key-for-work" not in git(result.folder, "log", "--patch")


def test_one_seats_key_is_kept_out_of_what_the_other_says(seats, monkeypatch):
    monkeypatch.setenv("WORK", "the-key-for-work")
    seats.configure('implementer = "a"\n[agents.a]\nbackend = "openai"\nkey_variable = "WORK"')
    result = seats.cli(
        seats.spec, "--reviewer", "command:sh -c 'echo $WORK; echo $WORK >&2; exit 1'", "--json"
    )
    assert "[WORK]" in result.json["reason"]
    assert "the-key-for-work" not in result.err + git(result.folder, "log", "--patch")


def test_a_mended_config_counts_on_resume(seats, server):
    agent = '[agents.a]\nbackend = "anthropic"\nmodel = "{}"\n'
    seats.configure(agent.format("claude-typo"))
    server.queue(Reply("No such model", status=404), APPROVE)
    assert seats.cli(seats.spec, "--reviewer", "a", "--json").code == 4
    seats.configure(agent.format("claude-haiku-5-5"))
    assert seats.cli("resume", "last", "--json").outcome == "clean"
    assert server.requests[1]["body"]["model"] == "claude-haiku-5-5"
