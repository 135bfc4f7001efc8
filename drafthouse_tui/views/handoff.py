"""A point as a brief that someone who has not seen the review can act on."""

from drafthouse_tui.debate.marks import passages
from drafthouse_tui.debate.outcome import model_notice
from drafthouse_tui.debate.state import Point, State
from drafthouse_tui.spec.document import Document
from drafthouse_tui.text import fenced, one_line, visible
from drafthouse_tui.views.markdown import inline, thread_parts
from drafthouse_tui.views.wording import outdated_words

_MOST_LINES = 40


def handoff_title(point: Point) -> str:
    return f"{point.id}: {one_line(point.title)}"


def handoff_text(point: Point, state: State, document: Document) -> str:
    parts = [
        f"# {inline(handoff_title(point))}",
        f"From a review of {inline(state.settings.spec_name)}, in which a reviewer criticises the spec and an "
        f"implementer fixes or defends it. This point has {point.priority} priority, and is {point.status}.",
        *filter(None, [model_notice(state)]),
    ]
    if point.options:
        options = (f"{number}. {inline(option)}" for number, option in enumerate(point.options, 1))
        parts += [
            "## To decide",
            "Which of these should the spec say? The first is recommended.",
            "\n".join(options),
        ]
    for index in dict.fromkeys(
        document.block_index_of(span.start) for span in passages(state.marks, point.id)
    ):
        section = document.section_at(document.blocks[index].start)
        start = max(section.start, document.blocks[index].start - _MOST_LINES // 2)
        end = min(section.own_end, start + _MOST_LINES)
        heading = f"## The spec: {inline(section.heading)}, lines {start + 1} to {end} of the review's copy"
        parts += [heading, fenced(visible(document.source(start, end)).rstrip())] * (
            heading not in parts
        )
    parts += filter(None, [outdated_words(point)])
    parts += ["## What was said", *thread_parts(point.thread, standalone=True)]
    parts += [f"The {note.role} assumes: {inline(note.text)}" for note in point.assumptions]
    return "\n\n".join(parts) + "\n"
