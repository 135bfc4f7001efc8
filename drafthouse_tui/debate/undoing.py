"""Whether a change has taken an earlier one back. A point must not stay closed on text that has gone."""

from collections import Counter
from difflib import SequenceMatcher

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.draft import Draft
from drafthouse_tui.debate.marks import Mark, MarkKind
from drafthouse_tui.debate.state import Point, State
from drafthouse_tui.debate.vocabulary import Status
from drafthouse_tui.spec.diff import hunks_of
from drafthouse_tui.spec.splices import words_in

# A diff may place a change this far from where a person would.
_SLACK = 8


def make_change(draft: Draft, change: ev.Edited | ev.Reverted, text: str) -> None:
    """Add a person's change, and flag each point whose fix it takes away."""
    before, was = draft.state, draft.spec
    draft.append(change)
    draft.spec, state = text, draft.state
    touched = {mark.seq for mark in state.marks if change.seq in mark.edited_by or not mark.text.strip()} - {change.seq}
    scores = _undone(state, text, touched) - _undone(before, was, touched)
    gone = {*scores, *([change.fix_seq] if isinstance(change, ev.Reverted) else [])}
    for point in state.points.values():
        if point.status in (Status.ADDRESSED, Status.RESOLVED) and any(
            _rests_on(point, state.changes[n]) for n in gone
        ):
            # What is in no file must take no event's number.
            seq = {"seq": change.seq} if change.seq < 0 else {}
            draft.add(
                ev.Escalated, id=point.id, fix_gone=True, rationale="The text that fixed it is no longer there.", **seq
            )


def _rests_on(point: Point, change: ev.Change) -> bool:
    fix = point.last_fix
    if isinstance(change, ev.FixAttempt):
        return change.id == point.id or (fix is not None and change.id in fix.relies_on)
    cited = {hunk.section for hunk in hunks_of(fix.diff)} if fix and not fix.edits else set()
    return any(hunk.section in cited for hunk in hunks_of(change.diff))


def _undone(state: State, text: str, seqs: set[int]) -> Counter[int]:
    """For each change, a count that rises when its words are mostly gone, or what it removed is back."""
    scores = Counter[int]()
    for mark in state.marks:
        if mark.kind is MarkKind.WRITTEN and mark.seq in seqs:
            written, now = words_in(mark.text), words_in(text[mark.start : mark.end])
            if written and mark.edited_by:
                scores[mark.seq] += _kept(written, now) * 2 < len(written) or _count(words_in(mark.was), now) > _count(
                    words_in(mark.was), written
                )
            elif not written:
                reach = len(mark.was) + _SLACK
                scores[mark.seq] += _count(
                    words_in(mark.was), words_in(text[max(0, mark.start - reach) : mark.end + reach])
                )
    return scores


def _kept(written: list[str], now: list[str]) -> int:
    return sum(run.size for run in SequenceMatcher(None, written, now).get_matching_blocks())


def _count(phrase: list[str], words: list[str]) -> int:
    return f" {'  '.join(words)} ".count(f" {'  '.join(phrase)} ") if phrase else 0


def deleted_insertion(marks: tuple[Mark, ...], text: str, seq: int, owner: str) -> str | None:
    """The other point, if any, whose added words the change `seq` has deleted outright."""
    added = (m for m in marks if m.kind is MarkKind.WRITTEN and m.owner not in (None, owner) and not m.was.strip())
    return next((m.owner for m in added if m.edited_by == (seq,) and not text[m.start : m.end].strip(" \n.")), None)
