"""Puts a check's findings into the words and quotes of a point."""

from collections.abc import Iterator, Sequence

from drafthouse_tui.agents.rules.findings import Finding
from drafthouse_tui.debate.repeats import unlisted_row
from drafthouse_tui.spec.document import Document, Section, Span
from drafthouse_tui.spec.locations import name_of
from drafthouse_tui.spec.quotes import find_quote

_MOST_LISTED = 25
# How many lines on either side a quote may take in, to be told from its twin in another document.
_LINES_AROUND = (0, 2, 4)


def listing(findings: Sequence[Finding], document: Document) -> str:
    """Return a list of the first findings, and a count of the rest."""
    rows = [row(finding, document) for finding in findings[:_MOST_LISTED]]
    unlisted = len(findings) - len(rows)
    if unlisted:
        rows.append(unlisted_row(unlisted))
    return "\n".join(rows)


def row(finding: Finding, document: Document) -> str:
    """Return one finding as a row of a list. Stored rulings are matched by these very words."""
    section = _section_of(finding, document)
    file = document.file_holding(finding.span.start)
    names_its_section = finding.problem.startswith(f'"{section.heading}"')
    if file.name and (names_its_section or section.level == 0):
        return f'- In "{file.name}": {finding.problem}'
    if names_its_section:
        return f"- {finding.problem}"
    return f'- In "{file.qualified(section.heading)}": {finding.problem}'


def location_of(finding: Finding, document: Document) -> str:
    """Return the location of the section that holds a finding."""
    return name_of(document, _section_of(finding, document))


def quotes_of(findings: Sequence[Finding], document: Document) -> list[str]:
    """Return a quote for each listed finding, but none that would lead to the wrong document."""
    location = location_of(findings[0], document)
    quotes = [_quote(finding.span, location, document) for finding in findings[:_MOST_LISTED]]
    return [quote for quote in dict.fromkeys(quotes) if quote]


def _quote(span: Span, location: str, document: Document) -> str | None:
    if not document.is_joined:
        return document.text[span.start : span.end]
    for start, end in _ever_wider(span, document):
        quote = document.text[start:end].strip()
        found = find_quote(document, quote, location)
        if found and start <= found.start < end:
            return quote
    return None


def _ever_wider(span: Span, document: Document) -> Iterator[Span]:
    yield span
    file = document.file_holding(span.start)
    first = document.line_at(span.start)
    last = document.line_at(span.end - 1)
    for lines in _LINES_AROUND:
        start, end = document.span(max(file.line, first - lines), last + 1 + lines)
        yield Span(start, min(end, file.span.end))


def _section_of(finding: Finding, document: Document) -> Section:
    return document.section_at(document.line_at(finding.span.start))
