"""Checks the path to a real model behind a real Ollama. The model is too small to review well."""

import os

import pytest

from tests.support.agents import failure, write
from tests.support.reviews import SPEC
from tests.support.screen import new_record, on_screen

URL = os.environ.get("DRAFTHOUSE_TEST_OLLAMA_URL")
AGENT = "ollama:smol"

pytestmark = [
    pytest.mark.skipif(
        not URL, reason="no local model is being served; .ci/local-model installs and starts one"
    ),
    pytest.mark.timeout(1800),
]


async def test_a_real_model_raises_points_on_screen(spec):
    # Sampling may give an approval, or a reply that runs out of room. Neither is our fault.
    for _ in range(6):
        record = new_record(spec, AGENT, URL, rounds=0)
        async with on_screen(record) as screen:
            await screen.until(
                lambda record=record: record.state.stopped or record.state.failure, seconds=600
            )
            if record.state.points:
                await screen.press("j")
                await screen.sees(screen.panes.selected, screen.panes.summary)
                break
    assert record.state.points, record.state.failure
    assert record.state.usage.input_tokens > len(SPEC) / 5
    reply = (record.folder / "turns/001-round-1-reviewer.reply.md").read_text()
    assert reply.lstrip().startswith("{")


@pytest.mark.parametrize("agent_name", [AGENT, "compat:smol"])
def test_a_spec_too_long_for_the_model_is_refused_and_not_cut(cli, spec, agent_name):
    spec.write_text(SPEC + "word " * 12_000)
    result = cli(spec, "--reviewer", agent_name, "--base-url", f"{URL}/v1", "--json")
    assert result.outcome == "incomplete"
    assert result.events("turn_failed")[0]["kind"] == "context_too_long"


@pytest.mark.parametrize(
    ("setting", "kind", "way_out"),
    [
        ('effort = "none"\nmax_tokens = 2', "output_limit", "raise max_tokens"),
        ('effort = "low"', "bad_request", "Change effort"),
        ('source = "."', "bad_request", "--source none"),
    ],
)
def test_a_setting_that_the_model_cannot_meet_is_named(cli, spec, home, setting, kind, way_out):
    agent = f'backend = "ollama"\nmodel = "smol"\nbase_url = "{URL}"'
    write(home / "config.toml", f"[agents.mine]\n{agent}\n{setting}")
    result = cli(spec, "--reviewer", "mine", "--json")
    assert failure(result) == kind
    assert way_out in result.json["reason"]
