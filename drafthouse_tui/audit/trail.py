"""Reads the ledger back as calls, each with the decision that led to it and what came of it."""

from collections.abc import Sequence
from dataclasses import dataclass

from drafthouse_tui.audit.ledger import (
    Acted,
    Decided,
    Dispatched,
    Line,
    Returned,
    Sealed,
    load_line,
)


@dataclass(frozen=True)
class CallTrail:
    """Holds the ledger's lines about one call."""

    dispatch: Dispatched
    decision: Decided | None
    result: Returned | None
    """None while it runs, or if DraftHouse was killed meanwhile."""


def trail(ledger: Sequence[str]) -> list[CallTrail | Decided | Acted]:
    """Return the calls, decisions and actions in the ledger's lines, in order.

    A decision that led to a call is shown with that call, and not again.
    """
    lines: dict[int, Line] = {}
    for text in ledger:
        line = load_line(text)
        if line and not isinstance(line, Sealed):
            lines[line.n] = line
    results = {line.cause: line for line in lines.values() if isinstance(line, Returned)}
    causes = {line.cause for line in lines.values() if isinstance(line, Dispatched)}
    items: list[CallTrail | Decided | Acted] = []
    for line in lines.values():
        if isinstance(line, Dispatched):
            cause = lines.get(line.cause)
            decision = cause if isinstance(cause, Decided) else None
            items.append(CallTrail(line, decision, results.get(line.n)))
        elif isinstance(line, Decided | Acted) and line.n not in causes:
            items.append(line)
    return items
