"""Checks how long a call waits after a rate limit, and when it pauses the review instead."""

import asyncio
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from types import SimpleNamespace

import pytest

from drafthouse_tui.agents import router, server_errors
from tests.support.agents import APIS, failure
from tests.support.model_server import Reply
from tests.support.reviews import (
    APPROVE,
    CLEAN_REVIEW,
    answer,
    fix,
    point,
)

REAL_BACKOFF = router.BACKOFF_SECONDS


@pytest.fixture
def waits(monkeypatch):
    """Skip every wait of the router's, and return the list of how long each would have been."""
    skipped = []

    def skip_wait(seconds):
        if seconds:
            skipped.append(seconds)
        return asyncio.sleep(0)

    monkeypatch.setattr(
        router, "asyncio", SimpleNamespace(sleep=skip_wait, wait_for=asyncio.wait_for)
    )
    return skipped


@pytest.mark.parametrize("backend", APIS)
def test_a_retry_waits_for_as_long_as_the_server_asks(seats, waits, backend):
    result = seats.review(
        backend, Reply("Slow down", status=429, headers={"retry-after": "17"}), APPROVE
    )
    assert result.outcome == "clean"
    assert waits == [17]
    assert "trying again in 17 s" in result.err


def test_the_forms_of_retry_after():
    soon = format_datetime(datetime.now(UTC) + timedelta(hours=1), usegmt=True)
    assert server_errors.status_failure(429, {}, "", {"retry-after": soon}).retry_after > 3000
    assert server_errors.status_failure(429, {}, "", {"retry-after-ms": "250"}).retry_after == 0.25
    gemini_body = {"error": {"details": [{"retryDelay": "7s"}]}}
    assert server_errors.status_failure(429, gemini_body, "").retry_after == 7
    assert (
        server_errors.status_failure(429, {}, "", {"retry-after": "whenever"}).retry_after is None
    )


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
    assert paused.code == 4
    assert "You are out of credit" in paused.json["reason"]
    assert len(server.requests) == 4
    agent.says(i2=fix(find="5 s", replace="9 s"), r3=CLEAN_REVIEW[2])
    assert seats.cli("resume", "last", "--reviewer", agent.name, "--json").outcome == "clean"


def test_words_about_errors_are_not_errors(review):
    prose = (
        'Error 429: rate limit exceeded. {"type": "error"} 401 Unauthorized; insufficient_quota.'
    )
    result = review("--rounds", 0, r1=point("HTTP 429 is not retried") + prose)
    assert result.statuses == {"R1-01": "open"}


DAILY = [{"violations": [{"quotaId": "GenerateRequestsPerDayPerProject"}]}, {"retryDelay": "0s"}]
SPEND_LIMIT = {"error_code": "enforced_spend_limit_reached"}


@pytest.mark.parametrize(
    ("backend", "reply", "kind"),
    [
        (
            "anthropic",
            Reply("No", status=429, code="rate_limit_error", details=SPEND_LIMIT),
            "quota",
        ),
        ("anthropic", Reply("No", status=503, headers={"x-should-retry": "false"}), "server"),
        ("openai", Reply(ending="error", code="invalid_prompt"), "refused"),
        ("gemini", Reply("No", status=429, details=DAILY), "quota"),
        ("compat", Reply(frames=({"error": {"code": 402, "message": "No"}},)), "quota"),
    ],
)
def test_an_error_that_will_not_pass_is_not_tried_again(seats, server, backend, reply, kind):
    assert failure(seats.review(backend, reply)) == kind
    assert len(server.requests) == 1


def test_an_overloaded_server_is_given_most_of_a_minute(seats, monkeypatch, waits):
    monkeypatch.setattr(router, "BACKOFF_SECONDS", REAL_BACKOFF)
    overloaded = Reply("Overloaded", status=529, headers={})
    assert seats.review("anthropic", overloaded, overloaded, APPROVE).outcome == "clean"
    assert waits == [10, 40]


@pytest.mark.parametrize(("words", "seconds"), [("11 s", 11), ("1m11.5s", 71.5), ("250ms", 0.25)])
def test_a_wait_that_is_named_inside_a_stream_is_kept(seats, waits, words, seconds):
    message = f"Rate limit reached. Please try again in {words}."
    limited = Reply(ending="error", code="rate_limit_exceeded", details=message)
    assert seats.review("openai", limited, APPROVE).outcome == "clean"
    assert waits == [seconds]
