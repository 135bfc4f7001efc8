"""Exports a review as SARIF 2.1.0, for code scanning.

It describes the person's own file, and not the working copy.
"""

import json
import os
import re
from collections import Counter
from pathlib import Path
from typing import Any
from urllib.parse import quote

from drafthouse_tui import __version__
from drafthouse_tui.debate.outcome import model_notice, standing
from drafthouse_tui.debate.state import Point
from drafthouse_tui.debate.vocabulary import Outcome, Priority, Role, Status
from drafthouse_tui.engine.queries import fixes_lost_from
from drafthouse_tui.git.project import TrackedFile
from drafthouse_tui.spec.document import Document
from drafthouse_tui.store.point_places import PointPlace, PointPlaces
from drafthouse_tui.store.source import StoredReview, own_file_path
from drafthouse_tui.text import sha256, visible
from drafthouse_tui.views.choices import choice_words
from drafthouse_tui.views.entries import describe
from drafthouse_tui.views.remarks import citation_remarks

Json = dict[str, Any]

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_LEVELS = {Priority.HIGH: "error", Priority.MEDIUM: "warning", Priority.LOW: "note"}
_RULE = {
    "id": "spec-point",
    "name": "SpecPoint",
    "shortDescription": {"text": "A reviewer's point against the spec."},
    "fullDescription": {
        "text": "A reviewer found a fault in this passage of a design. Most reviewers are models, "
        "which can be wrong."
    },
    "help": {
        "text": "Read the point, and change the passage if it is right. If it is not, dismiss it "
        "with 'drafthouse decide', and commit what 'drafthouse export --format rulings' prints."
    },
}
# In SARIF's plain text, brackets make a link and braces a placeholder.
_LINK_MARKS = re.compile(r"[\\\[\]]")
_BRACES = re.compile(r"[{}]")


def to_sarif(review: StoredReview, *, omit_suppressed: bool = False) -> str:
    """Return a SARIF log with one result for each fault that the person's file still has."""
    state = review.state
    result = standing(state)
    notes = (model_notice(state), f"{result.outcome}: {result.reason}")
    invocation = {
        "executionSuccessful": result.outcome is not Outcome.INCOMPLETE,
        "toolExecutionNotifications": [{"message": _message(note)} for note in notes if note],
    }
    results = _results(review)
    if omit_suppressed:
        results = [each for each in results if not each["suppressions"]]
    run = {
        "tool": {"driver": {"name": "DraftHouse", "version": __version__, "rules": [_RULE]}},
        "invocations": [invocation],
        "columnKind": "utf16CodeUnits",
        "results": results,
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _results(review: StoredReview) -> list[Json]:
    state = review.state
    own_file = review.document(review.text_in_file() or review.original_text())
    places = PointPlaces(state, review.document_at(review.steps[-1]), own_file)
    not_in_file = {point.id for point in state.unapplied_points}
    not_in_file.update(fixes_lost_from(review, own_file.text))
    results = []
    seen: Counter[str] = Counter()
    for point in state.points.values():
        relied_on = point.last_fix.relies_on if point.last_fix else ()
        # A fault whose fix has reached the file is no longer in it.
        if point.status is Status.RESOLVED and not_in_file.isdisjoint([point.id, *relied_on]):
            continue
        place = places.of(point)
        # Code scanning shows no result that lacks a file.
        name = place.file or own_file.files[0].name
        file = own_file.file_named(name)
        location = {
            "artifactLocation": {"uri": quote(_path_of(review, name), errors="surrogateescape")},
            "region": _region(place, file.document if file else None),
        }
        result = _result(point)
        result["locations"] = [{"physicalLocation": location}]
        result["partialFingerprints"] = _fingerprints(point, seen)
        results.append(result)
    return results


def _path_of(review: StoredReview, document: str) -> str:
    """Return a document's path from the top of its repository, or else its bare name."""
    original = review.manifest.original
    if original.pull_request:
        # It may have been reviewed with no clone.
        return os.path.relpath(Path(original.path, document), original.pull_request.root)
    path = own_file_path(review)
    tracked = TrackedFile.at(path / document) if path else None
    return tracked.name if tracked else document or review.manifest.spec_name


def _result(point: Point) -> Json:
    is_resolved = point.status is Status.RESOLVED
    status = "fixed in the review, and not in this file" if is_resolved else point.status
    paragraphs = [
        f"{point.title} ({point.id}, {status})",
        point.raised.body,
        *map(str, citation_remarks(point)),
        *map(choice_words, point.choices),
    ]
    is_suppressed = point.status.finished and not is_resolved
    return {
        "ruleId": _RULE["id"],
        "level": _LEVELS[point.priority],
        "message": _message("\n\n".join(paragraphs)),
        "suppressions": [_suppression(point)] if is_suppressed else [],
        "properties": {
            "id": point.id,
            "status": point.status,
            "priority": point.priority,
            "decides": [visible(text) for text in point.decides],
        },
    }


def _fingerprints(point: Point, seen: Counter[str]) -> Json:
    """Return what tells a point from the others, wherever its lines move, and count it as seen."""
    digest = sha256("\n".join([point.raised.title, *point.raised.quotes]))
    seen[digest] += 1
    # GitHub reads only the second. It would otherwise hash the line, which points can share.
    return {"point/v1": digest, "primaryLocationLineHash": f"{digest[:16]}:{seen[digest]}"}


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


def _region(place: PointPlace, document: Document | None) -> Json:
    """Return a point's whole lines in the person's file, or line 1 if they are not known."""
    first_line = place.first_line or 1
    last_line = place.last_line or first_line
    last_text = document.source(last_line - 1, last_line).rstrip("\r\n") if document else ""
    # A code unit of UTF-16 is two bytes, and the end column is the one after the last.
    end_column = len(last_text.encode("utf-16-le", "surrogatepass")) // 2 + 1
    return {
        "startLine": first_line,
        "startColumn": 1,
        "endLine": last_line,
        "endColumn": end_column,
    }
