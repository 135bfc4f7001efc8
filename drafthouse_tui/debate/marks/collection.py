"""Holds all the marks on one version of the spec, so that an edit rebuilds only those near it.

The marks are kept in short runs. A run has an offset, which is added to the positions of its marks
when they are read. An edit therefore moves a whole run by changing one number, and two versions
share the marks of every run that the edits between them did not fall in.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple, overload

from drafthouse_tui.debate.marks.mark import Mark, MarkKind
from drafthouse_tui.spec.document import Span

_LONGEST_RUN = 32
_SHORT_RUN = _LONGEST_RUN // 2


class _Contents:
    """Holds the marks of a run, with what a search must know in order to skip them."""

    def __init__(self, marks: Sequence[Mark]) -> None:
        self.marks = marks
        self.start = min([mark.start for mark in marks])
        self.end = max([mark.end for mark in marks])
        self.is_short = len(marks) < _SHORT_RUN
        self.owners = {mark.owner for mark in marks}
        self.seqs = {mark.seq for mark in marks}
        """The events that made these marks, and those that edited them."""
        for mark in marks:
            if mark.edited_by:
                self.seqs.update(mark.edited_by)

    @cached_property
    def deletions(self) -> list[Mark]:
        """Return the marks of places where words were taken out."""
        return [mark for mark in self.marks if mark.is_deletion]

    @cached_property
    def written_starts(self) -> list[int]:
        """Return where each mark of a change starts."""
        return [mark.start for mark in self.marks if mark.kind is MarkKind.WRITTEN]

    @cached_property
    def owners_starts(self) -> dict[MarkKind, list[tuple[str, int]]]:
        """Return the owner and start of each mark that still has text, by kind, the first last."""
        starts: dict[MarkKind, list[tuple[str, int]]] = {kind: [] for kind in MarkKind}
        for mark in reversed(self.marks):
            if mark.owner and mark.end > mark.start and not mark.is_deletion:
                starts[mark.kind].append((mark.owner, mark.start))
        return starts


_Run = tuple[_Contents, int]
"""Marks that follow one another, and their offset: how far they have moved since they were stored.

