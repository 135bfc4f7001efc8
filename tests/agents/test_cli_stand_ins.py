"""Checks the CLI backends against stand-ins that do what a real CLI cannot be made to do."""

import sys

import pytest

from tests.support.agents import failure, write
from tests.support.reviews import (
    SPEC,
)

FLOOD = """\
import json, sys
prompt = sys.stdin.read()
sys.stderr.write("noise " * 2_000_000)
reply = f"{len(prompt)} " + "x" * 2_000_000 + "\\nSIGNAL: APPROVED"
"""


def fake_program(tmp_path, name, script):
    write(tmp_path / "bin" / name, f"#!{sys.executable}\n{script}").chmod(0o755)


@pytest.mark.parametrize("name", ["command:flood", "gemini-cli", "codex"])
def test_a_huge_line_a_flood_on_stderr_and_a_large_prompt(seats, tmp_path, name):
    """Stand-ins, since a real CLI cannot be made to do these things."""
    fake_program(tmp_path, "flood", FLOOD + "print(reply)")
    events = (
        "[{'type': 'item.completed', 'item': {'type': 'agent_message', 'text': reply}}, "
        "{'type': 'turn.completed'}]"
    )
    fake_program(
        tmp_path,
        "codex",
        FLOOD + f"print('a banner')\nfor event in {events}: print(json.dumps(event))",
    )
    events = (
        "[{'type': 'message', 'role': 'assistant', 'content': reply}, "
        "{'type': 'result', 'status': 'success'}]"
    )
    log = """open('../log.json', 'w').write('"finish_reasons": ["stop"]')\n"""
    fake_program(
        tmp_path, "gemini", FLOOD + log + f"for event in {events}: print(json.dumps(event))"
    )
    seats.spec.write_text(SPEC + "word " * 60_000)
    result = seats.cli(seats.spec, "--reviewer", name, "--json")
    assert result.outcome == "clean"
    assert int(result.file("turns/001-round-1-reviewer.reply.md").split()[0]) > 300_000


def test_gemini_clis_refusal_of_a_personal_account_is_explained(seats, tmp_path):
    """A stand-in, with the error's name as users have reported it."""
    fake_program(
        tmp_path,
        "gemini",
        "raise SystemExit('Error authenticating: IneligibleTierError: no longer supported')",
    )
    result = seats.cli(seats.spec, "--reviewer", "gemini-cli", "--json")
    assert failure(result) == "auth"
    assert "personal accounts" in result.json["reason"]
