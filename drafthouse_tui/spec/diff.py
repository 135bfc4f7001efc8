"""Writes what differs between two versions as a unified diff, and reads such a diff back."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from drafthouse_tui.spec.comparing.runs import Run, differing_runs, shared_prefix
from drafthouse_tui.spec.document import Document, File
from drafthouse_tui.spec.file_names import changed_files
from drafthouse_tui.spec.locations import file_named_in

_CONTEXT_LINES = 1
_HUNK_HEADER = re.compile(
    r"^@@ -\d+,\d+ \+(?P<start>\d+),(?P<size>\d+) @@ (?P<section>.*)\n", re.MULTILINE
)


@dataclass(frozen=True)
class Hunk:
    """Holds one part of a diff: changes that lie close together, with the lines around them."""

    section: str
    """Its heading, after the name of its document if there are several."""
    lines: range
    """In the new text of that document, counted from 0."""
    old: str
    new: str

    def lines_in(self, document: Document) -> range:
        """Return its lines in the whole of the new text, which may hold several documents."""
        file = file_named_in(document, self.section)
        if file is None:
            return range(0)
        return range(file.line + self.lines.start, file.line + self.lines.stop)


def unified_diff(before: Document, after: Document, within: Sequence[range] | None = None) -> str:
    """Return a diff whose hunks name their section.

    `within` keeps only the hunks with a change that touches those lines of `after`.
    """
    rows: list[str] = []
    for old, new in changed_files(before, after):
        wanted = None
        if within is not None:
            wanted = [_lines_of_file(lines, new) for lines in within if _is_in_file(lines, new)]
        rows += _rows_of_file(old.document, new, wanted)
    return "\n".join(row.removesuffix("\n") for row in rows)


def _is_in_file(lines: range, file: File) -> bool:
    if not file.name:
        return True
    return lines.start < file.line + file.document.line_count and lines.stop >= file.line


def _lines_of_file(lines: range, file: File) -> range:
    return range(lines.start - file.line, lines.stop - file.line)


def _rows_of_file(before: Document, file: File, within: Sequence[range] | None) -> list[str]:
    after = file.document
    rows: list[str] = []
    area = _area_to_compare(before.lines, after.lines)
    old = before.lines[area.old_start : area.old_end]
    new = after.lines[area.new_start : area.new_end]
    changes = [run.moved(area.old_start, area.new_start) for run in differing_runs(old, new)]
    for group in _grouped(changes):
        if within is None or any(_touches(change, within) for change in group):
            rows += _hunk_rows(before, file, group, area)
    return rows


def _area_to_compare(old: Sequence[str], new: Sequence[str]) -> Run:
    """Return the stretch from the first difference to the last, with room for context."""
    head = max(0, shared_prefix(old, new) - _CONTEXT_LINES)
    tail = max(0, shared_prefix(old[head:][::-1], new[head:][::-1]) - 2 * _CONTEXT_LINES)
    return Run(head, len(old) - tail, head, len(new) - tail)


def _grouped(changes: list[Run]) -> list[list[Run]]:
    """Return the changes in groups, each of those whose context lines would touch."""
    groups: list[list[Run]] = []
    for change in changes:
        if groups and change.old_start - groups[-1][-1].old_end <= 2 * _CONTEXT_LINES:
            groups[-1].append(change)
        else:
            groups.append([change])
    return groups


def _touches(change: Run, places: Sequence[range]) -> bool:
    return any(change.new_start <= lines.stop and change.new_end >= lines.start for lines in places)


def _hunk_rows(before: Document, file: File, changes: list[Run], area: Run) -> list[str]:
    after = file.document
    first = changes[0]
    last = changes[-1]
    above = min(_CONTEXT_LINES, first.old_start - area.old_start)
    below = min(_CONTEXT_LINES, area.old_end - last.old_end)
    old_range = _header_range(first.old_start - above, last.old_end + below)
    new_range = _header_range(first.new_start - above, last.new_end + below)
    heading = file.qualified(_heading_over(first, before, after))
    rows = [f"@@ -{old_range} +{new_range} @@ {heading}"]
    at = first.old_start - above
    for change in changes:
        rows += [" " + line for line in before.lines[at : change.old_start]]
        rows += ["-" + line for line in before.lines[change.old_start : change.old_end]]
        rows += ["+" + line for line in after.lines[change.new_start : change.new_end]]
        at = change.old_end
    rows += [" " + line for line in before.lines[at : at + below]]
    return rows


def _heading_over(change: Run, before: Document, after: Document) -> str:
    """Return the heading of the section in which a change's first words are, or were.

    Where the end of a section was deleted, the new text has the next section in that place.
    """
    for line in range(change.new_start, change.new_end):
        if after.lines[line].strip():
            return after.section_at(line).heading
    for line in range(change.old_start, change.old_end):
        if before.lines[line].strip():
            return before.section_at(line).heading
    return after.section_at(max(0, change.new_start - 1)).heading


def _header_range(start: int, end: int) -> str:
    return f"{start + 1},{end - start}"


def hunks_of(diff: str) -> list[Hunk]:
    """Return the hunks of a diff that `unified_diff` wrote."""
    headers = list(_HUNK_HEADER.finditer(diff))
    ends = [*(header.start() for header in headers[1:]), len(diff)]
    hunks = []
    for header, end in zip(headers, ends, strict=False):
        rows = [row for row in diff[header.end() : end].split("\n") if row]
        start = int(header["start"]) - 1
        hunk = Hunk(
            section=header["section"],
            lines=range(start, start + int(header["size"])),
            old="".join(row[1:] + "\n" for row in rows if not row.startswith("+")),
            new="".join(row[1:] + "\n" for row in rows if not row.startswith("-")),
        )
        hunks.append(hunk)
    return hunks
