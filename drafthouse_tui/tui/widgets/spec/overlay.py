"""Describes what the Spec pane shows over the text: a step's changes, or a reply's proposals."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.marks import passages
from drafthouse_tui.debate.vocabulary import Role
from drafthouse_tui.spec.document import Document, Span
from drafthouse_tui.spec.redline import narrowed, reversal_of
from drafthouse_tui.spec.splices import Splice
from drafthouse_tui.store.history import Step, StepKind
from drafthouse_tui.text import count
from drafthouse_tui.tui.step_words import draft_of


@dataclass(frozen=True)
class Overlay:
    """Holds what lies over one version of the spec. Its offsets are all in that version."""

    changes: tuple[Splice, ...] = ()
    """In order. A step's lead back to the text before it, and a reply's lead on to a later one."""
    new_points: tuple[int, ...] = ()
    """Where each point sits that a reply is raising."""
    passages: tuple[Span, ...] = ()
    """What to highlight while the person has selected nothing."""
    first_place: int | None = None
    """Where the step's first move is, which is the one at the top of the Debate pane."""
    caption: str = ""
    """What the pane's border says of it."""


NOTHING = Overlay()


class Arrival(Enum):
    """Says how the panes came to the step on show, which decides what lies over the spec."""

    LIVE = auto()
    """The review itself got there."""
    JUST_SCRUBBED = auto()
    """The person has just gone there, so what the step did is brought into view."""
    SCRUBBED = auto()
    """The person went there earlier, and may have scrolled since."""


def step_overlay(step: Step, document: Document) -> Overlay:
    """Return what a step changed, or else the first passage that it spoke of."""
    if changes := _changes_in(step, document):
        draft = draft_of(step)
        name = f"draft {draft.draft}" if draft else "this step"
        caption = f"{name}: {count(len(changes), 'change')}"
        return Overlay(changes, first_place=_first_change(step, changes), caption=caption)
    for entry in step.entries:
        if spans := passages(step.state.marks, entry.thread_id):
            return Overlay(passages=tuple(spans), first_place=spans[0].start)
    return NOTHING


def live_overlay(steps: Sequence[Step], document: Document) -> Overlay:
    """Return the latest fixes or draft, for as long as the reviewer has yet to see them."""
    state = steps[-1].state
    if any(map(state.has_draft_to_check, state.settings.seats)):
        changed_last = next(step for step in reversed(steps) if any(_changing_events(step)))
        return step_overlay(changed_last, document) if draft_of(changed_last) else NOTHING
    unseen = {point.last_fix.seq for point in state.waiting_for(Role.REVIEWER) if point.last_fix}
    if not unseen or next(reversed(state.changes), None) not in unseen:
        return NOTHING
    turn = next(step for step in reversed(steps) if any(_changing_events(step)))
    if turn.kind is not StepKind.TURN:
        return NOTHING
    changes = _changes_in(turn, document)
    return Overlay(changes, caption=f"{count(len(changes), 'change')} for the reviewer to check")


def _first_change(step: Step, changes: Sequence[Splice]) -> int:
    """Return where the step's first fix wrote most. A revert leaves no mark to tell that by."""
    first = next(_changing_events(step))
    written = step.state.marks.written_by(first.seq)
    if not written:
        return changes[0].start
    largest = max(written, key=lambda mark: len(mark.text) + len(mark.was))
    # New paragraphs start with the empty line that parts them from the one before.
    return min(largest.end, largest.start + len(largest.text) - len(largest.text.lstrip()))


def _changes_in(step: Step, document: Document) -> tuple[Splice, ...]:
    edits = [edit for change in _changing_events(step) for edit in change.edits]
    splices = [narrowed(splice, document.text) for splice in reversal_of(edits)]
    return tuple(splice for splice in splices if splice.text or splice.end > splice.start)


def _changing_events(step: Step) -> Iterator[ev.Change]:
    for entry in step.entries:
        if change := step.state.changes.get(entry.event.seq):
            yield change