It is a plain tuple because every edit goes through all the runs, and a named one is much slower.
"""


class Marks(Sequence[Mark]):
    """Holds the marks on one version of the spec. It never changes, and reads like a tuple.

    The order is only roughly that of the text: new marks go last, and each edit then groups all
    the marks into those before it, those at it and those after it. Prefer the methods that search
    to a loop over everything, which has to work out the position of every mark.
    """

    def __init__(self, runs: Sequence[_Run] = ()) -> None:
        self._runs = runs

    @classmethod
    def of(cls, marks: Iterable[Mark]) -> "Marks":
        """Return these marks as a collection, which they may be already."""
        return marks if isinstance(marks, Marks) else cls(_pack([list(marks)]))

    def __iter__(self) -> Iterator[Mark]:
        for run in self._runs:
            yield from _marks_of(run)

    def __len__(self) -> int:
        return sum(len(contents.marks) for contents, _ in self._runs)

    @overload
    def __getitem__(self, index: int) -> Mark: ...

    @overload
    def __getitem__(self, index: slice) -> Sequence[Mark]: ...

    def __getitem__(self, index: int | slice) -> Mark | Sequence[Mark]:
        return tuple(self)[index]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Marks):
            return NotImplemented
        return self is other or tuple(self) == tuple(other)

    def __repr__(self) -> str:
        return f"Marks.of({list(self)!r})"

    def owners_places(self) -> dict[str, int]:
        """Return one offset for each point or question, among those that `passages` would give."""
        places: dict[str, int] = {}
        # A later kind takes the place of an earlier one.
        for kind in (MarkKind.HEADING, MarkKind.WRITTEN, MarkKind.QUOTE):
            for contents, offset in reversed(self._runs):
                for owner, start in contents.owners_starts[kind]:
                    places[owner] = start + offset
        return places

    def written_starts(self) -> list[int]:
        """Return where each stretch starts that a change wrote or deleted."""
        starts: list[int] = []
        for contents, offset in self._runs:
            starts += [start + offset for start in contents.written_starts]
        return starts

    def owned_by(self, owner: str | None) -> list[Mark]:
        """Return the marks of one point or question."""
        found: list[Mark] = []
        for contents, offset in self._runs:
            if owner in contents.owners:
                found += [mark.moved(offset) for mark in contents.marks if mark.owner == owner]
        return found

    def written_by(self, seq: int) -> list[Mark]:
        """Return the marks of what the change `seq` wrote or deleted."""
        found: list[Mark] = []
        for contents, offset in self._runs:
            if seq in contents.seqs:
                found += [mark.moved(offset) for mark in contents.marks if mark.is_written_by(seq)]
        return found

    def edited_by(self, seq: int) -> list[Mark]:
        """Return the earlier marks whose text the change `seq` touched."""
        found: list[Mark] = []
        for contents, offset in self._runs:
            if seq in contents.seqs:
                found += [mark.moved(offset) for mark in contents.marks if seq in mark.edited_by]
        return found

    def touching(self, span: Span) -> list[Mark]:
        """Return the marks that overlap the span, or that begin or end at its edge."""
        found = []
        for contents, offset in self._runs:
            start = span.start - offset
            end = span.end - offset
            if contents.start <= end and start <= contents.end:
                for mark in contents.marks:
                    if mark.start <= end and start <= mark.end:
                        found.append(mark.moved(offset))
        return found

    def deletions(self) -> list[Mark]:
        """Return the marks of all the places where a change took words out and wrote none."""
        found: list[Mark] = []
        for contents, offset in self._runs:
            found += [mark.moved(offset) for mark in contents.deletions]
        return found

    def with_added(self, marks: list[Mark]) -> "Marks":
        """Return the collection with these marks at its end."""
        if not marks:
            return self
        return Marks([*self._runs[:-1], *_pack([*self._runs[-1:], marks])])

    def with_edit(
        self, span: Span, growth: int, carry: Callable[[list[Mark]], list[Mark]]
    ) -> "Marks":
        """Return the marks after the text in `span` is replaced by one `growth` characters longer.

        Those that touch the span are replaced by what `carry` makes of them.
        """
        start, end = span
        before: list[_Run | list[Mark]] = []
        near: list[Mark] = []
        after: list[_Run | list[Mark]] = []
        for run in self._runs:
            contents, offset = run
            if contents.end + offset < start:
                before.append(run)
            elif contents.start + offset > end:
                after.append((contents, offset + growth))
            else:
                groups = _split(run, span, growth)
                before.append(groups.before)
                near += groups.near
                after.append(groups.after)
        return Marks(_pack([*before, carry(near), *after]))

    def with_revised(self, seq: int, revise: Callable[[Mark], Mark | None]) -> "Marks":
        """Return the collection after `revise` has seen each mark that `seq` made or edited.

        It gives the mark to put in that one's place, or None to drop it.
        """
        parts: list[_Run | list[Mark]] = []
        for run in self._runs:
            contents, _ = run
            if seq not in contents.seqs:
                parts.append(run)
                continue
            revised = []
            for mark in _marks_of(run):
                is_concerned = mark.seq == seq or seq in mark.edited_by
                replacement = revise(mark) if is_concerned else mark
                if replacement is not None:
                    revised.append(replacement)
            parts.append(revised)
        return Marks(_pack(parts))


class _Groups(NamedTuple):
    """Holds the marks of one run, by where they lie from an edit."""

    before: list[Mark]
    near: list[Mark]
    after: list[Mark]


def _split(run: _Run, span: Span, growth: int) -> _Groups:
    """Group a run's marks around an edit of `span`, and move those after it by `growth`."""
    contents, offset = run
    start = span.start - offset
    end = span.end - offset
    groups = _Groups([], [], [])
    for mark in contents.marks:
        if mark.end < start:
            groups.before.append(mark.moved(offset))
        elif mark.start > end:
            groups.after.append(mark.moved(offset + growth))
        else:
            groups.near.append(mark.moved(offset))
    return groups


def _pack(parts: Iterable[_Run | list[Mark]]) -> list[_Run]:
    """Turn runs and loose marks into runs alone, in the same order.

    A short run is joined to any loose marks or short run beside it, so that runs stay few.
    """
    runs: list[_Run] = []
    loose: list[Mark] = []
    follows_short_run = False
    for part in parts:
        if isinstance(part, tuple):
            contents, _ = part
            must_join = contents.is_short and (follows_short_run or bool(loose))
            if not must_join:
                if loose:
                    runs += _runs_of(loose)
                    loose = []
                runs.append(part)
                follows_short_run = contents.is_short
                continue
        marks = _marks_of(part) if isinstance(part, tuple) else part
        if marks and follows_short_run:
            loose = _marks_of(runs.pop())
            follows_short_run = False
        loose += marks
    return runs + _runs_of(loose)


def _marks_of(run: _Run) -> list[Mark]:
    """Return a run's marks at their present positions."""
    contents, offset = run
    if offset == 0:
        return list(contents.marks)
    return [mark.moved(offset) for mark in contents.marks]


def _runs_of(marks: list[Mark]) -> list[_Run]:
    """Divide marks into runs of about equal length, none longer than the longest allowed."""
    if not marks:
        return []
    if len(marks) <= _LONGEST_RUN:
        return [(_Contents(marks), 0)]
    middle = len(marks) // 2
    return _runs_of(marks[:middle]) + _runs_of(marks[middle:])
