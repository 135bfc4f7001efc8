"""Keeps track of stretches of the spec, such as quotes, as the text is edited around them.

A mark is carried through every edit by position. Nothing is searched for, so nothing is guessed.
"""

from drafthouse_tui.debate.marks.carrying import marks_after
from drafthouse_tui.debate.marks.collection import Marks
from drafthouse_tui.debate.marks.lookup import changes_within, passages, place_of
from drafthouse_tui.debate.marks.mark import Mark, MarkKind

__all__ = ["Mark", "MarkKind", "Marks", "changes_within", "marks_after", "passages", "place_of"]
