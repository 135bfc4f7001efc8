"""From typed state to the text of a prompt. The words are in `templates/`.

A prompt runs from what never changes to what changes every turn, so that its start can be cached: the ground
rules, the background, the spec (all the same for either role), the role's task, and the state of the debate.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from importlib.resources import files
from string import Template

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.state import Entry, Point, State
from drafthouse_tui.debate.turn_order import Turn
from drafthouse_tui.debate.vocabulary import Decision, Role
from drafthouse_tui.protocol.json_form.schema import ROOMY, Bounds
from drafthouse_tui.protocol.moves import ReplyFormat
from drafthouse_tui.spec.diff import hunks_of
from drafthouse_tui.spec.document import Document
from drafthouse_tui.text import fenced, one_line, quoted
from drafthouse_tui.views.wording import describe, outdated_words

_RULINGS = {
    Decision.FIX: "must be fixed",
    Decision.DISMISS: "dismissed; do not raise it again",
    Decision.DEFER: "put off until later; do not raise it again",
}


@dataclass(frozen=True)
class TurnInput:
    """Everything that a turn starts from."""

    turn: Turn
    state: State
    document: Document
    goals: str = ""
    context: tuple[tuple[str, str], ...] = ()
    """Related documents: their names and texts."""
    has_source: bool = False
    lenses: tuple[tuple[str, str], ...] = ()
    """Their names and texts."""
    focus: tuple[str, ...] = ()
    """The sections that have changed since the version that the person named."""
    is_consultation: bool = False
    """The call is no turn: it gives one answer, and makes no moves."""
    bounds: Bounds = ROOMY

    @property
    def given_notes(self) -> str | None:
        """What a free reading found for this seat's first pass, if one had a call of its own."""
        reading = self.state.readings.get(self.turn.seat or 1)
        return reading.text if reading and self.turn.is_first_review else None

    @property
    def asks_for_notes(self) -> bool:
        return self.turn.is_first_review and self.given_notes is None


@dataclass(frozen=True)
class Prompt:
    system: str
    background: str
    """The same for the whole review, and often empty."""
    spec: str
    task: str

    @property
    def shared(self) -> str:
        """What either seat is sent, up to its own task."""
        return self.background + self.spec

    @property
    def user(self) -> str:
        return self.shared + self.task

    @property
    def text(self) -> str:
        return f"{self.system}\n{self.user}"


def build_prompt(turn_input: TurnInput, reply_format: ReplyFormat) -> Prompt:
    turn = turn_input.turn
    name = "reviewer_first" if turn.is_first_review else str(turn.role)
    how_to_note = (
        fill(f"notes_{reply_format}", max_notes=turn_input.bounds.notes)
        if turn_input.asks_for_notes
        else ""
    )
    parts = [
        fill(
            name, round=turn.round, what_is_a_point=fill("point").strip(), steps=_steps(turn_input)
        ),
        *_emphasis(turn_input),
        *([fill("final_check")] if turn.final_check else []),
        *([fill("source")] if turn_input.has_source and reply_format is ReplyFormat.TOOLS else []),
        *_debate_so_far(turn_input),
        fill(
            f"format_{reply_format}_{name}",
            max_points=turn_input.bounds.points,
            notes=how_to_note.strip(),
        ),
    ]
    if turn.owed:
        parts.append(f"Answer each of these points exactly once: {', '.join(turn.owed)}.")
    return assemble(turn_input, parts)


def reading_prompt(turn_input: TurnInput, reply_format: ReplyFormat) -> Prompt:
    """For a free reading in a call of its own. It has none of the debate's rules, which make a reader hold back."""
    parts = [fill("reading"), *_emphasis(turn_input)]
    if turn_input.has_source and reply_format is ReplyFormat.TOOLS:
        parts.append(fill("source"))
    if reply_format is ReplyFormat.JSON:
        parts.append(fill("format_json_reading", max_notes=turn_input.bounds.notes))
    return assemble(turn_input, parts, "system_reader")


def _steps(turn_input: TurnInput) -> str:
    """How a first pass gets from notes to points."""
    sifting = fill("sifting").strip()
    if turn_input.given_notes is None:
        return fill("steps_own_notes", sifting=sifting).strip()
    return fill("steps_given_notes", sifting=sifting, notes=quoted(turn_input.given_notes)).strip()


def _emphasis(turn_input: TurnInput) -> list[str]:
    parts = [fill("lens", name=name, text=text.strip()) for name, text in turn_input.lenses]
    if turn_input.focus and turn_input.turn.is_first_review:
        parts.append(fill("focus", sections=_bullets(turn_input.focus)))
    return parts


def assemble(turn_input: TurnInput, parts: list[str], system: str = "system") -> Prompt:
    spec = fill(
        "spec",
        name=one_line(turn_input.state.settings.spec_name),
        text=fenced(turn_input.document.text),
    )
    background = [fill("brief", text=quoted(turn_input.goals))] if turn_input.goals else []
    background += [
        fill("context", name=one_line(name), text=fenced(text)) for name, text in turn_input.context
    ]
    return Prompt(
        fill(system),
        "".join(f"{part}\n" for part in background),
        f"{spec}\n",
        "\n\n".join(part.strip() for part in parts) + "\n",
    )


