"""Holds the note that says what became of a plan, and keeps it at the top of the plan's file.

A host's dialog may cover the hook's message, and its model may never get that message. Both the
person and the model do read the plan.
"""

from codecs import BOM_UTF8
from collections.abc import Sequence
from dataclasses import dataclass

from drafthouse_tui.spec import hook_note
from drafthouse_tui.text import filled_lines, one_line, quoted, well_formed


@dataclass(frozen=True)
class Note:
    """Tells the person and the agent how far a plan was reviewed, and what is still open."""

    headline: str
    """What follows "this plan was"."""
    details: Sequence[str] = ()
    is_reviewed: bool = False
    """Whether a review ran to its end, even if only the built-in rules made it."""
    is_news: bool = True
    """It is False if a model found the plan sound as it was."""

    @classmethod
    def not_reviewed(cls, cause: str) -> "Note":
        """Return the note for a plan that no review has read."""
        return cls(f"NOT reviewed. {cause}")

    @property
    def summary(self) -> str:
        """Return the one line for the host to show to the person."""
        return f"{hook_note.OPENING} {one_line(self.headline)}"

    @property
    def text(self) -> str:
        """Return all of it, as Markdown."""
        items = [f"- {one_line(detail)}" for detail in self.details]
        return "\n".join([self.summary, "", *items]).strip()


def with_note(plan: bytes, note: Note) -> bytes:
    """Return a plan with this note at its top, in place of any earlier one."""
    # The note's bytes would spoil a file in UTF-16.
    if b"\0" in plan:
        return plan
    plan = without_note(plan)
    block = well_formed(quoted(note.text)).encode() + b"\n\n"
    if b"\r\n" in plan:
        block = block.replace(b"\n", b"\r\n")
    return _mark_of(plan) + block + plan.removeprefix(BOM_UTF8)


def without_note(plan: bytes) -> bytes:
    """Return a plan as its author wrote it, even if they have since moved our note."""
    text = plan.removeprefix(BOM_UTF8).decode(errors="surrogateescape")
    return _mark_of(plan) + hook_note.without_note(text).encode(errors="surrogateescape")


def is_same_plan(one: str, other: str) -> bool:
    """Tell whether two texts differ at most in our note, blank lines and spaces that end a line."""
    return filled_lines(hook_note.without_note(one)) == filled_lines(hook_note.without_note(other))


def _mark_of(plan: bytes) -> bytes:
    return BOM_UTF8 if plan.startswith(BOM_UTF8) else b""
