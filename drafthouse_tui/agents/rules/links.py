"""Checks on references within the spec: links, section numbers, and the table of contents."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from urllib.parse import unquote

from drafthouse_tui.agents.rules.findings import Change, Check, Finding
from drafthouse_tui.agents.rules.prose import Prose
from drafthouse_tui.debate.vocabulary import Priority
from drafthouse_tui.spec.blocks import Syntax
from drafthouse_tui.spec.document import Document, Section, Span, split_number
from drafthouse_tui.text import one_line

_LABEL = r"(?:[^\[\]]|\[[^\[\]]*\]){1,400}"
_INLINE_LINK = re.compile(rf"(?<![!\\])\[({_LABEL})\]\(#([^)\s]+)\)")
_REFERENCE_LINK = re.compile(
    r"(?<![\w\]\\)!\0])\[([^\[\]]{2,200})\]\[([^\[\]^\0]{2,200})\](?![\[(])"
)
_ANCHOR_DEFINITION = re.compile(r"^ {0,3}\[([^\]\n]+)\]:[ \t]*#(\S+)", re.MULTILINE)
_EXPLICIT_ANCHOR = re.compile(r"""\b(?:id|name)\s*=\s*["']?([^\s"'>]+)|\{:?\s*#([\w:.-]+)""")
_RST_LINK = re.compile(r"(?<![`\w])`([^`<>]+)`_(?![\w_])")
_SECTION_REFERENCE = re.compile(r"(?<!§)(?:§\s?|\b[Ss]ection\s)(\d{1,2}(?:\.\d+)*)(?!\w|\.\w)")
# Anything near a section number that suggests it belongs to another document.
_OTHER_DOCUMENT = re.compile(
    r"\b[A-Z]{2,}|\[|\0|\b(?:of|in|from)\s+(?!this\b)(?:the\s+)?[A-Z]|\b(?:its|their|Act|[Ss]tandard|[Ll]icen[cs]e)\b"
    r"|\d\s+(?:of|in)\s+(?!this\b)|\b(?!See|In|Per|Also|And|But|As|From|Under)[A-Z][\w.-]+,?\s+(?:§|[Ss]ection)"
    r"|\b(?:spec|specification|paper|book|manual|guide|contract|policy)(?:'s)?,?\s+\(?(?:§|[Ss]ection)"
)
_CONTENTS_ENTRY = re.compile(
    rf"(?P<indent>[ \t]*)(?P<bullet>[-*+]|\d+\.)[ \t]+\[(?P<label>{_LABEL})\]\(#(?P<anchor>[^)\s]+)\)\s*"
)
_CONTENTS_TITLE = re.compile(r"\b(?:contents|toc)\b", re.IGNORECASE)


def _loose(anchor: str) -> str:
    """Sites make anchors differently. A link that works on any of them is not broken."""
    return re.sub(r"[\W_]", "", unquote(anchor).casefold().removeprefix("user-content-"))


class _Anchors:
    def __init__(self, document: Document) -> None:
        self.slugs: dict[Section, str] = {}
        self._sections: dict[str, Section] = {}
        seen: Counter[str] = Counter()
        for section in document.sections[1:]:
            slug = re.sub(r"[^\w\- ]", "", section.heading.lower()).replace(" ", "-")
            self.slugs[section] = f"{slug}-{seen[slug]}" if seen[slug] else slug
            seen[slug] += 1
            self._sections[self.slugs[section]] = section
            if own_id := re.search(r"\{#([\w:.-]+)\}", document.lines[section.start]):
                self.slugs[section] = own_id[1]
        for section, slug in self.slugs.items():
            own = _explicit_anchors(document.source(max(0, section.start - 2), section.body_start))
            for name in (_loose(slug), *own, _loose(section.title)):
                self._sections.setdefault(name, section)
        self._elsewhere = {*_explicit_anchors(document.text), "top", ""}

    def section(self, anchor: str) -> Section | None:
        return self._sections.get(anchor) or self._sections.get(_loose(anchor))

    def is_dead(self, anchor: str) -> bool:
        generated = re.match(r"L\d|fn|footnote|/", anchor)
        return not (generated or self.section(anchor) or _loose(anchor) in self._elsewhere)


def _explicit_anchors(text: str) -> list[str]:
    return [_loose(html or attribute) for html, attribute in _EXPLICIT_ANCHOR.findall(text)]


@dataclass(frozen=True)
class _Contents:
    start: int
    entries: list[re.Match[str]]

    @property
    def end(self) -> int:
        return self.start + len(self.entries)


def _table_of_contents(prose: Prose) -> _Contents | None:
    """The first unbroken list of links to headings that is labelled as the contents."""
    document = prose.document
    entries = list[re.Match[str]]()
    lines = prose.markup.split("\n") if prose.is_markdown else []
    for number, line in enumerate([*lines, ""]):
        if entry := _CONTENTS_ENTRY.fullmatch(line):
            entries.append(entry)
        elif entries:
            start = number - len(entries)
            label = document.source(max(0, start - 3), start)
            goes_on = any(_CONTENTS_ENTRY.match(later) for later in lines[number : number + 3])
            if len(entries) > 1 and _CONTENTS_TITLE.search(label):
                return None if goes_on else _Contents(start, entries)
            entries = []
    return None


def _stale_contents(prose: Prose) -> Iterator[Finding]:
    document = prose.document
    contents = _table_of_contents(prose)
    if contents is None:
        return
    anchors = _Anchors(document)
    listed = {
        section: entry
        for entry in contents.entries
        if (section := anchors.section(entry["anchor"]))
    }
    style = {section.level: entry for section, entry in reversed(listed.items())}
    problems = []
    rows = list[tuple[Section | None, str]]()
    for line, entry in enumerate(contents.entries, contents.start):
        if anchors.is_dead(entry["anchor"]):
            problems.append(f"it links to #{entry['anchor']}, which is no heading")
        else:
            rows.append(
                (anchors.section(entry["anchor"]), document.lines[line].rstrip("\n") + "\n")
            )
    for section in document.sections[1:]:
        left_out = (
            "omit"
            in document.source(max(0, section.start - 1), section.body_start).partition("<!--")[2]
        )
        if (
            section.start >= contents.end
            and section.level in style
            and section not in listed
            and not left_out
        ):
            problems.append(f'it leaves out "{section.heading}"')
            like = style[section.level]
            drops_numbers = not split_number(like["label"])[0] and any(
                s.number for s, e in listed.items() if e is like
            )
            label = re.sub(
                r"[\[\]]", r"\\\g<0>", section.title if drops_numbers else section.heading
            )
            at = next(
                (n for n, (other, _) in enumerate(rows) if other and other.start > section.start),
                len(rows),
            )
            rows.insert(
                at,
                (
                    section,
                    f"{like['indent']}{like['bullet']} [{label}](#{anchors.slugs[section]})\n",
                ),
            )
    if problems and listed:
        whole = document.span(contents.start, contents.end)
        first = document.span(contents.start, contents.start + 1)
        rebuilt = Change(whole, "".join(_renumbered([row for _, row in rows])))
        yield Finding(Span(first.start, first.end - 1), "; ".join(problems), (rebuilt,))


def _renumbered(rows: list[str]) -> Iterator[str]:
    counts: dict[int, int] = {}
    for row in rows:
        indent = len(row) - len(row.lstrip())
        counts = {depth: n for depth, n in counts.items() if depth < indent} | {
            indent: counts.get(indent, 0) + 1
        }
        yield re.sub(r"^(\s*)\d+\.", rf"\g<1>{counts[indent]}.", row)


def _dead_references(prose: Prose) -> list[Finding]:
    found = list(_dead_section_numbers(prose))
    if prose.is_markdown:
        found += _dead_markdown_links(prose)
    elif prose.document.syntax is Syntax.RST:
        found += _dead_rst_links(prose)
    return sorted(found, key=lambda finding: finding.span)


def _dead_markdown_links(prose: Prose) -> Iterator[Finding]:
    document = prose.document
    contents = _table_of_contents(prose)
    anchors = _Anchors(document)
    for link in _INLINE_LINK.finditer(prose.markup):
        in_contents = contents and contents.start <= document.line_at(link.start()) < contents.end
        if anchors.is_dead(link[2]) and not in_contents:
            label = prose.source(Span(*link.span(1)))
            nearest = get_close_matches(link[2], _with_the_same_digits(link[2], anchors), 1, 0.75)
            hint = f" (the nearest is #{nearest[0]})" if nearest else ""
            repointed = f"[{label}](#{nearest[0]})" if nearest else None
            yield _dead(link, f"no heading has the anchor #{link[2]}{hint}", repointed, label)
    dead_labels = {
        _key(d[1]): d[2] for d in _ANCHOR_DEFINITION.finditer(prose.markup) if anchors.is_dead(d[2])
    }
    for link in _REFERENCE_LINK.finditer(prose.text):
        label = prose.source(Span(*link.span(1)))
        key = _key(link[2])
        if key in dead_labels:
            yield _dead(link, f"no heading has the anchor #{dead_labels[key]}", None, label)
        elif key not in document.link_labels and _reads_as_link(document, link):
            yield _dead(link, f"the link label [{one_line(link[2])}] is never defined", None, label)


def _with_the_same_digits(anchor: str, anchors: _Anchors) -> list[str]:
    """#phase-3 is no misspelling of #phase-2."""
    return [
        slug
        for slug in anchors.slugs.values()
        if re.findall(r"\d", slug) == re.findall(r"\d", anchor)
    ]


def _reads_as_link(document: Document, link: re.Match[str]) -> bool:
    """Not "[row][column]", "[a-z][0-9]" "[sig-node][Serial]" or "[source node][target node]"."""
    words = all(re.search(r"[^\W\d]{2}", part) for part in link.groups()) or link[2].isdigit()
    in_style = (" " in link[1] or "\0" in link[1]) and bool(re.fullmatch(r"[#a-z\d._-]+", link[2]))
    return words and in_style and _key(link[1]) not in document.link_labels


def _key(label: str) -> str:
    return " ".join(label.split()).lower().upper()


def _dead_rst_links(prose: Prose) -> Iterator[Finding]:
    document = prose.document
    if ".. include::" in document.text:
        return
    targets = re.findall(
        r"^\s*\.\. _`?([^\n]+?)`?:(?:\s|$)|_`([^`]+)`|`([^`<]+?)\s*<[^>]+>`_", document.text, re.M
    )
    known = {_loose("".join(target)) for target in targets} | {
        _loose(s.heading) for s in document.sections
    }
    for link in _RST_LINK.finditer(document.text):
        in_prose = prose.markup[link.end() - 1] == "_"
        if in_prose and _loose(link[1]) not in known:
            yield _dead(
                link, f'no heading or target is called "{one_line(link[1])}"', None, link[1]
            )


def _dead_section_numbers(prose: Prose) -> Iterator[Finding]:
    numbers = {section.number for section in prose.document.sections if section.number}
    if len(numbers) < 2:
        return
    # Numbered clauses are cited in the same way as headings, and "4" exists if "4.1" does.
    numbers |= set(re.findall(r"^[\s>*_-]*§?(\d+(?:\.\d+)+)", prose.text, re.MULTILINE))
    numbers |= {number.rsplit(".", depth)[0] for number in numbers for depth in range(1, 4)}
    for match in prose.matches(_SECTION_REFERENCE):
        if match[1] in numbers or _is_list_item_of_section(prose.document, match[1]):
            continue
        sentence = prose.sentence_at(Span(*match.span()))
        span = Span(*match.span())
        lead = prose.text[sentence.start : match.start()]
        # The bare word is used loosely, often of a document that was named earlier in the paragraph.
        in_words = not match[0].startswith("§")
        context = Span(prose.block_at(span.start).start, sentence.end) if in_words else sentence
        pointed_at = not in_words or re.search(r"\b(?:[Ss]ee(?: also)?|[Ii]n|[Pp]er)\s+$", lead)
        if (
            not pointed_at
            or _OTHER_DOCUMENT.search(prose.text, *context)
            or prose.in_heading(span.start)
        ):
            continue
        aside = (
            re.search(r" ?\((?:see |cf\. )?$", lead)
            if prose.text.startswith(")", span.end)
            else None
        )
        removal = Change(Span(span.start - len(aside[0]), span.end + 1), "") if aside else None
        problem = f'there is no section {match[1]}, in "{one_line(prose.source(sentence), 100)}"'
        yield Finding(span, problem, (None, removal), slot=span)


def _is_list_item_of_section(document: Document, number: str) -> bool:
    parent, _, item = number.rpartition(".")
    holders = [section for section in document.sections if section.number == parent]
    return any(
        b.ordinal == int(item) for s in holders for b in document.blocks_in(s.start, s.own_end)
    )


def _dead(link: re.Match[str], problem: str, repointed: str | None, unlinked: str) -> Finding:
    span = Span(*link.span())
    return Finding(
        span,
        problem,
        (Change(span, repointed) if repointed else None, Change(span, unlinked)),
        slot=span,
    )


DEAD_REFERENCES = Check(
    "Reference to nowhere",
    Priority.MEDIUM,
    "A reader who follows it finds nothing, and what it pointed to may never have been written.",
    _dead_references,
    question="Only the author knows where it was meant to lead.",
    options=(
        "Point the link at the nearest heading",
        "Remove the reference (a link keeps its words)",
    ),
)
STALE_CONTENTS = Check(
    "Table of contents out of date",
    Priority.MEDIUM,
    "A reader who goes by it misses sections, or looks for ones that are gone.",
    _stale_contents,
)
