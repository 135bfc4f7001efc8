"""Works out where in a Markdown spec a link such as `[text](#anchor)` leads."""

import re
from collections import Counter, defaultdict
from difflib import get_close_matches
from functools import cached_property
from urllib.parse import unquote

from drafthouse_tui.spec.document import Document, Section

LINK_LABEL = r"\[(?P<label>(?:[^\[\]]|\[[^\[\]]*\]){1,400})\]"
"""The words of an inline link, which may hold one level of brackets."""
LINK_TO_ANCHOR = LINK_LABEL + r"\(#(?P<anchor>(?:\\.|\([^()\s]*+\)|[^()\s\\]){1,2000}+)\)"
"""An inline link within a document."""

# An HTML element's id or name, an attribute such as {#intro}, one of MyST's labels, or a heading
# that is no section, since it is in HTML or within a quote or an admonition.
_EXPLICIT_ANCHOR = re.compile(
    r"""
      \b(?:id|name) \s*=\s* ["']? ([^\s"'>]+)
    | \{ (?: [^{}\n]{0,200}\s | : | /\* )? \\?\# ([^\s{}]{1,500})
    | \[\#([\w-]{1,200})\]$ | \$\$ [ ]* \( ([^()\n]{1,200}) \)
    | (?<=<h[1-6]>) (?= (.{1,500}?) </h[1-6]> )
    | <h[1-6][ ] (?= [^<>]{0,500}> (.{1,500}?) </h[1-6]> )
    | ^ [ \t>]++ \#{1,6} [ ] ([^{<\n]{1,500})
    | ^ [ \t>]*+ (?: \( ([^\n]{1,200}) \)= | :(?:name|label): [ ]+ (.{1,200}) )
    """,
    re.MULTILINE | re.VERBOSE,
)
_HEADING_ID = re.compile(r"\{#([^\s{}]+)\}")
# Line numbers, footnotes, routes, and the IDs of Google Docs, Word and Notion.
_GENERATED_ANCHOR = re.compile(
    r"L\d|(?:user-content-)?fn|footnote|[/!+]|\w*[=:]|h\.\w{8}|_(?:Toc|Ref|[a-z\d]{10,12}$)|[\da-f-]{32}"
)
# mkdocstrings and Sphinx make an anchor for each name that they document.
_GENERATES_ANCHORS = re.compile(r"^::: +\w+\.\w|\{auto\w+\}|\{eval-rst\}", re.MULTILINE)
# In MyST a label on any page of the site can be linked to, as if it were on this one.
_MYST = re.compile(r"^(?:\(\S+\)=$|[ \t]*(?:```+|:::+)\{[a-z])", re.MULTILINE)
# MkDocs gives each tab an anchor, which may have that of its section in front.
_TAB_TITLE = re.compile(r'^[ \t]*===[!+]{0,2} +"(.+)"', re.MULTILINE)
_NOT_IN_A_SLUG = re.compile(r"[^\w\- ]")
_BRACKET = re.compile(r"\\?([()])")
_TAG = re.compile(r"<[^<>]*>")
_PUNCTUATION = re.compile(r"[\W_]")
_DIGIT = re.compile(r"\d")
_LINES_FROM_ANCHOR_TO_HEADING = 2
_LIKENESS_OF_A_MISSPELLING = 0.75


def loose(anchor: str) -> str:
    """Return only an anchor's letters and digits, in lower case.

    Sites make anchors differently, and a link that works on any of them is not broken.
    """
    return _PUNCTUATION.sub("", unquote(anchor).casefold().removeprefix("user-content-"))


class Anchors:
    """Knows every anchor of one spec, and the section that each leads to."""

    def __init__(self, document: Document) -> None:
        self.slugs: dict[Section, str] = {}
        """The anchor to write in a new link to each section."""
        self._sections: dict[str, Section] = {}
        self._nearest: dict[str, str | None] = {}
        seen: Counter[str] = Counter()
        for section in document.sections[1:]:
            slug = _NOT_IN_A_SLUG.sub("", section.heading.lower()).replace(" ", "-")
            unique_slug = f"{slug}-{seen[slug]}" if seen[slug] else slug
            seen[slug] += 1
            self._sections[unique_slug] = section
            own_id = _HEADING_ID.search(document.lines[section.start])
            self.slugs[section] = _BRACKET.sub(r"\\\1", own_id[1]) if own_id else unique_slug
        for section, slug in self.slugs.items():
            first_line = max(0, section.start - _LINES_FROM_ANCHOR_TO_HEADING)
            explicit = _explicit_anchors(document.source(first_line, section.body_start))
            for name in (loose(slug), *explicit, loose(section.title)):
                self._sections.setdefault(name, section)
        self._elsewhere = {*_explicit_anchors(document.text), "top", ""}
        self._tabs = tuple(filter(None, map(loose, _TAB_TITLE.findall(document.text))))
        self._is_myst = bool(_MYST.search(document.text))
        self._may_have_any = bool(_GENERATES_ANCHORS.search(document.text))

    def section(self, anchor: str) -> Section | None:
        """Return the section whose heading the anchor leads to."""
        return self._sections.get(anchor) or self._sections.get(loose(anchor))

    def is_dead(self, anchor: str) -> bool:
        """Return whether a link to this anchor surely leads nowhere."""
        if self._may_have_any or _GENERATED_ANCHOR.match(anchor) or self.section(anchor):
            return False
        if loose(anchor) in self._elsewhere or loose(anchor).endswith(self._tabs):
            return False
        return not self._is_myst or self.nearest(anchor) is not None

    def nearest(self, anchor: str) -> str | None:
        """Return the heading's anchor that this one may be a misspelling of."""
        if anchor not in self._nearest:
            # "#phase-3" is no misspelling of "#phase-2".
            slugs = self._slugs_by_digits.get(_digits_of(anchor), [])
            close = get_close_matches(anchor, slugs, n=1, cutoff=_LIKENESS_OF_A_MISSPELLING)
            self._nearest[anchor] = close[0] if close else None
        return self._nearest[anchor]

    @cached_property
    def _slugs_by_digits(self) -> dict[str, list[str]]:
        groups = defaultdict(list)
        for slug in self.slugs.values():
            groups[_digits_of(slug)].append(slug)
        return groups


def _digits_of(anchor: str) -> str:
    return "".join(_DIGIT.findall(anchor))


def _explicit_anchors(text: str) -> list[str]:
    return [loose(_TAG.sub("", "".join(names))) for names in _EXPLICIT_ANCHOR.findall(text)]
