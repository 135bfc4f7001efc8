"""Checks how long a call waits after a rate limit, and when it pauses the review instead."""

from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from drafthouse_tui.agents import router
from drafthouse_tui.agents.api import http
from tests.support.agents import APIS
from tests.support.model_server import Reply
from tests.support.reviews import (
    APPROVE,
    CLEAN_REVIEW,
    answer,
    fix,
    point,
)


@pytest.mark.parametrize("backend", APIS)
def test_a_retry_waits_for_as_long_as_the_server_asks(seats, monkeypatch, backend):
    waits = []
    sleep = router.asyncio.sleep

    def skip_wait(seconds):
        waits.append(seconds)
        return sleep(0)

    monkeypatch.setattr(router.asyncio, "sleep", skip_wait)
    result = seats.review(
        backend, Reply("Slow down", status=429, headers={"retry-after": "17"}), APPROVE
    )
    assert result.outcome == "clean"
    assert [wait for wait in waits if wait] == [17]
    assert "trying again in 17 s" in result.err


def test_the_forms_of_retry_after():
    soon = format_datetime(datetime.now(UTC) + timedelta(hours=1), usegmt=True)
    assert http.status_failure(429, {}, "", {"retry-after": soon}).retry_after > 3000
    assert http.status_failure(429, {}, "", {"retry-after-ms": "250"}).retry_after == 0.25
    gemini_body = {"error": {"details": [{"retryDelay": "7s"}]}}
    assert http.status_failure(429, gemini_body, "").retry_after == 7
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
