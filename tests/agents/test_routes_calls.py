"""Checks that a real CLI is left to recover and to think, and is asked for what the config says."""

import pytest

from drafthouse_tui.agents.timer import CallTimer
from tests.support.agents import failure
from tests.support.model_server import Reply
from tests.support.reviews import APPROVE, answer, fix, point
from tests.support.routes import (
    AT_GATEWAY,
    CLAUDE_GATEWAY,
    GEMINI_GATEWAY,
    claude_login,
    codex_config,
    codex_provider,
    gemini_settings,
)

pytestmark = pytest.mark.agent_cli


def test_codex_completes_a_review_through_its_built_in_provider(network):
    """The first WebSocket meets a 404, which Codex announces as an error before it goes on."""
    network.set_up("codex", {"OPENAI_API_KEY": "dummy-vendor"})
    network.proxy.upgrade_status = 404

    def first_reply():
        # It has now shown that it can recover. The other turns need not wait for that.
        network.proxy.upgrade_status = 426
        return Reply(point())

    result = network.review(first_reply, fix(), answer("R1-01", "RESOLVED"))
    assert result.statuses == {"R1-01": "resolved"}, result.err
    assert "Reconnecting" in result.err
    assert [call["headers"]["host"] for call in network.proxy.calls] == ["api.openai.com"] * 3


def test_claude_goes_on_with_a_token_that_was_renewed_meanwhile(network):
    def renew_and_refuse():
        network.write_files(claude_login("dummy-renewed"))
        return Reply("The token has been revoked.", status=401, code="authentication_error")

    network.set_up("claude", files=claude_login())
    result = network.review(renew_and_refuse, APPROVE)
    assert result.outcome == "clean", result.err
    tokens = [call["headers"]["Authorization"] for call in network.proxy.calls]
    assert tokens == ["Bearer dummy-subscription", "Bearer dummy-renewed"]
    assert result.json["calls"][0]["context_window"] >= 200_000


def test_a_login_that_stays_refused_says_how_to_log_in(network):
    network.set_up("claude", files=claude_login())
    result = network.review(Reply("No.", status=401))
    assert failure(result) == "auth"
    assert "claude auth login" in result.json["reason"]


@pytest.mark.parametrize("backend", ["codex", "gemini-cli"])
def test_a_server_that_only_pings_keeps_the_call_alive(network, monkeypatch, backend):
    """Both are behind TLS, as a vendor is. The contract suite shows that silence still ends one."""
    restarts = []
    restart = CallTimer.restart

    def counted_restart(timer):
        if network.proxy.calls:
            restarts.append(timer)
        restart(timer)

    monkeypatch.setattr(CallTimer, "restart", counted_restart)
    shell = {"OPENAI_API_KEY": "dummy-vendor", "GEMINI_API_KEY": "dummy-vendor"}
    network.set_up(backend, shell, gemini_settings("gemini-api-key"))
    counts = []
    for seconds in (0, 4):
        network.proxy.requests.clear()
        restarts.clear()
        assert network.review(Reply(APPROVE, pondering=seconds)).outcome == "clean"
        counts.append(len(restarts))
    assert counts[1] >= counts[0] + 10


@pytest.mark.parametrize(
    ("agent", "effort", "max_tokens"),
    [("", "high", 128_000), ('effort = "none"\nmax_tokens = 5000', "low", 5000)],
)
def test_what_claude_is_asked_for(network, agent, effort, max_tokens):
    settings = {"~/.claude/settings.json": {"effortLevel": "high"}}
    shell = CLAUDE_GATEWAY | {"CLAUDE_CODE_EFFORT_LEVEL": "max" if agent else None}
    network.set_up("claude", shell, settings, agent)
    assert network.review().outcome == "clean"
    body = network.gateway.calls[0]["body"]
    assert body["output_config"]["effort"] == effort
    assert body["max_tokens"] == max_tokens
    assert body["thinking"]["display"] == "summarized"


def test_the_reason_for_claudes_refusal_is_shown(network):
    network.set_up("claude", CLAUDE_GATEWAY)
    details = {"type": "refusal", "category": "cyber", "explanation": "It reads as an exploit."}
    result = network.review(Reply("I", "refusal", details=details))
    assert failure(result) == "refused"
    assert "cyber: It reads as an exploit." in result.json["reason"]


@pytest.mark.parametrize(
    ("own_config", "agent", "effort", "summary"),
    [
        ("", "", "medium", "auto"),
        ('model_reasoning_effort = "high"\nmodel_reasoning_summary = "none"', "", "high", None),
        ('model_reasoning_effort = "high"', 'effort = "minimal"', "low", "auto"),
        ('model = "some-open-model"', "", None, "auto"),
    ],
)
def test_what_codex_is_asked_for(network, own_config, agent, effort, summary):
    config = codex_config(f"{own_config}\nopenai_{AT_GATEWAY}")
    network.set_up("codex", {"CODEX_API_KEY": "dummy-gateway"}, config, agent)
    assert network.review().outcome == "clean"
    reasoning = network.gateway.calls[0]["body"]["reasoning"]
    assert reasoning.get("effort") == effort
    assert reasoning.get("summary") == summary


def test_codex_does_without_summaries_where_they_are_refused(network):
    network.set_up("codex", files=codex_provider(AT_GATEWAY))
    refusal = Reply("You may not generate reasoning summaries.", status=400)
    assert network.review(refusal, APPROVE).outcome == "clean"
    asked = [call["body"]["reasoning"].get("summary") for call in network.gateway.calls]
    assert asked == ["auto", None]


def test_the_signs_of_life_do_not_hide_why_gemini_cli_stopped(network):
    settings = gemini_settings("gemini-api-key")
    settings["~/.gemini/settings.json"]["security"]["auth"]["enforcedType"] = "vertex-ai"
    network.set_up("gemini-cli", GEMINI_GATEWAY, settings)
    reason = network.review().json["reason"]
    assert "The enforced authentication type is 'vertex-ai'" in reason
    assert "NET " not in reason
