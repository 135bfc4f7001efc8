"""Holds the note that says what became of a plan, and keeps it at the top of the plan's file.

A host's dialog may cover the hook's message, and its model may never get that message. Both the
person and the model do read the plan.
"""

import re
from codecs import BOM_UTF8
from collections.abc import Sequence
from dataclasses import dataclass

from drafthouse_tui.text import one_line, quoted, well_formed

_OPENING = "DraftHouse:"
_NOTE = re.compile(rb"^> DraftHouse: this plan was .*\n?(?:>.*\n?)*(?:\r?\n)?", re.MULTILINE)


@dataclass(frozen=True)
class Note:
    """Tells the person and the agent how far a plan was reviewed, and what is still open."""

    headline: str
    details: Sequence[str] = ()
    is_reviewed: bool = False
    """Whether a review ran to its end, even if only the built-in rules made it."""
    is_news: bool = True
    """It is False if a model found the plan sound as it was."""

    @classmethod
    def not_reviewed(cls, cause: str) -> "Note":
        """Return the note for a plan that no review has read."""
        return cls(f"this plan was NOT reviewed. {cause}")

    @property
    def summary(self) -> str:
        """Return the one line for the host to show to the person."""
        return f"{_OPENING} {one_line(self.headline)}"

    @property
    def text(self) -> str:
        """Return all of it, as Markdown."""
        items = [f"- {one_line(detail)}" for detail in self.details]
        return "\n".join([self.summary, "", *items]).strip()


def with_note(plan: bytes, note: Note) -> bytes:
    """Return a plan with this note at its top, in place of any earlier one."""
    plan = without_note(plan)
    block = well_formed(quoted(note.text)).encode() + b"\n\n"
    if b"\r\n" in plan:
        block = block.replace(b"\n", b"\r\n")
    return _mark_of(plan) + block + plan.removeprefix(BOM_UTF8)


def without_note(plan: bytes) -> bytes:
    """Return a plan as its author wrote it, even if they have since moved our note."""
    return _mark_of(plan) + _NOTE.sub(b"", plan.removeprefix(BOM_UTF8))


def _mark_of(plan: bytes) -> bytes:
    return BOM_UTF8 if plan.startswith(BOM_UTF8) else b""
