"""SARIF 2.1.0, for code scanning. It describes the person's own file, and not the working copy."""

import json
import re
from pathlib import Path
from typing import Any
from urllib.parse import quote

from drafthouse_tui import __version__
from drafthouse_tui.debate.marks import passages
from drafthouse_tui.debate.outcome import model_notice, standing
from drafthouse_tui.debate.state import Point
from drafthouse_tui.debate.vocabulary import Outcome, Priority, Role, Status
from drafthouse_tui.engine.actions.applying import fixes_lost_from
from drafthouse_tui.git.project import TrackedFile
from drafthouse_tui.spec.document import Document
from drafthouse_tui.spec.locations import locate
from drafthouse_tui.spec.splices import Splice, splices_between
from drafthouse_tui.store.record import Record
from drafthouse_tui.text import sha256, visible
from drafthouse_tui.views.wording import choice_words, describe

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


def to_sarif(record: Record) -> str:
    state = record.state
    result = standing(record.state)
    original = record.document(record.text_in_file() or record.original_text())
    back = splices_between(record.spec_at(record.steps[-1]), original.text)
    tracked = (
        TrackedFile.at(Path(path))
        if (path := record.manifest.original.path) and not record.is_foreign
        else None
    )
    uri = quote(tracked.name if tracked else record.manifest.spec_name, errors="surrogateescape")
    waiting = {point.id for point in state.unapplied_points} | set(
        fixes_lost_from(record, original.text)
    )
    results = []
    for point in state.points.values():
        fixes = {point.id, *(point.last_fix.relies_on if point.last_fix else ())}
        # A fault whose fix has reached the file is no longer in it.
        if point.status is not Status.RESOLVED or fixes & waiting:
            region = _region(point, record, original, back)
            place = {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}
            results.append({**_result(point), "locations": [place]})
    notes = [
        {"message": _message(note)}
        for note in (model_notice(state), f"{result.outcome}: {result.reason}")
        if note
    ]
    run = {
        "tool": {"driver": {"name": "DraftHouse", "version": __version__, "rules": [_RULE]}},
        "invocations": [
            {
                "executionSuccessful": result.outcome is not Outcome.INCOMPLETE,
                "toolExecutionNotifications": notes,
            }
        ],
        "results": results,
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _result(point: Point) -> Json:
    how = (
        "fixed in the review, and not in this file"
        if point.status is Status.RESOLVED
        else point.status
    )
    closed = point.status.finished and point.status is not Status.RESOLVED
    reasons = [
        describe(e).body
        for e in point.thread[1:]
        if e.event.role is not Role.JUDGE and describe(e).body
    ]
    suppression = {
        "kind": "external",
        "status": "accepted",
        "justification": visible(" ".join(reasons[-2:])) or how,
    }
    paragraphs = [
        f"{point.title} ({point.id}, {how})",
        point.raised.body,
        *map(choice_words, point.choices),
    ]
    decides = [visible(text) for text in point.decides]
    return {
        "ruleId": _RULE["id"],
        "level": _LEVELS[point.priority],
        "message": _message("\n\n".join(paragraphs)),
        "partialFingerprints": {"point/v1": sha256("\n".join([point.title, *point.raised.quotes]))},
        "suppressions": [suppression] * closed,
        "properties": {
            "id": point.id,
            "status": point.status,
            "priority": point.priority,
            "decides": decides,
        },
    }


def _message(text: str) -> Json:
    """In SARIF's plain text, brackets make a link and braces a placeholder."""
    return {
        "text": re.sub(
            r"[{}]", r"\g<0>\g<0>", re.sub(r"[\\\[\]]", r"\\\g<0>", visible(text).strip())
        )
    }


def _region(point: Point, record: Record, original: Document, back: list[Splice]) -> Json:
    if spans := passages(record.state.marks, point.id):
        start = _carried(spans[0].start, back, to_end=False)
        end = _carried(spans[0].end, back, to_end=True)
        return {
            "startLine": original.line_at(start) + 1,
            "endLine": original.line_at(max(start, end - 1)) + 1,
        }
    sections = locate(original, point.raised.location)
    return {"startLine": sections[0].start + 1 if len(sections) == 1 else 1}


def _carried(offset: int, splices: list[Splice], *, to_end: bool) -> int:
    growth = 0
    for start, end, text in splices:
        if offset < start or (offset == start and (start < end or not to_end)):
            break
        if offset < end:
            return start + growth + len(text) * to_end
        growth += len(text) - (end - start)
    return offset + growth
