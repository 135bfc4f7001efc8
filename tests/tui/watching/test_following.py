"""The spec follows the debate, shows what is proposed as such, and stays put when it is read."""

import json

import pytest

from drafthouse_tui.tui.following import guide
from tests.support.agents import CLIS
from tests.support.debates import filler_sections
from tests.support.model_server import Reply, calling
from tests.support.reviews import SPEC, answer, fix, point
from tests.support.screen import new_record, on_screen


@pytest.fixture
def spec(spec):
    spec.write_text(SPEC + filler_sections(200))
    return spec


@pytest.fixture
def no_pauses(monkeypatch):
    monkeypatch.setattr(guide, "READING_SECONDS", 0)


def about(number):
    return point(f"Part {number} is vague", location=f"Part {number}", quote=f"Paragraph {number}")


def fix_of(point_id, number):
    find = f"Paragraph {number} of the filler."
    return fix(point_id, find, f"Paragraph {number} of the real design.", f"Part {number}")


async def test_a_streaming_point_is_brought_into_view_and_marked(spec, agent, no_pauses):
    agent.says(r1=about(150) + "<<WAIT next>>" + about(40) + "<<WAIT never>>")
    async with on_screen(new_record(spec, agent.name)) as driver:
        await driver.sees("◌ Paragraph 150 of", driver.panes.spec)
        assert driver.styled_as(driver.app.palette.passage) == "Paragraph 150"
        assert "new point, not yet recorded" in driver.text()
        assert "◌ Part 150 is vague" in driver.words(driver.panes.summary)
        assert "reviewer raising point 1" in driver.text(driver.screen.status)
        agent.release("next")
        await driver.sees("◌ Paragraph 40 of", driver.panes.spec)
        assert driver.statuses == {}


async def test_a_quoted_row_of_a_long_table_is_brought_into_view(spec, agent, no_pauses):
    rows = "".join(f"| key{number} | yes |\n" for number in range(100))
    spec.write_text(f"{SPEC}\n## Keys\n\n| Name | On |\n|---|---|\n{rows}")
    agent.says(r1=point(location="Keys", quote="| key88 | yes |") + "<<WAIT never>>")
    async with on_screen(new_record(spec, agent.name)) as driver:
        await driver.sees("key88", driver.panes.spec)
        assert driver.styled_as(driver.app.palette.passage) == "key88 yes"


async def test_the_newest_of_many_streaming_points_is_in_sight(spec, agent, no_pauses):
    titles = [f"Fault {number} has a title that would take three rows here" for number in range(24)]
    agent.says(r1="".join(map(point, titles)) + "<<WAIT never>>")
    async with on_screen(new_record(spec, agent.name), size=(120, 35)) as driver:
        await driver.until(lambda: titles[-1] in driver.words(driver.panes.summary))


async def test_a_streaming_fix_is_shown_in_place_and_is_provisional_until_recorded(
    spec, agent, no_pauses
):
    begun = fix_of("R1-01", 150).replace("real design", "real <<WAIT words>>design")
    agent.says(
        r1=about(150) + about(40),
        i1=begun + "<<WAIT end>>" + answer("R1-02", "REJECTED"),
        r2=answer("R1-01", "RESOLVED") + "<<WAIT verdicts>>" + answer("R1-02", "ACCEPTED"),
    )
    async with on_screen(new_record(spec, agent.name)) as driver:
        palette = driver.app.palette
        await driver.until(lambda: driver.styled_as(palette.added) == "real")
        assert "implementer answering 1 of 2" in driver.text(driver.screen.status)
        agent.release("words")
        await driver.sees("┇○ Paragraph 150 of the filler real design.", driver.panes.spec)
        assert driver.styled_as(palette.removed) == "filler"
        assert "R1-01: proposed, not yet recorded" in driver.text()
        assert "real design" not in driver.spec

        agent.release("end")
        await driver.sees("reviewer checking 1 of 2")
        await driver.sees("│◐ Paragraph 150 of the filler real design.", driver.panes.spec)
        assert "1 change for the reviewer to check" in driver.text()
        assert "proposed" not in driver.text()
        agent.release("verdicts")
        await driver.stopped()
        assert driver.styled_as(palette.removed) == ""


async def test_what_a_failed_call_proposed_is_gone(spec, agent, no_pauses):
    agent.says(r1=about(150), i1=fix_of("R1-01", 150) + "<<WAIT end>><<EXIT 1>>")
    async with on_screen(new_record(spec, agent.name)) as driver:
        await driver.sees("filler real design.", driver.panes.spec)
        agent.release("end")
        await driver.sees("implementer failed")
        await driver.sees("Paragraph 150 of the filler.", driver.panes.spec)
        assert "proposed" not in driver.text()


