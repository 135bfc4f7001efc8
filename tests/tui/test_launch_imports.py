"""Checks that the launch does not wait for what only a dialog or a viewer needs."""

import subprocess
import sys

LIST_MODULES = "import sys, drafthouse_tui.tui.flow; print(*sys.modules)"
NEEDED_LATER = ("drafthouse_tui.tui.viewers", "textual.widgets._text_area")


def test_the_viewers_and_the_text_editor_are_not_loaded_at_launch():
    modules = subprocess.check_output([sys.executable, "-c", LIST_MODULES], text=True).split()
    assert "drafthouse_tui.tui.screens.review" in modules
    assert [name for name in modules if name.startswith(NEEDED_LATER)] == []
