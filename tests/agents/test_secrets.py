"""Checks that a key goes only to its own server, and is never stored or shown."""

from hypothesis import given
from hypothesis import strategies as st

from drafthouse_tui.agents.secrets import Redactor
from tests.support.agents import KEY
from tests.support.reviews import (
    APPROVE,
    git,
    point,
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


def test_a_key_that_an_agent_repeats_is_stored_and_shown_nowhere(seats, home):
    result = seats.review("openai", point(f"The key {KEY} leaks") + KEY[:9], flags=["--rounds", 0])
    assert result.json["points"][0]["title"].endswith("_API_KEY] leaks")
    assert result.events("issue_raised")[0]["body"].endswith(KEY[:9])
    assert KEY not in result.out + result.err + git(result.folder, "log", "--patch")
    refused = seats.cli(seats.spec, "--reviewer", f"command:cat --key {KEY}")
    assert refused.code == 2
    assert KEY not in refused.err


@given(st.lists(st.sampled_from([KEY, KEY[:5], "d", " and "]), max_size=8), st.integers(1, 9))
def test_redaction_does_not_depend_on_chunking(monkeypatch, parts, size):
    monkeypatch.setenv("SOME_TOKEN", KEY)
    text = "".join(parts)
    redactor = Redactor()
    chunks = [text[start : start + size] for start in range(0, len(text), size)]
    streamed = "".join(redactor.feed(chunk) for chunk in chunks) + redactor.flush()
    assert streamed == text.replace(KEY, "[SOME_TOKEN]")
