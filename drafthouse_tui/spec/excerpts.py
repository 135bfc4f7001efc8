"""Cuts out the passages that a change touched, for a person to read.

A unified diff has a fixed number of lines around each change, which may end within a sentence or
run on into the next section. An excerpt has whole paragraphs, and lies within one section.
"""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

from drafthouse_tui.spec.blocks import Block, BlockKind
from drafthouse_tui.spec.comparing.runs import Run, differing_runs
from drafthouse_tui.spec.diff import Hunk
from drafthouse_tui.spec.document import Document
from drafthouse_tui.spec.file_names import changed_files
from drafthouse_tui.spec.splices import changed_lines

_MOST_CONTEXT_LINES = 20
_STARTS_ITS_OWN_LINE = re.compile(
    r"""
    \s* (?:
        (?: [-*+] | \d+[.)] ) \s    # an item of a list
      | [|>:]                       # a row of a table, a quote, or a field
      | [-=+]{3}                    # a rule of a table
      | $
    )
    """,
    re.VERBOSE,
)


class _Stretch(NamedTuple):
    """Holds some lines of one version that lie in one section."""

    heading: str
    lines: range
    text: str


def excerpts_between(before: Document, after: Document) -> list[Hunk]:
    """Return each passage that differs, in order. A paragraph is one line, to be wrapped anew."""
    excerpts = []
    for old, new in changed_files(before, after):
        for hunk in _excerpts_in_file(old.document, new.document):
            excerpts.append(replace(hunk, section=new.qualified(hunk.section)))
    return excerpts


def _excerpts_in_file(before: Document, after: Document) -> list[Hunk]:
    excerpts = []
    for run in _with_context(changed_lines(before.lines, after.lines), before):
        old = _stretches(before, run.old_start, run.old_end)
        new = _stretches(after, run.new_start, run.new_end)
        paired = _paired(old, new, run.new_start)
        # A blank line that came with a new section is no change to the section before it.
        reworded = [hunk for hunk in paired if hunk.old.split() != hunk.new.split()]
        excerpts += reworded or paired[:1]
    return excerpts


def _with_context(runs: list[Run], before: Document) -> list[Run]:
    """Widen each run to whole paragraphs, and join the runs that then meet."""
    line_count = len(before.lines)
    widened: list[Run] = []
    for index, run in enumerate(runs):
        previous_end = runs[index - 1].old_end if index else 0
        next_start = runs[index + 1].old_start if index + 1 < len(runs) else line_count
        upwards = range(run.old_start - 1, previous_end - 1, -1)
        above = _context_size(before, upwards, skips_gap=True)
        below = _context_size(before, range(run.old_end, next_start), skips_gap=False)
        wide = Run(
            run.old_start - above, run.old_end + below, run.new_start - above, run.new_end + below
        )
        if widened and wide.old_start <= widened[-1].old_end:
            widened[-1] = widened[-1]._replace(old_end=wide.old_end, new_end=wide.new_end)
        else:
            widened.append(wide)
    return widened


def _context_size(document: Document, lines: range, *, skips_gap: bool) -> int:
    """Return how many of these lines it takes to reach the edge of a paragraph.

    With `skips_gap`, a change that begins a paragraph gets the paragraph before, to place it.
    """
    size = 0
    for number, line in enumerate(lines[:_MOST_CONTEXT_LINES], 1):
        block = document.block_at(line)
        if block and block.kind is BlockKind.HEADING:
            break
        if document.lines[line].strip():
            size = number
        elif size or not skips_gap:
            break
    return size


def _stretches(document: Document, start: int, end: int) -> list[_Stretch]:
    """Cut some lines apart at each heading."""
    stretches = []
    while start < end:
        section = document.section_at(start)
        lines = range(start, min(end, section.own_end))
        stretches.append(_Stretch(section.heading, lines, _unwrapped(document, lines)))
        start = lines.stop
    return stretches


def _paired(old: list[_Stretch], new: list[_Stretch], first_line: int) -> list[Hunk]:
    """Set each old stretch against the new one that has its heading, or that took its place."""
    pairs: list[tuple[_Stretch | None, _Stretch | None]] = []
    old_at = 0
    new_at = 0
    for run in differing_runs(_headings(old), _headings(new)):
        pairs += zip(old[old_at : run.old_start], new[new_at : run.new_start], strict=True)
        pairs += zip_longest(old[run.old_start : run.old_end], new[run.new_start : run.new_end])
        old_at = run.old_end
        new_at = run.new_end
    pairs += zip(old[old_at:], new[new_at:], strict=True)

    hunks = []
    line = first_line
    for was, now in pairs:
        if now:
            hunks.append(Hunk(now.heading, now.lines, was.text if was else "", now.text))
            line = now.lines.stop
        elif was:
            hunks.append(Hunk(was.heading, range(line, line), was.text, ""))
    return hunks


def _headings(stretches: Iterable[_Stretch]) -> list[str]:
    return [stretch.heading for stretch in stretches]


def _unwrapped(document: Document, lines: range) -> str:
    """Return the text of some lines, without the breaks that only keep a paragraph narrow."""
    parts: list[str] = []
    for line in lines:
        text = document.lines[line]
        is_run_on = _runs_on(document.block_at(line), line, text)
        if is_run_on and parts and parts[-1].strip():
            parts[-1] = parts[-1].rstrip() + " "
            text = text.lstrip()
        parts.append(text)
    return "".join(parts)


def _runs_on(block: Block | None, line: int, text: str) -> bool:
    """Say whether a line goes on with the prose of the line above it."""
    if block is None or block.kind not in (BlockKind.PROSE, BlockKind.LIST_ITEM):
        return False
    within = line - block.start
    is_by_code = any(start <= within <= end for start, end in block.nested_code)
    return within > 0 and not is_by_code and not _STARTS_ITS_OWN_LINE.match(text)
