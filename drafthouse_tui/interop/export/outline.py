"""Decides what the Markdown and HTML exports both say, in the order that a reader wants it."""

from dataclasses import replace

from drafthouse_tui.debate.state import Entry, Point, State
from drafthouse_tui.debate.vocabulary import Role, Status
from drafthouse_tui.spec.joined import is_joined, parted
from drafthouse_tui.store.source import ReviewSource, own_file_path
from drafthouse_tui.text import count
from drafthouse_tui.views.choices import CHOICES_HEADING, choice_lines
from drafthouse_tui.views.costs import cost_words
from drafthouse_tui.views.entries import describe
from drafthouse_tui.views.remarks import export_remarks
from drafthouse_tui.views.result import Item, Result, Topic, result_of

_GROUPS = {
    "Needs a decision": (Status.FLAGGED,),
    "Unfinished": (Status.OPEN, Status.CONTESTED, Status.ADDRESSED, Status.DISPUTED),
    "Fixed": (Status.RESOLVED,),
    "Rejected": (Status.ACCEPTED, Status.DISMISSED),
    "Deferred": (Status.DEFERRED,),
}
# A record is read by others than the person who ruled.
_HEADINGS = {Topic.WAITING: "Needs a decision", Topic.DECIDED_BY_YOU: "Rulings"}
_TOPICS_OF_RULINGS = (Topic.DECIDED_BY_YOU, Topic.DEFERRED)


def signed_result(source: ReviewSource) -> Result:
    """Return what came of a review, with each ruling signed by the person who made it."""
    state = source.state
    result = result_of(state, has_stopped=True, has_own_file=own_file_path(source) is not None)
    parts = []
    for part in result.parts:
        if part.topic in _TOPICS_OF_RULINGS:
            part = replace(part, items=tuple(_signed(item, state) for item in part.items))
        parts.append(part)
    return replace(result, parts=tuple(parts))


def heading_of(topic: Topic) -> str:
    """Return the heading that a part of the result has in a record."""
    return _HEADINGS.get(topic, topic.value)


def groups(state: State) -> list[tuple[str, list[Point]]]:
    """Return each heading that has points, with its points, the most urgent first."""
    urgent_first = sorted(state.points.values(), key=lambda point: -point.priority.rank)
    found = []
    for heading, statuses in _GROUPS.items():
        points = [point for point in urgent_first if point.status in statuses]
        if points:
            found.append((heading, points))
    return found


def provenance(source: ReviewSource) -> list[str]:
    """Return the sentences on who reviewed what, what it cost, and what is left to apply."""
    state = source.state
    spec = source.spec_at(source.steps[-1])
    lines = []
    if is_joined(spec):
        lines.append(f"Documents: {', '.join(parted(spec))}.")
    reviewers = ", ".join(dict.fromkeys(state.settings.reviewers))
    answerer = "the author" if state.settings.author_revises else state.settings.implementer
    who = f"Reviewed by {reviewers}, and answered by {answerer}"
    if state.settings.author_revises and not state.drafts:
        who = f"Reviewed by {reviewers}"
    cost = cost_words(state, unknown="unknown")
    lines.append(f"{who}, in {count(state.round, 'round')}. Cost: {cost}.")
    if unapplied := ", ".join(point.id for point in state.unapplied_points):
        lines.append(f"Not applied to the file yet: the fixes for {unapplied}.")
    return lines


def remarks(point: Point, state: State) -> list[str]:
    """Return what a reader should know about a point before they read its thread."""
    return [str(remark) for remark in export_remarks(point, state)]


def byline(entry: Entry) -> str:
    """Return the line that says who did what in an entry, and in which round."""
    event = entry.event
    if event.role is Role.PERSON:
        who = event.actor
    elif event.role is Role.ENGINE:
        who = "DraftHouse"
    else:
        who = event.role.title()
    return f"{who}, round {event.round}: {describe(entry).verb}"


def closing_lists(state: State) -> list[tuple[str, list[str]]]:
    """Return the lists that follow the points, each with its heading. Empty ones are left out."""
    lists = {
        CHOICES_HEADING: choice_lines(state.points.values()),
        "Settled decisions": [decision.text for decision in state.settled],
        "Assumptions": [note.text for note in state.assumptions if not note.about],
        "Warnings": list(state.warnings),
    }
    return [(heading, items) for heading, items in lists.items() if items]


def _signed(item: Item, state: State) -> Item:
    ruling = state.points[item.point_id].ruling if item.point_id else None
    if ruling is None or ruling.role is not Role.PERSON:
        return item
    return replace(item, caveat=f"ruled by {ruling.actor}")
