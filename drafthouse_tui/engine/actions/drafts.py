"""Takes the author's new draft into a review, for the reviewer to check."""

from dataclasses import dataclass, replace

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
from drafthouse_tui.spec.hook_note import without_new_note
from drafthouse_tui.spec.joined import parted
from drafthouse_tui.spec.merging.merge import Merged, merge
from drafthouse_tui.store.history import Step, StepKind
from drafthouse_tui.store.places import place_of_origin
from drafthouse_tui.store.record import Record
from drafthouse_tui.text import count, filled_lines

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
    if design.original.pull_request:
        return _take_head(record, design)
    if not design.original.reference:
        design = replace(design, text=without_new_note(design.text, record.original_text()))
    working_copy = record.spec_at(record.steps[-1])
    merged = merge(record.original_text(), working_copy, design.text)
    text = merged.favouring_theirs
    is_new = not _same_but_for_spacing(working_copy, text) or _has_unchecked_edits(record.state)
    if not is_new and not _has_unjudged_answers(record):
        _follow_move(record, design)
        return TakenDraft(None, [*design.notes, _nothing_new(design)])
    step = _commit_draft(record, design, text, is_new=is_new)
    return TakenDraft(step, [*design.notes, _took_in(record), *_notes_on(merged, design)])


def _take_head(record: Record, design: Design) -> TakenDraft:
    """Make a pull request's head the working copy, so that verdicts are on the author's text."""
    from drafthouse_tui.engine.actions import pull_request_heads as heads

    steps_before = record.steps
    notes = [*design.notes, *heads.take_replies(record, design)]
    has_changed = not _same_but_for_spacing(heads.last_head(record), design.text)
    is_the_working_copy = _same_but_for_spacing(record.spec_at(record.steps[-1]), design.text)
    is_new = has_changed and not is_the_working_copy
    if is_new or heads.has_unread_replies(record) or _has_unjudged_answers(record):
        notes += heads.reopen_what_was_not_taken(record, design)
        step = _commit_draft(record, design, design.text, is_new=is_new)
        return TakenDraft(step, [*notes, _took_in(record)] if is_new else notes)
    _follow_move(record, design)
    all_taken = "The author has taken the suggestions, and has changed nothing else."
    notes.append(all_taken if has_changed else _nothing_new(design))
    return TakenDraft(None if record.steps is steps_before else record.steps[-1], notes)


def _commit_draft(record: Record, design: Design, text: str, *, is_new: bool) -> Step:
    """Commit `text` as the working copy. A draft that is not new is only to be checked again."""
    draft = new_draft(record)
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
    return record.commit_original(draft, StepKind.ACTION, design.text, _to_keep(record, design))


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
    return {name: filled_lines(document) for name, document in parted(text).items()}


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


def _nothing_new(design: Design) -> str:
    place = place_of_origin(design.original)
    if design.original.pull_request:
        place = design.original.pull_request.address.name
    return f"The draft in {place} has nothing new since the review last took it in."


def _took_in(record: Record) -> str:
    event = record.state.drafts[-1]
    source = f" from {event.reference}" if event.reference else ""
    return f"Took in draft {event.draft}{source}."


def _notes_on(merged: Merged, design: Design) -> list[str]:
    notes = []
    if merged.conflicts:
        places = count(len(merged.conflicts), "place")
        notes.append(
            f"In {places} it changes words that the review had changed. The draft's stand."
        )
    if merged.favouring_theirs != design.text:
        notes.append("The reviewer sees it with the review's own changes that are not yet applied.")
    return notes
