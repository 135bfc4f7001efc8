"""Exports a review as a decision record in Markdown, fit for a pull request."""

from markdown_it import MarkdownIt

from drafthouse_tui.debate.state import Entry, Point, State
from drafthouse_tui.interop.export.outline import (
    byline,
    closing_lists,
    groups,
    heading_of,
    provenance,
    remarks,
    signed_result,
)
from drafthouse_tui.store.labels import spec_label_of
from drafthouse_tui.store.source import ReviewSource
from drafthouse_tui.views.choices import CHOICES_HEADING
from drafthouse_tui.views.entries import describe
from drafthouse_tui.views.forge_text import inert, inert_code, inert_line
from drafthouse_tui.views.result_markdown import outcome_paragraphs, part_paragraphs
from drafthouse_tui.views.terms import status_word

_RENDERER = MarkdownIt()


def to_markdown(source: ReviewSource) -> str:
    """Return the record: the result, and then each point's thread in a fold."""
    state = source.state
    result = signed_result(source)
    parts = [f"# Review of {inert_line(spec_label_of(source))}", *outcome_paragraphs(result)]
    for part in result.parts:
        parts += part_paragraphs(part, f"## {heading_of(part.topic)}")
    parts.append("## The debate")
    parts.append(" ".join(map(inert_line, provenance(source))))
    folds = [_thread(point, state) for _, points in groups(state) for point in points]
    for heading, items in closing_lists(state):
        # The result has listed the choices.
        if heading != CHOICES_HEADING:
            bullets = "\n".join(f"- {inert_line(item)}" for item in items)
            folds.append(_fold(f"{heading} ({len(items)})", [bullets]))
    if folds:
        parts.append("\n".join(folds))
    return "\n\n".join(parts) + "\n"


def _fold(summary: str, paragraphs: list[str]) -> str:
    """Return paragraphs that are hidden until the reader opens their summary, which is Markdown."""
    # A forge reads no Markdown within the tags' own lines.
    opening = f"<details><summary>{_RENDERER.renderInline(summary)}</summary>"
    return "\n\n".join([opening, *paragraphs, "</details>"])


def _thread(point: Point, state: State) -> str:
    facts = f"{point.priority}; {status_word(point.status)}"
    summary = inert_line(f"{point.id}: {point.title}") + f" ({facts})"
    notes = map(inert_line, remarks(point, state))
    return _fold(summary, [*notes, *map(_entry, point.standing_thread)])


def _entry(entry: Entry) -> str:
    """Return who did what. Their own words are quoted, so that none can pass for a byline."""
    wording = describe(entry)
    lines = [f"**{inert_line(byline(entry))}**"]
    if body := inert(wording.body):
        lines += [f"> {line}" if line else ">" for line in body.split("\n")]
    lines += [f"- {fact.label}: {inert_line(fact.text)}" for fact in wording.facts]
    if wording.diff:
        lines.append(inert_code(wording.diff, "diff"))
    return "\n".join(lines)