def repair_prompt(prompt: Prompt, reply: str, faults: Sequence[str], *, start_over: bool) -> Prompt:
    """The first prompt whole, so that it is still cached, and then what to mend."""
    listed = "\n".join(f"- {one_line(fault)}" for fault in faults)
    repair = fill(
        "repair_all" if start_over else "repair_faults", reply=fenced(reply), faults=listed
    )
    return replace(prompt, task=f"{prompt.task}\n{repair}")


@cache
def _template(name: str) -> Template:
    return Template((files(__package__) / "templates" / f"{name}.md").read_text(encoding="utf-8"))


def fill(template: str, /, **values: object) -> str:
    return _template(template).substitute(values)


def _debate_so_far(turn_input: TurnInput) -> list[str]:
    state = turn_input.state
    turn = turn_input.turn
    hidden = partial(state.is_hidden_from, turn.seat)
    others = [
        point
        for point in state.points.values()
        if point.id not in turn.owed and not hidden(point.raised)
    ]
    earlier = [point for point in others if turn.is_first_review and not point.status.finished]
    settled = [
        decision
        for decision in state.settled
        if decision.round < turn.round or not hidden(decision)
    ]
    sections = {
        "Rulings by the person (final, and above everything else here)": rulings(state),
        "The person's notes for this turn (follow them)": "\n\n".join(
            quoted(note.text) for note in state.notes
        ),
        "Settled decisions": _bullets(decision.text for decision in settled),
        "Assumptions made so far": _bullets(
            f"({note.role}) {note.text}" for note in state.assumptions if not hidden(note)
        ),
        "Closed points (do not answer them, or raise them again)": titles(
            p for p in others if p.status.finished
        ),
        "Points that wait for someone else (leave them)": titles(
            p for p in others if not (p.status.finished or earlier)
        ),
        "Found before you (do not raise these again)": "\n\n".join(map(_finding, earlier)),
        "Your own memos from earlier turns": _bullets(
            memo.text for memo in state.memos if (memo.role, memo.seat) == (turn.role, turn.seat)
        ),
        "Points that wait for you": "\n\n".join(
            thread_of(state.points[known], state, turn.role) for known in turn.owed
        ),
    }
    return [f"# {heading}\n\n{text}" for heading, text in sections.items() if text]


def rulings(state: State) -> str:
    """The person's rulings, oldest first."""
    listed = [
        (f'In an earlier review, on "{one_line(old.title)}"', old.decision, old.text)
        for old in state.precedents
    ]
    for point, ruling in state.own_rulings:
        listed.append((f'On {point.id} ("{one_line(point.title)}")', ruling.decision, ruling.text))
    parts = []
    for about, decision, text in listed:
        heading = f"{about}: {_RULINGS[decision]}."
        parts.append(f"{heading}\n{quoted(text)}" if text else heading)
    return "\n\n".join(parts)


def titles(points: Iterable[Point]) -> str:
    return _bullets(f'"{point.title}" ({point.id}, {point.status})' for point in points)


def _bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {one_line(item)}" for item in items)


def _finding(point: Point) -> str:
    return f'"{one_line(point.title)}" ({point.id}, in {one_line(point.raised.location)})\n{quoted(point.raised.body)}'


def thread_of(point: Point, state: State, reader: Role) -> str:
    parts = [
        f'## Thread of {point.id} ({point.priority}, {point.status}): "{one_line(point.title)}"'
    ]
    parts += filter(None, [outdated_words(point)])
    if point.duplicates and reader is Role.IMPLEMENTER:
        parts.append(fill("duplicates", others=", ".join(point.duplicates)).strip())
    if point.ruled_fix:
        parts.append("The person ruled that this must be fixed, in the way that the ruling says.")
    parts += [_entry(entry) for entry in point.thread if entry.event.role is not Role.JUDGE]
    if fix := point.last_fix:
        sections = {hunk.section for hunk in hunks_of(fix.diff)}
        later = (
            change
            for change in state.changes.values()
            if change.seq > fix.seq and isinstance(change, ev.Edited)
        )
        diffs = [
            change.diff
            for change in later
            if any(hunk.section in sections for hunk in hunks_of(change.diff))
        ]
        shown = [
            entry.event.diff for entry in point.thread if isinstance(entry.event, ev.FixDisturbed)
        ]
        diffs = [diff for diff in diffs if diff not in shown]
        parts += [
            f"The person has edited that text since:\n{fenced(diff, 'diff')}" for diff in diffs
        ]
    return "\n\n".join(parts)


def _entry(entry: Entry) -> str:
    event = entry.event
    wording = describe(entry)
    said = "\n".join(
        [*(f"{label}: {value}" for label, value in wording.facts), wording.body]
    ).strip()
    who = "program" if event.role is Role.ENGINE else event.role
    parts = [f"The {who}, in round {event.round}: {wording.verb}.", quoted(said) if said else ""]
    if isinstance(event, ev.Reverted):
        parts += ["The fix was taken out again:", fenced(wording.diff, "diff")]
    elif isinstance(event, ev.FixDisturbed):
        parts += ["That later change:", fenced(wording.diff, "diff")]
    elif isinstance(event, ev.FixAttempt) and wording.diff:
        label = (
            "What really changed, as computed from the text:"
            if event.proven
            else "The change that was NOT made:"
        )
        parts += [label, fenced(wording.diff, "diff")]
    elif event.role is Role.IMPLEMENTER:
        parts.append("The spec was not changed by this answer.")
    return "\n".join(part for part in parts if part)
