"""Checks that the links and section numbers within a spec lead somewhere."""

import re
from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import PurePosixPath

from drafthouse_tui.agents.rules.anchors import LINK_TO_ANCHOR, Anchors, loose
from drafthouse_tui.agents.rules.contents import table_of_contents
from drafthouse_tui.agents.rules.findings import Change, DocumentCheck, Finding
from drafthouse_tui.agents.rules.prose import DOCUMENT_PATH, HIDDEN, Prose, span_of
from drafthouse_tui.debate.vocabulary import Priority
from drafthouse_tui.spec.blocks import Syntax
from drafthouse_tui.spec.document import Document, Span
from drafthouse_tui.text import one_line

# Markdown. In these patterns "\0" is a character that `Prose` has blanked out.

_INLINE_LINK = re.compile(rf"(?<![!\\]){LINK_TO_ANCHOR}")
_REFERENCE_LINK = re.compile(
    r"(?<![\w\]\\)!\0])\[(?P<label>[^\[\]]{2,200})\]\[(?P<reference>[^\[\]^\0]{2,200})\](?![\[(])"
)
_ANCHOR_DEFINITION = re.compile(r"^ {0,3}\[([^\]\n]+)\]:[ \t]*#(\S+)", re.MULTILINE)
_TWO_LETTERS = re.compile(r"[^\W\d]{2}")
_USUAL_REFERENCE = re.compile(r"[#a-z\d._-]+")

# reStructuredText

_RST_LINK = re.compile(r"(?<![`\w])`(?P<label>[^`<>]+)`_(?![\w_])")
_RST_TARGET = re.compile(
    r"""
    ^[^\S\n]*\.\.[ ]_`?([^\n]+?)`?:(?:\s|$)      # .. _name:
    | _`([^`]+)`                                 # _`name`
    | `([^`<]++)<[^>]{1,2000}+>`_                # `name <address>`_
    """,
    re.MULTILINE | re.VERBOSE,
)

# Section numbers

_SECTION_REFERENCE = re.compile(
    r"(?<!§)(?:§\s?|\b[Ss]ection\s)(?P<number>\d{1,2}(?:\.\d+)*)(?!\w|\.\w)"
)
_NUMBERED_CLAUSE = re.compile(r"^(?:[^\S\n]|[>*_-])*+§?(\d+(?:\.\d+)+)", re.MULTILINE)
_LEVELS_IMPLIED = 3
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
_WORD = re.compile(r"[\w-]+")
_POINTS_THE_READER = re.compile(r"\b(?:[Ss]ee(?: also)?|[Ii]n|[Pp]er)\s+$")
_OPENS_AN_ASIDE = re.compile(r" ?\((?:see |cf\. )?$")


def _dead_references(prose: Prose) -> list[Finding]:
    found = list(_dead_section_numbers(prose))
    if prose.is_markdown:
        anchors = Anchors(prose.document)
        found += _dead_inline_links(prose, anchors)
        found += _dead_reference_links(prose, anchors)
    elif prose.document.syntax is Syntax.RST:
        found += _dead_rst_links(prose)
    return sorted(found, key=lambda finding: finding.span)


def _dead_link(
    prose: Prose, link: re.Match[str], problem: str, nearest_anchor: str | None = None
) -> Finding:
    span = span_of(link)
    label = prose.source(span_of(link, "label"))
    repointed = Change(span, f"[{label}](#{nearest_anchor})") if nearest_anchor else None
    unlinked = Change(span, label)
    return Finding(span, problem, remedies=(repointed, unlinked), slot=span)


def _dead_inline_links(prose: Prose, anchors: Anchors) -> Iterator[Finding]:
    contents = table_of_contents(prose)
    for link in _INLINE_LINK.finditer(prose.markup):
        anchor = link["anchor"]
        # The table of contents has a check of its own.
        in_contents = contents and prose.document.line_at(link.start()) in contents.lines
        if in_contents or not anchors.is_dead(anchor):
            continue
        problem = f"no heading has the anchor #{anchor}"
        nearest = anchors.nearest(anchor)
        if nearest:
            problem += f" (the nearest is #{nearest})"
        yield _dead_link(prose, link, problem, nearest)


def _dead_reference_links(prose: Prose, anchors: Anchors) -> Iterator[Finding]:
    dead_anchors = {
        _label_key(label): anchor
        for label, anchor in _ANCHOR_DEFINITION.findall(prose.markup)
        if anchors.is_dead(anchor)
    }
    for link in _REFERENCE_LINK.finditer(prose.text):
        reference = link["reference"]
        key = _label_key(reference)
        if key in dead_anchors:
            yield _dead_link(prose, link, f"no heading has the anchor #{dead_anchors[key]}")
        elif key not in prose.document.link_labels and _reads_as_link(prose.document, link):
            problem = f"the link label [{one_line(reference)}] is never defined"
            yield _dead_link(prose, link, problem)


def _reads_as_link(document: Document, link: re.Match[str]) -> bool:
    """Return whether two bracketed texts were meant as a link.

    "[row][column]", "[a-z][0-9]", "[sig-node][Serial]" and "[source node][target node]" were not.
    """
    label = link["label"]
    reference = link["reference"]
    has_words = _TWO_LETTERS.search(label) and _TWO_LETTERS.search(reference)
    if not (has_words or reference.isdigit()):
        return False
    is_a_phrase = " " in label or HIDDEN in label
    if not (is_a_phrase and _USUAL_REFERENCE.fullmatch(reference)):
        return False
    return _label_key(label) not in document.link_labels


def _label_key(label: str) -> str:
    """Return a label as the Markdown parser spells it in `Document.link_labels`."""
    return " ".join(label.split()).lower().upper()


def _dead_rst_links(prose: Prose) -> Iterator[Finding]:
    document = prose.document
    if ".. include::" in document.text:
        # The included file may define any target.
        return
    known = {loose("".join(groups)) for groups in _RST_TARGET.findall(document.text)}
    known |= {loose(section.heading) for section in document.sections}
    for link in _RST_LINK.finditer(document.text):
        # A link's own backticks are blanked out like code, so only its underscore shows in prose.
        in_prose = prose.markup[link.end() - 1] == "_"
        label = link["label"]
        if in_prose and loose(label) not in known:
            yield _dead_link(prose, link, f'no heading or target is called "{one_line(label)}"')


def _dead_section_numbers(prose: Prose) -> Iterator[Finding]:
    numbers = {section.number for section in prose.document.sections if section.number}
    if len(numbers) < 2:
        return
    # Numbered clauses are cited in the same way as headings, and "4" exists if "4.1" does.
    numbers.update(_NUMBERED_CLAUSE.findall(prose.text))
    for number in list(numbers):
        numbers.update(number.rsplit(".", levels)[0] for levels in range(1, _LEVELS_IMPLIED + 1))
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
        if not _OTHER_DOCUMENT.search(prose.text, context_start, sentence.end):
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
