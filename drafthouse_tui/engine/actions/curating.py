"""Puts on record what a person does with the comments for the author. Each action is one commit."""

from collections.abc import Sequence

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.rulings import rulings_to_take_back
from drafthouse_tui.debate.vocabulary import Decision
from drafthouse_tui.engine.actions import person
from drafthouse_tui.errors import InputError
from drafthouse_tui.forge.comments import Comment, Stage
from drafthouse_tui.forge.wording import LONGEST_TEXT
from drafthouse_tui.store.history import Step, StepKind
from drafthouse_tui.store.record import Record
from drafthouse_tui.text import unix_newlines, well_formed

_DROPPED = "Dropped from the comments for the author."


def keep(record: Record, comment: Comment) -> Step | None:
    """Have a comment sent. If dropping it had dismissed its point, the point is open again."""
    _require_unposted(comment)
    point = record.state.points[comment.point.id]
    was_dropped = point.ruling is not None and point.ruling.text == _DROPPED
    if comment.stage is Stage.FIRST and was_dropped:
        if rulings_to_take_back(record.state) == (point.ruling,):
            return person.take_back(record)
        return person.reopen(record, point.id)
    return None if comment.kept else _choose(record, comment, kept=True)


def drop(record: Record, comment: Comment) -> Step | None:
    """Have a comment left out.

    An unfinished point is dismissed, since an author who never sees it could never answer it.
    """
    _require_unposted(comment)
    point = record.state.points[comment.point.id]
    if comment.stage is Stage.FIRST and not point.status.finished:
        return person.rule(record, [point.id], Decision.DISMISS, _DROPPED)
    return _choose(record, comment, kept=False) if comment.kept else None


def reword(record: Record, comment: Comment, text: str) -> Step | None:
    """Put the person's words in place of a comment's. With none, the drafted words come back."""
    _require_unposted(comment)
    words = unix_newlines(well_formed(text)).strip()
    if len(words) > LONGEST_TEXT:
        raise InputError(f"A comment can have up to {LONGEST_TEXT:,} characters. Shorten it.")
    if words == comment.drafted:
        words = ""
    if words == comment.rewording:
        return None
    draft = person.new_draft(record)
    point_id = comment.point.id
    draft.add(ev.Reworded(**draft.stamp(), id=point_id, text=words, follow_up=comment.follow_up))
    return record.commit(draft, StepKind.ACTION)


def note_posted(record: Record, point_ids: Sequence[str], url: str, *, submitted: bool) -> Step:
    """Note which points a review on the pull request has."""
    draft = person.new_draft(record)
    for point_id in point_ids:
        draft.add(ev.Posted(**draft.stamp(), id=point_id, url=url, submitted=submitted))
    return record.commit(draft, StepKind.ACTION)


def _choose(record: Record, comment: Comment, *, kept: bool) -> Step:
    draft = person.new_draft(record)
    point_id = comment.point.id
    draft.add(ev.Curated(**draft.stamp(), id=point_id, kept=kept, follow_up=comment.follow_up))
    return record.commit(draft, StepKind.ACTION)


def _require_unposted(comment: Comment) -> None:
    if comment.stage is Stage.POSTED:
        raise InputError(f"{comment.point.id} is on the pull request already. Change it there.")
