"""Where a point sits in one version of the spec."""

from drafthouse_tui.debate.state import Point, State
from drafthouse_tui.spec.document import Document, Span
from drafthouse_tui.spec.edits import AppliedEdit
from drafthouse_tui.spec.locations import locate


def passages(point: Point, state: State, document: Document) -> list[Span]:
    """Its quotes; failing those, the text that replaced them; failing that, its section's heading; or nothing."""
    sections = locate(document, point.raised.location)
    home = document.span(sections[0].start, sections[0].end) if len(sections) == 1 else None
    if quotes := [span for quote in point.raised.quotes if (span := _find(document.text, quote, home))]:
        return quotes
    fixes = [fix for fix in state.kept_fixes if fix.id in (point.id, point.quote_edited_by)]
    if edits := [span for fix in fixes for edit in fix.edits if (span := _landed(document.text, edit))]:
        return sorted(edits, key=lambda span: home is None or not home.start <= span.start < home.end)
    return [Span(home.start, home.start)] if home else []


def _find(text: str, words: str, home: Span | None = None) -> Span | None:
    start = text.find(words, *home) if home else -1
    if start < 0:
        start = text.find(words)
        if start < 0 or text.find(words, start + 1) >= 0:
            return None
    return Span(start, start + len(words))


def _landed(text: str, edit: AppliedEdit) -> Span | None:
    for before, after in ((edit.text_before, ""), ("", edit.text_after), ("", "")):
        if (words := before + edit.new + after).strip() and (span := _find(text, words)):
            return Span(span.start + len(before), span.end - len(after))
    return None
