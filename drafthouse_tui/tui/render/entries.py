"""The pieces of the Debate pane: a step's heading, and its entries."""

import re
from collections.abc import Hashable, Iterable
from dataclasses import dataclass

from rich.style import Style
from rich.text import Text

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.state import Entry
from drafthouse_tui.debate.vocabulary import Priority, Role, Signal
from drafthouse_tui.spec.editing.edits import AppliedEdit
from drafthouse_tui.spec.splices import shared_prefix
from drafthouse_tui.store.history import Step, StepKind
from drafthouse_tui.text import count, one_line
from drafthouse_tui.tui.folds import NOTES
from drafthouse_tui.tui.render.markdown import MarkdownRenderer
from drafthouse_tui.tui.render.rows import Caption, Piece, Row, hanging, indented, styled, wrapped
from drafthouse_tui.tui.themes import Palette
from drafthouse_tui.views.wording import GLYPHS, describe, usage_words

SHORT_PRIORITY = {Priority.HIGH: "HIGH", Priority.MEDIUM: "MED", Priority.LOW: "LOW"}
_ALARMING = ("Not proven", "Held back", "Not grounded", "Flagged", "Fault", "Why", "Takes back")
_EDITS_SHOWN = 12
# A break between paragraphs or items counts as a word. Other line breaks are only wrapping.
_WORD = re.compile(r"\S+|\n(?=[ \t]*(?:\n|[-*+] |\d+\. ))")


def speaker(role: Role) -> str:
    return {Role.PERSON: "you", Role.ENGINE: "drafthouse"}.get(role, role)


@dataclass(frozen=True)
class TurnHeading(Piece):
    round: int
    role: Role
    actor: str
    note: str = ""
    name: str = ""
    """Where the role alone does not say who."""

    @property
    def key(self) -> Hashable:
        return self.round, self.role, self.name

    def plain(self) -> str:
        return f"Round {self.round} · {self.name or speaker(self.role)} {self.note} {self.actor}"

    def render(self, width: int, palette: Palette) -> list[Row]:
        who = self.name or speaker(self.role)
        name = f"Round {self.round} · " * (width > 36) + who[0].upper() + who[1:]
        detail = " · ".join(
            filter(None, [self.note, "" if self.role is Role.PERSON else self.actor])
        )
        text = styled(
            (name, palette.role(self.role) + palette.bold),
            (f"  {detail} " if detail else " ", palette.muted),
        )
        text.truncate(width, overflow="ellipsis")
        text.append("─" * (width - text.cell_len), palette.faint)
        return [[], *wrapped(text, width)]


@dataclass(frozen=True, eq=False)
class EntryPiece(Piece):
    entry: Entry
    title: str
    folded: bool = False
    with_edits: bool = True
    is_minor: bool = False
    """It is folded until the person asks for it."""

    def __hash__(self) -> int:
        return id(self.entry)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, EntryPiece)
            and other.entry is self.entry
            and other.folded == self.folded
        )

    @property
    def key(self) -> Hashable:
        return self.entry.id

    @property
    def subject(self) -> str | None:
        return self.entry.thread_id

    @property
    def fold_name(self) -> str | None:
        return NOTES if isinstance(self.entry.event, ev.Noted) else self.subject

    def plain(self) -> str:
        edits = (
            self.entry.event.edits[:_EDITS_SHOWN] if isinstance(self.entry.event, ev.Change) else ()
        )
        return " ".join(
            [
                self.entry.thread_id or "",
                self.title,
                entry_words(self.entry),
                *(f"{e.old} {e.new}" for e in edits),
            ]
        )

    def render(self, width: int, palette: Palette) -> list[Row]:
        if self.folded:
            return self._headline(width, palette)
        details = entry_details(self.entry, width - 2, palette, with_edits=self.with_edits)
        return [[], *self._headline(width, palette), *indented(details)]

    def _headline(self, width: int, palette: Palette) -> list[Row]:
        entry = self.entry
        event = self.entry.event
        verb = describe(self.entry).verb
        title = one_line(self.title)
        if entry.warning or isinstance(event, ev.TurnFailed | ev.Unanswered):
            style = palette.warning if entry.warning else palette.bad
            return wrapped(
                styled(
                    (f"! {entry.thread_id or ''} {verb}".replace("  ", " "), style + palette.bold)
                ),
                width,
            )
        if isinstance(event, ev.Noted):
            lines = count(sum(bool(line.strip()) for line in event.text.split("\n")), "line")
            return wrapped(
                styled((f"{'▸' if self.folded else '▾'} Notes, {lines}", palette.muted)), width
            )
        if isinstance(event, ev.Stopped):
            return wrapped(
                styled(
                    (f"■ {verb.replace('_', ' ')}", palette.outcome(event.outcome) + palette.bold)
                ),
                width,
            )
        if entry.question_id:
            return wrapped(
                styled((f"? {entry.question_id} {verb}", palette.role(event.role) + palette.bold)),
                width,
            )
        if event.role in (Role.JUDGE, Role.SUPERVISOR):
            return wrapped(
                styled((f"◇ {entry.point_id or ''} {verb}".replace("  ", " "), palette.bold)), width
            )
        if entry.status is None:
            style = (
                palette.role(Role.PERSON) + palette.bold
                if event.role is Role.PERSON
                else palette.muted
            )
            return wrapped(styled((f"· {verb}", style)), width)
        style = palette.status(entry.status) + palette.bold
        lead = styled((f"{GLYPHS[entry.status]} ", style))
        if isinstance(event, ev.Raised):
            priority = (SHORT_PRIORITY[event.priority], palette.priority(event.priority))
            return hanging(
                lead, styled((f"{event.id} ", style), priority, (f" {title}", palette.bold)), width
            )
        return hanging(
            lead,
            styled((f"{entry.point_id} {verb}", style), (f"  {title}", palette.muted)),
            width,
            most=1,
        )


