"""One turn of the other tool, from its Markdown and its sidecar. Pure, and it never raises."""

import json
import re
from dataclasses import dataclass, field, replace
from typing import Any

from drafthouse_tui.debate.vocabulary import Priority, Role, Signal
from drafthouse_tui.protocol.moves import Answer, Assume, Move, NewPoint, SendSignal, Settle, Stance
from drafthouse_tui.protocol.parsing import values
from drafthouse_tui.protocol.replies import read_reply
from drafthouse_tui.text import one_line, well_formed

_STANCES = {
    "issue_fixed": Stance.FIXED,
    "issue_rejected": Stance.REJECTED,
    "issue_escalated": Stance.ESCALATED,
}
_BOOKKEEPING = ("schema_version", "chunk_start", "chunk_end")
_POINT = re.compile(
    r"^#{2,4} +(R\d{1,4}-\d{1,4}): *(.+)\n((?:(?!#{1,4} |---|SIGNAL:).*\n)*)", re.MULTILINE
)
_FIELD = re.compile(r"^(LOCATION|PRIORITY|DEPENDS|SCOPE|ASSUMPTION): *(.*)\n", re.MULTILINE)


@dataclass
class ForeignTurn:
    role: Role
    round: int
    points: dict[str, NewPoint] = field(default_factory=dict)
    moves: list[Move] = field(default_factory=list)
    """A claim of evidence reads "LOCATION | commit:SHA", as in its Markdown."""
    warnings: list[str] = field(default_factory=list)


def read_turn(role: Role, round_number: int, markdown: str, sidecar: str | None) -> ForeignTurn:
    turn = ForeignTurn(role, round_number)
    _read_named_points(turn, markdown)
    named = dict(turn.points)
    _read_markdown(turn, markdown)
    if sidecar is None:
        return turn
    written = {move.point_id: move for move in turn.moves if isinstance(move, Answer)}
    turn = ForeignTurn(role, round_number)
    for number, line in enumerate(sidecar.split("\n"), 1):
        try:
            if line.strip():
                _read_event(turn, json.loads(line), written)
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            turn.warnings.append(f"line {number} of its sidecar could not be read")
    for name in sorted(named.keys() - turn.points.keys()):
        turn.points[name] = named[name]
        turn.warnings.append(f"{name} is in the reply, but not in its sidecar")
    return turn


def _read_named_points(turn: ForeignTurn, markdown: str) -> None:
    for name, title, rest in _POINT.findall(markdown + "\n") if turn.role is Role.REVIEWER else ():
        if _id(name).startswith(f"R{turn.round}-"):
            said = dict(_FIELD.findall(rest))
            priority = values.read_priority(said.get("PRIORITY", "")) or Priority.LOW
            depends = tuple(values.point_ids(said.get("DEPENDS", "")))
            body = _FIELD.sub("", rest).strip()
            turn.points[_id(name)] = NewPoint(
                title.strip(), body, said.get("LOCATION", ""), priority, depends=depends
            )


def _read_markdown(turn: ForeignTurn, markdown: str) -> None:
    titles = {values.clean_title(point.title) for point in turn.points.values()}
    for move in read_reply(markdown):
        if isinstance(move, NewPoint) and move.title not in titles and turn.role is Role.REVIEWER:
            # The tool had not written its ID in yet.
            turn.points.setdefault(f"R{turn.round}-{len(turn.points) + 1:02}", move)
        elif isinstance(move, Assume | Settle | SendSignal) or (
            isinstance(move, Answer) and move.point_id not in turn.points
        ):
            turn.moves.append(move)


def _read_event(turn: ForeignTurn, event: dict[str, Any], written: dict[str, Answer]) -> None:
    def text(key: str) -> str:
        return well_formed(str(event.get(key) or ""))

    match kind := event["event"]:
        case "issue_raised":
            priority = values.read_priority(text("priority")) or Priority.LOW
            point = NewPoint(text("title"), text("body"), text("location"), priority)
            turn.points.setdefault(
                _id(text("id")), replace(point, depends=tuple(values.point_ids(text("depends"))))
            )
        case "issue_fixed" | "issue_rejected" | "issue_escalated":
            claims = [
                f"{claim['location']} | commit:{claim.get('commit') or ''}"
                for claim in event.get("evidence") or ()
            ]
            claims = claims or [f"§{text('sectionRef')}"] * bool(text("sectionRef"))
            turn.moves.append(
                Answer(
                    _id(text("id")),
                    _STANCES[kind],
                    text("rationale"),
                    tuple(map(well_formed, claims)),
                )
            )
        case "confirmation":
            answer = Answer(
                name := _id(text("id")), values.read_stance(text("verdict")), text("reason")
            )
            # The tool misreads "not resolved" as resolved, so the reviewer's own words outrank its sidecar.
            if (
                (own := written.get(name))
                and own.stance
                and not own.stance.closes
                and answer.stance
                and answer.stance.closes
            ):
                turn.warnings.append(
                    f'the sidecar has {name} as {text("verdict")}, but the reviewer wrote "{one_line(own.body, 80)}"'
                )
                answer = own
            turn.moves.append(answer)
        case "assumption":
            turn.moves.append(Assume(text("text")))
        case "settled_decision":
            turn.moves.append(Settle(text("text"), text("fromIssue") or None))
        case "round_signal":
            turn.moves.append(SendSignal(Signal(text("signal")), text("description")))
        case _ if kind not in _BOOKKEEPING:
            turn.warnings.append(f"its sidecar has an unknown event, '{one_line(str(kind), 40)}'")


def _id(name: str) -> str:
    (point_id,) = values.point_ids(name)
    return point_id
