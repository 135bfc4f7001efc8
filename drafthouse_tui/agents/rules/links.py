"""Checks that the links and section numbers within a spec lead somewhere."""

import re
from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import PurePosixPath

from drafthouse_tui.agents.rules.anchors import Anchors, loose
from drafthouse_tui.agents.rules.contents import table_of_contents
from drafthouse_tui.agents.rules.findings import Change, DocumentCheck, Finding
from drafthouse_tui.agents.rules.masks import HIDDEN
from drafthouse_tui.agents.rules.prose import DOCUMENT_PATH, Prose, span_of
from drafthouse_tui.debate.vocabulary import Priority
from drafthouse_tui.spec.blocks import Syntax
from drafthouse_tui.spec.document import Document, Span
from drafthouse_tui.spec.parsing.numbers import in_figures, with_implied
from drafthouse_tui.spec.reading.nodes import Link
from drafthouse_tui.text import one_line

# Markdown. In these patterns "\0" is a character that `Prose` has blanked out.

_REFERENCE_LINK = re.compile(
    r"(?<![\w\]\\)!\0])\[(?P<label>[^\[\]]{2,200})\]\[(?P<reference>[^\[\]^\0]{2,200})\](?![\[(])"
)
_TWO_LETTERS = re.compile(r"[^\W\d]{2}")
_USUAL_REFERENCE = re.compile(r"[#a-z\d._-]+")
# A page with such a label is one of MkDocs, which finds names in code on any page of any site.
_NAME_IN_CODE = re.compile(r"\]\[[A-Za-z_]\w*+(?:\.[A-Za-z_]\w*+)++\]")

# reStructuredText

_RST_TARGET = re.compile(
    r"""
    \.\.[ ]_ (?!`) ([^\n]{1,500}?) :(?:\s|$)     # .. _name:
    | _`([^`]+)`                                 # _`name`
    | `([^`<]++)<[^>]{1,2000}+>`_                # `name <address>`_
    | (?::name:|contents::)[ ](.+)               # a directive
    | \.\.[ ]\[\#?([^\]\n]{1,200})\]              # a footnote or a citation
    """,
    re.MULTILINE | re.VERBOSE,
)

# Section numbers

_SECTION_REFERENCE = re.compile(
    r"(?<!§)(?:§\s?|\b[Ss]ection\s)(?P<number>\d{1,2}(?:\.\d+)*)(?!\w|\.\w)"
)
_NUMBERED_CLAUSE = re.compile(r"^(?:[^\S\n]|[>*_-])*+§?(\d+(?:\.\d+)+)", re.MULTILINE)
# Anything near a section number that suggests it belongs to another document.
_OTHER_DOCUMENT = re.compile(
    r"""
    \b[A-Z]{2,} | \[ | \0                                   # an acronym, a link or code
    | \b(?:of|in|from)\s+(?!this\b)(?:the\s+)?[A-Z]
    | \b(?:its|their|Act|[Ss]tandard|[Ll]icen[cs]e)\b
    | \d\s+(?:of|in)\s+(?!this\b)
    | \b(?!See|In|Per|Also|And|But|As|From|Under)
      [A-Z][\w.-]{1,100}+,?\s+(?:§|[Ss]ection)              # a name, just before the number
    | \b(?:spec|specification|paper|book|manual|guide|contract|policy)(?:'s)?,?\s+
      \(?(?:§|[Ss]ection)
    """,
    re.VERBOSE,
)
# As in "Section 4.4. of the protocol", where the stop ends no sentence.
_GOES_ON_AFTER_STOP = re.compile(r"\.\s+(?:of|in)\s")
_WORD = re.compile(r"[\w-]+")
_POINTS_THE_READER = re.compile(r"\b(?:[Ss]ee(?: also)?|[Ii]n|[Pp]er)\s+$")
_OPENS_AN_ASIDE = re.compile(r" ?\((?:see |cf\. )?$")


