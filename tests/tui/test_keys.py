"""The table of keys agrees with the code behind it, and with the palette and the footer."""

from collections import Counter

import pytest

from drafthouse_tui.tui import keys
from drafthouse_tui.tui.screens.home import HomeScreen
from drafthouse_tui.tui.screens.picker import PickerScreen
from drafthouse_tui.tui.viewers.audit import AuditScreen
from drafthouse_tui.tui.viewers.diff import DiffScreen
from drafthouse_tui.tui.viewers.file import FileScreen
from drafthouse_tui.tui.widgets.spec_pane import SpecPane
from drafthouse_tui.tui.widgets.virtual_view import VirtualView
from tests.support.screen import debated, new_record, on_screen


async def test_every_key_of_the_review_screen_has_exactly_one_handler(spec):
    async with on_screen(new_record(spec, "rules")) as driver:
        handled = Counter(action for group in driver.screen.controls for action in group.handlers())
    assert handled == Counter(keys.REVIEW)


@pytest.mark.parametrize(
    "node", [AuditScreen, DiffScreen, FileScreen, HomeScreen, PickerScreen, SpecPane, VirtualView]
)
def test_every_key_of_another_screen_has_its_method(node):
    actions = [binding.action for binding in node.BINDINGS]
    assert [action for action in actions if not hasattr(node, f"action_{action}")] == []


def test_the_help_lists_every_action_once():
    listed = Counter(action for section in keys.GROUPS.values() for action in section)
    assert listed == Counter(keys.Action)


async def test_every_action_has_a_handler_and_none_breaks_with_nothing_selected(spec, agent):
    async with debated(spec, agent) as driver:
        for key in keys.REVIEW:
            if key.id != "quit":
                await driver.press(keys.names_of(key.keys)[0], "escape", "escape")
                assert driver.app.screen is driver.screen, key.id


async def test_the_palette_the_action_list_and_the_footer_run_the_same_actions(spec, agent):
    async with debated(spec, agent) as driver:
        await driver.press("ctrl+p")
        await driver.type("needs you")
        assert driver.panes.selected == "R1-02"
        await driver.press("enter")
        assert "Comment on the point" in driver.text()
        assert "Revert" not in driver.text()
        await driver.press("!", "l")
        await driver.until(lambda: driver.review.state.points["R1-02"].priority == "LOW")
        for key, position in (("[", 3), ("]", None)):
            await driver.click(key, driver.screen.hints)
            assert driver.screen.scrubber.scrubbed_to == position
        await driver.click("decide", driver.screen.hints)
        await driver.sees("Your decision")
