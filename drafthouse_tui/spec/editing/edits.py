"""Applies find-and-replace edits, each of which must match once or not at all."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from drafthouse_tui.spec.document import Document, File, Span, read_document
from drafthouse_tui.spec.editing.carrying import carried
from drafthouse_tui.spec.editing.columns import with_columns_in_line
from drafthouse_tui.spec.editing.layout import Layout, LayoutError
from drafthouse_tui.spec.editing.neighbours import with_neighbours_apart
from drafthouse_tui.spec.editing.pasting import pasted
from drafthouse_tui.spec.editing.rows import check_rows_and_items
from drafthouse_tui.spec.embedded import with_images, without_images
from drafthouse_tui.spec.file_names import names_meant
from drafthouse_tui.spec.joined import NAME_LINE_START
from drafthouse_tui.spec.locations import locate, name_of
from drafthouse_tui.spec.matching import exact_matches, is_whole_words, loose_matches
from drafthouse_tui.spec.splices import Splice, spliced, splices_between
from drafthouse_tui.text import one_line, visible

_CONTEXT_CHARACTERS = 60
_LONGEST_FIND_SHOWN = 60
# Also one that was copied wrongly, or cut short.
_ANY_STAND_IN = re.compile(r"LEFT-OUT-\d[\w-]{0,30}|(?<=,)LEFT-OUT[\w-]{0,30}")
# A line of a block quote, which may itself be inside a list's item.
_QUOTED_LINE = re.compile(r"^[-*+\d.) \t]*+>.*", re.MULTILINE)


@dataclass(frozen=True)
class Edit:
    """Holds an edit as an agent wrote it: the text to find, and what to put in its place."""

    find: str
    replace: str
    file: str = ""
    """The document to look in, if the agent named one."""


@dataclass(frozen=True)
class AppliedEdit:
    """Records an edit as it landed in the spec.

    The text on each side tells whether a later edit puts the old words back.
    """

    old: str
    new: str
    section: str
    line: int
    """Counted from 1, in its document as that was just before this edit."""
    offset: int
    """Of `old`, in characters, in the whole text as it was then."""
    text_before: str
    text_after: str


class EditError(Exception):
    """Says why an edit cannot be applied, in words for the agent that has to mend it."""


def apply_edits(
    document: Document, edits: Sequence[Edit], locations: Sequence[str] = ()
) -> tuple[Document, tuple[AppliedEdit, ...]]:
    """Apply the edits in order, and return the new document and the edits as they landed.

    Each is looked for in `locations` first. If any cannot be applied, raise `EditError`.
    """
    applied = []
    for number, edit in enumerate(edits, 1):
        try:
            splice = splice_for(document, edit, locations)
        except EditError as error:
            shown = one_line(edit.find, _LONGEST_FIND_SHOWN)
            raise EditError(f'edit {number} ("{shown}"): {error}') from None
        applied.append(_landed(document, splice))
        document = read_document(spliced(document.text, [splice]), document.syntax)
    return document, tuple(applied)


def edits_between(before: Document, after: str) -> tuple[AppliedEdit, ...]:
    """Return edits that turn one text into the other, for a change that was made by hand."""
    edits = []
    characters_added = 0
    lines_added: Counter[str] = Counter()
    for splice in splices_between(before.text, after):
        edit = _landed(before, splice)
        offset = edit.offset + characters_added
        name = before.file_holding(splice.start).name
        edits.append(replace(edit, offset=offset, line=edit.line + lines_added[name]))
        characters_added += len(edit.new) - len(edit.old)
        lines_added[name] += edit.new.count("\n") - edit.old.count("\n")
    return tuple(edits)


def replayed(text: str, edits: Iterable[AppliedEdit]) -> str:
    """Return the text after recorded edits. They are made by offset, with no search or check."""
    # Edits that go down the text are made together, so that it is not copied for each.
    waiting: list[Splice] = []
    growth = 0
    for edit in edits:
        if waiting and edit.offset - growth < waiting[-1].end:
            text = spliced(text, waiting)
            waiting = []
            growth = 0
        start = edit.offset - growth
        waiting.append(Splice(start, start + len(edit.old), edit.new))
        growth += len(edit.new) - len(edit.old)
    return spliced(text, waiting)


def _landed(document: Document, splice: Splice) -> AppliedEdit:
    text = document.text
    line = document.line_at(splice.start)
    # What is added after a document's last line is its own, and not that of the next.
    ends_a_file = splice.start == splice.end and text.startswith(NAME_LINE_START, splice.start)
    if ends_a_file and not splice.text.startswith(NAME_LINE_START):
        line = max(0, line - 1)
    return AppliedEdit(
        old=text[splice.start : splice.end],
        new=splice.text,
        section=name_of(document, document.section_at(line)),
        line=max(0, line - document.file_at(line).line) + 1,
        offset=splice.start,
        text_before=text[max(0, splice.start - _CONTEXT_CHARACTERS) : splice.start],
        text_after=text[splice.end : splice.end + _CONTEXT_CHARACTERS],
    )


def splice_for(document: Document, edit: Edit, locations: Sequence[str]) -> Splice:
    """Return the change to the document that the edit stands for, or raise `EditError`."""
    find = with_images(edit.find.replace("\r\n", "\n"), document.text)
    replacement = with_images(edit.replace.replace("\r\n", "\n"), document.text)
    if not find.strip():
        raise EditError(
            "the text to find is empty. To insert, find the words next to the place and repeat them"
        )
    span = _only_match(document, find, _scopes(document, edit.file, locations))
    _refuse_control_characters(document.text[span.start : span.end], replacement)
    file = document.file_holding(span.start)
    in_file = Span(span.start - file.offset, span.end - file.offset)
    try:
        splice = _laid_out(file.document, in_file, find, replacement)
    except LayoutError as error:
        raise EditError(str(error)) from None
    _refuse_stray_images(edit.replace, document.text, splice.moved(file.offset))
    if document.is_joined:
        splice = _keeping_file_apart(file, splice)
    return splice.moved(file.offset)


def _keeping_file_apart(file: File, splice: Splice) -> Splice:
    """Keep the line break that ends one of several documents, and refuse to leave it empty."""
    text = spliced(file.document.text, [splice])
    if not text.strip():
        raise EditError(f"it would leave {file.name} empty. Only the author can delete a document")
    if text.count(NAME_LINE_START) > file.document.text.count(NAME_LINE_START):
        raise EditError("the replacement has a line that would start another document")
    return splice if text.endswith("\n") else splice._replace(text=f"{splice.text}\n")


def _laid_out(document: Document, span: Span, find: str, replacement: str) -> Splice:
    """Return the replacement, fitted to the place where the find matched."""
    layout = Layout(document)
    if document.text[span.start : span.end] == find:
        text = pasted(layout, span, replacement)
    else:
        text = carried(layout, span, find, replacement)
    splice = with_neighbours_apart(layout, Splice(span.start, span.end, text))
    check_rows_and_items(layout, splice)
    return with_columns_in_line(document, splice)


class _Scopes(NamedTuple):
    """Says where to look for an edit's text: first in `cited`, and then in all of `whole`."""

    cited: list[Span]
    whole: Span
    name: str
    """What to call `whole` in an error."""