def _dead_references(prose: Prose) -> list[Finding]:
    found = list(_dead_section_numbers(prose))
    if prose.is_markdown and not prose.includes_other_text:
        anchors = Anchors(prose.document)
        found += _dead_anchors(prose, anchors)
        found += _undefined_labels(prose, anchors)
    elif prose.document.read_as is Syntax.RST and not prose.includes_other_text:
        found += _dead_rst_links(prose)
    return sorted(found, key=lambda finding: finding.span)


def _dead_link(prose: Prose, link: Link, problem: str, nearest: str | None = None) -> Finding:
    """Report a link. Repointing it changes its address alone, and leaves any title as it is."""
    repointed = Change(link.address_span, f"#{nearest}") if link.address_span and nearest else None
    unlinked = Change(link.span, prose.source(link.label))
    return Finding(link.span, problem, remedies=(repointed, unlinked), slot=link.span)


def _dead_anchors(prose: Prose, anchors: Anchors) -> Iterator[Finding]:
    contents = table_of_contents(prose)
    for link in prose.links:
        anchor = link.address.removeprefix("#")
        if link.is_image or anchor == link.address or not anchors.is_dead(anchor):
            continue
        # The table of contents has a check of its own.
        if contents and prose.document.line_at(link.span.start) in contents.lines:
            continue
        problem = f"no heading has the anchor #{one_line(anchor)}"
        nearest = anchors.nearest(anchor) if link.address_span else None
        if nearest:
            problem += f" (the nearest is #{nearest})"
        yield _dead_link(prose, link, problem, nearest)


def _undefined_labels(prose: Prose, anchors: Anchors) -> Iterator[Finding]:
    if _NAME_IN_CODE.search(prose.text):
        return
    labels = {label for label, _ in prose.document.definitions}
    for match in _REFERENCE_LINK.finditer(prose.text):
        reference = match["reference"]
        is_defined = not labels.isdisjoint(map(_label_key, (reference, match["label"])))
        # MkDocs takes a heading's anchor for a label, and a name in code for its own.
        is_anchor = not reference.startswith("#") and anchors.section(reference)
        is_own_name = loose(prose.source(span_of(match, "label"))) == loose(reference)
        is_found = is_defined or is_anchor or (is_own_name and HIDDEN in match["label"])
        if not is_found and _reads_as_link(match):
            link = Link(span_of(match), span_of(match, "label"), reference)
            yield _dead_link(
                prose, link, f"the link label [{one_line(reference)}] is never defined"
            )


def _reads_as_link(link: re.Match[str]) -> bool:
    """Return whether two bracketed texts were meant as a link.

    "[row][column]", "[a-z][0-9]", "[sig-node][Serial]" and "[source node][target node]" were not.
    """
    label = link["label"]
    reference = link["reference"]
    has_words = _TWO_LETTERS.search(label) and _TWO_LETTERS.search(reference)
    if not (has_words or reference.isdigit()):
        return False
    is_a_phrase = " " in label or HIDDEN in label
    return is_a_phrase and bool(_USUAL_REFERENCE.fullmatch(reference))


def _label_key(label: str) -> str:
    """Return a label as the Markdown parser spells it in `Document.definitions`."""
    return " ".join(label.split()).lower().upper()


def _dead_rst_links(prose: Prose) -> Iterator[Finding]:
    document = prose.document
    known = {loose("".join(groups)) for groups in _RST_TARGET.findall(document.text)}
    known |= {loose(section.heading) for section in document.sections}
    for link in prose.links:
        if not link.is_image and loose(link.address) not in known:
            label = one_line(prose.source(link.label))
            yield _dead_link(prose, link, f'no heading or target is called "{label}"')


