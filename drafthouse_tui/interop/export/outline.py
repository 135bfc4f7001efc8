"""Decides what the Markdown and HTML exports both say, in the order that a reader wants it."""

from drafthouse_tui.debate.outcome import model_notice
from drafthouse_tui.debate.state import Entry, Point, State
from drafthouse_tui.debate.vocabulary import Role, Status
from drafthouse_tui.spec.joined import is_joined, parted
from drafthouse_tui.store.source import ReviewSource
from drafthouse_tui.text import count
from drafthouse_tui.views.choices import CHOICES_HEADING, choice_lines
from drafthouse_tui.views.costs import cost_words
from drafthouse_tui.views.entries import describe
from drafthouse_tui.views.remarks import export_remarks

_GROUPS = {
    "Needs a decision": (Status.FLAGGED,),
    "Unfinished": (Status.OPEN, Status.CONTESTED, Status.ADDRESSED, Status.DISPUTED),
    "Fixed": (Status.RESOLVED,),
    "Rejected": (Status.ACCEPTED, Status.DISMISSED),
    "Deferred": (Status.DEFERRED,),
}


def groups(state: State) -> list[tuple[str, list[Point]]]:
    """Return each heading that has points, with its points, the most urgent first."""
    urgent_first = sorted(state.points.values(), key=lambda point: -point.priority.rank)
    found = []
    for heading, statuses in _GROUPS.items():
        points = [point for point in urgent_first if point.status in statuses]
        if points:
            found.append((heading, points))
    return found


def preface(source: ReviewSource) -> list[str]:
    """Return the sentences on who reviewed what, what it cost, and what is left to apply."""
    state = source.state
    spec = source.spec_at(source.steps[-1])
    lines = []
    if is_joined(spec):
        lines.append(f"Documents: {', '.join(parted(spec))}.")
    if notice := model_notice(state):
        lines.append(notice)
    reviewers = ", ".join(dict.fromkeys(state.settings.reviewers))
    answerer = "the author" if state.settings.author_revises else state.settings.implementer
    who = f"Reviewed by {reviewers}, and answered by {answerer}"
    if state.settings.author_revises and not state.drafts:
        who = f"Reviewed by {reviewers}"
    cost = cost_words(state, unknown="unknown")
    lines.append(f"{who}, in {count(state.round, 'round')}. Cost: {cost}.")
    if unapplied := ", ".join(point.id for point in state.unapplied_points):
        lines.append(f"Not applied to the file yet: the fixes for {unapplied}.")
    if state.converged:
        lines.append(f"The judge ended the debate as converged: {state.converged.reason}")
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
