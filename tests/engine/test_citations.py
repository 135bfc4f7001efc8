"""What an agent cites is checked against the files that it could read, and stays on record."""

import json

import pytest

from tests.support.agents import write
from tests.support.model_server import calling
from tests.support.reviews import answer, git, point

CODE = "import gateway\n\ndef charge():\n    gateway.call(timeout=None)\n"


@pytest.fixture
def code(tmp_path):
    write(tmp_path / "code/src/pay.py", CODE)
    return tmp_path / "code"


def citations(result):
    (raised,) = result.json["points"]
    return [tuple(each.values()) for each in raised["citations"]]


def test_citations_are_checked_and_a_failed_one_is_marked_everywhere(seats, server, cli, code):
    result = seats.review(
        "anthropic",
        calling("read_source", path="src/pay.py"),
        point() + "It has no limit (`src/pay.py:3-4`), nor at src/pay.py:5.",
        answer("R1-01", "REJECTED", "It is bounded in src/limits.py, line 2."),
        answer("R1-01", "CONTESTED", "See pay.py#L4."),
        flags=["--source", code, "--rounds", 1],
    )
    assert citations(result) == [
        ("R1-01", "src/pay.py", 3, 4, "found"),
        ("R1-01", "src/pay.py", 5, 5, "no_line"),
        ("R1-01.2", "src/limits.py", 2, 2, "no_file"),
        ("R1-01.3", "src/pay.py", 4, 4, "found"),
    ]
    assert result.outcome != "clean"
    assert [call["purpose"] for call in result.json["calls"]] == ["turn"] * 3
    assert "timeout=None" not in result.file("debate.jsonl")

    review_id = result.json["id"]
    last_prompt = result.file(result.events("call_ended")[-1]["prompt_file"])
    exports = [cli("export", review_id, "--format", form).out for form in ("md", "html", "sarif")]
    for text in (result.file("debate.md"), result.file("summary.md"), last_prompt, *exports):
        plain = text.replace("\\", "")
        assert "not found: src/pay.py:5 (the file has no such line)" in plain
        assert "not found: src/limits.py:2 (no such file was shared)" in plain

    (code / "src/pay.py").unlink()
    assert cli("verify", review_id).code == 0
    assert citations(cli("show", review_id, "--json")) == citations(result)


def test_a_file_that_is_kept_from_the_agent_is_as_if_it_were_not_there(seats, code, tmp_path):
    write(code / ".gitignore", "ignored.py\n")
    for name in ("prod.env", "ignored.py", "../outside.py"):
        write(code / name, "a\nb\n")
    (code / "link.py").symlink_to(tmp_path / "outside.py")
    git(code, "init", "--quiet")
    names = ["prod.env", "ignored.py", "../outside.py", "link.py", f"{tmp_path}/outside.py"]
    reply = point() + " ".join(f"{name}:1" for name in names)
    result = seats.review("anthropic", reply, flags=["--source", code, "--rounds", 0])
    (raised,) = result.events("issue_raised")
    assert [(each["verdict"], each["digest"]) for each in raised["citations"]] == [
        ("no_file", "")
    ] * len(names)


def test_an_agent_that_could_read_no_code_has_nothing_checked(seats, code):
    result = seats.review("anthropic", point() + "See src/pay.py:4.", flags=["--rounds", 0])
    assert citations(result) == []


@pytest.mark.agent_cli
def test_an_agent_that_moves_by_tools_is_told_at_once(seats, server, code):
    raised = {"title": "It hangs", "location": "§1", "priority": "HIGH", "quotes": []}
    result = seats.review(
        "claude",
        calling("raise_point", **raised, body="See src/pay.py:40."),
        calling("raise_point", **raised, body="See src/pay.py:4."),
        calling("finish", signal="CONTINUE"),
        "Done.",
        flags=["--source", code, "--rounds", 0],
    )
    assert "src/pay.py:40 (the file has no such line)" in json.dumps(server.requests, default=str)
    assert citations(result) == [("R1-01", "src/pay.py", 4, 4, "found")]
