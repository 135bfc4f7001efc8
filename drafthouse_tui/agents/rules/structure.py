"""Checks a spec's sections for those that say nothing, and for numbers that repeat or skip."""

import re
from collections import defaultdict
from collections.abc import Iterator, Set
from dataclasses import dataclass
from itertools import pairwise

from drafthouse_tui.agents.rules.findings import Change, DocumentCheck, Finding
from drafthouse_tui.agents.rules.prose import Prose
from drafthouse_tui.debate.vocabulary import Priority
from drafthouse_tui.spec.blocks import Block, BlockKind, Syntax
from drafthouse_tui.spec.document import Document, Section, Span
from drafthouse_tui.spec.parsing.numbers import with_implied

# A block that a template left behind, in any emphasis.
_PLACEHOLDER = re.compile(
    r"[*_\s]*(?:\.\.\.|…|lorem ipsum\b.*|\{\{[^{}]*\}\}"
    r"|[<\[(](?:describe|insert|add|enter|explain|fill|list|provide|write|your)\s[^<>\[\]]*[>\])]"
    r"|this section (?:must|should) be (?:completed|filled)[^.]*+\.?)[*_\s]*",
    re.IGNORECASE | re.DOTALL,
)
_CONTENTS_MARKER = re.compile(r"<!--\s*toc\b", re.IGNORECASE)
# As in "Risks (optional)", "Optional: risks" and "Risks, if any", but not "Optional fields".
_CALLED_OPTIONAL = re.compile(
    r"""
      (?: ^ | [(\[（【,:–—-] \s* ) (?: optional(?:ly)? | 可选|選填|选填|任意|省略可 )
      \s* (?: $ | [)\]）】,;:：–—-] )
    | \b (?:if|where|when|as) \s+ (?: any|applicable|needed|relevant|necessary|required ) \W* $
    | [(\[（【] [^()]{0,40} (?: \boptional\b | 可选 | 可選 | 任意 | オプション )
    | \( \s* (?: include | only ) \s+ (?: only\s+ )? if \b
    """,
    re.IGNORECASE | re.VERBOSE,
)
_OWN_LABELS = re.compile(r"(?: {0,3}\[[^\]^]{1,999}+\]:[ \t]*+#\S*+\s*+)++")
# A heading within one is likelier an example than a section.
_OPENS_A_DIRECTIVE = re.compile(r":{3,}[ ]*\S*[a-z]")
_VERSION_LIST = re.compile(r"change|history|release|version|revision", re.IGNORECASE)
# `int` refuses a number with thousands of digits.
_LONGEST_SECTION_NUMBER = 100


def _heading_span(document: Document, section: Section) -> Span:
    start, end = document.span(section.start, section.body_start)
    return Span(start, start + len(document.text[start:end].rstrip()))


def _empty_sections(prose: Prose) -> Iterator[Finding]:
    document = prose.document
    for index, section in enumerate(document.sections[1:], 1):
        if _needs_text(document, index) and _says_nothing(document, section):
            yield _finding_of_empty(document, section)


def _needs_text(document: Document, index: int) -> bool:
    section = document.sections[index]
    if any(_CALLED_OPTIONAL.search(each.title) for each in document.lineage(section)):
        return False
    # In plain text, a line with nothing under it may only look like a heading.
    if document.read_as is Syntax.PLAIN and not _blocks_under(document, section):
        return False
    if section.start > 0 and _OPENS_A_DIRECTIVE.match(document.lines[section.start - 1]):
        return False
    is_title = index == 1 and section.level == 1 and section.number is None
    has_subsections = section.own_end != section.end
    # Headings stacked with no line between them share the text below.
    leads_into_next = section.body_start == section.end and index + 1 < len(document.sections)
    return bool(section.heading) and not (is_title or has_subsections or leads_into_next)


def _blocks_under(document: Document, section: Section) -> list[Block]:
    """Return a section's blocks, without any that only gives its heading a label to link to."""
    return [
        block
        for block in document.blocks_in(section.body_start, section.end)
        if not _OWN_LABELS.fullmatch(document.source(block.start, block.end))
    ]


def _says_nothing(document: Document, section: Section) -> bool:
    for block in _blocks_under(document, section):
        source = document.source(block.start, block.end)
        is_filler = block.kind is BlockKind.COMMENT or _PLACEHOLDER.fullmatch(source)
        if not is_filler or _CONTENTS_MARKER.match(source):
            return False
    return True


