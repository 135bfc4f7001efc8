"""Enters moves that no call made, and counts what a turn with many fixes costs."""

import gc
from datetime import UTC, datetime

from drafthouse_tui.checks import fates
from drafthouse_tui.checks.moves import MoveChecker
from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.draft import Draft
from drafthouse_tui.debate.fold import empty_state
from drafthouse_tui.debate.turn_order import next_turn
from drafthouse_tui.protocol.moves import Answer, NewPoint, Stance
from drafthouse_tui.protocol.prompts import TurnInput
from drafthouse_tui.spec.document import Document, read_document
from drafthouse_tui.spec.editing.edits import Edit

NOW = datetime(2026, 1, 1, tzinfo=UTC)


def take_turn(state, spec, moves):
    """Return the draft and the checker of the turn that is due, after it has made these moves."""
    turn = next_turn(state)
    draft = Draft(state, spec, turn.role, "author", turn.round, NOW)
    document = read_document(spec)
    checker = MoveChecker(draft, TurnInput(turn, state, document), lambda seq: document)
    assert checker.check(moves) == []
    draft.add(ev.TurnCompleted(**draft.stamp(), seen_seq=state.seq))
    return draft, checker


def fix_every_part(count):
    """Raise a point on each of so many sections, and fix them all in one turn."""
    parts = [f"Part {number}" for number in range(count)]
    spec = "".join(f"## {part}\n\n{part} says that retries are left open.\n\n" for part in parts)
    points = [
        NewPoint(f"Retries in {part}", location=part, quotes=("left open",)) for part in parts
    ]
    raised, _ = take_turn(empty_state(), spec, points)
    fixes = []
    for point_id, part in zip(raised.state.points, parts, strict=True):
        edit = Edit("left open", "made twice")
        fixes.append(Answer(point_id, Stance.FIXED, evidence=(part,), edits=(edit,)))
    return take_turn(raised.state, spec, fixes)


def live_documents():
    gc.collect()
    return len([each for each in gc.get_objects() if type(each) is Document])


def test_moves_enter_a_review_with_no_prompt_and_no_call():
    draft, _ = fix_every_part(2)
    assert [point.status for point in draft.state.points.values()] == ["addressed", "addressed"]
    assert draft.spec.count("made twice") == 2
    assert draft.state.calls == ()


def test_a_turn_keeps_no_version_of_the_spec_for_each_fix():
    before = live_documents()
    _, checker = fix_every_part(100)
    assert live_documents() - before < 25
    assert checker.objections == {}


def test_a_fix_is_compared_only_with_the_changes_near_it(monkeypatch):
    calls = []

    def count_calls_of(name):
        function = getattr(fates, name)

        def counted(*arguments):
            calls.append(name)
            return function(*arguments)

        monkeypatch.setattr(fates, name, counted)

    count_calls_of("_is_added_to")
    count_calls_of("_sentences_changed")
    fix_every_part(100)
    assert 0 < len(calls) <= 10 * 100
