"""Reads what a review has on record, and edits its working copy as a person would."""

import json

from drafthouse_tui.debate.marks import passages
from drafthouse_tui.engine.actions import revisions


def setup_of(result):
    """Return the settings that were stored with the review that a command reported."""
    return json.loads(result.file("review.json"))["setup"]


def working_text(record):
    """Return the spec as of the latest step."""
    return record.spec_at(record.steps[-1])


def edit_as_person(record, old, new):
    """Replace some words of the spec, which must be there, and return the step that did it."""
    text = working_text(record)
    assert old in text
    return revisions.edit(record, text, text.replace(old, new))


def marked_words(record, point_id="R1-01"):
    """Return the words of each passage that a point marks in the latest text."""
    text = working_text(record)
    return [text[start:end] for start, end in passages(record.state.marks, point_id)]


def statuses(record):
    """Return the status of each point, in the order in which they were raised."""
    return [str(point.status) for point in record.state.points.values()]
