"""Checks on sections: those that say nothing, and numbers that repeat or skip."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from drafthouse_tui.agents.rules.findings import Change, Check, Finding
from drafthouse_tui.agents.rules.prose import Prose
from drafthouse_tui.debate.vocabulary import Priority
from drafthouse_tui.spec.blocks import BlockKind
from drafthouse_tui.spec.document import Document, Section, Span

_PLACEHOLDER = re.compile(
    r"[*_\s]*(?:\.\.\.|…|lorem ipsum\b.*|\{\{[^{}]*\}\}"
    r"|[<\[(](?:describe|insert|add|enter|explain|fill|list|provide|write|your)\s[^<>\[\]]*[>\])]"
    r"|this section (?:must|should) be (?:completed|filled)[^.]*\.?)[*_\s]*",
    re.IGNORECASE | re.DOTALL,
)
_CONTENTS_MARKER = re.compile(r"<!--\s*toc\b", re.IGNORECASE)
_VERSION_LIST = re.compile(r"change|history|release|version|revision", re.IGNORECASE)


def heading_span(document: Document, section: Section) -> Span:
    start, end = document.span(section.start, section.body_start)
    return Span(start, start + len(document.text[start:end].rstrip()))


def _empty_sections(prose: Prose) -> Iterator[Finding]:
    document = prose.document
    for index, section in enumerate(document.sections[1:], 1):
        is_title = index == 1 and section.level == 1 and section.number is None
        if (
            section.own_end != section.end
            or is_title
            or not section.heading
            or _leads_into_next(document, index)
        ):
            continue
        blocks = document.blocks_in(section.body_start, section.end)
        sources = [document.source(block.start, block.end) for block in blocks]
        placeholders = [
            b for b, source in zip(blocks, sources, strict=True) if _PLACEHOLDER.fullmatch(source)
        ]
        says_nothing = all(
            block.kind is BlockKind.COMMENT or block in placeholders for block in blocks
        )
        if (
            not says_nothing
            or any(map(_CONTENTS_MARKER.match, sources))
            or _lists_links(document, section)
        ):
            continue
        heading = heading_span(document, section)
        slot = Span(heading.end, heading.end)
        form = "\n\n{}"
        if placeholders:
            slot = document.span(placeholders[0].start, placeholders[-1].end)
            form = "{}\n"
        remedies = (
            Change(slot, form.format("Not applicable.")),
            Change(document.span(section.start, section.end), ""),
        )
        problem = f'"{section.heading}" ' + (
            "holds only a comment or template text" if blocks else "is empty"
        )
        yield Finding(heading, problem, remedies, slot, form)


def _leads_into_next(document: Document, index: int) -> bool:
    """Headings stacked with no line between them share the text below."""
    section = document.sections[index]
    return section.body_start == section.end and index + 1 < len(document.sections)


def _lists_links(document: Document, section: Section) -> bool:
    """A "References" section of link definitions renders as nothing, but is not unfinished."""
    return bool(
        re.search(
            r"^ {0,3}\[[^\]]+\]:\s*[^#\s]", document.source(section.body_start, section.end), re.M
        )
    )


def _numbering(prose: Prose) -> Iterator[Finding]:
    document = prose.document
    used = {section.number for section in document.sections}
    runs: dict[tuple[int | None, str], list[tuple[int, Section]]] = defaultdict(list)
    for section in document.sections:
        if section.number:
            prefix, dot, last = section.number.rpartition(".")
            runs[section.parent, prefix + dot].append((int(last), section))
    for (parent_index, prefix), run in runs.items():
        parent = document.sections[parent_index or 0]
        under_its_parent = bool(prefix) and prefix == f"{parent.number}."
        names_versions = any(
            _VERSION_LIST.search(section.heading) for section in (parent, *(s for _, s in run))
        )
        # Versions, sizes and counts start headings too. Numbering starts at 0 or 1, or follows its parent's.
        if not under_its_parent and (run[0][0] > 1 or (prefix and names_versions)):
            continue
        if under_its_parent and run[0][0] > 1 and f"{prefix}1" not in used:
            yield Finding(
                heading_span(document, run[0][1]),
                f'"{run[0][1].heading}" has no {prefix}1 before it',
            )
        seen = {run[0][0]: run[0][1]}
        for (previous, _), (number, section) in pairwise(run):
            starts_again = number == 1 and previous > 1
            if starts_again:
                seen.clear()
            if number in seen:
                problem = f'"{section.heading}" repeats the number of "{seen[number].heading}"'
                yield Finding(heading_span(document, section), problem)
            elif number > previous + 1 and f"{prefix}{previous + 1}" not in used:
                problem = f'"{section.heading}" follows {prefix}{previous}, and there is no {prefix}{previous + 1}'
                yield Finding(heading_span(document, section), problem)
            seen[number] = section


EMPTY_SECTIONS = Check(
    "Section with nothing in it",
    Priority.MEDIUM,
    "A reader cannot tell whether there was nothing to say or it was forgotten.",
    _empty_sections,
    question="Only the author knows whether there is something to say.",
    options=('Write "Not applicable." in the section', "Delete the section"),
)
NUMBERING = Check(
    "Section number repeated or skipped",
    Priority.LOW,
    "A reference by number is ambiguous, or a section has been lost.",
    _numbering,
    question=(
        "A section may be missing, and other documents may cite these numbers. Renumbering alone never counts as a "
        "proven fix, so renumber your own file if that is the answer, and dismiss or defer this point."
    ),
)
