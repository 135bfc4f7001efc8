"""Reads one turn of the design-review tool from its Markdown and its sidecar. It never raises."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from drafthouse_tui.debate.vocabulary import Priority, Role, Signal
from drafthouse_tui.protocol.moves import Answer, Assume, Move, NewPoint, SendSignal, Settle, Stance
from drafthouse_tui.protocol.parsing import values
from drafthouse_tui.protocol.parsing.point_ids import point_ids
from drafthouse_tui.protocol.replies import read_reply
from drafthouse_tui.text import one_line, well_formed

_STANCES = {
    "issue_fixed": Stance.FIXED,
    "issue_rejected": Stance.REJECTED,
    "issue_escalated": Stance.ESCALATED,
}
_BOOKKEEPING = ("schema_version", "chunk_start", "chunk_end")
_POINT_WITH_ID = re.compile(
    r"""
    ^\#{2,4}[ ]+(R\d{1,4}-\d{1,4}):[ ]*(.+)\n   # a heading with an ID and a title
    ((?:(?!\#{1,4}[ ]|---|SIGNAL:).*\n)*)       # the lines up to a heading, a rule or the signal
    """,
    re.MULTILINE | re.VERBOSE,
)
_FIELD = re.compile(r"^(LOCATION|PRIORITY|DEPENDS|SCOPE|ASSUMPTION): *(.*)\n", re.MULTILINE)
_CLAIM_SEPARATOR = " | "
# What a line of a sidecar raises when it is not JSON, or is JSON of any other shape.
_MALFORMED = (ValueError, TypeError, KeyError, AttributeError, RecursionError)
_LONGEST_EXCERPT = 80
_LONGEST_EVENT_NAME = 40

_SidecarEvent = Mapping[str, Any]


@dataclass
class ForeignTurn:
    """Holds what one agent of the other tool said in one turn."""

    role: Role
    round: int
    points: dict[str, NewPoint] = field(default_factory=dict)
    """Its new points, by the IDs that the tool gave them."""
    moves: list[Move] = field(default_factory=list)
    """Its other moves. A claim of evidence reads "LOCATION | commit:SHA", as in its Markdown."""
    warnings: list[str] = field(default_factory=list)

    @property
    def answers(self) -> list[Answer]:
        """Return its answers to earlier points."""
        return [move for move in self.moves if isinstance(move, Answer)]

    @property
    def approves(self) -> bool:
        """Say whether it signals APPROVED."""
        signals = [move.signal for move in self.moves if isinstance(move, SendSignal)]
        return Signal.APPROVED in signals


def location_of(claim: str) -> str:
    """Return the section that a claim of evidence names, without its commit and its lines."""
    location, _, _ = claim.partition(_CLAIM_SEPARATOR)
    return location.strip()


def read_turn(role: Role, round_number: int, markdown: str, sidecar: str | None) -> ForeignTurn:
    """Return a turn as its sidecar has it, checked against its Markdown, or from that alone."""
    with_ids = _points_with_ids(markdown, round_number) if role is Role.REVIEWER else {}
    as_written = ForeignTurn(role, round_number, points=dict(with_ids))
    _read_markdown(as_written, markdown)
    if sidecar is None:
        return as_written
    written_answers = {answer.point_id: answer for answer in as_written.answers}
    turn = ForeignTurn(role, round_number)
    for number, line in enumerate(sidecar.split("\n"), 1):
        if not line.strip():
            continue
        try:
            _read_event(turn, json.loads(line), written_answers)
        except _MALFORMED:
            turn.warnings.append(f"line {number} of its sidecar could not be read")
    for point_id in sorted(with_ids.keys() - turn.points.keys()):
        turn.points[point_id] = with_ids[point_id]
        turn.warnings.append(f"{point_id} is in the reply, but not in its sidecar")
    return turn


def _points_with_ids(markdown: str, round_number: int) -> dict[str, NewPoint]:
    """Return the points of this round into whose headings the tool has written an ID."""
    points = {}
    for name, title, rest in _POINT_WITH_ID.findall(markdown + "\n"):
        point_id = _only_id(name)
        if point_id.startswith(f"R{round_number}-"):
            fields = dict(_FIELD.findall(rest))
            points[point_id] = NewPoint(
                title=title.strip(),
                body=_FIELD.sub("", rest).strip(),
                location=fields.get("LOCATION", ""),
                priority=_priority(fields.get("PRIORITY", "")),
                depends=tuple(point_ids(fields.get("DEPENDS", ""))),
            )
    return points


def _read_markdown(turn: ForeignTurn, markdown: str) -> None:
    """Add the moves that our own parser finds, apart from the points that the turn has already."""
    titles = {values.clean_title(point.title) for point in turn.points.values()}
    for move in read_reply(markdown):
        match move:
            case NewPoint() if move.title not in titles and turn.role is Role.REVIEWER:
                # The tool had not written its ID in yet.
                turn.points.setdefault(f"R{turn.round}-{len(turn.points) + 1:02}", move)
            case Answer() if move.point_id not in turn.points:
                turn.moves.append(move)
            case Assume() | Settle() | SendSignal():
                turn.moves.append(move)


def _read_event(turn: ForeignTurn, event: _SidecarEvent, written: Mapping[str, Answer]) -> None:
    """Add one line of a sidecar to the turn. `written` are the answers that its Markdown gives."""
    kind = event["event"]
    match kind:
        case "issue_raised":
            turn.points.setdefault(_only_id(_text(event, "id")), _point_of(event))
        case "issue_fixed" | "issue_rejected" | "issue_escalated":
            answer = Answer(
                point_id=_only_id(_text(event, "id")),
                stance=_STANCES[kind],
                body=_text(event, "rationale"),
                evidence=_claims_of(event),
            )
            turn.moves.append(answer)
        case "confirmation":
            _read_verdict(turn, event, written)
        case "assumption":
            turn.moves.append(Assume(_text(event, "text")))
        case "settled_decision":
            turn.moves.append(Settle(_text(event, "text"), _text(event, "fromIssue") or None))
        case "round_signal":
            signal = Signal(_text(event, "signal"))
            turn.moves.append(SendSignal(signal, _text(event, "description")))
        case _ if kind not in _BOOKKEEPING:
            name = one_line(str(kind), _LONGEST_EVENT_NAME)
            turn.warnings.append(f"its sidecar has an unknown event, '{name}'")


def _point_of(event: _SidecarEvent) -> NewPoint:
    return NewPoint(
        title=_text(event, "title"),
        body=_text(event, "body"),
        location=_text(event, "location"),
        priority=_priority(_text(event, "priority")),
        depends=tuple(point_ids(_text(event, "depends"))),
    )


def _claims_of(event: _SidecarEvent) -> tuple[str, ...]:
    """Return an answer's claims of evidence, or failing those the section that it refers to."""
    claims = []
    for claim in event.get("evidence") or ():
        commit = claim.get("commit") or ""
        claims.append(well_formed(f"{claim['location']}{_CLAIM_SEPARATOR}commit:{commit}"))
    section = _text(event, "sectionRef")
    if section and not claims:
        claims.append(f"§{section}")
    return tuple(claims)


def _read_verdict(turn: ForeignTurn, event: _SidecarEvent, written: Mapping[str, Answer]) -> None:
    point_id = _only_id(_text(event, "id"))
    verdict = _text(event, "verdict")
    answer = Answer(point_id, values.read_stance(verdict), _text(event, "reason"))
    sidecar_closes = answer.stance is not None and answer.stance.closes
    own = written.get(point_id)
    # The tool misreads "not resolved" as resolved, so the reviewer's own words outrank its sidecar.
    if sidecar_closes and own and own.stance and not own.stance.closes:
        words = one_line(own.body, _LONGEST_EXCERPT)
        turn.warnings.append(
            f'the sidecar has {point_id} as {verdict}, but the reviewer wrote "{words}"'
        )
        answer = own
    turn.moves.append(answer)


def _text(event: _SidecarEvent, key: str) -> str:
    """Return a field as text, whatever its type. One that is missing is empty."""
    return well_formed(str(event.get(key) or ""))


def _priority(text: str) -> Priority:
    return values.read_priority(text) or Priority.LOW


def _only_id(text: str) -> str:
    """Return the point ID in a text. Raise ValueError if it has none, or several."""
    (point_id,) = point_ids(text)
    return point_id
