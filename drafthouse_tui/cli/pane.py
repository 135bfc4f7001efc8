"""Shows a plan's review in the pane that `drafthouse hook` has opened. Only the hook runs it."""

import logging
import os
import sys

from drafthouse_tui.cli.on_screen import show_on_screen
from drafthouse_tui.config.flags import Flags
from drafthouse_tui.engine.start.finding import OpenFound
from drafthouse_tui.interop.hosts.pane_link import LinkToHook

_WHAT_HAPPENS_NEXT = (
    "Your coding agent is waiting. When you quit, it gets the plan with the fixes of a finished "
    "review, and then asks you to approve it."
)


def show_review(socket_folder: str) -> None:
    """Run the hook's review on the screen. If this fails, the hook goes on without a screen."""
    logging.lastResort = logging.NullHandler()
    link = LinkToHook(socket_folder)
    request = OpenFound(link.take_over(), resume_with=Flags(), note=_WHAT_HAPPENS_NEXT)
    show_on_screen(request)
    # The app also ends quietly when its terminal is taken away, which is not the person's choice.
    if os.isatty(sys.stdin.fileno()):
        link.hand_back()


if __name__ == "__main__":
    show_review(sys.argv[1])
