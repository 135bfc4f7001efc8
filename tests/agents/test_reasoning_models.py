"""Checks what a model that thinks needs of an API backend: room, patience, and to be seen."""

import pytest

from tests.support.agents import APIS, failure
from tests.support.model_server import Reply
from tests.support.reviews import APPROVE, CLEAN_REVIEW

LIMITS = {
    "anthropic": '"max_tokens": 90000',
    "openai": '"max_output_tokens": 90000',
    "gemini": '"maxOutputTokens": 90000',
    "compat": '"max_tokens": 90000',
    "ollama": '"num_predict": 90000',
}


def review_with(seats, backend, settings, *replies):
    """Review through a named agent of this backend, which has these lines in its table."""
    model = seats.prepare(backend)[1].partition(":")[2]
    if "model =" not in settings:
        settings += f'\nmodel = "{model}"'
    if backend == "compat":
        settings += f'\nbase_url = "{seats.server.url}/v1"'
    seats.configure(f'[agents.mine]\nbackend = "{backend}"\n{settings}')
    seats.server.queue(*replies)
    return seats.cli(seats.spec, "--reviewer", "mine", "--json")


@pytest.mark.parametrize(
    ("backend", "tokens"),
    [("anthropic", 60_000), ("compat", 30_000), ("ollama", 16_000)],
)
def test_there_is_room_for_thinking_with_no_setting(seats, backend, tokens):
    assert seats.review(backend, Reply(APPROVE, needs_tokens=tokens)).outcome == "clean"


@pytest.mark.parametrize("backend", APIS)
def test_a_limit_that_is_hit_names_max_tokens_and_a_resume_takes_a_higher_one(
    seats, server, backend
):
    result = review_with(seats, backend, "max_tokens = 1000", Reply(APPROVE, needs_tokens=80_000))
    assert failure(result) == "output_limit"
    assert "max_tokens" in result.json["reason"]
    config = seats.home / "config.toml"
    config.write_text(config.read_text().replace("= 1000", "= 90000"))
    assert seats.cli("resume", "last", "--json").outcome == "clean"
    assert LIMITS[backend] in server.sent(-1)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("max_tokens = 0", "greater than 0"),
        ('max_tokens = "many"', "integer"),
        ("max_token = 5", "Did you mean 'max_tokens'?"),
        ("max_output_tokens = 5", "Did you mean 'max_tokens'?"),
        ("context_window = 5", "takes no context_window"),
    ],
)
def test_a_bad_limit_is_refused_by_name(seats, line, words):
    result = review_with(seats, "anthropic", line, APPROVE)
    assert result.code == 2
    assert words in result.err


@pytest.mark.parametrize(
    ("backend", "settings", "sent"),
    [
        ("anthropic", 'effort = "none"', '"effort": "low"'),
        ("anthropic", 'effort = "minimal"', '"effort": "low"'),
        ("anthropic", 'effort = "max"', '"max_tokens": 128000'),
        ("anthropic", 'model = "claude-haiku-4-5-20251001"', '"max_tokens": 64000'),
        ("openai", 'effort = "xhigh"', '"reasoning": {"effort": "xhigh", "summary": "auto"}'),
        ("gemini", 'effort = "none"', '"LOW"'),
        ("gemini", 'effort = "minimal"', '"LOW"'),
        ("gemini", 'effort = "xhigh"', '"XHIGH"'),
        ("gemini", 'effort = "max"', '"XHIGH"'),
        ("ollama", 'effort = "none"', '"think": false'),
        ("ollama", 'effort = "medium"', '"think": "medium"'),
        ("ollama", 'effort = "max"', '"think": "high"'),
        ("ollama", "context_window = 12000", '"num_ctx": 12000'),
    ],
)
def test_a_setting_goes_as_the_nearest_that_the_vendor_takes(
    seats, server, backend, settings, sent
):
    assert review_with(seats, backend, settings, APPROVE).outcome == "clean"
    assert len(server.requests) == 1
    assert sent in server.sent()


