"""Runs the real command with one key added, which jumps to a random step of the review.

The key does what a click on the timeline does, but can also reach the steps that are out of sight.
"""

import random
import sys

from textual import events

from drafthouse_tui.cli.main import main
from drafthouse_tui.tui.app import DraftHouseApp
from drafthouse_tui.tui.timeline.widget import Timeline

JUMP_KEY = "f12"
STEPS = 102


def far_steps():
    """Yield steps without end, each too far from the last few to be prepared or cached."""
    chance = random.Random(0)
    recent = [STEPS]
    while True:
        step = chance.randrange(STEPS - 1)
        if all(abs(step - earlier) > 3 for earlier in recent[-4:]):
            recent.append(step)
            yield step


if __name__ == "__main__":
    steps = far_steps()

    def on_key(app: DraftHouseApp, event: events.Key) -> None:
        """Jump if this is the added key."""
        if event.key == JUMP_KEY:
            app.screen.query_one(Timeline).post_message(Timeline.Chosen(next(steps)))

    DraftHouseApp.on_key = on_key
    sys.exit(main())
