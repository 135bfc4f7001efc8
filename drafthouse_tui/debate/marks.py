"""Stretches of the spec, carried through every edit by position. Nothing is searched for, so nothing is guessed."""

from collections.abc import Iterable, Sequence
from enum import Enum, auto
from typing import NamedTuple

from drafthouse_tui.spec.document import Span
from drafthouse_tui.spec.editing.edits import AppliedEdit
from drafthouse_tui.spec.splices import Splice, word_splices

_CONTEXT = 12


class MarkKind(Enum):
    QUOTE = auto()
    HEADING = auto()
    WRITTEN = auto()


class Mark(NamedTuple):
    start: int
    end: int
    kind: MarkKind
    owner: str | None
    """A point or a question, or None for what a person wrote."""
    seq: int
    text: str
    """As it was when marked."""
    edited_by: tuple[int, ...] = ()
    """The `seq` of each change that has touched it since."""
    was: str = ""
    """For written text, what it replaced."""
    between: tuple[str, str] = ("", "")
    """For written text, a few characters on each side."""

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


def marks_after(
    marks: Iterable[Mark],
    edits: Sequence[AppliedEdit],
    owner: str | None,
    seq: int,
    undoes: int | None = None,
) -> tuple[Mark, ...]:
    """With a mark for what the change wrote. A change that `undoes` an earlier one erases every trace of that."""
    carried = [mark for mark in marks if not (mark.seq == undoes and mark.kind is MarkKind.WRITTEN)]
    for edit in edits:
        first = edit.offset
        last = edit.offset + len(edit.old)
        growth = len(edit.new) - len(edit.old)
        near = [mark for mark in carried if mark.start <= last and first <= mark.end]
        for splice in reversed(word_splices(edit.old, edit.new)):
            spaces = splice.only_spaces(edit.old)
            start, _, text = splice.moved(first)
            near = [_carried(mark, splice.moved(first), None if spaces else seq) for mark in near]
            if not spaces:
                left = edit.text_before + edit.old[: splice.start]
                right = edit.old[splice.end :] + edit.text_after
                was = edit.old[splice.start : splice.end]
                between = (left[-_CONTEXT:], right[:_CONTEXT])
                near.append(
                    Mark(
                        start,
                        start + len(text),
                        MarkKind.WRITTEN,
                        owner,
                        seq,
                        text,
                        (),
                        was,
                        between,
                    )
                )
        # Opening a long review does this a quarter of a million times, so it goes around `Mark.__new__`.
        later = [
            tuple.__new__(Mark, (m[0] + growth, m[1] + growth) + m[2:])
            for m in carried
            if m[0] > last
        ]  # noqa: RUF005
        carried = [mark for mark in carried if mark.end < first] + near + later
    written = [
        mark
        for mark in carried
        if mark.seq == seq and mark.kind is MarkKind.WRITTEN and not mark.edited_by
    ]
    settled = [
        _settled(mark, written, undoes) if seq in mark.edited_by else mark for mark in carried
    ]
    return tuple(mark for mark in settled if undoes is None or mark.seq != seq)


def _carried(mark: Mark, splice: Splice, seq: int | None) -> Mark:
    start, end, text = splice
    growth = len(text) - (end - start)
    if mark.start >= end:
        return Mark(mark.start + growth, mark.end + growth, *mark[2:])
    if mark.end <= start:
        return mark
    grown = mark._replace(start=min(mark.start, start), end=max(mark.end, end) + growth)
    if seq is None or seq == mark.seq:
        return grown
    return grown._replace(edited_by=tuple(dict.fromkeys((*mark.edited_by, seq))))


def _settled(mark: Mark, written: list[Mark], undoes: int | None) -> Mark:
    """Words that one change both took out and wrote again, just once, have only moved."""
    if undoes in mark.edited_by:
        return mark._replace(edited_by=tuple(seq for seq in mark.edited_by[:-1] if seq != undoes))
    # A word or two could stand anywhere, so those must have brought their neighbours.
    for left, right in (
        [("", "")] if len(mark.text) >= _CONTEXT else [(mark.between[0], ""), ("", mark.between[1])]
    ):
        words = left + mark.text + right
        homes = [home for home in written if len(words) >= _CONTEXT and words in home.text]
        if len(mark.edited_by) == 1 and len(homes) == 1 and homes[0].text.count(words) == 1:
            start = homes[0].start + homes[0].text.index(words) + len(left)
            return mark._replace(start=start, end=start + len(mark.text), edited_by=())
    return mark


def passages(marks: Iterable[Mark], owner: str | None) -> list[Span]:
    """Where a point or a question sits: on its quotes, else on what its fixes wrote, else on its heading."""
    own = [mark for mark in marks if mark.owner == owner] if owner else []
    return (
        [mark.span for mark in own if mark.kind is MarkKind.QUOTE and mark.end > mark.start]
        or [
            mark.span
            for mark in own
            if mark.kind is MarkKind.WRITTEN and mark.text.strip() and mark.end > mark.start
        ]
        or [
            Span(mark.start, mark.start)
            for mark in own
            if mark.kind is MarkKind.HEADING and mark.end > mark.start
        ]
    )


def changes_within(marks: Iterable[Mark], span: Span) -> list[int]:
    """The `seq` of each change that wrote text here, or deleted some here or right beside it."""
    start, end = span
    near = (
        mark
        for mark in marks
        if mark.start <= end and start <= mark.end and mark.kind is MarkKind.WRITTEN
    )
    return list(
        dict.fromkeys(m.seq for m in near if m.start == m.end or (m.start < end and start < m.end))
    )
