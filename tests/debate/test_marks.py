"""Checks the collection of marks against a plain list, and that versions share what they can."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from drafthouse_tui.debate.marks import Mark, MarkKind, Marks, marks_after
from drafthouse_tui.spec.document import Span, read_document
from drafthouse_tui.spec.editing.edits import AppliedEdit, edits_between
from tests.support.documents import TEXTS


def quote_at(start, length, seq):
    return Mark(start, start + length, MarkKind.QUOTE, f"R1-{seq % 7}", seq, "x" * length)


def edit_at(offset):
    return AppliedEdit("old", "longer words", "A", 1, offset, text_before="", text_after="")


@pytest.mark.parametrize("seed", range(5))
def test_the_collection_reads_as_a_plain_list_would(seed):
    random = Random(seed)
    marks = Marks()
    plain = []
    for seq in range(200):
        new = [quote_at(random.randrange(3000), random.randrange(40), seq) for _ in range(2)]
        marks = marks.with_added(new)
        plain += new

        start = random.randrange(3000)
        span = Span(start, start + random.randrange(30))
        growth = random.randrange(start - span.end, 30)
        near = [mark for mark in plain if mark.start <= span.end and span.start <= mark.end]
        assert marks.touching(span) == near
        marks = marks.with_edit(span, growth, lambda touching: touching[1:])
        before = [mark for mark in plain if mark.end < span.start]
        after = [mark.moved(growth) for mark in plain if mark.start > span.end]
        plain = before + near[1:] + after

        assert list(marks) == plain
        assert marks.owned_by("R1-3") == [mark for mark in plain if mark.owner == "R1-3"]
    assert marks == Marks.of(plain)
    assert len(marks) == len(plain)
    assert marks[-1] == plain[-1]


def test_an_edit_rebuilds_no_more_marks_in_a_long_review_than_in_a_short_one(monkeypatch):
    moves = []
    moved = Mark.moved

    def counted(mark, distance):
        moves.append(distance)
        return moved(mark, distance)

    monkeypatch.setattr(Mark, "moved", counted)
    counts = []
    for size in (256, 4096):
        marks = Marks.of(quote_at(100 * index, 20, index) for index in range(size))
        moves.clear()
        for index in range(50):
            marks = marks_after(marks, [edit_at(400 * index)], "R2-01", size + index)
        counts.append(len(moves))
    assert counts[0] == counts[1]


@given(TEXTS, TEXTS, st.data())
def test_a_mark_that_is_not_called_edited_still_covers_its_own_words(old, new, data):
    start = data.draw(st.integers(0, len(old)))
    end = data.draw(st.integers(start, len(old)))
    quote = Mark(start, end, MarkKind.QUOTE, "R1-01", 1, old[start:end])
    for mark in marks_after([quote], edits_between(read_document(old), new), None, 2):
        assert 0 <= mark.start <= mark.end <= len(new)
        if mark.kind is MarkKind.QUOTE and not mark.edited_by:
            assert "".join(new[mark.start : mark.end].split()) == "".join(quote.text.split())
