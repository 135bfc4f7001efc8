"""Checks that each vendor's prompt cache is used only where it pays, and is cleaned up."""

import threading
import time
from types import SimpleNamespace

import pytest

from drafthouse_tui.agents.api import cache_marks, gemini
from tests.support.agents import failure
from tests.support.model_server import Reply
from tests.support.reviews import (
    APPROVE,
    CLEAN_REVIEW,
    SPEC,
    point,
)

LONG_SPEC = SPEC + "word " * 5000


def test_anthropic_caches_the_background_for_the_review_and_the_spec_for_the_next_turn(
    seats, server
):
    seats.review("anthropic", *CLEAN_REVIEW, flags=["--brief", "Goals."])
    first, second, third = (
        request["body"]["messages"][0]["content"] for request in server.requests
    )
    assert [block.get("cache_control", {}).get("ttl") for block in first] == ["1h", "5m", None]
    assert first[:2] == second[:2]
    assert third[0] == first[0]
    assert "at most 30 s" in third[1]["text"]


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
    seats.review("openai", *CLEAN_REVIEW, model=model)
    bodies = [request["body"] for request in server.requests]
    assert len({body["prompt_cache_key"] for body in bodies}) == 1
    sent = [name for name in ("options", "retention") if f"prompt_cache_{name}" in bodies[0]]
    assert sent == settings
    has_breakpoint = "prompt_cache_breakpoint" in bodies[0]["input"][0]["content"][0]
    assert has_breakpoint == (settings == ["options"])


def test_openai_goes_on_without_a_cache_setting_that_is_refused(seats, server):
    refusal = Reply("Not supported", status=400, param="prompt_cache_retention")
    assert seats.review("openai", refusal, *CLEAN_REVIEW, model="gpt-5").outcome == "clean"
    has_setting = ["prompt_cache_retention" in request["body"] for request in server.requests]
    assert has_setting == [True, False, False, False]


def cache_actions(server):
    """Check that Gemini's caches were used properly, and return what was done to them."""
    assert not server.caches, "a cache was left behind"
    for request in server.requests:
        if "cachedContent" in request["body"]:
            assert not {"systemInstruction", "tools"} & request["body"].keys()
    return [action for action, _ in server.cache_log]


def test_gemini_shares_a_cache_between_seats_remakes_it_for_new_text_and_deletes_it(
    seats, server, spec
):
    spec.write_text(LONG_SPEC)
    result = seats.review("gemini", *CLEAN_REVIEW)
    names = [request["body"]["cachedContent"] for request in server.requests]
    assert names[0] == names[1] != names[2]
    assert cache_actions(server) == ["create", "delete", "create", "delete"]
    assert "word word" not in server.sent()
    assert result.json["usage"]["input_tokens"] == 300 + 2 * 5000


@pytest.mark.parametrize("why", ["too small", "refused"])
def test_gemini_does_without_a_cache(seats, server, spec, why):
    spec.write_text(SPEC if why == "too small" else LONG_SPEC)
    server.refuses_caches = why == "refused"
    assert seats.review("gemini", *CLEAN_REVIEW).outcome == "clean"
    assert cache_actions(server) == []
    assert "systemInstruction" in server.requests[0]["body"]


@pytest.mark.parametrize("noticed", [True, False])
def test_gemini_does_without_an_expired_cache_that_nobody_else_would_read(
    seats, server, spec, monkeypatch, noticed
):
    spec.write_text(LONG_SPEC)
    if noticed:
        monkeypatch.setattr(gemini, "CACHE_SECONDS", 0)

    def expire_and_reply():
        server.caches.clear()
        return Reply(point())

    result = seats.review("gemini", expire_and_reply, *CLEAN_REVIEW[1:])
    assert result.outcome == "clean"
    assert cache_actions(server).count("create") == 2
    assert "word word" in server.sent(-2)
    assert len(server.requests) == (3 if noticed else 4)


def test_gemini_deletes_its_cache_after_a_failure(seats, server, spec):
    spec.write_text(LONG_SPEC)
    assert failure(seats.review("gemini", Reply("No.", "refusal"))) == "refused"
    assert cache_actions(server) == ["create", "delete"]


MARKS = [("anthropic", "cache_control"), ("openai", "breakpoint"), ("gemini", "cachedContent")]
PANEL = ["--pattern", "panel", "--lens", "security", "--lens", "simplicity", "--lens", "coherence"]


def marked(server, mark):
    return [mark in server.sent(at) for at in range(len(server.requests))]


@pytest.mark.parametrize(("backend", "mark"), MARKS)
@pytest.mark.parametrize(
    "flags", [["--rounds", 0], ["--implementer", "none"], ["--reply-format", "json"]]
)
def test_a_turn_that_none_like_it_follows_writes_nothing(seats, server, spec, backend, mark, flags):
    spec.write_text(LONG_SPEC)
    assert seats.review(backend, APPROVE, flags=[*flags, "--brief", "Goals."]).outcome == "clean"
    assert marked(server, mark) == [False]
    assert server.cache_log == []


@pytest.mark.parametrize(("backend", "mark"), MARKS)
def test_the_final_check_does_not_write_its_spec(seats, server, spec, backend, mark):
    spec.write_text(LONG_SPEC)
    assert seats.review(backend, *CLEAN_REVIEW, flags=["--rounds", 1]).outcome == "clean"
    assert marked(server, mark) == [True, True, False]


def test_after_a_turn_that_outlasts_the_cache_the_spec_is_not_written_again(
    seats, server, monkeypatch
):
    clock = SimpleNamespace(now=0)
    monkeypatch.setattr(cache_marks, "monotonic", lambda: clock.now)

    def think_for_six_minutes():
        clock.now += 360
        return Reply(point())

    seats.review("anthropic", think_for_six_minutes, *CLEAN_REVIEW[1:], flags=["--brief", "Goals."])
    assert marked(server, '"5m"') == [True, False, False]
    assert marked(server, '"1h"') == [True, True, True]


@pytest.mark.parametrize(("backend", "mark"), MARKS[:2])
def test_a_panel_waits_for_its_first_members_cache_and_then_runs_together(
    seats, server, backend, mark
):
    seen_before_first_word = []
    the_others = threading.Barrier(2, timeout=30)

    def first():
        time.sleep(0.5)
        seen_before_first_word.append(len(server.requests))
        return Reply(APPROVE)

    def other():
        the_others.wait()
        return Reply(APPROVE)

    assert seats.review(backend, first, other, flags=[*PANEL, "--rounds", 0]).outcome == "clean"
    assert seen_before_first_word == [1]
    assert marked(server, mark) == [True] * 3


def test_a_panel_makes_one_gemini_cache(seats, server, spec):
    spec.write_text(LONG_SPEC)
    assert seats.review("gemini", APPROVE, flags=[*PANEL, "--rounds", 0]).outcome == "clean"
    assert cache_actions(server) == ["create", "delete"]
    assert marked(server, "cachedContent") == [True] * 3
