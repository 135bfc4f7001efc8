"""The pieces of the Debate pane: a step's heading, and its entries."""

import re
from collections.abc import Hashable, Iterable
from dataclasses import dataclass

from rich.style import Style
from rich.text import Text

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.state import Entry
from drafthouse_tui.debate.vocabulary import Priority, Role, Signal
from drafthouse_tui.debate.wording import GLYPHS, describe, usage_words
from drafthouse_tui.engine.history import Step, StepKind
from drafthouse_tui.spec.diff import shared_prefix
from drafthouse_tui.spec.edits import AppliedEdit
from drafthouse_tui.spec.text import one_line
from drafthouse_tui.tui.render.markdown import MarkdownRenderer
from drafthouse_tui.tui.render.rows import Caption, Piece, Row, hanging, indented, styled, wrapped
from drafthouse_tui.tui.themes import Palette

SHORT_PRIORITY = {Priority.HIGH: "HIGH", Priority.MEDIUM: "MED", Priority.LOW: "LOW"}
_ALARMING = ("Not proven", "Held back", "Not grounded", "Flagged", "Fault", "Why", "Puts back")
_EDITS_SHOWN = 12
# A break between paragraphs or items counts as a word. Other line breaks are only wrapping.
_WORD = re.compile(r"\S+|\n(?=[ \t]*(?:\n|[-*+] |\d+\. ))")


def speaker(role: Role) -> str:
    return "you" if role is Role.PERSON else role


@dataclass(frozen=True)
class TurnHeading:
    round: int
    role: Role
    actor: str
    note: str = ""
    point_id: None = None

    @property
    def key(self) -> Hashable:
        return self.round, self.role

    def render(self, width: int, palette: Palette) -> list[Row]:
        name = f"Round {self.round} · {speaker(self.role).title()}"
        detail = " · ".join(filter(None, [self.note, "" if self.role is Role.PERSON else self.actor]))
        text = styled(
            (name, palette.role(self.role) + palette.bold), (f"  {detail} " if detail else " ", palette.muted)
        )
        text.truncate(width, overflow="ellipsis")
        text.append("─" * (width - text.cell_len), palette.faint)
        return [[], *wrapped(text, width)]


@dataclass(frozen=True, eq=False)
class EntryPiece:
    entry: Entry
    title: str

    @property
    def key(self) -> Hashable:
        return self.entry.id

    @property
    def point_id(self) -> str | None:
        return self.entry.point_id

    def render(self, width: int, palette: Palette) -> list[Row]:
        return [[], *self._headline(width, palette), *indented(entry_details(self.entry, width - 2, palette))]

    def _headline(self, width: int, palette: Palette) -> list[Row]:
        entry, event, verb = self.entry, self.entry.event, describe(self.entry).verb
        if entry.warning or isinstance(event, ev.TurnFailed):
            style = palette.warning if entry.warning else palette.bad
            return wrapped(styled((f"! {entry.point_id or ''} {verb}".replace("  ", " "), style + palette.bold)), width)
        if isinstance(event, ev.Stopped):
            return wrapped(
                styled((f"■ {verb.replace('_', ' ')}", palette.outcome(event.outcome) + palette.bold)), width
            )
        if entry.status is None:
            return wrapped(styled((f"· {verb}", palette.muted)), width)
        style = palette.status(entry.status) + palette.bold
        lead = styled((f"{GLYPHS[entry.status]} ", style))
        if isinstance(event, ev.Raised):
            priority = (SHORT_PRIORITY[event.priority], palette.priority(event.priority))
            return hanging(lead, styled((f"{event.id} ", style), priority, (f" {self.title}", palette.bold)), width)
        text = styled((f"{entry.point_id} {verb}", style), (f"  {self.title}", palette.muted))
        return hanging(lead, text, width, most=1)


