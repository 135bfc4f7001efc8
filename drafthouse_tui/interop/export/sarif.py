"""Exports a review as SARIF 2.1.0, for code scanning.

It describes the person's own file, and not the working copy.
"""

import json
import re
from typing import Any
from urllib.parse import quote

from drafthouse_tui import __version__
from drafthouse_tui.debate.marks import passages
from drafthouse_tui.debate.outcome import model_notice, standing
from drafthouse_tui.debate.state import Point, State
from drafthouse_tui.debate.vocabulary import Outcome, Priority, Role, Status
from drafthouse_tui.engine.queries import fixes_lost_from
from drafthouse_tui.git.project import TrackedFile
from drafthouse_tui.spec.document import Document
from drafthouse_tui.spec.locations import locate
from drafthouse_tui.spec.positions import span_after
from drafthouse_tui.spec.splices import Splice, splices_between
from drafthouse_tui.store.source import StoredReview, own_file_path
from drafthouse_tui.text import sha256, visible
from drafthouse_tui.views.choices import choice_words
from drafthouse_tui.views.entries import describe

Json = dict[str, Any]

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_LEVELS = {Priority.HIGH: "error", Priority.MEDIUM: "warning", Priority.LOW: "note"}
_RULE = {
    "id": "spec-point",
    "name": "SpecPoint",
    "shortDescription": {"text": "A reviewer's point against the spec."},
}
# In SARIF's plain text, brackets make a link and braces a placeholder.
_LINK_MARKS = re.compile(r"[\\\[\]]")
_BRACES = re.compile(r"[{}]")


def to_sarif(review: StoredReview) -> str:
    """Return a SARIF log with one result for each fault that the person's file still has."""
    state = review.state
    result = standing(state)
    notes = (model_notice(state), f"{result.outcome}: {result.reason}")
    invocation = {
        "executionSuccessful": result.outcome is not Outcome.INCOMPLETE,
        "toolExecutionNotifications": [{"message": _message(note)} for note in notes if note],
    }
    run = {
        "tool": {"driver": {"name": "DraftHouse", "version": __version__, "rules": [_RULE]}},
        "invocations": [invocation],
        "results": _results(review),
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _results(review: StoredReview) -> list[Json]:
    state = review.state
    own_file = review.document(review.text_in_file() or review.original_text())
    to_own_file = splices_between(review.spec_at(review.steps[-1]), own_file.text)
    artifact = {"uri": _uri(review)}
    not_in_file = {point.id for point in state.unapplied_points}
    not_in_file.update(fixes_lost_from(review, own_file.text))
    results = []
    for point in state.points.values():
        relied_on = point.last_fix.relies_on if point.last_fix else ()
        # A fault whose fix has reached the file is no longer in it.
        if point.status is Status.RESOLVED and not_in_file.isdisjoint([point.id, *relied_on]):
            continue
        region = _region(point, state, own_file, to_own_file)
        place = {"physicalLocation": {"artifactLocation": artifact, "region": region}}
        results.append({**_result(point), "locations": [place]})
    return results


def _uri(review: StoredReview) -> str:
    """Return the file's path from the top of its repository, or else its bare name."""
    path = own_file_path(review)
    tracked = TrackedFile.at(path) if path else None
    name = tracked.name if tracked else review.manifest.spec_name
    return quote(name, errors="surrogateescape")


def _result(point: Point) -> Json:
    is_resolved = point.status is Status.RESOLVED
    status = "fixed in the review, and not in this file" if is_resolved else point.status
    paragraphs = [
        f"{point.title} ({point.id}, {status})",
        point.raised.body,
        *map(choice_words, point.choices),
    ]
    is_suppressed = point.status.finished and not is_resolved
    return {
        "ruleId": _RULE["id"],
        "level": _LEVELS[point.priority],
        "message": _message("\n\n".join(paragraphs)),
        "partialFingerprints": {
            "point/v1": sha256("\n".join([point.raised.title, *point.raised.quotes]))
        },
        "suppressions": [_suppression(point)] if is_suppressed else [],
        "properties": {
            "id": point.id,
            "status": point.status,
            "priority": point.priority,
            "decides": [visible(text) for text in point.decides],
        },
    }


def _suppression(point: Point) -> Json:
    """Justify a point that was closed without a fix, by the last two things said about it."""
    answers = [entry for entry in point.standing_thread[1:] if entry.event.role is not Role.JUDGE]
    bodies = [describe(entry).body for entry in answers]
    reasons = [body for body in bodies if body]
    justification = visible(" ".join(reasons[-2:])) or point.status
    return {"kind": "external", "status": "accepted", "justification": justification}


def _message(text: str) -> Json:
    without_links = _LINK_MARKS.sub(r"\\\g<0>", visible(text).strip())
    return {"text": _BRACES.sub(r"\g<0>\g<0>", without_links)}


def _region(point: Point, state: State, own_file: Document, to_own_file: list[Splice]) -> Json:
    """Return the point's lines in the person's file: its passage, its heading, or else line 1."""
    if spans := passages(state.marks, point.id):
        start, end = span_after(spans[0], to_own_file, grow_at_edges=True)
        last_character = max(start, end - 1)
        return {
            "startLine": own_file.line_at(start) + 1,
            "endLine": own_file.line_at(last_character) + 1,
        }
    sections = locate(own_file, point.raised.location)
    return {"startLine": sections[0].start + 1 if len(sections) == 1 else 1}