def entry_words(entry: Entry) -> str:
    wording = describe(entry)
    return " ".join([wording.verb, wording.body, *(value for _, value in wording.facts)])


def entry_details(
    entry: Entry, width: int, palette: Palette, *, with_edits: bool = True
) -> list[Row]:
    wording = describe(entry)
    event = entry.event
    body = speech_rows(wording.body, width, palette)
    facts = fact_rows(wording.facts, width, palette)
    if isinstance(event, ev.Change) and with_edits:
        facts += [
            row for edit in event.edits[:_EDITS_SHOWN] for row in _edit_rows(edit, width, palette)
        ]
        if len(event.edits) > _EDITS_SHOWN:
            facts += wrapped(
                styled((f"and {len(event.edits) - _EDITS_SHOWN} more edits", palette.muted)), width
            )
    return facts + body if isinstance(event, ev.Raised | ev.Asked) else body + facts


def speech_rows(text: str, width: int, palette: Palette) -> list[Row]:
    return MarkdownRenderer(palette, is_speech=True).render(text, width) if text else []


def fact_rows(facts: Iterable[tuple[str, str]], width: int, palette: Palette) -> list[Row]:
    rows = []
    for label, value in facts:
        value = one_line(value)
        if label == "Quote":
            rows += wrapped(styled((f"“{value}”", palette.muted + Style(italic=True))), width)
        elif label.startswith("Option "):
            rows += hanging(
                styled((f"{label.split()[1]} ", palette.warning + palette.bold)),
                styled(value),
                width,
            )
        elif label == "Decides":
            rows += wrapped(styled((f"{label}: {value}", palette.code)), width)
        else:
            style = palette.warning if label in _ALARMING else palette.muted
            rows += wrapped(styled((f"{label}: {value}", style)), width)
    return rows


def _edit_rows(edit: AppliedEdit, width: int, palette: Palette) -> list[Row]:
    """Only the words that differ, with a few of the same paragraph on each side."""
    old, new = (
        _WORD.findall(edit.text_before + text + edit.text_after) for text in (edit.old, edit.new)
    )
    head = shared_prefix(old, new)
    tail = shared_prefix(old[head:][::-1], new[head:][::-1])
    before = _spaced(old[:head][-3:]).rpartition("\n")[2]
    after = _spaced(old[len(old) - tail :][:3]).partition("\n")[0]
    rows = []
    for sign, words, style in (("− ", old, palette.bad), ("+ ", new, palette.good)):
        differing = _spaced(words[head : len(words) - tail]).strip()
        if differing or (before and after):
            parts = ((before, palette.muted), (differing, style), (after, palette.muted))
            rows += hanging(
                styled((sign, style)),
                Text(" ").join(styled(part) for part in parts if part[0]),
                width,
            )
    return rows


def _spaced(words: list[str]) -> str:
    return re.sub(r" ?\n\s*", "\n", " ".join(words))


def step_pieces(step: Step) -> list[Piece]:
    pieces: list[Piece] = []
    if step.kind is StepKind.OUTSIDE:
        pieces = [Caption("A commit made outside DraftHouse.", gap=True)]
    elif step.kind in (StepKind.START, StepKind.SETTINGS):
        facts = (
            fact
            for e in step.entries
            if isinstance(e.event, ev.Configured)
            for fact in describe(e).facts[1:]
        )
        pieces = [
            Caption(
                "\n".join(f"{label}: {value}" for label, value in facts),
                gap=step.kind is not StepKind.START,
            )
        ]
    elif step.kind not in (StepKind.FORK, StepKind.HELD):
        note = "sent back for repair" * (step.kind is StepKind.REPAIR_ASKED)
        name = step.state.settings.name_of(step.role, step.seat) if step.seat else ""
        pieces = [TurnHeading(step.round, step.role, step.actor, note, name)]
    for entry in filter(_is_worth_showing, step.entries):
        point = step.state.points.get(entry.point_id or "")
        is_minor = (
            step.state.is_minor(point) and not entry.warning
            if point
            else isinstance(entry.event, ev.Noted)
        )
        pieces.append(EntryPiece(entry, point.title if point else "", is_minor=is_minor))
    pieces += [
        Caption(
            f"{step.actor}: " * (step.kind is StepKind.HELD) + usage_words(call.usage), gap=True
        )
        for call in step.calls
        if call.usage.input_tokens and not call.faults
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
    return not isinstance(event, ev.SchemaVersion | ev.Precedent | ev.Configured | ev.TurnCompleted)
