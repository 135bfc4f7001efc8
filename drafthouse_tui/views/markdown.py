"""Lays a review out as `debate.md` and `summary.md`.

Text from an agent or a spec is quoted or escaped, so that none of it can pass for our own.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.outcome import model_notice, standing
from drafthouse_tui.debate.state import Entry, Point, Question, Settings, State
from drafthouse_tui.text import fenced, one_line, quoted
from drafthouse_tui.views.choices import CHOICES_HEADING, choice_lines
from drafthouse_tui.views.entries import byline, describe
from drafthouse_tui.views.facts import Wording
from drafthouse_tui.views.groups import grouped_points
from drafthouse_tui.views.remarks import Remark, summary_remarks
from drafthouse_tui.views.terms import GLYPHS, status_word

DEBATE_HEADER = (
    "# Debate\n\n"
    "The complete record, oldest first. It is only ever added to. Programs read debate.jsonl.\n"
)

# Markup that would take effect even inside a block quote.
_ACTIVE_MARKUP = re.compile(
    r"""
    <[A-Za-z/!?]                      # a tag, an anchor or a hidden comment
    | !\[                             # an image, which would be fetched
    | \][:(]                          # a link, or the definition of one
    | ^[\s>*+\d.)-]*(\#|[=-]+\s*$)    # a heading or its underline, in a list or a quote too
    """,
    re.MULTILINE | re.VERBOSE,
)
# The characters that need a backslash within a line.
_INLINE_MARKUP = re.compile(
    r"""
    \\
    | <(?=[A-Za-z/!?])    # the start of a tag
    | !(?=\[)             # the start of an image
    | (?<=\])[(:]         # the start of a link's address
    | ^\#                 # the start of a heading
    """,
    re.VERBOSE,
)


class _PointSection(NamedTuple):
    """Holds a point's part of `summary.md`, and what that was made from."""

    point: Point
    settings: Settings
    text: str


# The summary is written at every commit, and most points have not changed since the last one. The
# fold keeps an unchanged point as the same object, so its section is reused. This holds those of
# the last summary only, by point ID.
_last_sections: dict[str, _PointSection] = {}


def render_entries(entries: Iterable[Entry]) -> str:
    """Return what these entries add to the end of `debate.md`."""
    records = ["\n\n".join(_record_parts(entry)) for entry in entries]
    return "".join(f"\n{record}\n" for record in records)


def render_summary(state: State) -> str:
    """Return the whole of `summary.md`: the outcome, and then each point with its thread."""
    parts = _opening_parts(state)
    parts += _list_section(CHOICES_HEADING, choice_lines(state.points.values()))
    sections = _point_sections(state)
    for group, points in grouped_points(state):
        parts.append(f"## {group} ({len(points)})")
        parts += [sections[point.id].text for point in points]
    for question in state.questions.values():
        parts += _question_parts(question)
    parts += _list_section("Settled decisions", [_settled_line(each) for each in state.settled])
    assumptions = [f"{note.text} ({note.role}, round {note.round})" for note in state.assumptions]
    parts += _list_section("Assumptions", assumptions)
    parts += _list_section("Warnings", state.warnings)
    return "\n\n".join(parts) + "\n"


def thread_parts(entries: Iterable[Entry], *, standalone: bool = False) -> list[str]:
    """Return the paragraphs of a thread, with a link from each entry to `debate.md`.

    `standalone` is for a reader who has no `debate.md`: it has the diffs, and no links.
    """
    parts = []
    for entry in entries:
        heading = f"**{byline(entry)}**"
        if not standalone:
            heading += f" ([{entry.id}](debate.md#{entry.id}))"
        parts.append(heading)
        parts += _detail_parts(describe(entry), with_diff=standalone)
    return parts


def remark_parts(remarks: Iterable[Remark]) -> list[str]:
    """Return a paragraph for each remark about a point."""
    return [remark.prefix + inline(remark.text) for remark in remarks]


def inline(text: str) -> str:
    """Return text on one line, escaped so that it makes no tag, link, image or heading."""
    return _INLINE_MARKUP.sub(r"\\\g<0>", one_line(text))


def _record_parts(entry: Entry) -> list[str]:
    """Return the paragraphs of one entry of `debate.md`."""
    wording = describe(entry)
    level = "##" if entry.thread_id else "###"
    heading = f'{level} <a id="{entry.id}"></a>{entry.id} {wording.verb}'
    if isinstance(entry.event, ev.Raised):
        heading += f": {inline(entry.event.title)}"
    return [heading, _record_byline(entry), *_detail_parts(wording, with_diff=True)]


def _record_byline(entry: Entry) -> str:
    event = entry.event
    role = f"{event.role} {event.seat}" if event.seat else str(event.role)
    fields = [f"Round {event.round}", f"{role} ({inline(event.actor)})", event.speech_act]
    if isinstance(event, ev.Raised):
        fields.append(event.priority)
    if entry.status:
        fields.append(f"now {status_word(entry.status)}")
    if isinstance(event, ev.CallEnded):
        fields.append(f"[prompt]({event.prompt_file}), [reply]({event.reply_file})")
    fields.append(f"{event.time:%Y-%m-%d %H:%M:%S} UTC")
    return " · ".join(fields)


def _detail_parts(wording: Wording, *, with_diff: bool) -> list[str]:
    """Return the paragraphs under an entry's heading: its facts, its body and its diff."""
    parts = []
    if wording.facts:
        parts.append("\n".join(f"- {fact.label}: {inline(fact.text)}" for fact in wording.facts))
    if wording.body:
        body = fenced(wording.body) if _ACTIVE_MARKUP.search(wording.body) else wording.body
        parts.append(quoted(body))
    if wording.diff and with_diff:
        parts.append(quoted(fenced(wording.diff, "diff")))
    return parts


def _opening_parts(state: State) -> list[str]:
    """Return the summary's title, and how the review stands."""
    result = standing(state)
    parts = [
        f"# Review of {inline(state.settings.spec_name)}",
        f"**{result.outcome}**. {inline(result.reason)}",
    ]
    if notice := model_notice(state):
        parts.append(f"**{notice}**")
    if state.converged:
        parts.append(f"The judge ended the debate as converged: {inline(state.converged.reason)}")
    return parts


def _point_sections(state: State) -> dict[str, _PointSection]:
    """Return the section of each point by its ID, and write only those that have changed."""
    global _last_sections
    sections = {}
    for point_id, point in state.points.items():
        section = _last_sections.get(point_id)
        if section is None or section.point is not point or section.settings is not state.settings:
            section = _PointSection(point, state.settings, _point_text(point, state))
        sections[point_id] = section
    # It is replaced whole and never changed in place, so threads need no lock.
    _last_sections = sections
    return sections


def _point_text(point: Point, state: State) -> str:
    glyph = GLYPHS[point.status]
    status = status_word(point.status)
    heading = f"### {glyph} {point.id} {point.priority} {status}: {inline(point.title)}"
    remarks = remark_parts(summary_remarks(point, state))
    return "\n\n".join([heading, *remarks, *thread_parts(point.thread)])


def _question_parts(question: Question) -> list[str]:
    name = f"{question.id}, now {question.became}" if question.became else question.id
    return [f"## Question {inline(name)}", *thread_parts(question.thread)]


def _settled_line(decision: ev.SettledDecision) -> str:
    if decision.from_issue:
        return f"{decision.text} (from {decision.from_issue})"
    return decision.text


def _list_section(heading: str, items: Iterable[str]) -> list[str]:
    """Return a heading and a list under it, or nothing if there are no items."""
    bullets = "\n".join(f"- {inline(item)}" for item in items)
    return [f"## {heading}", bullets] if bullets else []
