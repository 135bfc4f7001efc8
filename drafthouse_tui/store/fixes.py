"""Finds the text that a fix was made on, which no commit holds if its turn made others first."""

from drafthouse_tui.debate.events import FixAttempt
from drafthouse_tui.spec.editing.edits import replayed
from drafthouse_tui.store.source import ReviewSource


def text_before(source: ReviewSource, fix: FixAttempt) -> str:
    """Return the working copy just before a fix, with the earlier fixes of its turn in it."""
    steps = source.steps
    index = next(index for index, step in enumerate(steps) if fix.seq in step.state.changes)
    previous = steps[index - 1]
    earlier_edits = [
        edit
        for seq, change in steps[index].state.changes.items()
        if previous.state.seq < seq < fix.seq
        for edit in change.edits
    ]
    return replayed(source.spec_at(previous), earlier_edits)
