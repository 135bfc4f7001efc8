"""Carries marks through the edits of one change, and marks what that change wrote."""

from collections.abc import Iterable, Sequence
from functools import partial

from drafthouse_tui.debate.marks.collection import Marks
from drafthouse_tui.debate.marks.mark import Mark, MarkKind
from drafthouse_tui.spec.document import Span
from drafthouse_tui.spec.editing.edits import AppliedEdit
from drafthouse_tui.spec.positions import is_edited_by, span_after
from drafthouse_tui.spec.splices import Splice, word_splices

_CONTEXT = 12
"""How many characters it takes to tell one place in the text from another."""


def marks_after(
    marks: Iterable[Mark],
    edits: Sequence[AppliedEdit],
    owner: str | None,
    seq: int,
    undoes: int | None = None,
) -> Marks:
    """Return the marks as they stand after the change `seq`, with new ones for what it wrote.

    A change that `undoes` an earlier one erases every trace of that one, and leaves no mark itself.
    """
    carried = Marks.of(marks)
    if undoes is not None:
        carried = _without_writing_of(carried, undoes)
    for edit in edits:
        replaced = Span(edit.offset, edit.offset + len(edit.old))
        growth = len(edit.new) - len(edit.old)
        carried = carried.with_edit(replaced, growth, partial(_through_edit, edit, owner, seq))
    carried = _with_settled(carried, seq, undoes)
    if undoes is not None:
        carried = _without_writing_of(carried, seq)
    return carried


def _without_writing_of(marks: Marks, seq: int) -> Marks:
    return marks.with_revised(seq, lambda mark: None if mark.is_written_by(seq) else mark)


def _through_edit(edit: AppliedEdit, owner: str | None, seq: int, near: list[Mark]) -> list[Mark]:
    """Carry the marks that touch an edit through it, word by word, and mark the words it wrote."""
    # Going backwards leaves the offsets of the splices still to come as they were.
    for splice in reversed(word_splices(edit.old, edit.new)):
        in_text = splice.moved(edit.offset)
        if splice.only_spaces(edit.old):
            near = [_through_splice(mark, in_text, editor=None) for mark in near]
        else:
            near = [_through_splice(mark, in_text, editor=seq) for mark in near]
            near.append(_written_mark(edit, splice, owner, seq))
    return near


def _written_mark(edit: AppliedEdit, splice: Splice, owner: str | None, seq: int) -> Mark:
    """Mark the text of one splice, whose offsets count from the start of the edit."""
    start = edit.offset + splice.start
    left = edit.text_before + edit.old[: splice.start]
    right = edit.old[splice.end :] + edit.text_after
    return Mark(
        start=start,
        end=start + len(splice.text),
        kind=MarkKind.WRITTEN,
        owner=owner,
        seq=seq,
        text=splice.text,
        was=edit.old[splice.start : splice.end],
        between=(left[-_CONTEXT:], right[:_CONTEXT]),
    )


def _through_splice(mark: Mark, splice: Splice, editor: int | None) -> Mark:
    """Move a mark past a splice, or stretch it over one that falls in it.

    `editor` is the change to record as having touched it, or None if only spaces changed.
    """
    if mark.end < splice.start:
        return mark
    if mark.start > splice.end:
        return mark.moved(len(splice.text) - (splice.end - splice.start))
    span = mark.span
    start, end = span_after(span, [splice])
    edited_by = mark.edited_by
    is_new_editor = editor != mark.seq and editor not in edited_by
    if editor is not None and is_new_editor and is_edited_by(span, splice):
        edited_by = (*edited_by, editor)
    return mark._replace(start=start, end=end, edited_by=edited_by)


def _with_settled(marks: Marks, seq: int, undoes: int | None) -> Marks:
    """Clear the change `seq` from each mark that it turns out only to have restored or moved."""
    edited = marks.edited_by(seq)
    if not edited:
        return marks
    written = [mark for mark in marks.written_by(seq) if not mark.edited_by]
    settled = {mark: _settled(mark, written, undoes) for mark in edited}
    if all(new is old for old, new in settled.items()):
        return marks
    return marks.with_revised(seq, lambda mark: settled.get(mark, mark))


def _settled(mark: Mark, written: list[Mark], undoes: int | None) -> Mark:
    """Return a mark that the latest change touched, as it stands once all its edits are made."""
    if undoes in mark.edited_by:
        earlier_editors = mark.edited_by[:-1]
        return mark._replace(edited_by=tuple(seq for seq in earlier_editors if seq != undoes))
    if len(mark.edited_by) > 1:
        return mark
    start = _moved_to(mark, written)
    if start is None:
        return mark
    return mark._replace(start=start, end=start + len(mark.text), edited_by=())


def _moved_to(mark: Mark, written: list[Mark]) -> int | None:
    """Return where a change wrote again the words that it took out, if it did so just once."""
    if len(mark.text) >= _CONTEXT:
        surroundings = [("", "")]
    else:
        # A word or two could stand anywhere, so those must have brought their neighbours.
        surroundings = [(mark.between[0], ""), ("", mark.between[1])]
    for left, right in surroundings:
        words = left + mark.text + right
        if len(words) < _CONTEXT:
            continue
        homes = [home for home in written if words in home.text]
        if len(homes) == 1 and homes[0].text.count(words) == 1:
            return homes[0].start + homes[0].text.index(words) + len(left)
    return None
