"""Tells whoever adds an event what is still missing."""

from typing import get_args

import pytest

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.jsonl import dump_events, load_events

KINDS = get_args(ev.AnyEvent)


def subclasses_of(base):
    for kind in base.__subclasses__():
        yield kind
        yield from subclasses_of(kind)


@pytest.mark.parametrize("kind", list(subclasses_of(ev.BaseEvent)), ids=lambda kind: kind.__name__)
def test_an_event_says_what_happened_and_is_known_to_the_fold(kind):
    assert kind.__doc__, "give it a docstring that says what happened"
    assert kind.__name__ in ev.__all__, "export it from debate/events/__init__.py"
    has_a_name = not kind.model_fields["event"].is_required()
    if has_a_name:
        assert issubclass(kind, KINDS), "add it to the union at the end of its module"


def test_no_two_events_are_stored_under_one_name():
    names = [kind.model_fields["event"].default for kind in KINDS]
    assert len(set(names)) == len(names)


def test_a_line_is_read_whatever_its_spacing_and_the_order_of_its_fields():
    line = (
        '{"seq": 1, "round": 1, "role": "reviewer", "actor": "a", "time": "2026-01-01T00:00:00Z",'
        ' "event": "memo", "text": "Hm."}\n'
    )
    events = load_events(line)
    assert [type(event) for event in events] == [ev.Memo]
    assert load_events(dump_events(events)) == events
