"""Checks what each call costs, what a review is estimated to cost, and how a budget stops it."""

import re

import pytest

from drafthouse_tui.agents import prices
from drafthouse_tui.agents.catalog import AgentCatalog
from tests.support.model_server import Reply
from tests.support.reviews import APPROVE, CLEAN_REVIEW, point

# The loopback server counts 40 plain tokens in, 60 cached and 7 out, so that each call costs $1.17.
PRICE = """\
[prices."some-model"]
input = 10000
cached_input = 1000
output = 101428.57142857143
context_window = 1000
"""


def test_tokens_cache_hits_and_dollars_for_each_call(seats):
    seats.configure(PRICE)
    result = seats.review("compat", *CLEAN_REVIEW)
    used = {
        "input_tokens": 100,
        "cached_tokens": 60,
        "output_tokens": 7,
        "cost_usd": 1.17,
        "estimated": False,
    }
    calls = [
        (call["role"], call["usage"], call["context_tokens"], call["context_window"])
        for call in result.json["calls"]
    ]
    assert calls == [(role, used, 100, 1000) for role in ("reviewer", "implementer", "reviewer")]
    assert result.json["usage"]["cost_usd"] == 3.51
    assert result.err.count("100 tokens in (60% cached), 7 out, $1.17") == 3


def test_the_price_list_tells_plain_cached_and_written_tokens_apart(seats):
    import genai_prices

    usage = genai_prices.Usage(
        input_tokens=100, cache_read_tokens=60, cache_write_tokens=30, output_tokens=7
    )
    price = genai_prices.calc_price(usage, "claude-opus-5-5", provider_id="anthropic")
    cost = seats.review("anthropic", APPROVE).json["usage"]["cost_usd"]
    assert cost == pytest.approx(float(price.total_price), abs=1e-6)


@pytest.mark.parametrize("name", ["anthropic", "openai", "gemini", "gemini-cli"])
def test_every_default_model_has_a_price(name):
    assert prices.has_price(AgentCatalog().resolve([name])[0])


def test_an_unknown_price_is_unknown_and_no_budget_can_hold(seats, server, home):
    refused = seats.review(
        "anthropic", APPROVE, model="claude-of-the-future", flags=["--budget", 5]
    )
    assert refused.code == 2
    assert "budget cannot hold" in refused.err
    assert server.requests == []
    assert not home.exists()
    result = seats.review("anthropic", APPROVE, model="claude-of-the-future")
    assert result.json["usage"]["cost_usd"] is None
    assert "cost unknown" in result.err
    assert "$0" not in result.err


def test_a_budget_stops_between_calls_and_is_kept_across_resume(seats, server):
    seats.configure(PRICE)
    stopped = seats.review("compat", *CLEAN_REVIEW, flags=["--budget", "$2"])
    assert stopped.code == 4
    assert stopped.statuses == {"R1-01": "addressed"}
    assert len(server.requests) == 2
    assert "$2.34 is spent, of a budget of $2.00" in stopped.json["reason"]
    assert seats.cli("resume", "last", "--json").code == 4
    assert len(server.requests) == 2
    assert seats.cli("resume", "last", "--budget", 3, "--json").outcome == "clean"


def test_a_budget_is_checked_before_a_repair_and_the_first_reply_is_not_paid_for_twice(
    seats, server
):
    seats.configure(PRICE)
    assert seats.review("compat", "Unreadable.", APPROVE, flags=["--budget", 1]).code == 4
    assert seats.cli("resume", "last", "--budget", "none", "--json").outcome == "clean"
    assert len(server.requests) == 2
    assert "could not be used" in server.sent(1)


def test_attempts_that_were_cut_are_paid_for_too(seats):
    result = seats.review("anthropic", Reply("Half", "cut"), APPROVE)
    assert result.json["usage"]["input_tokens"] == 200


def test_a_stream_that_ends_before_it_is_counted_is_estimated_and_draws_on_the_budget(
    seats, server
):
    cut = seats.review(
        "openai", Reply("word " * 400, "cut", thought="hmm " * 500), flags=["--budget", 0.01]
    )
    usage = cut.json["usage"]
    assert usage["estimated"] is True
    assert usage["output_tokens"] == 3000
    assert usage["input_tokens"] > 3000
    assert "about $" in cut.err
    assert seats.cli("resume", "last", "--json").code == 4
    assert len(server.requests) == 3


def test_a_call_that_is_turned_away_costs_nothing(seats):
    assert seats.review("openai", Reply("No", status=401)).json["usage"]["cost_usd"] == 0


def test_a_budget_stops_when_a_server_does_not_say_what_was_used(seats, server):
    seats.configure(PRICE)
    result = seats.review("compat", Reply(point(), counted=False), flags=["--budget", 50])
    assert result.code == 4
    assert "cannot hold" in result.json["reason"]
    assert len(server.requests) == 1


@pytest.mark.parametrize("amount", ["0", "-1", "nan", "inf", "lots", "1,50"])
def test_a_budget_is_an_amount(cli, spec, amount):
    assert cli(spec, f"--budget={amount}").code == 2


def dollars_in(text):
    return [float(amount) for amount in re.findall(r"\$([\d.]+)", text)]


def test_an_estimate_comes_before_the_start_and_can_be_had_alone(seats, server, home):
    alone = seats.cli(seats.spec, "--reviewer", "anthropic", "--estimate")
    assert alone.code == 0
    assert server.requests == []
    assert not home.exists()
    assert "paid by the key in ANTHROPIC_API_KEY" in alone.out
    assert "Estimate: $" in alone.out
    assert "up to 7 turns" in alone.out
    thorough = seats.cli(seats.spec, "--reviewer", "anthropic", "--estimate", "--thorough")
    usual_least, usual_most = dollars_in(alone.out)
    thorough_least, thorough_most = dollars_in(thorough.out)
    assert thorough_least > usual_least
    assert thorough_most > usual_most
    progress = seats.review("anthropic", APPROVE).err
    assert progress.index("Estimate: $") < progress.index("Round 1")