async def test_a_reply_in_json_is_followed_too(spec, agent, no_pauses):
    raised = {"title": "Vague", "location": "Part 150", "quotes": ["Paragraph 150"], "body": "Why"}
    agent.says(r1=json.dumps({"points": [raised]}).replace("Why", "Why<<WAIT never>>"))
    async with on_screen(new_record(spec, agent.name)) as driver:
        await driver.sees("◌ Paragraph 150 of", driver.panes.spec)


@pytest.mark.parametrize("backend", CLIS)
async def test_moves_made_through_tools_are_followed_too(spec, seats, backend, no_pauses):
    _, name = seats.prepare(backend)
    raised = {"title": "Vague", "location": "Part 150", "body": "Why.", "priority": "HIGH"}
    seats.server.queue(
        calling("raise_point", **raised, quotes=["Paragraph 150"]), Reply("More.", "hang")
    )
    async with on_screen(new_record(spec, name)) as driver:
        await driver.sees("◌ Paragraph 150 of", driver.panes.spec)
        assert "raising point 1" in driver.text(driver.screen.status)


async def test_the_spec_stays_long_enough_to_be_read_and_then_catches_up(
    spec, agent, reading_clock
):
    agent.says(r1=about(150) + "<<WAIT rest>>" + about(40) + about(90) + "<<WAIT never>>")
    async with on_screen(new_record(spec, agent.name)) as driver:
        await driver.sees("raising point 1")
        assert "Payments" in driver.words(driver.panes.spec)
        reading_clock.now += guide.READING_SECONDS
        await driver.sees("Paragraph 150 of", driver.panes.spec)
        agent.release("rest")
        await driver.sees("raising point 3")
        assert "Paragraph 150 of" in driver.words(driver.panes.spec)
        reading_clock.now += guide.READING_SECONDS
        await driver.sees("◌ Paragraph 90 of", driver.panes.spec)


async def test_a_turn_that_came_all_at_once_is_shown_when_it_is_recorded(spec, agent, no_pauses):
    agent.says(r1=about(150))
    async with on_screen(new_record(spec, agent.name, rounds=0)) as driver:
        await driver.sees("○ Paragraph 150 of", driver.panes.spec)


@pytest.mark.parametrize(
    "keys",
    [["shift+tab", "down"], ["up"], ["j"], ["v"], ["o", "enter"], ["tab", "tab", "pageup"]],
    ids=" ".join,
)
async def test_a_scroll_or_a_selection_stops_the_following_until_l(spec, agent, no_pauses, keys):
    points = "".join(about(number) for number in range(50, 62))
    agent.says(
        r1=points + about(150),
        i1=fix_of("R1-01", 50) + "<<WAIT next>>" + fix_of("R1-13", 150) + "<<WAIT never>>",
    )
    async with on_screen(new_record(spec, agent.name), size=(180, 30)) as driver:
        await driver.sees("Paragraph 50 of the filler real design.", driver.panes.spec)
        await driver.press(*keys)
        top = driver.panes.spec.top
        agent.release("next")
        await driver.sees("answering 2 of 13")
        await driver.until(lambda: len(driver.panes.spec.changes) == 2)
        assert driver.panes.spec.top == top
        assert driver.panes.spec.cursor or "l follows the debate" in driver.text()
        await driver.press("l")
        await driver.sees("Paragraph 150 of the filler real design.", driver.panes.spec)
        assert "l follows the debate" not in driver.text()


async def test_an_earlier_step_has_nothing_of_the_streaming_reply(spec, agent, no_pauses):
    agent.says(r1=about(150), i1=fix_of("R1-01", 150) + "<<WAIT never>>")
    async with on_screen(new_record(spec, agent.name)) as driver:
        await driver.sees("filler real design.", driver.panes.spec)
        await driver.press("[")
        assert "Paragraph 150 of the filler." in driver.words(driver.panes.spec)
        assert "proposed" not in driver.text()
        await driver.press("]")
        assert "filler real design." in driver.words(driver.panes.spec)


async def test_the_status_line_says_one_thing_when_the_review_waits_for_a_decision(spec, agent):
    agent.says(r1=about(150), i1=answer("R1-01", "ESCALATED"))
    async with on_screen(new_record(spec, agent.name)) as driver:
        await driver.stopped()
        said = "/design.md round 1 of 3 ⚑ needs your decision on 1 point cost unknown"
        assert driver.words(driver.screen.status).endswith(said)
