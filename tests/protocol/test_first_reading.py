"""Checks the notes of a first reading, in each reply form and in the extra call of `--thorough`."""

import json

import jsonschema
import pytest

from drafthouse_tui.debate.turn_order import Turn
from drafthouse_tui.debate.vocabulary import Role
from drafthouse_tui.protocol.json_form import ROOMY, TIGHT, reply_schema
from drafthouse_tui.protocol.moves import NewPoint, Notes
from drafthouse_tui.protocol.replies import read_reply
from tests.support.reviews import APPROVE, answer, fix, point
from tests.support.screen import TIMEOUT, both_sizes, new_record, on_screen

NOTES = (
    "- Who owns the wait?\n- Priority: the queue has none\n- R1-01: resolved\nSIGNAL: APPROVED\n"
)
JSON_POINT = {
    "title": "It hangs",
    "location": "§1",
    "quotes": [],
    "body": "For ever.",
    "priority": "HIGH",
}
ENDING = {"assumptions": [], "settled": [], "memo": "", "signal": "CONTINUE", "question": ""}


@pytest.mark.parametrize(
    ("start", "end"),
    [
        ("## Notes", "## Points"),
        ("**Notes**", "**Points:**"),
        ("Hello.\n\n# Step 1: Notes", "### 2. Findings"),
        ("Status: draft\n\n## Notes on the spec", "POINTS"),
    ],
)
def test_nothing_in_the_notes_is_a_move(start, end):
    notes, raised = read_reply(f"{start}\n\n{NOTES}\n{end}\n\n{point()}")
    assert notes == Notes(NOTES.strip())
    assert raised.title == "A payment can hang"


@pytest.mark.parametrize(
    "first", [point(), point().replace("### A payment can hang", "**A payment can hang**")]
)
def test_no_point_is_lost_where_the_heading_of_the_points_is_missing(first):
    moves = read_reply(f"## Notes\n\n- Who owns the wait?\n\n{first}{TIMEOUT}")
    assert [type(move) for move in moves] == [Notes, NewPoint, NewPoint]


def test_a_point_may_be_called_notes_and_have_notes_of_its_own():
    moves = read_reply(point("Notes") + "#### Notes\nMore.\n\n## Points\n\n" + TIMEOUT)
    assert [move.title for move in moves] == ["Notes", "The timeout is short"]


def test_notes_are_kept_in_the_record_and_go_to_no_agent(review, agent, cli):
    result = review(
        r1=f"## Notes\n{NOTES}## Points\n{point()}", i1=fix(), r2=answer("R1-01", "RESOLVED")
    )
    assert result.statuses == {"R1-01": "resolved"}
    assert result.json["warnings"] == []
    assert agent.calls == ["r1", "i1", "r2"]
    assert "## Notes" in agent.prompts("r1")[0].partition("# How to reply")[2]
    assert "Who owns the wait" in result.file("debate.md")
    elsewhere = [
        agent.prompts("i1")[0],
        agent.prompts("r2")[0],
        result.file("summary.md"),
        cli("export", "last").out,
    ]
    assert not any("Who owns the wait" in text for text in elsewhere)


def test_notes_alone_are_no_review(review):
    assert review(r1=f"## Notes\n{NOTES}## Points\n").outcome == "incomplete"


def test_a_point_that_is_left_among_the_notes_is_asked_for(review, agent):
    result = review("--rounds", 0, r1=[f"## Notes\n{point()}## Points\n{APPROVE}", point()])
    assert result.statuses == {"R1-01": "open"}
    assert agent.calls == ["r1", "r1"]
    assert result.json["warnings"] == []


@pytest.mark.parametrize(
    ("repair", "outcome"), [("I could not read it.", "incomplete"), (point(), "unresolved")]
)
def test_so_is_one_that_is_graver_than_any_that_was_raised(review, repair, outcome):
    result = review("--rounds", 0, r1=[f"## Notes\n{point()}## Points\n{TIMEOUT}", repair])
    assert result.outcome == outcome


