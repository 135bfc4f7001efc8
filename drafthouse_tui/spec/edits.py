"""Find-and-replace edits that match once or not at all."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from drafthouse_tui.spec.blocks import BlockKind
from drafthouse_tui.spec.document import Document, Span, read_document
from drafthouse_tui.spec.locations import locate, name_of
from drafthouse_tui.spec.splices import Splice, splices_between
from drafthouse_tui.spec.text import one_line

_CONTEXT = 60


@dataclass(frozen=True)
class Edit:
    find: str
    replace: str


@dataclass(frozen=True)
class AppliedEdit:
    """An edit as it landed. The text on each side tells whether a later edit puts the old words back."""

    old: str
    new: str
    section: str
    line: int
    """Counted from 1, in the text as it was just before this edit."""
    offset: int
    """Of `old`, in characters, in that same text."""
    text_before: str
    text_after: str


class EditError(Exception):
    """Worded for the agent that has to mend the edit."""


def apply_edits(
    document: Document, edits: Sequence[Edit], locations: Sequence[str] = ()
) -> tuple[Document, tuple[AppliedEdit, ...]]:
    """Apply all of the edits in order, or raise. Each is looked for in `locations` first."""
    applied = []
    for number, edit in enumerate(edits, 1):
        try:
            (start, end), new = _place(document, edit, locations)
        except EditError as error:
            raise EditError(f'edit {number} ("{one_line(edit.find, 60)}"): {error}') from None
        applied.append(_landed(document, Splice(start, end, new)))
        document = read_document(replayed(document.text, applied[-1:]), document.syntax)
    return document, tuple(applied)


def edits_between(before: Document, after: str) -> tuple[AppliedEdit, ...]:
    """Edits that would turn one text into the other, for a change that was not made by finding and replacing."""
    edits, characters, lines = [], 0, 0
    for splice in splices_between(before.text, after):
        edit = _landed(before, splice)
        edits.append(replace(edit, offset=edit.offset + characters, line=edit.line + lines))
        characters += len(edit.new) - len(edit.old)
        lines += edit.new.count("\n") - edit.old.count("\n")
    return tuple(edits)


def replayed(text: str, edits: Iterable[AppliedEdit]) -> str:
    for edit in edits:
        text = text[: edit.offset] + edit.new + text[edit.offset + len(edit.old) :]
    return text


def _landed(document: Document, splice: Splice) -> AppliedEdit:
    (start, end, new), text, line = splice, document.text, document.line_at(splice.start)
    before, after = text[max(0, start - _CONTEXT) : start], text[end : end + _CONTEXT]
    return AppliedEdit(
        text[start:end], new, name_of(document, document.section_at(line)), line + 1, start, before, after
    )


def _place(document: Document, edit: Edit, locations: Sequence[str]) -> tuple[Span, str]:
    if not edit.find.strip():
        raise EditError("the text to find is empty. To insert, find the words next to the place and repeat them")
    cited = [document.span(s.start, s.end) for location in locations for s in locate(document, location)]
    exact = re.compile(re.escape(edit.find))
    rewrapped = re.compile(r"\s+".join(map(re.escape, edit.find.split())))
    for scope in (cited, [Span(0, len(document.text))]):
        for pattern in (exact, rewrapped):
            matches = {span for place in scope for span in islice(_matches(pattern, document.text, place), 2)}
            if len(matches) > 1:
                raise EditError("the text to find occurs more than once. Include more of the words around it")
            if matches:
                span = matches.pop()
                return span, edit.replace if pattern is exact else _refitted(edit, document, span)
    raise EditError("the text to find is not in the spec. Copy it exactly from the current text")


def _matches(pattern: re.Pattern[str], text: str, place: Span) -> Iterator[Span]:
    """Overlapping matches too: "aa" stands twice in "aaa"."""
    start = place.start
    while match := pattern.search(text, start, place.end):
        yield Span(*match.span())
        start = match.start() + 1


def _refitted(edit: Edit, document: Document, span: Span) -> str:
    """The replacement, laid out for a match whose whitespace is not what the agent wrote."""
    old, find = document.text[span.start : span.end], edit.find.strip()
    line = document.line_at(span.start)
    in_code = bool(document.blocks) and document.blocks[document.block_index_of(span.start)].kind is BlockKind.CODE
    breaks = r"\n" if in_code else r"\n\s*\n"
    if len(re.findall(breaks, old)) != len(re.findall(breaks, find)):
        raise EditError("the text to find is in the spec only with other line breaks, and they matter. Copy it exactly")
    # The match leaves the whitespace around it in place, so the replacement must not bring that again.
    leading, _, trailing = edit.find.partition(find)
    new = edit.replace.removeprefix(leading).removesuffix(trailing)
    hang = re.match(r"[ \t]*(?:(?:[-*+]|\d+[.)]) +)?", document.lines[line])
    wanted = _margin(old, re.sub(r"\S", " ", hang[0]) if hang else "")
    return re.sub(rf"\n{_margin(find, _margin(new, ''))}(?=[^\n])", f"\n{wanted}", new)


def _margin(text: str, default: str) -> str:
    """The least indentation of the lines after the first."""
    return min(re.findall(r"\n([ \t]*)\S", text), key=len, default=default)
