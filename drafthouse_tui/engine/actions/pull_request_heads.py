"""Does what a pull request's next draft needs beyond any other: replies, and suggestions."""

from dataclasses import replace

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.points import RESTING_ON_A_FIX
from drafthouse_tui.engine.actions.person import new_draft
from drafthouse_tui.files.original import Design
from drafthouse_tui.forge.authors_text import AuthorsText
from drafthouse_tui.forge.offers import Offers
from drafthouse_tui.forge.replies import DraftWithReplies, add_replies, unplaced_replies
from drafthouse_tui.store.history import StepKind
from drafthouse_tui.store.record import Record
from drafthouse_tui.text import count, one_line

_NOT_TAKEN = "The author has not taken the suggested fix, so the next draft is without it."


def last_head(record: Record) -> str:
    """Return the pull request's text as the review last read it."""
    return AuthorsText.of(record).text


def take_replies(record: Record, design: Design) -> list[str]:
    """Commit what the author has newly replied, and return what to tell the person of that."""
    assert isinstance(design, DraftWithReplies)
    notes = []
    draft = new_draft(record)
    add_replies(draft, design.conversation)
    if point_ids := [event.id for event in draft.events if isinstance(event, ev.AuthorReplied)]:
        record.commit(draft, StepKind.ACTION)
        notes.append(f"Took in the author's replies to {', '.join(dict.fromkeys(point_ids))}.")
    if unplaced := unplaced_replies(record.state, design.conversation):
        notes.append(
            f"The reviewer does not get {count(len(unplaced), 'comment')} in which the author "
            f"names no point. The latest: {one_line(unplaced[-1].url)}"
        )
    return notes


def has_unread_replies(record: Record) -> bool:
    """Say whether the author has replied, since the last draft, to a point that is open."""
    state = record.state
    last_draft = state.drafts[-1].seq if state.drafts else 0
    offers = Offers(AuthorsText.of(record), record, known={})
    points = [
        each for each in state.points.values() if not each.status.finished or offers.for_point(each)
    ]
    events = [event for point in points for event in point.accepted_events]
    return any(isinstance(event, ev.AuthorReplied) and event.seq > last_draft for event in events)


def reopen_what_was_not_taken(record: Record, design: Design) -> list[str]:
    """Reopen each point that rests on a fix which the new head lacks, and return a note of that."""
    offers = Offers(replace(AuthorsText.of(record), text=design.text), record, known={})
    resting = [point for point in record.state.points.values() if point.status in RESTING_ON_A_FIX]
    point_ids = [point.id for point in resting if offers.for_point(point)]
    if not point_ids:
        return []
    draft = new_draft(record)
    for point_id in point_ids:
        draft.add(ev.Reopened(**draft.stamp(), id=point_id, reason=_NOT_TAKEN))
    record.commit(draft, StepKind.ACTION)
    return [
        f"The pull request lacks the fixes for {', '.join(point_ids)}, so those are open again."
    ]