def _dead_section_numbers(prose: Prose) -> Iterator[Finding]:
    numbers = set(filter(None, prose.document.outline.numbers))
    if len(numbers) < 2:
        return
    # Numbered clauses are cited in the same way as headings.
    numbers.update([in_figures(number) for number in numbers])
    numbers.update(_NUMBERED_CLAUSE.findall(prose.text))
    numbers.update(prose.numbers_that_start_lines)
    numbers = with_implied(numbers)
    list_items = _numbered_list_items(prose.document)

    @cache
    def first_hint_of_other_document(block: Span) -> int:
        hint = _OTHER_DOCUMENT.search(prose.text, block.start, block.end)
        return hint.start() if hint else block.end

    neighbours = _Neighbours(prose)
    for match in prose.matches(_SECTION_REFERENCE):
        number = match["number"]
        reference = span_of(match)
        if number in numbers or prose.in_heading(reference.start):
            continue
        section_number, _, item = number.rpartition(".")
        if (section_number, item.lstrip("0")) in list_items:
            continue
        if prose.whole.is_joined and neighbours.may_be_meant(number, reference):
            continue
        sentence = prose.sentence_at(reference)
        lead = prose.text[sentence.start : reference.start]
        if match[0].startswith("§"):
            context_start = sentence.start
        elif _POINTS_THE_READER.search(lead):
            # The bare word is used loosely, often of a document named earlier in the paragraph.
            context_start = first_hint_of_other_document(prose.block_at(reference.start))
        else:
            continue
        goes_on = _GOES_ON_AFTER_STOP.match(prose.text, reference.end)
        if not (goes_on or _OTHER_DOCUMENT.search(prose.text, context_start, sentence.end)):
            problem = f"there is no section {number}, in {prose.excerpt(sentence)}"
            deletion = _deletion_of_aside(prose, reference, lead)
            yield Finding(reference, problem, remedies=(None, deletion), slot=reference)


class _Neighbours:
    """Tells whether a section number in one of several documents may be another's."""

    def __init__(self, prose: Prose) -> None:
        self._prose = prose
        self._names_a_file = cache(self._has_path)

    def may_be_meant(self, number: str, reference: Span) -> bool:
        """Return whether another has that section, or a document is named near the reference."""
        prose = self._prose
        if number in self._numbers or self._names_a_file(prose.block_at(reference.start)):
            return True
        words = _WORD.findall(prose.source(prose.sentence_at(reference)).lower())
        return not self._stems.isdisjoint(words)

    def _has_path(self, block: Span) -> bool:
        return bool(DOCUMENT_PATH.search(self._prose.source(block)))

    @cached_property
    def _numbers(self) -> set[str | None]:
        return set(self._prose.whole.outline.numbers)

    @cached_property
    def _stems(self) -> set[str]:
        """Return the words that the others go by, as in "the plan's §3"."""
        others = [
            file for file in self._prose.whole.files if file.document is not self._prose.document
        ]
        return {PurePosixPath(file.name).stem.lower() for file in others}


def _numbered_list_items(document: Document) -> set[tuple[str, str]]:
    """Return each list item's section number and own number, since "§4.2" may cite item 2 of §4.

    Its own number is text with no leading zeros, since a cited one may be too long for `int`.
    """
    items = set()
    for section in document.sections:
        for block in document.blocks_in(section.start, section.own_end):
            if section.number and block.ordinal is not None:
                items.add((section.number, str(block.ordinal).lstrip("0")))
    return items


def _deletion_of_aside(prose: Prose, reference: Span, lead: str) -> Change | None:
    """Return the deletion of "(see §9)". Anywhere else, the sentence needs its reference."""
    opening = _OPENS_AN_ASIDE.search(lead)
    if opening is None or not prose.text.startswith(")", reference.end):
        return None
    return Change(Span(reference.start - len(opening[0]), reference.end + len(")")), "")


DEAD_REFERENCES = DocumentCheck(
    title="Reference to nowhere",
    priority=Priority.MEDIUM,
    harm=(
        "A reader who follows it finds nothing, and what it pointed to may never have been written."
    ),
    find=_dead_references,
    question="Where was it meant to lead?",
    options=(
        "Point the link at the nearest heading",
        "Remove the reference (a link keeps its words)",
    ),
)
