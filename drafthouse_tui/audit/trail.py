"""The ledger, read back: each call, with the decisions that led to it and what came of it."""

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
    dispatch: Dispatched
    decision: Decided | None
    result: Returned | None
    """None while it runs, or if DraftHouse was killed meanwhile."""


def trail(ledger: Sequence[str]) -> list[CallTrail | Decided | Acted]:
    """A decision that led to a call is shown with that call, and not again."""
    lines: dict[int, Line] = {
        line.n: line for line in map(load_line, ledger) if line and not isinstance(line, Sealed)
    }
    results = {line.cause: line for line in lines.values() if isinstance(line, Returned)}
    causes = {line.cause for line in lines.values() if isinstance(line, Dispatched)}
    items: list[CallTrail | Decided | Acted] = []
    for line in lines.values():
        if isinstance(line, Dispatched):
            decision = lines.get(line.cause)
            items.append(
                CallTrail(
                    line, decision if isinstance(decision, Decided) else None, results.get(line.n)
                )
            )
        elif isinstance(line, Decided | Acted) and line.n not in causes:
            items.append(line)
    return items
