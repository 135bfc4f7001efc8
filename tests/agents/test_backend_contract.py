"""Checks what every backend must do, through its real SDK or CLI against a loopback server."""

import asyncio
from contextlib import closing

import pytest

from drafthouse_tui.agents.base import Activity, Text
from drafthouse_tui.engine.review import Review
from drafthouse_tui.engine.run.runner import Runner
from tests.support.agents import ACP_AGENTS, APIS, CLIS, KEY, MODELS, failure
from tests.support.model_server import Reply
from tests.support.reviews import APPROVE, SPEC, answer, fix, git, point, processes_under, wait_for
from tests.support.screen import new_record

pytestmark = pytest.mark.parametrize("backend", [*APIS, *CLIS, *ACP_AGENTS])

TOO_LONG = {
    "anthropic": Reply("prompt is too long: 250000 tokens > 200000 maximum", status=400),
    "openai": Reply(
        "Your input exceeds the context window of this model.",
        status=400,
        code="context_length_exceeded",
    ),
    "gemini": Reply(
        "The input token count (2000000) exceeds the maximum number of tokens allowed.", status=400
    ),
}
VENDOR_OF_CLI = {"claude": "anthropic", "gemini-cli": "gemini"}


def test_a_review_in_markdown_and_its_usage(seats, server, backend):
    result = seats.review(
        backend, point("Café \x85😀 gives 429"), fix(), answer("R1-01", "RESOLVED")
    )
    assert result.outcome == "clean", result.err
    assert result.statuses == {"R1-01": "resolved"}, result.err
    assert len(server.requests) == 3, result.err
    assert SPEC.replace("\n", "\\n") in server.sent(0)
    usage = result.json["usage"]
    assert usage["input_tokens"] == 300
    assert usage["output_tokens"] == 21
    assert usage["cached_tokens"] == (0 if backend == "ollama" else 180)
    if backend in MODELS:
        assert usage["cost_usd"] > 0
    else:
        assert usage["cost_usd"] == {"ollama": 0, "compat": None}[backend]
    assert KEY not in git(result.folder, "log", "--patch") + result.err


async def test_it_streams_before_the_end_and_a_cancel_frees_everything(
    seats, server, spec, home, backend
):
    server.queue(Reply("The first words arrive. ", "hang"))
    flag_values = seats.prepare(backend)[1::2]
    heard = []

    def listen(progress):
        heard.append(getattr(progress, "event", None))

    def has_shown_progress():
        # Codex gives no deltas, so it shows that it is working instead.
        if backend == "codex":
            return Activity("working") in heard
        return "first words" in text_of(heard)

    with closing(new_record(spec, *flag_values)) as record:
        review = Review(record)
        running = asyncio.create_task(Runner(review, listen).run())
        await asyncio.to_thread(wait_for, lambda: server.requests)
        await asyncio.to_thread(wait_for, has_shown_progress)
        running.cancel()
        await asyncio.gather(running, return_exceptions=True)
        review.finish()
    assert record.state.failure.kind == "interrupted"
    await asyncio.to_thread(wait_for, server.hung_up.is_set)
    await asyncio.to_thread(wait_for, lambda: not processes_under(home))
    assert not list(home.glob("work/*"))


def text_of(events):
    return "".join(event.text for event in events if isinstance(event, Text))


@pytest.mark.parametrize(
    ("status", "kind", "most_requests"),
    [
        (401, "auth", 4),
        (429, "rate_limit", 4),
        (500, "server", 4),
        (404, "bad_request", 2),
        (400, "bad_request", 4),
    ],
)
def test_a_status_code_gives_a_typed_failure_soon_and_never_the_key(
    seats, server, backend, status, kind, most_requests
):
    """A CLI is left to retry before it reports, and Claude Code drops options after a 400."""
    result = seats.review(backend, Reply(f"Because of {KEY}", status=status))
    assert failure(result) == kind, result.err
    if backend in APIS and kind in ("auth", "bad_request"):
        most_requests = 1
    if backend == "opencode" and kind in ("rate_limit", "server"):
        most_requests = 6
    assert len(server.requests) <= most_requests
    assert KEY not in result.out + result.err + git(result.folder, "log", "--patch")
    if backend in APIS:
        assert "Because of" in result.json["reason"]
    if kind == "bad_request":
        assert "AGENT:MODEL" in result.json["reason"]


@pytest.mark.parametrize(
    ("ending", "kind"), [("cut", "cut_off"), ("length", "output_limit"), ("refusal", "refused")]
)
def test_a_reply_that_does_not_end_well_counts_for_nothing(seats, backend, ending, kind):
    result = seats.review(backend, Reply(point() + APPROVE, ending))
    assert failure(result) == kind, result.err


def test_a_rate_limit_that_passes_is_retried(seats, backend):
    result = seats.review(backend, Reply("Slow down", status=429), APPROVE)
    assert result.outcome == "clean", result.err


def test_text_from_a_cut_stream_is_dropped_when_it_starts_again(seats, backend):
    result = seats.review(
        backend, Reply(point("Stale"), "cut"), point("Fresh"), flags=["--rounds", 0]
    )
    assert [point["title"] for point in result.json["points"]] == ["Fresh"], result.err


def test_silence_times_out(seats, server, backend):
    # A first call loads the SDK, so that the silence which is timed is the server's.
    seats.review(backend, APPROVE)
    seconds = 3 if backend in (*APIS, "acp") else 20
    seats.configure(f"idle_timeout = {seconds}")
    assert failure(seats.review(backend, Reply("One line\n", "hang"))) == "timeout"
    assert len(server.requests) == 2


def test_a_spec_too_long_for_the_model_says_so(seats, backend):
    vendor = VENDOR_OF_CLI.get(backend, backend)
    result = seats.review(backend, TOO_LONG.get(vendor, TOO_LONG["openai"]))
    assert failure(result) == "context_too_long", result.err
    assert "never cut short" in result.json["reason"], result.err
