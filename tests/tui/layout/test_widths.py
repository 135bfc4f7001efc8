"""The spec gets the room, and the panes can be resized by key and by drag."""

import pytest
from textual import events

from drafthouse_tui.config.flags import Flags
from drafthouse_tui.engine.start.requests import StartReview
from drafthouse_tui.spec.document import Syntax
from drafthouse_tui.tui.app import DraftHouseApp
from drafthouse_tui.tui.preview import Preview
from tests.support.panels import new_panel
from tests.support.screen import Driver, debated, new_record, on_screen, running

SMALL = (120, 35)


def drawn_widths(driver):
    """Return the width of each pane, from the corners that are on screen."""
    top = next(line for line in driver.text().split("\n") if line.startswith("╭"))
    return [len(pane) + 1 for pane in top.split("╮")[:-1]]


async def drag(driver, start, end, row=5):
    await driver.pilot.mouse_down(offset=(start, row))
    await driver.pilot.hover(offset=(end, row))
    await driver.pilot.mouse_up(offset=(end, row))
    await driver.pilot.pause()


@pytest.mark.parametrize(("columns", "characters"), [(120, 50), (180, 71), (320, 100)])
async def test_the_spec_has_lines_of_a_readable_length(spec, columns, characters):
    spec.write_text("# Design\n\n" + "x" * 400 + "\n")
    async with on_screen(new_record(spec, "rules"), size=(columns, 35)) as driver:
        await driver.sees("xxx")
        lines = driver.text(driver.panes.spec).split("\n")
        assert max(line.count("x") for line in lines) == characters
        assert len(drawn_widths(driver)) == 3
        assert sum(drawn_widths(driver)) == columns


async def test_keys_resize_the_pane_that_has_them_down_to_a_minimum(spec, agent):
    async with debated(spec, agent, SMALL) as driver:
        assert drawn_widths(driver) == [57, 32, 31]
        await driver.press(".")
        assert drawn_widths(driver) == [55, 36, 29]
        await driver.press("shift+tab", *"......")
        assert drawn_widths(driver) == [72, 24, 24]
        await driver.sees("The other panes can get no narrower")
        await driver.press(*["comma"] * 10)
        assert drawn_widths(driver)[0] == 37
        await driver.sees("This pane can get no narrower")
        await driver.press("0")
        assert drawn_widths(driver) == [57, 32, 31]


async def test_the_keys_say_why_they_do_nothing_to_a_pane_that_is_alone(spec, agent):
    async with debated(spec, agent, SMALL) as driver:
        await driver.press("z", ".")
        await driver.sees("This pane is zoomed")
        await driver.press("z")
        await driver.pilot.resize_terminal(80, 24)
        await driver.press("comma")
        await driver.sees("In under 120 columns")
        await driver.pilot.resize_terminal(*SMALL)
        await driver.until(lambda: drawn_widths(driver) == [57, 32, 31])


async def test_a_border_follows_the_pointer_and_pushes_the_other(spec, agent):
    async with debated(spec, agent, SMALL) as driver:
        await driver.pilot.mouse_down(offset=(56, 5))
        await driver.pilot.hover(offset=(46, 5))
        await driver.until(lambda: drawn_widths(driver) == [47, 42, 31])
        await driver.pilot.mouse_up(offset=(46, 5))
        await driver.pilot.hover(offset=(20, 5))
        assert drawn_widths(driver) == [47, 42, 31]
        await drag(driver, 89, 0)
        assert drawn_widths(driver) == [37, 24, 59]
        await drag(driver, 37, 119)
        assert drawn_widths(driver) == [72, 24, 24]


async def test_a_drag_of_a_border_selects_nothing_even_if_it_arrives_all_at_once(spec, agent):
    async with debated(spec, agent, SMALL) as driver:
        _, row = driver.place_of("R1-02", driver.panes.summary)
        for kind, column in [(events.MouseDown, 89), (events.MouseMove, 94), (events.MouseUp, 94)]:
            driver.app.post_message(kind(None, column, row, 0, 0, 1, False, False, False))
        await driver.until(lambda: drawn_widths(driver) == [57, 37, 26])
        assert driver.panes.selected is None
        assert [pane.dragged for pane in driver.panes.children] == [None] * 3
        assert driver.app.mouse_captured is None


async def test_chosen_widths_keep_their_proportions_when_the_terminal_is_resized(spec, agent):
    async with debated(spec, agent, SMALL) as driver:
        await drag(driver, 56, 59)
        for columns, widths in [(240, [120, 58, 62]), (90, [90]), (120, [60, 29, 31])]:
            await driver.pilot.resize_terminal(columns, 35)
            await driver.until(lambda widths=widths: drawn_widths(driver) == widths)


async def test_the_next_run_has_the_chosen_widths_from_its_first_frame(spec, agent, monkeypatch):
    async with debated(spec, agent, SMALL) as driver:
        await driver.press(".")
    async with on_screen(new_record(spec, "rules"), size=SMALL) as driver:
        assert drawn_widths(driver) == [55, 36, 29]
    monkeypatch.setattr(DraftHouseApp, "on_ready", lambda _: None)
    app = DraftHouseApp(None, Preview("# Design", Syntax.MARKDOWN))
    async with app.run_test(size=SMALL) as pilot:
        opening = Driver(pilot)
        await opening.sees("Opening…")
        assert drawn_widths(opening) == [55, 36, 29]


@pytest.mark.parametrize(
    ("columns", "during", "after"),
    [(180, [55, 101, 24], [78, 56, 46]), (120, [57, 32, 31], [57, 32, 31])],
)
async def test_a_panel_gets_what_room_the_spec_can_spare(spec, new_agent, columns, during, after):
    members = new_panel(new_agent, gate="<<WAIT go>>")
    flags = Flags(reviewer=[member.name for member in members])
    async with running(StartReview(spec, flags), (columns, 35)) as driver:
        for number in range(3):
            await driver.sees(f"Member {number} reads.")
        assert drawn_widths(driver) == during
        for member in members:
            member.release("go")
        await driver.until(lambda: driver.statuses and drawn_widths(driver) == after)
