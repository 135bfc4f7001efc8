"""Says what is remarked about a point, between its headline and its thread.

Each place that shows a point has a function here, which gives its remarks in order. The Markdown
and the screen only lay them out.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto

from drafthouse_tui.debate.events import Assumption
from drafthouse_tui.debate.state import AuthorChoice, Point, State
from drafthouse_tui.debate.vocabulary import Decision, FlagCause, Role
from drafthouse_tui.views.choices import choice_words
from drafthouse_tui.views.citations import cited_in, failure_words
from drafthouse_tui.views.terms import FLAG_REASONS, RULING_VERBS, earlier_point_name

GIVEN_UP = "A blocker, given up with no change to the text."


class RemarkKind(Enum):
    """Says what a remark is about, so that the screen can choose its colour."""

    FLAGGED = auto()
    GIVEN_UP = auto()
    FOUND_ALONE = auto()
    FOUND_BY_SEVERAL = auto()
    NOT_GROUNDED = auto()
    CITATION_NOT_FOUND = auto()
    OUTDATED = auto()
    EARLIER_RULING = auto()
    CHOICE = auto()
    CONFIRMED_CHOICE = auto()
    ASSUMPTION = auto()


@dataclass(frozen=True, slots=True)
class Remark:
    """Holds one thing about a point that someone who reads only its headline would miss."""

    kind: RemarkKind
    text: str
    """It may come from an agent or a spec, so whoever shows it must escape it."""
    prefix: str = ""
    """Our own words before the text, which need no escaping."""

    def __str__(self) -> str:
        return self.prefix + self.text


_FLAGGED_BECAUSE = "Flagged because "
_GIVEN_UP = Remark(RemarkKind.GIVEN_UP, GIVEN_UP)
_NOT_GROUNDED = Remark(RemarkKind.NOT_GROUNDED, "Its quote was not in the spec.")


def summary_remarks(point: Point, state: State) -> list[Remark]:
    """Return the remarks that `summary.md` makes. It lists the choices in a section of its own."""
    remarks = flag_remarks(point, prefix=_FLAGGED_BECAUSE)
    remarks += _finders(point, state)
    if state.was_given_up(point):
        remarks.append(_GIVEN_UP)
    remarks += _outdated(point)
    return remarks + assumption_remarks(point.assumptions)


def export_remarks(point: Point, state: State) -> list[Remark]:
    """Return the remarks that the Markdown and HTML exports make."""
    remarks = flag_remarks(point, prefix=_FLAGGED_BECAUSE)
    if state.was_given_up(point):
        remarks.append(_GIVEN_UP)
    return remarks + _finders(point, state) + assumption_remarks(point.assumptions)


def pane_remarks(point: Point, state: State) -> list[Remark]:
    """Return the remarks that the Summary pane makes on the selected point."""
    # The point's course already says that it was escalated.
    remarks = [] if point.flag_cause is FlagCause.ESCALATED else flag_remarks(point)
    remarks += warning_remarks(point, state)
    remarks += _finders(point, state)
    # That a point's own fix changed its quote is no news.
    if point.outdated and point.outdated.by != point.id:
        remarks += _outdated(point, prefix="Outdated. ")
    remarks += choice_remarks(point.unconfirmed_choices)
    for text in point.other_assumptions:
        remarks.append(Remark(RemarkKind.ASSUMPTION, text, prefix="Assumes: "))
    return remarks


def warning_remarks(point: Point, state: State) -> list[Remark]:
    """Return the remarks that should make a person look twice, even at a finished point."""
    remarks = []
    if state.was_given_up(point):
        remarks.append(_GIVEN_UP)
    if not point.raised.grounded:
        remarks.append(_NOT_GROUNDED)
    return remarks + citation_remarks(point) + earlier_ruling_remarks(point)


def passage_remarks(point: Point, state: State) -> list[Remark]:
    """Return the remarks that the decision dialog makes under the point's passage."""
    remarks = []
    if point.duplicates:
        text = f"{finders_words(point, state)} Each is ruled on separately."
        remarks.append(Remark(RemarkKind.FOUND_BY_SEVERAL, text))
    remarks += _outdated(point)
    if not point.raised.grounded:
        remarks.append(_NOT_GROUNDED)
    return remarks


