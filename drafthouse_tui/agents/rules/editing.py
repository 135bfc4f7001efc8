"""Turns the changes that a check offers into the edits of a reply."""

from collections import defaultdict

from drafthouse_tui.agents.rules.findings import Change
from drafthouse_tui.protocol.json_form import fields
from drafthouse_tui.spec.document import Document, File, Span
from drafthouse_tui.spec.word_boundaries import splits_word

_LEAST_CONTEXT = 8


def changes_by_file(document: Document, changes: list[Change]) -> dict[File, list[Change]]:
    """Return the changes to each document, by offsets within that document."""
    by_file = defaultdict(list)
    for change in changes:
        file = document.file_holding(change.span.start)
        by_file[file].append(change.moved(-file.offset))
    return by_file


def would_empty_a_document(document: Document, changes: list[Change]) -> bool:
    """Return whether one of several documents would be left with no text, which no edit may do."""
    if not document.is_joined:
        return False
    for file, in_file in changes_by_file(document, changes).items():
        text = file.document.text
        lost = sum(_visible_length(text[start:end]) for (start, end), _ in in_file)
        if lost >= _visible_length(text) and not any(change.text for change in in_file):
            return True
    return False


def _visible_length(text: str) -> int:
    return len("".join(text.split()))


def as_edits(text: str, changes: list[Change]) -> tuple[list[dict[str, str]], str]:
    """Return each change as an edit that matches once, and the text after them all.

    They run from the end of the text, so that earlier offsets hold.
    """
    edits = []
    untouched_end = len(text)
    for (start, end), new in sorted(changes, reverse=True):
        end = min(end, untouched_end)
        old = text[start:end]
        if start > end or old == new:
            continue
        left, right = _unique_stretch(text, Span(start, end), whole_lines="\n" in old + new)
        replacement = text[left:start] + new + text[end:right]
        edits.append({fields.FIND.key: text[left:right], fields.REPLACE.key: replacement})
        text = text[:start] + new + text[end:]
        untouched_end = start
    return edits, text


def _unique_stretch(text: str, change: Span, *, whole_lines: bool) -> Span:
    """Return a stretch around a change that is whole words and occurs once.

    With `whole_lines` it starts at the start of a line, since such an edit is taken as written.
    """
    context = 0
    while True:
        left = max(0, change.start - context)
        right = min(len(text), change.end + context)
        if whole_lines:
            left = text.rfind("\n", 0, left) + 1
        while splits_word(text, left):
            left -= 1
        while splits_word(text, right):
            right += 1
        stretch = text[left:right]
        if stretch == text or (stretch.strip() and text.find(stretch) == text.rfind(stretch)):
            return Span(left, right)
        context = max(_LEAST_CONTEXT, context * 2)
