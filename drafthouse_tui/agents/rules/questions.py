"""Checks for the markers with which spec-kit and KEPs hold a question open."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from drafthouse_tui.agents.rules.findings import DocumentCheck, Finding
from drafthouse_tui.agents.rules.prose import Prose, span_of
from drafthouse_tui.agents.rules.wording import NOTES
from drafthouse_tui.debate.vocabulary import Priority
from drafthouse_tui.spec.document import Span

_MARKER = re.compile(r"NEEDS CLARIFICATION\b|<<\[UNRESOLVED\b[^\]\n]{0,500}\]>>")
_OPENING = re.compile(r"[\[(][*_]{0,2}$")
_QUESTION_FOLLOWS = re.compile(r"[*_]{0,2}(?:[:：]|[ ][-–—][ ])")
# With no question, the words count only as a whole value, as in "**Testing**: NEEDS CLARIFICATION",
# or as a blank in a requirement. Elsewhere they are spoken of.
_LEAD_OF_A_VALUE = re.compile(
    r"[-*+ \t]*\*\*(?:[^*]+(?:\*\*:|:\*\*)[ *_\[]*|(?:N?FR|SC)-\w+\*\*.*\[)"
)
_END_OF_A_VALUE = re.compile(r"[*_\]]{0,3}(?:[ \t]*(?:$|\()|[:.,]|[ ][-–—][ ])", re.MULTILINE)
_TEMPLATE_OR_ANSWERED = re.compile(
    r"""
    CLARIFICATION\W+(?:(?:specific[ ])?question\W*\]|none\b|n/a\b) | CLARIFICATION:\W*\]
    | optional[ ]short[ ]context | example[ ]of[ ]marking
    | (?<!be[ ])(?<!not[ ])(?<!yet[ ])\b(?:resolved|answered|clarified)\b
    | ~~ | ^\W*\[x\]
    """,
    re.IGNORECASE | re.VERBOSE,
)
# How much of a long line is read on either side of a marker.
_REACH = 500


def _open_questions(prose: Prose) -> Iterator[Finding]:
    markers = [match for match in prose.matches(_MARKER) if not _is_settled(prose, match)]
    findings = [finding for match in markers if (finding := _finding_at(prose, match))]
    if not findings:
        return
    # A marker in or around a TODO is a place that the other check reports.
    notes = sorted(note.span for note in NOTES.find(prose))
    for finding in findings:
        index = bisect_right(notes, finding.span.start, key=lambda note: note.end)
        if index == len(notes) or notes[index].start >= finding.span.end:
            yield finding


def _is_settled(prose: Prose, marker: re.Match[str]) -> bool:
    """Return whether the text around a marker shows it to be answered, or a template's example."""
    start = marker.start()
    introduction = prose.introduction_at(start)
    surroundings = [prose.source(_line_around(prose, marker)), prose.section_at(start).heading]
    if introduction.end <= start:
        surroundings.append(prose.source(introduction)[:_REACH])
    return prose.in_heading(start) or any(map(_TEMPLATE_OR_ANSWERED.search, surroundings))


def _line_around(prose: Prose, marker: re.Match[str]) -> Span:
    line = prose.document.line_at(marker.start())
    start, end = prose.document.span(line, line + 1)
    return Span(max(start, marker.start() - _REACH), min(end, marker.end() + _REACH))


def _finding_at(prose: Prose, marker: re.Match[str]) -> Finding | None:
    """Report a marker, unless its words are only spoken of."""
    words = span_of(marker)
    if marker[0].startswith("<<"):
        # What is in dispute is the text below it, which no single phrase replaces.
        return Finding(words, prose.excerpt(words))
    line = _line_around(prose, marker)
    lead = prose.text[line.start : words.start]
    opening = _OPENING.search(lead)
    asks = opening and _QUESTION_FOLLOWS.match(prose.text, words.end)
    is_value = _LEAD_OF_A_VALUE.fullmatch(lead) and _END_OF_A_VALUE.match(prose.text, words.end)
    if not (asks or is_value):
        return None
    if opening:
        opener = line.start + opening.start()
        if closer := prose.closing_bracket(opener):
            whole = Span(opener, closer + 1)
            return Finding(whole, prose.excerpt(whole), slot=whole)
    quote = Span(line.start, line.start + len(prose.source(line).rstrip()))
    return Finding(quote, prose.excerpt(quote), slot=Span(words.start, quote.end))


OPEN_QUESTIONS = DocumentCheck(
    title="Question marked as open",
    priority=Priority.MEDIUM,
    harm="Whoever builds from the spec has to guess the answer.",
    find=_open_questions,
    question="What is the answer?",
)
