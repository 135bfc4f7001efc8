"""Writes a point as a Markdown write-up, which someone who has not seen the review can act on."""

from drafthouse_tui.debate.marks import passages
from drafthouse_tui.debate.outcome import model_notice
from drafthouse_tui.debate.state import Point, State
from drafthouse_tui.spec.document import Document
from drafthouse_tui.text import fenced, one_line, visible
from drafthouse_tui.views.markdown import inline, remark_parts, thread_parts
from drafthouse_tui.views.remarks import assumption_remarks, outdated_words
from drafthouse_tui.views.terms import status_word

_EXCERPT_LINES = 40


def handoff_title(point: Point) -> str:
    """Return the write-up's title as plain text, such as a ticket would have."""
    return f"{point.id}: {one_line(point.title)}"


def handoff_text(point: Point, state: State, document: Document) -> str:
    """Return the write-up: where the point is from, its options, its passages and its thread."""
    who_answers = "its author" if state.settings.author_revises else "an implementer"
    parts = [
        f"# {inline(handoff_title(point))}",
        f"From a review of {inline(state.settings.spec_name)}, in which a reviewer criticises "
        f"the spec and {who_answers} fixes or defends it. "
        f"This point has {point.priority} priority, and is {status_word(point.status)}.",
    ]
    if notice := model_notice(state):
        parts.append(notice)
    if point.options:
        parts += _option_parts(point)
    elif point.question:
        parts += ["## To decide", inline(point.question)]
    parts += _excerpt_parts(point, state, document)
    if outdated := outdated_words(point):
        parts.append(outdated)
    parts.append("## What was said")
    parts += thread_parts(point.standing_thread, standalone=True)
    parts += remark_parts(assumption_remarks(point.assumptions))
    return "\n\n".join(parts) + "\n"


def _option_parts(point: Point) -> list[str]:
    options = [f"{number}. {inline(option)}" for number, option in enumerate(point.options, 1)]
    return [
        "## To decide",
        "Which of these should the spec say? The first is recommended.",
        "\n".join(options),
    ]


def _excerpt_parts(point: Point, state: State, spec: Document) -> list[str]:
    """Return the lines around each of the point's passages, within the passage's own section."""
    parts = []
    for span in passages(state.marks, point.id):
        file = spec.file_holding(span.start)
        document = file.document
        block = document.blocks[document.block_index_of(span.start - file.offset)]
        section = document.section_at(block.start)
        start = max(section.start, block.start - _EXCERPT_LINES // 2)
        end = min(section.own_end, start + _EXCERPT_LINES)
        heading = (
            f"## The spec: {inline(file.qualified(section.heading))}, "
            f"lines {start + 1} to {end} of the review's copy"
        )
        if heading not in parts:
            excerpt = visible(document.source(start, end)).rstrip()
            parts += [heading, fenced(excerpt)]
    return parts
