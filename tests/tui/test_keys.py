"""Checks that the table of keys and the code behind it agree."""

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
from tests.support.screen import new_record, on_screen


async def test_every_key_of_the_review_screen_has_exactly_one_handler(spec):
    async with on_screen(new_record(spec, "rules")) as s:
        handled = Counter(action for group in s.screen.controls for action in group.handlers())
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