def entry_details(entry: Entry, width: int, palette: Palette, *, with_edits: bool = True) -> list[Row]:
    wording, event = describe(entry), entry.event
    body = speech_rows(wording.body, width, palette)
    facts = fact_rows(wording.facts, width, palette)
    if isinstance(event, ev.FixAttempt) and with_edits:
        facts += [row for edit in event.edits[:_EDITS_SHOWN] for row in _edit_rows(edit, width, palette)]
        if len(event.edits) > _EDITS_SHOWN:
            facts += wrapped(styled((f"and {len(event.edits) - _EDITS_SHOWN} more edits", palette.muted)), width)
    return facts + body if isinstance(event, ev.Raised) else body + facts


def speech_rows(text: str, width: int, palette: Palette) -> list[Row]:
    return MarkdownRenderer(palette, is_speech=True).render(text, width) if text else []


def fact_rows(facts: Iterable[tuple[str, str]], width: int, palette: Palette) -> list[Row]:
    rows = []
    for label, value in facts:
        value = one_line(value)
        if label == "Quote":
            rows += wrapped(styled((f"“{value}”", palette.muted + Style(italic=True))), width)
        elif label.startswith("Option "):
            rows += hanging(styled((f"{label.split()[1]} ", palette.warning + palette.bold)), styled(value), width)
        else:
            style = palette.warning if label in _ALARMING else palette.muted
            rows += wrapped(styled((f"{label}: {value}", style)), width)
    return rows


def _edit_rows(edit: AppliedEdit, width: int, palette: Palette) -> list[Row]:
    """Only the words that differ, with a few of the same paragraph on each side."""
    old, new = (_WORD.findall(edit.text_before + text + edit.text_after) for text in (edit.old, edit.new))
    head = shared_prefix(old, new)
    tail = shared_prefix(old[head:][::-1], new[head:][::-1])
    before, after = _spaced(old[:head][-3:]).rpartition("\n")[2], _spaced(old[len(old) - tail :][:3]).partition("\n")[0]
    rows = []
    for sign, words, style in (("− ", old, palette.bad), ("+ ", new, palette.good)):
        differing = _spaced(words[head : len(words) - tail]).strip()
        if differing or (before and after):
            parts = ((before, palette.muted), (differing, style), (after, palette.muted))
            rows += hanging(styled((sign, style)), Text(" ").join(styled(part) for part in parts if part[0]), width)
    return rows


def _spaced(words: list[str]) -> str:
    return re.sub(r" ?\n\s*", "\n", " ".join(words))


def step_pieces(step: Step) -> list[Piece]:
    if step.kind in (StepKind.START, StepKind.SETTINGS, StepKind.OUTSIDE):
        settings = step.state.settings
        said = (
            f"Reviewer: {', '.join(settings.reviewers)}\nImplementer: {settings.implementer}\nRounds: {settings.rounds}"
        )
        said = "A commit made outside DraftHouse." if step.kind is StepKind.OUTSIDE else said
        pieces: list[Piece] = [Caption(said, gap=step.kind is not StepKind.START)]
    else:
        note = "sent back for repair" if step.kind is StepKind.REPAIR_ASKED else ""
        pieces = [TurnHeading(step.round, step.role, step.actor, note)]
    for entry in filter(_is_worth_showing, step.entries):
        point = step.state.points.get(entry.point_id or "")
        pieces.append(EntryPiece(entry, one_line(point.title) if point else ""))
    pieces += [
        Caption(usage_words(call.usage), gap=True) for call in step.calls if call.usage.input_tokens and not call.faults
    ]
    return pieces


def _is_worth_showing(entry: Entry) -> bool:
    event = entry.event
    if entry.warning:
        return True
    if isinstance(event, ev.CallEnded):
        return bool(event.faults)
    if isinstance(event, ev.RoundSignal):
        return event.signal is not Signal.CONTINUE
    return not isinstance(event, ev.SchemaVersion | ev.Configured | ev.TurnCompleted)