def _scopes(document: Document, file_name: str, locations: Sequence[str]) -> _Scopes:
    sections = [section for location in locations for section in locate(document, location)]
    cited = [document.span(section.start, section.end) for section in sections]
    if not file_name:
        return _Scopes(cited, Span(0, len(document.text)), "the spec")
    file = _only_file(document, file_name)
    in_file = [span for span in cited if document.file_holding(span.start) == file]
    return _Scopes(in_file, file.span, file.name)


def _only_file(document: Document, name: str) -> File:
    files = {file.name: file for file in document.files if file.name}
    meant = names_meant(files, name)
    if len(meant) > 1:
        raise EditError(f'"{one_line(name)}" could be {" or ".join(meant)}. Give its whole name')
    if not meant:
        raise EditError(f'"{one_line(name)}" is not a document of the spec, so it cannot be edited')
    return files[meant[0]]


def _only_match(document: Document, find: str, scopes: _Scopes) -> Span:
    """Return where the text to find stands. In each scope, an exact match beats a loose one."""
    text = document.text

    def counts(span: Span) -> bool:
        return is_whole_words(text, span) and document.file_holding(span.start).holds(span)

    for scope in (scopes.cited, [scopes.whole]):
        for matches in (exact_matches, loose_matches, _matches_in_block_quote):
            found: set[Span] = set()
            for place in scope:
                found.update(islice(filter(counts, matches(text, find, place)), 2))
            if len(found) > 1:
                raise EditError(_how_to_tell_apart(document, found))
            if found:
                return found.pop()
    if any(not is_whole_words(text, span) for span in loose_matches(text, find, scopes.whole)):
        raise EditError(
            f"the text to find is not in {scopes.name}, except inside a longer word or number. "
            "Copy whole words from the current text"
        )
    raise EditError(
        f"the text to find is not in {scopes.name}. Copy it exactly from the current text"
    )


def _how_to_tell_apart(document: Document, matches: Iterable[Span]) -> str:
    names = list(dict.fromkeys(document.file_holding(span.start).name for span in sorted(matches)))
    if len(names) > 1:
        return f"the text to find occurs in {' and in '.join(names)}. Name the edit's file"
    return "the text to find occurs more than once. Include more of the words around it"


def _matches_in_block_quote(text: str, find: str, place: Span) -> Iterator[Span]:
    """Yield loose matches for text whose first `>` is a quote's marker, not "greater than"."""
    if not find.lstrip().startswith(">"):
        return
    quoted_lines = [Span(*line.span()) for line in _QUOTED_LINE.finditer(text, *place)]
    for span in loose_matches(text, find.lstrip("> \t\n"), place):
        index = bisect_right(quoted_lines, span.start, key=lambda line: line.start) - 1
        if index >= 0 and span.start < quoted_lines[index].end:
            yield span


def _refuse_control_characters(old: str, new: str) -> None:
    """Raise if the new text adds a control character. One that the old text has may stay."""
    for character in Counter(new) - Counter(old):
        if visible(character) != character:
            raise EditError(
                f"the replacement has the control character U+{ord(character):04X}. "
                "Leave it out, or spell it as an escape in plain characters"
            )


def _refuse_stray_images(replacement: str, spec: str, splice: Splice) -> None:
    """Raise if the edit would leave a stand-in in the file, or an image's data among its words."""
    stand_ins = [word for word in _ANY_STAND_IN.findall(replacement) if word not in spec]
    shortened = without_images(spliced(spec, [splice])) if stand_ins else ""
    for stand_in in stand_ins:
        if with_images(stand_in, spec) in shortened:
            raise EditError(
                f"{stand_in} stands for no image there. Copy that word exactly, with the address "
                "around it, or leave the image out of the edit"
            )
