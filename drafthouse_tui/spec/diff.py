"""What differs between two versions."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from drafthouse_tui.spec.document import Document
from drafthouse_tui.spec.splices import shared_prefix

_CONTEXT_LINES = 1
_HUNK_HEADER = re.compile(r"^@@ -\d+,\d+ \+(\d+),(\d+) @@ (.*)\n", re.MULTILINE)


@dataclass(frozen=True)
class Hunk:
    section: str
    lines: range
    """In the new text, counted from 0."""
    old: str
    new: str


def unified_diff(before: Document, after: Document, within: Sequence[range] | None = None) -> str:
    """A diff whose hunks name their section. `within` keeps only the changes that touch those lines of `after`."""
    old = before.lines
    new = after.lines
    # The matcher is quadratic at worst, so it sees only the stretch that differs.
    head = max(0, shared_prefix(old, new) - _CONTEXT_LINES)
    tail = max(0, shared_prefix(old[head:][::-1], new[head:][::-1]) - 2 * _CONTEXT_LINES)
    old = old[head : len(old) - tail]
    new = new[head : len(new) - tail]
    rows: list[str] = []
    for group in SequenceMatcher(None, old, new).get_grouped_opcodes(_CONTEXT_LINES):
        changes = [(head + start, head + end) for tag, _, _, start, end in group if tag != "equal"]
        if within is not None and not any(
            s <= lines.stop and e >= lines.start for s, e in changes for lines in within
        ):
            continue
        _, old_start, _, new_start, _ = group[0]
        _, _, old_end, _, new_end = group[-1]
        rows.append(
            f"@@ -{head + old_start + 1},{old_end - old_start} +{head + new_start + 1},{new_end - new_start} @@ "
            + after.section_at(changes[0][0]).heading
        )
        for tag, old_start, old_end, new_start, new_end in group:
            rows += [(" " if tag == "equal" else "-") + line for line in old[old_start:old_end]]
            rows += ["+" + line for line in new[new_start:new_end] if tag != "equal"]
    return "\n".join(row.removesuffix("\n") for row in rows)


def hunks_of(diff: str) -> list[Hunk]:
    """Reads back what `unified_diff` wrote."""
    parts = _HUNK_HEADER.split(diff)[1:]
    hunks = []
    for start, size, section, body in zip(*[iter(parts)] * 4, strict=True):
        rows = [row for row in body.split("\n") if row]
        old, new = ("".join(f"{row[1:]}\n" for row in rows if row[0] != other) for other in "+-")
        hunks.append(Hunk(section, range(int(start) - 1, int(start) - 1 + int(size)), old, new))
    return hunks
