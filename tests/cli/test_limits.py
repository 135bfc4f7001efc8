"""A spec or a reply past a limit is refused in bounded memory and time."""

import json
import resource

import pytest

from tests.support.child_process import start_drafthouse
from tests.support.reading import drawn
from tests.support.reviews import APPROVE, edit, fix, point

MOST_BYTES = 600 << 20
MOST_CPU_SECONDS = 30


def cap_memory_and_time():
    """Limit a child, so that work which grows without bound fails the test."""
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_CPU_SECONDS, MOST_CPU_SECONDS))


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("a\n" * 2_000_000, "limit is 200,000"),
        ("# a\n" * 100_000, "limit is 10,000"),
        (">" * 1_000_000 + " a", "more than 40 deep"),
        ("".join("  " * depth + "- a\n" for depth in range(1000)), "line 41"),
        ("a" * 6_000_000, "5 MB"),
    ],
    ids=["lines", "headings", "quotes", "lists", "bytes"],
)
def test_a_spec_past_a_limit_is_refused_under_a_cap_on_memory_and_time(spec, home, text, says):
    spec.write_text(text)
    with start_drafthouse(spec, preexec_fn=cap_memory_and_time) as process:
        _, err = process.communicate()
    assert process.returncode == 2, err
    assert says in err, err
    assert not home.exists(), err


@pytest.mark.parametrize(
    ("reply", "says"),
    [
        (point() * 20_000, "new points, and the limit is 200"),
        (
            point() + fix(find=None) + "".join(edit(number, "b") for number in range(2000)),
            "edits, and the limit is 1,000",
        ),
        ("a" * 5_000_000, "4,000,000 characters"),
        ('{"points": ' + "[" * 1_000_000, "could not be read"),
    ],
    ids=["points", "edits", "length", "nesting"],
)
def test_a_reply_past_a_limit_fails_its_turn_under_the_same_cap(spec, agent, reply, says):
    agent.says(r1=reply)
    with start_drafthouse(
        spec, "--reviewer", agent.name, "--json", preexec_fn=cap_memory_and_time
    ) as process:
        out, err = process.communicate()
    assert process.returncode == 4, err
    assert says in json.loads(out)["reason"], err


def test_nesting_up_to_the_limit_loses_no_text(spec, review):
    spec.write_text("".join("  " * depth + f"- level {depth}\n" for depth in range(40)))
    assert review(r1=APPROVE).outcome == "clean"
    assert "level 39" in drawn(spec.read_text(), width=200)[-1]