@pytest.mark.parametrize(
    ("backend", "settings", "extra", "complaint", "instead"),
    [
        ("anthropic", "", "summarized", "thinking.display: Extra inputs are not permitted", ""),
        ("anthropic", "", "64000", "max_tokens: 64000 > 32000", '"max_tokens": 32000'),
        ("anthropic", 'effort = "max"', "128000", "max_tokens: too many", '"max_tokens": 64000'),
        ("openai", "", '"summary"', "You must be verified to generate reasoning summaries.", ""),
        ("gemini", "", "houghts", "Thinking is not enabled for this model", ""),
        ("gemini", 'effort = "max"', "XHIGH", "Thinking level XHIGH is not supported", '"HIGH"'),
        ("compat", "", "32768", "This model's maximum context length is 8192 tokens", ""),
        ("compat", "", "32768", "Invalid max_tokens value, the valid range is [1, 8192]", ""),
        ("compat", "", "stream_options", "stream_options: Extra inputs are not permitted", ""),
        (
            "compat",
            "max_tokens = 900",
            '"max_tokens"',
            "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
            '"max_completion_tokens": 900',
        ),
        (
            "ollama",
            'effort = "low"',
            '"think": "low"',
            'think value "low" is not supported for this model',
            '"think": true',
        ),
    ],
)
def test_what_was_asked_unbidden_and_refused_is_left_out_from_then_on(
    seats, server, backend, settings, extra, complaint, instead
):
    server.refusals[extra] = Reply(complaint, status=400)
    result = review_with(seats, backend, settings, *CLEAN_REVIEW)
    assert result.outcome == "clean", result.err
    assert len(server.requests) == 4
    assert instead in server.sent(-1)


@pytest.mark.parametrize(
    ("backend", "setting", "sent", "complaint", "advice"),
    [
        ("compat", "max_tokens = 99999", "99999", "max_tokens is over 8192", "Lower max_tokens"),
        ("ollama", 'effort = "low"', '"think"', "m does not support thinking", "Change effort"),
    ],
)
def test_the_persons_own_setting_is_never_dropped_and_is_named(
    seats, server, backend, setting, sent, complaint, advice
):
    server.refusals[sent] = Reply(complaint, status=400)
    result = review_with(seats, backend, setting, APPROVE)
    assert failure(result) == "bad_request"
    assert f'{complaint}". {advice}' in result.json["reason"]


@pytest.mark.parametrize("where", ["variable", "loaded model"])
def test_ollamas_context_is_never_made_smaller_than_the_person_set_it(seats, server, where):
    if where == "variable":
        seats.monkeypatch.setenv("OLLAMA_CONTEXT_LENGTH", "65536")
    else:
        server.ollama_model = {"name": "some-model:latest", "context_length": 65536}
    seats.review("ollama", APPROVE)
    assert '"num_ctx": 65536' in server.sent()


def test_the_reason_for_a_refusal_is_shown(seats):
    details = {"type": "refusal", "category": "cyber", "explanation": "It reads as an exploit."}
    result = seats.review("anthropic", Reply("", "refusal", details=details))
    assert "cyber: It reads as an exploit." in result.json["reason"]


def test_pings_do_not_outlast_the_limit_on_a_whole_call(seats):
    result = review_with(seats, "anthropic", "timeout = 3", Reply(APPROVE, pondering=60))
    assert failure(result) == "timeout"
    assert "raise timeout" in result.json["reason"]


def test_the_estimate_allows_for_a_high_effort(seats):
    def top(effort):
        seats.configure(f'[agents.mine]\nbackend = "anthropic"\neffort = "{effort}"')
        result = seats.cli(seats.spec, "--reviewer", "mine", "--rounds", 0, "--estimate")
        return float((result.out + result.err).partition(" to $")[2].split()[0])

    assert top("medium") < top("high") < top("max")
