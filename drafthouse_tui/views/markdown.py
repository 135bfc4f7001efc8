"""`debate.md` and `summary.md`. Outside text is quoted or escaped, so that none of it can pass for ours."""

import re
from collections.abc import Iterable

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.outcome import model_notice, standing
from drafthouse_tui.debate.state import Entry, Point, State
from drafthouse_tui.debate.vocabulary import Role
from drafthouse_tui.text import fenced, one_line, quoted
from drafthouse_tui.views.wording import (
    CHOICES_HEADING,
    FLAG_REASONS,
    GIVEN_UP,
    GLYPHS,
    choice_lines,
    describe,
    finders_words,
    grouped_points,
    outdated_words,
)

DEBATE_HEADER = "# Debate\n\nThe complete record, oldest first. It is only ever added to. Programs read debate.jsonl.\n"

# Even inside a quote these would render as a heading, an anchor, a hidden comment, a link or a fetched image.
_ACTIVE_MARKUP = re.compile(r"<[A-Za-z/!?]|!\[|\][:(]|^[\s>*+\d.)-]*(#|[=-]+\s*$)", re.MULTILINE)


def render_entries(entries: Iterable[Entry]) -> str:
    """What these entries add to `debate.md`."""
    return "".join("\n" + "\n\n".join(_record_of(entry)) + "\n" for entry in entries)


def _record_of(entry: Entry) -> list[str]:
    event = entry.event
    title = f": {inline(event.title)}" if isinstance(event, ev.Raised) else ""
    byline = [
        f"Round {event.round}",
        f"{event.role}{f' {event.seat}' * bool(event.seat)} ({inline(event.actor)})",
        event.speech_act,
    ]
    if isinstance(event, ev.Raised):
        byline.append(event.priority)
    if entry.status:
        byline.append(f"now {entry.status}")
    if isinstance(event, ev.CallEnded):
        byline.append(f"[prompt]({event.prompt_file}), [reply]({event.reply_file})")
    level = "##" if entry.thread_id else "###"
    return [
        f'{level} <a id="{entry.id}"></a>{entry.id} {describe(entry).verb}{title}',
        " · ".join([*byline, f"{event.time:%Y-%m-%d %H:%M:%S} UTC"]),
        *_details(entry, with_diff=True),
    ]


def render_summary(state: State) -> str:
    result = standing(state)
    parts = [
        f"# Review of {inline(state.settings.spec_name)}",
        f"**{result.outcome}**. {inline(result.reason)}",
    ]
    if notice := model_notice(state):
        parts.append(f"**{notice}**")
    if state.converged:
        parts.append(f"The judge ended the debate as converged: {inline(state.converged.reason)}")
    if choices := choice_lines(state.points.values()):
        parts += [f"## {CHOICES_HEADING}", "\n".join(f"- {inline(line)}" for line in choices)]
    for heading, points in grouped_points(state):
        parts.append(f"## {heading} ({len(points)})")
        for point in points:
            parts += _summary_of(point, state)
    for question in state.questions.values():
        became = f", now {question.became}" if question.became else ""
        parts += [f"## Question {inline(question.id + became)}", *thread_parts(question.thread)]
    lists = {
        "Settled decisions": [
            d.text + (f" (from {d.from_issue})" if d.from_issue else "") for d in state.settled
        ],
        "Assumptions": [
            f"{note.text} ({note.role}, round {note.round})" for note in state.assumptions
        ],
        "Warnings": list(state.warnings),
    }
    for heading, items in lists.items():
        if items:
            parts += [f"## {heading}", "\n".join(f"- {inline(item)}" for item in items)]
    return "\n\n".join(parts) + "\n"


def _summary_of(point: Point, state: State) -> list[str]:
    parts = [
        f"### {GLYPHS[point.status]} {point.id} {point.priority} {point.status}: {inline(point.title)}"
    ]
    if point.flag_cause:
        parts.append(f"Flagged because {FLAG_REASONS[point.flag_cause]}.")
    notes = [
        finders_words(point, state),
        GIVEN_UP * state.was_given_up(point),
        outdated_words(point),
    ]
    parts += map(inline, filter(None, notes))
    parts += [f"The {note.role} assumes: {inline(note.text)}" for note in point.assumptions]
    return parts + thread_parts(point.thread)


def thread_parts(entries: Iterable[Entry], *, standalone: bool = False) -> list[str]:
    """`standalone` is for a reader with no `debate.md`: it has the diffs, and no links."""
    parts = []
    for entry in entries:
        event = entry.event
        who = "DraftHouse" if event.role is Role.ENGINE else event.role.title()
        link = "" if standalone else f" ([{entry.id}](debate.md#{entry.id}))"
        parts.append(f"**{who}, round {event.round}: {describe(entry).verb}**{link}")
        parts += _details(entry, with_diff=standalone)
    return parts


def _details(entry: Entry, *, with_diff: bool = False) -> list[str]:
    wording = describe(entry)
    parts = ["\n".join(f"- {label}: {inline(value)}" for label, value in wording.facts)]
    if wording.body:
        parts.append(
            quoted(fenced(wording.body) if _ACTIVE_MARKUP.search(wording.body) else wording.body)
        )
    if wording.diff and with_diff:
        parts.append(quoted(fenced(wording.diff, "diff")))
    return [part for part in parts if part]


def inline(text: str) -> str:
    return re.sub(r"\\|<(?=[A-Za-z/!?])|!(?=\[)|(?<=\])[(:]|^#", r"\\\g<0>", one_line(text))
