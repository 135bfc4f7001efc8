"""Works out what to strike out and what to underline, to show a change where it stands."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from drafthouse_tui.spec.comparing.runs import Run, differing_runs, shared_ends
from drafthouse_tui.spec.editing.edits import AppliedEdit
from drafthouse_tui.spec.splices import Splice, spliced, word_splices

_WORD = re.compile(r"\w+")
_LEAST_LIKENESS = 0.4
_TEXTS_LOOKED_AHEAD = 8


class Counterparts(NamedTuple):
    """Holds the index of an old text and of the new one that it became. Either may be missing."""

    old: int | None
    new: int | None


def reversal_of(edits: Iterable[AppliedEdit]) -> list[Splice]:
    """Return the splices, in order, that turn the text after these edits into the one before."""
    splices: list[Splice] = []
    for edit in edits:
        edit_end = edit.offset + len(edit.old)
        first = bisect_left(splices, edit.offset, key=lambda splice: splice.end)
        end = bisect_right(splices, edit_end, key=lambda splice: splice.start)
        growth = len(edit.new) - len(edit.old)
        later = [splice.moved(growth) for splice in splices[end:]]
        splices[first:] = [_joined(splices[first:end], edit), *later]
    return splices


def _joined(touched: list[Splice], edit: AppliedEdit) -> Splice:
    """Return one splice that undoes an edit, and the earlier edits that it touches."""
    start = edit.offset
    end = edit.offset + len(edit.old)
    within = []
    for splice in touched:
        start = min(start, splice.start)
        end = max(end, splice.end)
        inner = splice.moved(-edit.offset)
        within.append(inner._replace(start=max(0, inner.start)))
    growth = len(edit.new) - len(edit.old)
    return Splice(start, end + growth, spliced(edit.old, within))


def narrowed(splice: Splice, text: str) -> Splice:
    """Return the same change to `text`, without what it would leave as it is at either end."""
    head, tail = shared_ends(text[splice.start : splice.end], splice.text)
    kept_from = len(splice.text) - tail
    return Splice(splice.start + head, splice.end - tail, splice.text[head:kept_from])


def partly_replaced(old: str, begun: str) -> str:
    """Return how a passage reads while only the start of its replacement has been written.

    The old words that the writer has not reached are kept, since most of them will come again.
    """
    splices = word_splices(old, begun)
    if not splices or old[splices[-1].end :].strip():
        return begun
    last = splices[-1]
    written = spliced(old[: last.start], splices[:-1]) + last.text
    unreached = old[last.start :]
    would_touch = last.text[-1:].strip() and unreached[:1].strip()
    return f"{written} {unreached}" if would_touch else written + unreached


def counterparts(old: Sequence[str], new: Sequence[str]) -> list[Counterparts]:
    """Line up two series of texts, such as paragraphs, in the order in which to show them."""
    lined_up: list[Counterparts] = []
    old_at = 0
    new_at = 0
    at_the_end = Run(len(old), len(old), len(new), len(new))
    for run in [*differing_runs(old, new), at_the_end]:
        lined_up += map(Counterparts, range(old_at, run.old_start), range(new_at, run.new_start))
        lined_up += _lined_up_by_likeness(old, new, run)
        old_at = run.old_end
        new_at = run.new_end
    return lined_up


def _lined_up_by_likeness(
    old: Sequence[str], new: Sequence[str], run: Run
) -> Iterator[Counterparts]:
    """Pair each old text of a run with the likest of the next few new ones, if any is like it."""
    if run.old_end - run.old_start == 1 and run.new_end - run.new_start == 1:
        yield Counterparts(run.old_start, run.new_start)
        return
    new_at = run.new_start
    for old_index in range(run.old_start, run.old_end):
        nearby = range(new_at, min(new_at + _TEXTS_LOOKED_AHEAD, run.new_end))
        likeness = {index: _likeness(old[old_index], new[index]) for index in nearby}
        likest = max(likeness, key=likeness.__getitem__, default=None)
        if likest is None or likeness[likest] < _LEAST_LIKENESS:
            yield Counterparts(old_index, None)
            continue
        yield from (Counterparts(None, index) for index in range(new_at, likest))
        yield Counterparts(old_index, likest)
        new_at = likest + 1
    yield from (Counterparts(None, index) for index in range(new_at, run.new_end))


def _likeness(first: str, second: str) -> float:
    """Return the share of two texts' words that both of them have."""
    first_words = set(_WORD.findall(first))
    second_words = set(_WORD.findall(second))
    total = len(first_words) + len(second_words)
    return 2 * len(first_words & second_words) / max(1, total)
