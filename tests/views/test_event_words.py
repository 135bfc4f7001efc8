"""Every event has words, and the facts in them can be told apart without reading their labels."""

from datetime import UTC, datetime

import pytest

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.vocabulary import Role
from drafthouse_tui.views.event_words import event_words
from drafthouse_tui.views.facts import FactKind

STAMP = {
    "seq": 1,
    "round": 1,
    "role": Role.IMPLEMENTER,
    "actor": "agent",
    "time": datetime(2026, 1, 1, tzinfo=UTC),
}


def named_events(base=ev.BaseEvent):
    """Yield the classes under `base` that have an event name, and are not only base classes."""
    for event_class in base.__subclasses__():
        if not event_class.model_fields["event"].is_required():
            yield event_class
        yield from named_events(event_class)


@pytest.mark.parametrize("event_class", list(named_events()))
def test_every_event_has_words(event_class):
    fallback = event_words.dispatch(ev.BaseEvent)
    assert event_words.dispatch(event_class) is not fallback, (
        f"Register a function for {event_class.__name__} in drafthouse_tui/views/event_words.py."
    )


def test_a_fact_has_a_kind_and_unpacks_as_its_label_and_text():
    event = ev.Escalated(**STAMP, id="R1-01", options=("Wait", "Retry"))
    second = event_words(event).facts[1]
    assert second.kind == FactKind.OPTION
    assert second.number == 2
    assert tuple(second) == ("Option 2", "Retry")


def test_a_long_verb_has_a_short_form():
    wording = event_words(ev.Qualified(**STAMP, id="R1-01"))
    assert wording.verb == "qualified, with no change"
    assert wording.short_verb == "qualified"
