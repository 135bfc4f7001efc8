"""Says where the review's changes to the text lie, how large they are, and whose they are."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.state import State
from drafthouse_tui.debate.vocabulary import EditSource
from drafthouse_tui.spec.diff import hunks_of
from drafthouse_tui.spec.splices import splices_between

_FROM_THEIR_FILE = (EditSource.ORIGINAL, EditSource.DRAFT)


class Size(NamedTuple):
    """Counts the words that a change put in, and those that it took out."""

    added: int
    removed: int


def size_of(changes: Sequence[ev.Change]) -> Size:
    """Return how many words some changes put in and took out, all together."""
    added = 0
    removed = 0
    for change in changes:
        for edit in change.edits:
            for splice in splices_between(edit.old, edit.new):
                added += len(splice.text.split())
                removed += len(edit.old[splice.start : splice.end].split())
    return Size(added, removed)


def total_of(sizes: Iterable[Size]) -> Size:
    """Return the size of several changes together."""
    total = Size(0, 0)
    for size in sizes:
        total = Size(total.added + size.added, total.removed + size.removed)
    return total


def main_section(changes: Sequence[ev.Change]) -> str:
    """Return the heading of the section that some changes did most to."""
    hunks = [hunk for change in changes for hunk in hunks_of(change.diff)]
    # Only a diff can name a section that the change itself added. But a stored diff may name the
    # section after a deletion, so there the edit is believed.
    if grown := [hunk for hunk in hunks if len(hunk.new) > len(hunk.old)]:
        return max(grown, key=lambda hunk: len(hunk.new) - len(hunk.old)).section
    edits = [edit for change in changes for edit in change.edits]
    if not edits:
        return ""
    return max(edits, key=lambda edit: len(edit.old)).section


def changed_sections(changes: Sequence[ev.Change]) -> list[str]:
    """Return the heading of each section that some changes touched, found as `main_section` is."""
    sections = []
    for change in changes:
        hunks = hunks_of(change.diff)
        sections += [hunk.section for hunk in hunks if len(hunk.new) > len(hunk.old)]
        sections += [edit.section for edit in change.edits if len(edit.new) <= len(edit.old)]
    return [section for section in dict.fromkeys(sections) if section]


def own_edits(state: State) -> list[ev.Edited]:
    """Return the edits that a person made to the working copy, and not to their own file."""
    edits = [change for change in state.changes.values() if isinstance(change, ev.Edited)]
    return [edit for edit in edits if edit.source not in _FROM_THEIR_FILE]


def unapplied_edits(state: State) -> list[ev.Edited]:
    """Return those of `own_edits` that the next apply would take into the person's file."""
    last_apply = state.applied[-1].seq if state.applied else 0
    return [edit for edit in own_edits(state) if edit.seq > last_apply]


def unapplied_reverts(state: State) -> list[ev.Reverted]:
    """Return the reverts of fixes that the next apply would take out of the person's file."""
    if not state.applied:
        return []
    last = state.applied[-1]
    reverts = [change for change in state.changes.values() if isinstance(change, ev.Reverted)]
    since = [revert for revert in reverts if revert.fix_seq < last.seq < revert.seq]
    return [revert for revert in since if revert.id not in last.left_out]
