"""The timeline is grouped by round, marks what changed the text, and can be dragged."""

import random
import re
from contextlib import asynccontextmanager

import pytest
from rich.style import Style

from drafthouse_tui.debate.vocabulary import Decision
from drafthouse_tui.tui.timeline.spacing import LongTrack, whole_track
from tests.support.reviews import answer, fix, point
from tests.support.screen import both_sizes, debated, new_record, on_screen

RESOLVED = answer("R1-01", "RESOLVED") + answer("R1-03", "RESOLVED")


def track(driver):
    return driver.text(driver.screen.timeline).split("\n")[0]


def caption(driver):
    return " ".join(driver.text(driver.screen.timeline).split("\n")[1].split())


def marks(driver):
    """Return the track with only its marks and the numbers of its rounds."""
    return "".join(re.findall(r"[■○◇?✗·◌]|(?<=Round )\d+", track(driver)))


def place(driver, column, row=0):
    left, top = driver.screen.timeline.content_region.offset
    return left + column, top + row


def position(driver):
    return driver.screen.scrubber.position


@asynccontextmanager
async def hundred_steps(spec, agent):
    """Show a review at 80 columns, whose three turns are followed by 97 comments."""
    async with debated(spec, agent, (80, 24)) as driver:
        for number in range(97):
            await driver.screen.session.comment("R1-02", f"Comment {number}")
        await driver.sees("100/100", driver.screen.timeline)
        yield driver


@both_sizes
@pytest.mark.parametrize("no_color", ["", "1"])
async def test_a_change_to_the_text_has_a_shape_of_its_own(
    spec, agent, size, no_color, monkeypatch
):
    monkeypatch.setenv("NO_COLOR", no_color)
    async with debated(spec, agent, size, r2=[RESOLVED, "Yes.\nOUTCOME: AGREE"]) as driver:
        session = driver.screen.session
        await session.ask(None, "Is it safe?")
        await session.answer_question("Q1")
        await session.rule(["R1-02"], Decision.DEFER)
        await driver.until(lambda: marks(driver) == "○1○■2○??◇")
        assert caption(driver).startswith("Round 2, you R1-02 deferred")
        await session.revert("R1-01")
        await driver.until(lambda: marks(driver) == "○1○■2○??◇■")
        assert "■ text changed" in caption(driver)


async def test_the_stops_of_the_selected_point_are_underlined(spec, agent):
    async with debated(spec, agent) as driver:
        await driver.select("R1-02")
        assert "○ ■" in driver.styled_as(Style(underline=True))
        assert "R1-02 raised → escalated" in caption(driver)


async def test_the_round_keys_go_to_where_each_round_starts(spec, agent):
    async with debated(spec, agent) as driver:
        visited = []
        for key in "((())])[(":
            await driver.press(key)
            visited.append(position(driver))
        assert visited == [1, 0, 0, 1, 3, 3, 3, 2, 1]
        await driver.press(")")
        assert driver.screen.scrubber.scrubbed_to is None


async def test_a_turn_under_way_is_a_stop_in_its_own_round(spec, agent):
    agent.says(r1=point(), i1=fix(), r2="Thinking<<WAIT go>>")
    async with on_screen(new_record(spec, agent.name)) as driver:
        await driver.until(lambda: marks(driver) == "○1○■2◌")
        assert caption(driver) == "Round 2, reviewer under way 1 open · live"
        await driver.press("(")
        assert position(driver) == 1
        await driver.press(")")
        assert driver.screen.scrubber.scrubbed_to is None


@both_sizes
async def test_a_drag_scrubs_as_it_goes_also_off_the_track(spec, agent, size):
    async with debated(spec, agent, size) as driver:
        await driver.pilot.mouse_down(offset=place(driver, track(driver).index("■")))
        await driver.sees("Round 1, implementer", driver.screen.timeline)
        await driver.pilot.hover(offset=(0, 5))
        await driver.until(lambda: not driver.panes.state.points)
        await driver.pilot.hover(offset=(size[0] - 1, 5))
        await driver.until(lambda: driver.screen.scrubber.scrubbed_to is None)
        await driver.pilot.mouse_up(offset=(size[0] - 1, 5))
        await driver.pilot.hover(offset=place(driver, 0))
        assert driver.screen.scrubber.scrubbed_to is None
        assert driver.panes.selected is None


async def test_a_hundred_steps_can_be_travelled_in_eighty_columns(spec, agent):
    async with hundred_steps(spec, agent) as driver:
        assert track(driver).startswith("‹ 2 ")
        assert caption(driver).endswith("100/100 ━━━━━━━━━━━●")

        # The gauge stands for the whole review.
        await driver.pilot.mouse_down(offset=place(driver, 72, row=1))
        await driver.sees("55/100 ━━━━━━●─────")
        await driver.pilot.hover(offset=(0, 5))
        await driver.pilot.mouse_up(offset=(0, 5))
        await driver.sees("0/100 ●───────────")
        assert track(driver).startswith("Start  ○  1 ─○──■─ 2 ─○──◇──◇─")
        assert track(driver).rstrip().endswith("›")

        # The window stays put under a drag, until the pointer rests beyond its end.
        await driver.pilot.mouse_down(offset=place(driver, track(driver).rindex("◇")))
        await driver.sees("20/100")
        assert track(driver).startswith("Start")
        await driver.pilot.hover(offset=place(driver, 78))
        await driver.until(lambda: position(driver) > 25)
        await driver.pilot.mouse_up(offset=place(driver, 78))
        assert track(driver).startswith("‹ 2 ")

        await driver.press("(")
        assert position(driver) == 3
        assert "■" in track(driver)


@pytest.mark.parametrize("room", [38, 76, 116, 176])
def test_any_stop_of_any_review_gets_a_slot_within_the_room(room):
    chance = random.Random(room)
    for _ in range(200):
        most = chance.choice([1, 3, 50, 200])
        rounds = [0, *sorted(chance.randint(1, most) for _ in range(chance.randint(1, 120)))]
        current = chance.randrange(len(rounds))
        first = chance.randrange(len(rounds))
        slots = whole_track(rounds, lambda _: "12 raised", room)
        slots = slots or LongTrack(rounds).window(first, range(current, current + 1), room)
        assert sum(len(slot.heading) + slot.width for slot in slots) == room
        assert current in [slot.position for slot in slots]
        for slot in slots[1:]:
            assert bool(slot.heading) == (rounds[slot.position] != rounds[slot.position - 1])
