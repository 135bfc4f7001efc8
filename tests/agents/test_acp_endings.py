"""Checks that an ACP agent's reply counts only if it is whole, whatever the agent says of it."""

import json

import pytest

from tests.support.acp_agents import (
    FINISH,
    GO_ON,
    POINT,
    RAISE,
    ScriptedAcpAgent,
    titles,
)
from tests.support.agents import failure
from tests.support.reviews import APPROVE, escalate, point


@pytest.fixture
def scripted(tmp_path, seats):
    """Return an ACP agent that has no script yet."""
    return ScriptedAcpAgent(tmp_path, seats)


_AS_JSON = json.dumps({"points": [POINT], "signal": "CONTINUE"})


@pytest.mark.parametrize(
    ("steps", "reply_format"),
    [
        ([RAISE, FINISH], None),
        ([RAISE, FINISH, "I raised one point."], None),
        ([point(), FINISH], None),
        ([RAISE, GO_ON], None),
        ([point(), "**SIGNAL:** CONTINUE\n\nLet me know if you need more."], "markdown"),
        ([["say", "I will read it.", "a"], ["say", point() + GO_ON, "b"]], "markdown"),
        ([["say", point() + GO_ON, "a"], ["say", "Done.", "b"]], "markdown"),
        ([f"```json\n{_AS_JSON}\n```"], "json"),
    ],
)
def test_a_reply_that_ends_as_it_should_counts(scripted, steps, reply_format):
    settings = {"reply_format": reply_format} if reply_format else {}
    result = scripted.review(steps, **settings)
    assert titles(result) == [POINT["title"]], result.err
    assert len(scripted.prompts) == 1


@pytest.mark.parametrize(
    ("steps", "reply_format"),
    [
        ([point()], None),
        ([RAISE, FINISH, point("And also")], None),
        ([point(), "SIGNAL:"], "markdown"),
        ([point(), GO_ON, "### One more th"], "markdown"),
        ([point(), "```\nSIGNAL: CONTINUE\n"], "markdown"),
        (["<think>\nSIGNAL: APPROVED\n"], "markdown"),
        (["The spec looks"], "markdown"),
        ([_AS_JSON.partition("]")[0]], "json"),
        ([point(), 'It sends {"id": 1} and th'], "json"),
    ],
)
def test_a_text_that_may_be_cut_never_counts_and_is_not_asked_to_close(
    scripted, steps, reply_format
):
    settings = {"reply_format": reply_format} if reply_format else {}
    result = scripted.review(steps, [APPROVE], **settings)
    assert failure(result) == "cut_off", result.err
    assert len(scripted.prompts) == 1


def test_a_whole_reply_in_the_wrong_form_is_left_to_the_repair(scripted):
    fenced = f"```markdown\n{point()}{GO_ON}```"
    result = scripted.review([fenced], [point(), GO_ON], reply_format="markdown")
    assert titles(result) == [POINT["title"]], result.err


def test_an_agent_that_stops_between_moves_is_reminded_once(scripted):
    second = ["tool", "raise_point", POINT | {"title": "Refunds are vague", "location": "§2"}]
    result = scripted.review([RAISE, "Next, I"], [second, FINISH])
    assert titles(result) == [POINT["title"], "Refunds are vague"]
    assert "`finish`" in scripted.prompts[1]
    assert len(scripted.heard("session/new")) == 1


def test_an_agent_that_only_asks_for_more_is_told_what_to_try(scripted):
    result = scripted.review([["permission", {"title": "Run ls", "kind": "execute"}]])
    assert failure(result) == "cut_off"
    assert 'It was refused "Run ls"' in result.json["reason"]
    assert "reply_format" in result.json["reason"]
    assert len(scripted.prompts) == 2


def test_a_reply_that_breaks_off_and_goes_on_is_asked_for_afresh(scripted):
    # To keep only the second message would lose the point, and approve.
    broken = [["say", point(), "first"], ["say", APPROVE, "second"]]
    result = scripted.review(broken, [point("Fresh"), GO_ON])
    assert titles(result) == ["Fresh"]
    assert len(scripted.heard("session/new")) == 2


def test_a_free_reading_is_asked_for_an_end_mark_which_is_not_kept(scripted):
    flags = ["--thorough", "--rounds", 0]
    assert failure(scripted.review(["Who pays? And wh"], flags=flags)) == "cut_off"
    notes = ["Who pays?\nAnd when?\n\n**END OF", " NOTES**\n"]
    result = scripted.review(notes, notes, [RAISE, FINISH], flags=[*flags, "--fresh"])
    assert result.statuses == {"R1-01": "open"}, result.err
    _, reading, first_pass = scripted.prompts
    assert "END OF NOTES" in reading
    assert "> Who pays?\n> And when?" in first_pass
    assert "END OF NOTES" not in first_pass


@pytest.mark.parametrize(
    ("advice", "fails"),
    [("Holding is safer.\nOUTCOME: B\n", False), ("OUTCOME: B\nBut only if", True)],
)
def test_a_judges_reply_must_end_in_its_outcome(scripted, review, advice, fails):
    scripted.plays([advice])
    ended = review("--judge", f"acp:{scripted.command}", r1=point(), i1=escalate())
    calls = [call for call in ended.events("call_ended") if call["role"] == "judge"]
    assert {call["result"] == "failed" for call in calls} == {fails}
