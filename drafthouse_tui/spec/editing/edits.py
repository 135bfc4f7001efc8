"""Find-and-replace edits that match once or not at all."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from drafthouse_tui.spec.document import Document, Span, read_document
from drafthouse_tui.spec.editing.carrying import carried
from drafthouse_tui.spec.editing.layout import Layout, LayoutError
from drafthouse_tui.spec.editing.neighbours import with_neighbours_apart
from drafthouse_tui.spec.editing.pasting import pasted
from drafthouse_tui.spec.editing.rows import check_rows_and_items
from drafthouse_tui.spec.locations import locate, name_of
from drafthouse_tui.spec.matching import exact_matches, is_whole_words, loose_matches
from drafthouse_tui.spec.splices import Splice, splices_between
from drafthouse_tui.text import one_line, visible

_CONTEXT = 60
_QUOTED_LINE = re.compile(r"^[-*+\d.) \t]*+>.*", re.MULTILINE)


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
            splice = _splice_for(document, edit, locations)
        except EditError as error:
            raise EditError(f'edit {number} ("{one_line(edit.find, 60)}"): {error}') from None
        applied.append(_landed(document, splice))
        document = read_document(replayed(document.text, applied[-1:]), document.syntax)
    return document, tuple(applied)


def edits_between(before: Document, after: str) -> tuple[AppliedEdit, ...]:
    """Edits that would turn one text into the other, for a change that was not made by finding and replacing."""
    edits = []
    characters = 0
    lines = 0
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
    text = document.text
    line = document.line_at(splice.start)
    return AppliedEdit(
        old=text[splice.start : splice.end],
        new=splice.text,
        section=name_of(document, document.section_at(line)),
        line=line + 1,
        offset=splice.start,
        text_before=text[max(0, splice.start - _CONTEXT) : splice.start],
        text_after=text[splice.end : splice.end + _CONTEXT],
    )


def _splice_for(document: Document, edit: Edit, locations: Sequence[str]) -> Splice:
    """The change to the document that the edit stands for."""
    find = edit.find.replace("\r\n", "\n")
    replacement = edit.replace.replace("\r\n", "\n")
    if not find.strip():
        raise EditError(
            "the text to find is empty. To insert, find the words next to the place and repeat them"
        )
    span = _only_match(document, find, locations)
    _refuse_control_characters(document.text[span.start : span.end], replacement)
    try:
        return _laid_out(document, span, find, replacement)
    except LayoutError as error:
        raise EditError(str(error)) from None


def _laid_out(document: Document, span: Span, find: str, replacement: str) -> Splice:
    """The replacement, fitted to the place where the find matched."""
    layout = Layout(document)
    if document.text[span.start : span.end] == find:
        text = pasted(layout, span, replacement)
    else:
        text = carried(layout, span, find, replacement)
    splice = with_neighbours_apart(layout, Splice(span.start, span.end, text))
    check_rows_and_items(layout, splice)
    return splice


def _only_match(document: Document, find: str, locations: Sequence[str]) -> Span:
    text = document.text
    sections = [section for location in locations for section in locate(document, location)]
    cited = [document.span(section.start, section.end) for section in sections]
    everywhere = Span(0, len(text))
    for scope in (cited, [everywhere]):
        for matches in (exact_matches, loose_matches, _matches_in_block_quote):
            found: set[Span] = set()
            for place in scope:
                whole = (span for span in matches(text, find, place) if is_whole_words(text, span))
                found.update(islice(whole, 2))
            if len(found) > 1:
                raise EditError(
                    "the text to find occurs more than once. Include more of the words around it"
                )
            if found:
                return found.pop()
    if any(loose_matches(text, find, everywhere)):
        raise EditError(
            "the text to find is not in the spec, except inside a longer word or number. "
            "Copy whole words from the current text"
        )
    raise EditError("the text to find is not in the spec. Copy it exactly from the current text")


def _matches_in_block_quote(text: str, find: str, place: Span) -> Iterator[Span]:
    """Loose matches for text that starts with `>`, where that is a block quote's marker and not "greater than"."""
    if not find.lstrip().startswith(">"):
        return
    quoted_lines = [line.span() for line in _QUOTED_LINE.finditer(text, *place)]
    for span in loose_matches(text, find.lstrip("> \t\n"), place):
        index = bisect_right(quoted_lines, span.start, key=lambda line: line[0]) - 1
        if index >= 0 and span.start < quoted_lines[index][1]:
            yield span


def _refuse_control_characters(old: str, new: str) -> None:
    """One that is in the matched text already may stay."""
    for character in Counter(new) - Counter(old):
        if visible(character) != character:
            raise EditError(
                f"the replacement has the control character U+{ord(character):04X}. "
                "Leave it out, or spell it as an escape in plain characters"
            )