def test_json_has_its_notes_first_and_text_beside_tool_calls_may_have_them():
    schema = reply_schema(Turn(Role.REVIEWER, 1, is_first_review=True), with_notes=True)
    reply = {"notes": ["Who owns the wait?"], "points": [JSON_POINT] * 25, **ENDING}
    jsonschema.validate(reply, schema)
    assert next(iter(schema["properties"])) == "notes"
    assert read_reply(json.dumps(reply))[0] == Notes("- Who owns the wait?")
    by_tools = json.dumps({"points": [JSON_POINT]}) + f"\n\n## Notes\n{NOTES}## Points\n\nDone."
    assert [type(move) for move in read_reply(by_tools)] == [NewPoint, Notes]


@pytest.mark.parametrize(("backend", "bounds"), [("compat", TIGHT), ("openai", ROOMY)])
def test_only_a_local_model_has_tight_bounds(seats, server, backend, bounds):
    reply = json.dumps({"notes": ["One."], "points": [JSON_POINT], **ENDING})
    result = seats.review(backend, reply, flags=["--rounds", 0, "--reply-format", "json"])
    sent = json.dumps(server.requests[-1]["body"])
    assert result.statuses == {"R1-01": "open"}
    assert f'"maxItems": {bounds.points}' in sent
    assert f"at most {bounds.notes} terse lines" in sent


def test_thorough_reads_in_a_call_of_its_own_and_that_raises_nothing(review, agent):
    result = review("--thorough", "--rounds", 0, r1=[TIMEOUT + APPROVE, point()])
    assert [point["title"] for point in result.json["points"]] == ["A payment can hang"]
    assert [call["purpose"] for call in result.json["calls"]] == ["reading", "turn"]
    reading, first_pass = agent.prompts("r1")
    assert "What's wrong with it?" in reading
    assert "PRIORITY" not in reading
    assert "> ### The timeout is short" in first_pass
    assert "First write notes" not in first_pass


def test_a_reading_is_not_paid_for_twice(review, agent, cli):
    failed = review("--thorough", "--rounds", 0, r1=["It may hang.", "<<EXIT 1>>", point()])
    assert failed.outcome == "incomplete"
    result = cli("resume", "last", "--json")
    assert [call["purpose"] for call in result.json["calls"]] == ["reading", "turn", "turn"]
    assert result.statuses == {"R1-01": "open"}
    assert cli("verify", "last").code == 0


@pytest.mark.parametrize("reading", ["", "<think>Hm.</think>", "It may<<EXIT 1>>"])
def test_an_empty_or_failed_reading_never_counts(review, agent, reading):
    assert review("--thorough", r1=[reading, APPROVE]).outcome == "incomplete"
    assert agent.calls == ["r1"]


def test_each_member_of_a_panel_sees_only_its_own_reading(cli, spec, new_agent):
    one = new_agent("one", r1=["First doubts.", point()])
    two = new_agent("two", r1=["Second doubts.", TIMEOUT])
    seats = ["--reviewer", one.name, "--reviewer", two.name, "--reviewer", "rules"]
    result = cli(spec, *seats, "--thorough", "--rounds", 0, "--json")
    assert [call["purpose"] for call in result.json["calls"]].count("reading") == 2
    assert "First doubts" in one.prompts("r1")[1]
    assert "First doubts" not in two.prompts("r1")[1]
    assert list(result.statuses) == ["R1-01", "R1-02"]


def test_thorough_needs_a_model(cli, spec):
    result = cli(spec, "--thorough")
    assert result.code == 2
    assert "needs a model" in result.err


@both_sizes
async def test_on_screen_notes_stream_and_then_fold_away(spec, agent, size):
    agent.says(r1=f"## Notes\n- Who owns the wait?\n<<WAIT go>>## Points\n{point()}")
    async with on_screen(new_record(spec, agent.name, rounds=0), size=size) as screen:
        await screen.sees("Who owns the wait?")
        agent.release("go")
        await screen.stopped()
        assert "Notes, 1 line" in screen.text()
        assert "Who owns the wait?" not in screen.text()
        await screen.press("x")
        assert "Who owns the wait?" in screen.text()
        await screen.click("Notes, 1 line")
        assert "Who owns the wait?" not in screen.text()