def _finding_of_empty(document: Document, section: Section) -> Finding:
    blocks = _blocks_under(document, section)
    placeholders = [
        block for block in blocks if _PLACEHOLDER.fullmatch(document.source(block.start, block.end))
    ]
    heading = _heading_span(document, section)
    if placeholders:
        slot = document.span(placeholders[0].start, placeholders[-1].end)
        slot_form = "{}\n"
    else:
        slot = Span(heading.end, heading.end)
        slot_form = "\n\n{}"
    filling = Change(slot, slot_form.format("Not applicable."))
    deletion = Change(document.span(section.start, section.end), "")
    fault = "holds only a comment or template text" if blocks else "is empty"
    return Finding(
        heading,
        f'"{section.heading}" {fault}',
        remedies=(filling, deletion),
        slot=slot,
        slot_form=slot_form,
    )


@dataclass(frozen=True)
class _Series:
    """Holds sibling sections whose numbers differ only in their last part, as 4.1 and 4.2 do."""

    parent: Section
    prefix: str
    """What the numbers share, such as "4.". It is empty for 1, 2 and 3."""
    members: list[tuple[int, Section]]
    """Each section, after the last part of its number."""

    @property
    def follows_parent(self) -> bool:
        """Return whether the numbers extend the parent's own."""
        return bool(self.prefix) and self.prefix == f"{self.parent.number}."

    @property
    def is_numbering(self) -> bool:
        """Return False for the versions, sizes and counts that start headings too.

        Numbering starts at 0 or 1, or follows its parent's.
        """
        if self.follows_parent:
            return True
        first_number, _ = self.members[0]
        if first_number > 1:
            return False
        if not self.prefix:
            return True
        sections = [self.parent, *(section for _, section in self.members)]
        return not any(_VERSION_LIST.search(section.heading) for section in sections)


def _numbering(prose: Prose) -> Iterator[Finding]:
    document = prose.document
    used = {section.number for section in document.sections if section.number}
    used = with_implied(used | prose.numbers_that_start_lines)
    # In plain text, what repeats a number is likelier an item of a list.
    may_repeat = document.read_as is Syntax.PLAIN
    for series in _series_in(document):
        if series.is_numbering:
            for section, fault in _faults_in(series, used, may_repeat=may_repeat):
                yield Finding(_heading_span(document, section), f'"{section.heading}" {fault}')


def _series_in(document: Document) -> Iterator[_Series]:
    groups: dict[tuple[int | None, str], list[tuple[int, Section]]] = defaultdict(list)
    for section in document.sections:
        if section.number and len(section.number) <= _LONGEST_SECTION_NUMBER:
            stem, dot, last = section.number.rpartition(".")
            if last.isdecimal():
                groups[section.parent, stem + dot].append((int(last), section))
    for (parent_index, prefix), members in groups.items():
        yield _Series(document.sections[parent_index or 0], prefix, members)


def _faults_in(
    series: _Series, used: Set[str], *, may_repeat: bool
) -> Iterator[tuple[Section, str]]:
    """Yield each section whose number repeats or skips, with the words that say so."""
    prefix = series.prefix
    first_number, first = series.members[0]
    if first_number > 1 and f"{prefix}1" not in used:
        yield first, f"has no {prefix}1 before it"
    seen = {first_number: first}
    for (previous, _), (number, section) in pairwise(series.members):
        starts_again = number == 1 and previous > 1
        if starts_again:
            seen.clear()
        expected = f"{prefix}{previous + 1}"
        if number in seen and not may_repeat:
            yield section, f'repeats the number of "{seen[number].heading}"'
        elif number > previous + 1 and expected not in used:
            yield section, f"follows {prefix}{previous}, and there is no {expected}"
        seen[number] = section


EMPTY_SECTIONS = DocumentCheck(
    title="Section with nothing in it",
    priority=Priority.MEDIUM,
    harm="A reader cannot tell whether there was nothing to say or it was forgotten.",
    find=_empty_sections,
    question="Is there something to say in this section?",
    options=('Write "Not applicable." in the section', "Delete the section"),
)
NUMBERING = DocumentCheck(
    title="Section number repeated or skipped",
    priority=Priority.LOW,
    harm="A reference by number is ambiguous, or a section has been lost.",
    find=_numbering,
    question=(
        "A section may be missing, and other documents may cite these numbers. Renumbering alone "
        "never counts as a proven fix, so renumber your own file if that is the answer, and "
        "dismiss or defer this point."
    ),
)
