"""Takes the author's new draft into a review, for the reviewer to check."""

from dataclasses import dataclass

from drafthouse_tui.checks.disturbances import make_change
from drafthouse_tui.checks.drafts import has_changed_for, reconsider_revisions
from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.state import State
from drafthouse_tui.debate.turn_order import has_text_to_review, round_of_next_draft
from drafthouse_tui.debate.vocabulary import RULES_ACTOR, EditSource
from drafthouse_tui.engine.actions.person import new_draft
from drafthouse_tui.files.original import Design, Origin
from drafthouse_tui.spec.diff import unified_diff
from drafthouse_tui.spec.editing.edits import edits_between
from drafthouse_tui.spec.joined import parted
from drafthouse_tui.spec.merging.merge import Merged, merge
from drafthouse_tui.store.history import Step, StepKind
from drafthouse_tui.store.places import place_of_origin
from drafthouse_tui.store.record import Record
from drafthouse_tui.text import count

_SHORT_COMMIT_LENGTH = 7


@dataclass(frozen=True)
class TakenDraft:
    """Says what came of taking in a draft."""

    step: Step | None
    """None if the draft had nothing new."""
    notes: list[str]
    """What to tell the person."""


def take_draft(record: Record, design: Design) -> TakenDraft:
    """Make a design's present text the next draft, unless it has nothing that is new.

    Fixes that were never applied stay in the working copy, except where the author has changed the
    same words.
    """
    replies = _take_replies(record, design)
    draft = new_draft(record)
    last_draft = _last_draft(record)
    merged = merge(last_draft, draft.spec, design.text)
    text = merged.favouring_theirs
    is_new = not _same_but_for_spacing(draft.spec, text) or _has_unchecked_edits(record.state)
    if not is_new and not _has_unjudged_answers(record) and not _has_unread_replies(record.state):
        _follow_move(record, design)
        place = place_of_origin(design.original)
        note = f"The draft in {place} has nothing new since the review last took it in."
        if design.original.pull_request and not _same_but_for_spacing(last_draft, design.text):
            note = f"The draft in {place} has the review's own fixes, and nothing else that is new."
        step = record.steps[-1] if replies else None
        return TakenDraft(step, [*design.notes, *replies, note])
    before = record.document(draft.spec)
    after = record.document(text)
    last_number = max((earlier.draft or 1 for earlier in record.state.drafts), default=1)
    draft.round = round_of_next_draft(record.state)
    event = ev.Edited(
        **draft.stamp(),
        source=EditSource.DRAFT,
        edits=edits_between(before, text),
        diff=unified_diff(before, after),
        draft=last_number + 1 if is_new else last_number,
        reference=_where_from(design.original),
    )
    make_change(draft, event, text)
    reconsider_revisions(draft, before, after, record.document_at_seq)
    step = record.commit_original(draft, StepKind.ACTION, design.text, _to_keep(record, design))
    notes = _notes_on(event, merged, design) if is_new or not replies else []
    return TakenDraft(step, [*design.notes, *replies, *notes])


def _last_draft(record: Record) -> str:
    """Return the text that the new draft grew from. An apply does not change a pull request."""
    if record.manifest.original.pull_request is None:
        return record.original_text()
    from drafthouse_tui.forge.authors_text import AuthorsText

    return AuthorsText.of(record).text


def _take_replies(record: Record, design: Design) -> list[str]:
    """Commit what a pull request's author has newly replied, and return a note of it."""
    if design.original.pull_request is None:
        return []
    from drafthouse_tui.forge.replies import DraftWithReplies, add_replies

    draft = new_draft(record)
    if isinstance(design, DraftWithReplies):
        add_replies(draft, design.conversation)
    point_ids = [event.id for event in draft.events if isinstance(event, ev.AuthorReplied)]
    if not point_ids:
        return []
    record.commit(draft, StepKind.ACTION)
    return [f"Took in the author's replies to {', '.join(dict.fromkeys(point_ids))}."]


def _has_unread_replies(state: State) -> bool:
    """Say whether the author has replied to an unfinished point since the last draft."""
    last_draft = state.drafts[-1].seq if state.drafts else 0
    events = [event for point in state.unfinished for event in point.accepted_events]
    return any(isinstance(event, ev.AuthorReplied) and event.seq > last_draft for event in events)


def _follow_move(record: Record, design: Design) -> None:
    """Note where an unchanged design is now, if it was read from another path or another ref."""
    known = record.manifest.original
    now = _to_keep(record, design)
    # Comments are posted against a pull request's commit, by the lines of its diff.
    is_pushed_to = (now.commit, now.pull_request) != (known.commit, known.pull_request)
    if place_of_origin(now) != place_of_origin(known) or (now.pull_request and is_pushed_to):
        record.commit_original(new_draft(record), StepKind.SETTINGS, design.text, now)


def _same_but_for_spacing(old: str, new: str) -> bool:
    """Say whether two texts differ at most in blank lines, and in spaces at the ends of lines."""
    return _filled_lines(old) == _filled_lines(new)


def _filled_lines(text: str) -> dict[str, list[str]]:
    lines = {}
    for name, document in parted(text).items():
        lines[name] = [line.rstrip() for line in document.split("\n") if line.strip()]
    return lines


def _has_unchecked_edits(state: State) -> bool:
    """Say whether the person has edited the working copy, or merged, since the last recheck."""
    if not state.checked_up_to:
        return False
    last_checked = state.drafts[-1].seq if state.drafts else 0
    if not state.unfinished:
        last_checked = max(last_checked, min(state.checked_up_to.values()))
    edits = [change for change in state.changes.values() if isinstance(change, ev.Edited)]
    return any(edit.seq > last_checked and edit.edits for edit in edits)


def _has_unjudged_answers(record: Record) -> bool:
    """Say whether the last recheck left a point that its draft changed with no verdict.

    The built-in rules cannot judge a model's point, so their word counts only while they review.
    """
    state = record.state
    if not state.drafts or has_text_to_review(state):
        return False
    document = record.document_at(record.steps[-1])
    for point in state.unfinished:
        has_rules = state.settings.agent_of(point.seat) == RULES_ACTOR
        answers = state.answers_since_draft(point)
        is_judged = any(has_rules or answer.actor != RULES_ACTOR for answer in answers)
        if not is_judged and has_changed_for(point, state, document, record.document_at_seq):
            return True
    return False


def _where_from(original: Origin) -> str:
    if not original.reference:
        return ""
    return f"{original.reference} ({original.commit[:_SHORT_COMMIT_LENGTH]})"


def _to_keep(record: Record, design: Design) -> Origin:
    """Return the draft's origin. A review of the person's files stays so, whatever was read."""
    if record.manifest.original.reference:
        return design.original
    return design.original.model_copy(update={"reference": "", "commit": ""})


def _notes_on(event: ev.Edited, merged: Merged, design: Design) -> list[str]:
    source = f" from {event.reference}" if event.reference else ""
    notes = [f"Took in draft {event.draft}{source}."]
    if merged.conflicts:
        places = count(len(merged.conflicts), "place")
        notes.append(
            f"In {places} it changes words that the review had changed. The draft's stand."
        )
    if merged.favouring_theirs != design.text:
        notes.append("The reviewer sees it with the review's own changes that are not yet applied.")
    return notes