def citation_remarks(point: Point) -> list[Remark]:
    """Return a remark for each role whose citations in the point's thread were not all found."""
    failures: dict[Role, list[str]] = {}
    for entry, citation in cited_in(point.thread):
        if not citation.is_found:
            failures.setdefault(entry.event.role, []).append(failure_words(citation))
    remarks = []
    for role, places in failures.items():
        text = "; ".join(dict.fromkeys(places))
        prefix = f"Cited by the {role}, but not found: "
        remarks.append(Remark(RemarkKind.CITATION_NOT_FOUND, text, prefix))
    return remarks


def flag_remarks(point: Point, prefix: str = "Flagged: ") -> list[Remark]:
    """Return why the point is flagged, or nothing if it is not."""
    if point.flag_cause is None:
        return []
    return [Remark(RemarkKind.FLAGGED, f"{FLAG_REASONS[point.flag_cause]}.", prefix)]


def earlier_ruling_remarks(point: Point) -> list[Remark]:
    """Return `earlier_ruling_words` as a remark, or nothing if there are none."""
    words = earlier_ruling_words(point)
    return [Remark(RemarkKind.EARLIER_RULING, words)] if words else []


def choice_remarks(choices: Iterable[AuthorChoice]) -> list[Remark]:
    """Return a remark for each thing that a fix decided or assumed for the author."""
    remarks = []
    for choice in choices:
        kind = RemarkKind.CONFIRMED_CHOICE if choice.confirmed else RemarkKind.CHOICE
        remarks.append(Remark(kind, choice_words(choice)))
    return remarks


def assumption_remarks(assumptions: Iterable[Assumption]) -> list[Remark]:
    """Return a remark for each assumption, which says who made it."""
    return [
        Remark(RemarkKind.ASSUMPTION, assumption.text, prefix=f"The {assumption.role} assumes: ")
        for assumption in assumptions
    ]


def outdated_words(point: Point) -> str | None:
    """Return what has become of the text that the point quotes, or None if it is untouched."""
    if point.outdated is None:
        return None
    verb = "deleted" if point.outdated.deleted else "edited"
    return f"The quoted text has since been {verb} by {point.outdated.by}."


def earlier_ruling_words(point: Point) -> str | None:
    """Return what the person ruled on a point that this one looks like.

    It is None if there is no such point, or if nothing is left to decide on this one.
    """
    link = point.resembles
    if link is None or (point.status.finished and not point.unconfirmed_choices):
        return None
    ruled = "ruled must be fixed" if link.decision is Decision.FIX else RULING_VERBS[link.decision]
    ending = f": {link.text}" if link.text else "."
    who = link.file or "you"
    name = earlier_point_name(link)
    return f'It looks like {name}, "{link.title}", which {who} {ruled}{ending}'


def finders_words(point: Point, state: State) -> str | None:
    """Return which reviewers found the point, or None unless several could have."""
    settings = state.settings
    if len(settings.seats) == 1 or point.raised.seat is None:
        return None
    finder = settings.name_of(Role.REVIEWER, point.seat)
    if not point.duplicates:
        return f"Found by {finder} alone."
    others = []
    for duplicate_id in point.duplicates:
        name = settings.name_of(Role.REVIEWER, state.points[duplicate_id].seat)
        others.append(f"{name} as {duplicate_id}")
    return f"Found by {finder}, and by {' and '.join(others)}."


def _finders(point: Point, state: State) -> list[Remark]:
    words = finders_words(point, state)
    kind = RemarkKind.FOUND_BY_SEVERAL if point.duplicates else RemarkKind.FOUND_ALONE
    return [Remark(kind, words)] if words else []


def _outdated(point: Point, prefix: str = "") -> list[Remark]:
    words = outdated_words(point)
    return [Remark(RemarkKind.OUTDATED, words, prefix)] if words else []
