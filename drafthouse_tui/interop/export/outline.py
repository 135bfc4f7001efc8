"""What the Markdown and HTML exports both say, in the order that a reader wants it."""

from drafthouse_tui.debate.outcome import model_notice
from drafthouse_tui.debate.state import Entry, Point, State
from drafthouse_tui.debate.vocabulary import Role, Status
from drafthouse_tui.text import count
from drafthouse_tui.views.wording import (
    CHOICES_HEADING,
    FLAG_REASONS,
    GIVEN_UP,
    choice_lines,
    cost_words,
    describe,
    finders_words,
)

_GROUPS = {
    "Needs a decision": (Status.FLAGGED,),
    "Unfinished": (Status.OPEN, Status.CONTESTED, Status.ADDRESSED, Status.DISPUTED),
    "Fixed": (Status.RESOLVED,),
    "Rejected": (Status.ACCEPTED, Status.DISMISSED),
    "Deferred": (Status.DEFERRED,),
}


def groups(state: State) -> list[tuple[str, list[Point]]]:
    urgent_first = sorted(state.points.values(), key=lambda point: -point.priority.rank)
    found = (
        (heading, [p for p in urgent_first if p.status in statuses])
        for heading, statuses in _GROUPS.items()
    )
    return [(heading, points) for heading, points in found if points]


def preface(state: State) -> list[str]:
    settings = state.settings
    who = f"Reviewed by {', '.join(dict.fromkeys(settings.reviewers))}, and answered by {settings.implementer}"
    cost = cost_words(state).removeprefix("cost ")
    lines = [model_notice(state), f"{who}, in {count(state.round, 'round')}. Cost: {cost}."]
    if waiting := state.unapplied_points:
        lines.append(
            f"Not applied to the file yet: the fixes for {', '.join(point.id for point in waiting)}."
        )
    if state.converged:
        lines.append(f"The judge ended the debate as converged: {state.converged.reason}")
    return list(filter(None, lines))


def remarks(point: Point, state: State) -> list[str]:
    flagged = point.flag_cause and f"Flagged because {FLAG_REASONS[point.flag_cause]}."
    assumed = [f"The {note.role} assumes: {note.text}" for note in point.assumptions]
    return [
        *filter(None, [flagged, GIVEN_UP * state.was_given_up(point), finders_words(point, state)]),
        *assumed,
    ]


def byline(entry: Entry) -> str:
    event = entry.event
    who = (
        event.actor
        if event.role is Role.PERSON
        else "DraftHouse"
        if event.role is Role.ENGINE
        else event.role.title()
    )
    return f"{who}, round {event.round}: {describe(entry).verb}"


def closing_lists(state: State) -> list[tuple[str, list[str]]]:
    lists = {
        CHOICES_HEADING: choice_lines(state.points.values()),
        "Settled decisions": [decision.text for decision in state.settled],
        "Assumptions": [note.text for note in state.assumptions if not note.about],
        "Warnings": list(state.warnings),
    }
    return [(heading, items) for heading, items in lists.items() if items]
