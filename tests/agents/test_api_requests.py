"""Checks what each API backend sends, and what it makes of a server that fails."""

import socket

import pytest

from tests.support.agents import APIS, failure
from tests.support.model_server import Reply
from tests.support.reviews import (
    APPROVE,
    SPEC,
    point,
)


def value_at(value, path):
    for key in path.split("."):
        value = value[key]
    return value


@pytest.mark.parametrize(
    ("backend", "flags", "where"),
    [
        ("anthropic", ["--reply-format", "json"], "output_config.format.schema"),
        ("openai", ["--reply-format", "json"], "text.format.schema"),
        ("gemini", ["--reply-format", "json"], "generationConfig.responseJsonSchema"),
        ("compat", [], "response_format.json_schema.schema"),
        ("ollama", [], "format"),
    ],
)
def test_json_replies_send_the_schema_and_are_the_default_for_local_models(
    seats, server, backend, flags, where
):
    result = seats.review(backend, '{"points": [], "signal": "APPROVED"}', flags=flags)
    assert result.outcome == "clean"
    assert "points" in value_at(server.requests[0]["body"], where)["required"]


@pytest.mark.parametrize("backend", APIS)
def test_an_error_inside_a_stream_counts_for_nothing(seats, backend):
    assert failure(seats.review(backend, Reply(point() + APPROVE, "error"))) == "server"


@pytest.mark.parametrize("backend", ["anthropic", "gemini", "compat"])
def test_a_server_that_is_down(seats, backend):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{not_listening.getsockname()[1]}"
        result = seats.cli(seats.spec, "--reviewer", f"{backend}:m", "--base-url", url, "--json")
        assert failure(result) == "connection"


def test_ollama_is_told_never_to_cut_the_prompt_even_when_called_compat(seats, server, spec):
    spec.write_text(SPEC + "word " * 20_000)
    server.is_ollama = True
    seats.review("compat", APPROVE)
    body = server.requests[0]["body"]
    assert body["truncate"] is False
    assert body["shift"] is False
    assert body["options"]["num_ctx"] > 30_000
    assert body["messages"][1]["content"].count("word ") >= 20_000
