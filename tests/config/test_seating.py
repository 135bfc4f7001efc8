"""Flags, presets and the config seat the reviewers, and options that conflict are refused."""

import json

import pytest

from tests.support.reviews import APPROVE
from tests.support.screen import configure


@pytest.mark.parametrize(
    ("flags", "says"),
    [
        ("A A --pattern debate", "--pattern debate has one reviewer"),
        ("A A --preset quick", "--preset quick has one reviewer"),
        ("A --preset deep --rounds 1", "--preset deep sets --rounds"),
        ("A --preset standard --pattern sequence", "--preset standard sets --pattern"),
        ("A --preset standard --lens security", "--preset standard sets --lens"),
        ("A --preset deep --judge none", "--judge none"),
        (
            "A A --pattern panel --supervisor command:cat",
            "--supervisor conflicts with --pattern panel",
        ),
        ("A --pattern panel --lens security", "two seats"),
        ("A --lens security --lens Security", "twice"),
        ("A --lens securty", "no lens called 'securty'"),
        ("A --lens missing.md", "missing or empty"),
        ("--lens security", "--lens needs a model"),
        ("--pattern sequence", "needs a model"),
        ("A --judge rules", "--judge needs a model"),
        ("A --supervisor rules", "--supervisor needs a model"),
        ("A " * 13, "limit is 12"),
    ],
)
def test_options_that_conflict_are_refused_by_name(cli, spec, home, flags, says):
    result = cli(spec, *flags.replace("A ", "--reviewer command:cat ").split())
    assert result.code == 2, result.err
    assert says in result.err, result.err
    assert not home.exists(), result.err


@pytest.mark.parametrize(
    ("flags", "seats", "judged"),
    [
        (["--preset", "quick"], 1, False),
        (["--preset", "standard"], 3, False),
        (["--preset", "deep"], 6, True),
        ([], 2, False),
    ],
)
def test_presets_and_the_config_seat_a_review(review, cli, spec, agent, home, flags, seats, judged):
    reviewer = json.dumps(agent.name)
    configure(
        home, f'reviewer = {reviewer}\npattern = "sequence"\nlens = ["security", "simplicity"]'
    )
    agent.says(r1=APPROVE)
    result = cli(spec, *flags, "--json")
    assert result.outcome == "clean"
    assert len(result.json["calls"]) == seats
    assert bool(result.events("review_configured")[0]["judge"]) == judged
    assert ("The config's 'pattern' is not used" in result.err) == bool(flags)
