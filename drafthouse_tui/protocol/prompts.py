"""Turns the state of a review into the text of a prompt. The words are in `templates/`.

A prompt runs from what never changes to what changes every turn, so that its start can be cached:
the ground rules, the background, the spec (all the same for either role), the role's task, and the
state of the debate.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from drafthouse_tui.debate.state import State
from drafthouse_tui.debate.turn_order import Turn
from drafthouse_tui.protocol.debate_text import debate_so_far
from drafthouse_tui.protocol.json_form.schema import ROOMY, Bounds
from drafthouse_tui.protocol.moves import ReplyFormat
from drafthouse_tui.protocol.templating import bullets, fill
from drafthouse_tui.spec.diff import unified_diff
from drafthouse_tui.spec.document import Document
from drafthouse_tui.spec.embedded import without_images
from drafthouse_tui.text import fenced, one_line, quoted


@dataclass(frozen=True)
class TurnInput:
    """Holds everything that a turn starts from."""

    turn: Turn
    state: State
    document: Document
    goals: str = ""
    """The brief: the goals and non-goals that the person gave."""
    context: tuple[tuple[str, str], ...] = ()
    """Related documents: their names and texts."""
    has_source: bool = False
    """The agent has tools with which to read the code that the spec is about."""
    lenses: tuple[tuple[str, str], ...] = ()
    """What this reviewer is to look for above all: each lens's name and text."""
    focus: tuple[str, ...] = ()
    """The sections that have changed since the version that the person named."""
    rest_was_reviewed: bool = False
    """A model has read every section outside `focus`, as it stands, in an earlier review."""
    earlier_document: Document | None = None
    """In a recheck, the text as this reviewer last judged it."""
    files_in_folder: frozenset[str] | None = None
    """Every path under the design's folder, document or not. None if that is not known."""
    is_consultation: bool = False
    """The call is no turn: it gives one answer, and makes no moves."""
    bounds: Bounds = ROOMY

    @property
    def given_notes(self) -> str | None:
        """Return what a free reading found for this seat's first pass, if it had its own call."""
        reading = self.state.readings.get(self.turn.seat or 1)
        return reading.text if reading and self.turn.is_first_review else None

    @property
    def asks_for_notes(self) -> bool:
        """Return whether the reviewer is to write its own free notes before its points."""
        return self.turn.is_first_review and self.given_notes is None


@dataclass(frozen=True)
class Prompt:
    """Holds a prompt in the parts between which a backend can mark a cache boundary."""

    system: str
    background: str
    """The same for the whole review, and often empty."""
    spec: str
    task: str

    @property
    def shared(self) -> str:
        """Return what either seat is sent, up to its own task."""
        return self.background + self.spec

    @property
    def user(self) -> str:
        """Return the user message, which is everything but the system prompt."""
        return self.shared + self.task

    @property
    def text(self) -> str:
        """Return the whole prompt, for an agent that takes no separate system prompt."""
        return f"{self.system}\n{self.user}"


def build_prompt(turn_input: TurnInput, reply_format: ReplyFormat) -> Prompt:
    """Return the prompt for a reviewer's or the implementer's turn."""
    turn = turn_input.turn
    task_name = "reviewer_first" if turn.is_first_review else str(turn.role)
    task = fill(
        "recheck" if turn.checks_draft else task_name,
        round=turn.round,
        what_is_a_point=fill("point").strip(),
        steps=_first_pass_steps(turn_input),
    )
    parts = [task, *_on_several_documents(turn_input, reply_format), *_lenses_and_focus(turn_input)]
    if turn.is_first_review and turn_input.state.settings.author_revises:
        parts.append(fill("author"))
    if turn_input.earlier_document:
        diff = unified_diff(turn_input.earlier_document, turn_input.document)
        parts.append(fill("draft_changes", diff=fenced(diff, "diff") if diff else "Nothing."))
    if turn.final_check:
        parts.append(fill("final_check"))
    parts += source_instructions(turn_input)
    parts += debate_so_far(turn_input.state, turn)
    parts.append(_reply_instructions(turn_input, reply_format, task_name))
    if turn.checks_draft and turn.owed:
        parts.append(fill(f"evidence_{reply_format}"))
    if turn.owed:
        owed = ", ".join(turn.owed)
        parts.append(f"Answer each of these points exactly once: {owed}.")
    return assemble(turn_input, parts)


def reading_prompt(turn_input: TurnInput, reply_format: ReplyFormat) -> Prompt:
    """Return the prompt for a free reading in a call of its own.

    It has none of the debate's rules, which make a reader hold back.
    """
    parts = [fill("reading"), *_lenses_and_focus(turn_input)]
    parts += source_instructions(turn_input)
    if reply_format is ReplyFormat.JSON:
        parts.append(fill("format_json_reading", max_notes=turn_input.bounds.notes))
    return assemble(turn_input, parts, system_template="system_reader")


def repair_prompt(prompt: Prompt, reply: str, faults: Sequence[str], *, start_over: bool) -> Prompt:
    """Return the first prompt whole, so that it is still cached, and then what to mend."""
    template = "repair_all" if start_over else "repair_faults"
    repair = fill(template, reply=fenced(reply), faults=bullets(faults))
    return replace(prompt, task=f"{prompt.task}\n{repair}")


def assemble(turn_input: TurnInput, parts: list[str], system_template: str = "system") -> Prompt:
    """Return a prompt that has the background and the spec, and then `parts` as its task."""
    background = []
    if turn_input.goals:
        background.append(fill("brief", text=quoted(turn_input.goals)))
    for name, text in turn_input.context:
        background.append(fill("context", name=one_line(name), text=fenced(text)))
    spec = _spec_text(turn_input.document, one_line(turn_input.state.settings.spec_name))
    shortened = without_images(spec)
    if shortened != spec:
        shortened += f"\n{fill('images')}"
    task = "\n\n".join(part.strip() for part in parts)
    return Prompt(
        system=fill(system_template),
        background="".join(f"{without_images(part)}\n" for part in background),
        spec=f"{shortened}\n",
        task=f"{without_images(task)}\n",
    )


def _spec_text(document: Document, name: str) -> str:
    if not document.is_joined:
        return fill("spec", name=name, text=fenced(document.text))
    return documents_text(document, name)


def documents_text(document: Document, name: str) -> str:
    """Return a design of several documents as agents read it: each whole, under its name."""
    files = document.files
    texts = [fill("document", name=file.name, text=fenced(file.document.text)) for file in files]
    return fill(
        "documents",
        name=name,
        names=bullets(file.name for file in files),
        example=files[0].name,
        documents="\n".join(texts).rstrip(),
    )


def _on_several_documents(turn_input: TurnInput, reply_format: ReplyFormat) -> list[str]:
    if len(turn_input.document.files) == 1:
        return []
    how_to_name = 'give its name as the edit\'s "file"'
    if reply_format is ReplyFormat.MARKDOWN:
        how_to_name = 'open the edit with `<find file="NAME">`'
    return [fill(f"several_{turn_input.turn.role}", how_to_name=how_to_name)]


def source_instructions(turn_input: TurnInput) -> list[str]:
    """Return the part that tells of the code, if the agent may read some."""
    return [fill("source")] if turn_input.has_source else []


def _first_pass_steps(turn_input: TurnInput) -> str:
    """Return the instructions for getting from notes to points."""
    sifting = fill("sifting").strip()
    if turn_input.given_notes is None:
        return fill("steps_own_notes", sifting=sifting).strip()
    return fill("steps_given_notes", sifting=sifting, notes=quoted(turn_input.given_notes)).strip()


def _lenses_and_focus(turn_input: TurnInput) -> list[str]:
    parts = [fill("lens", name=name, text=text.strip()) for name, text in turn_input.lenses]
    if turn_input.focus and turn_input.turn.is_first_review:
        template = "focus" if turn_input.rest_was_reviewed else "focus_unreviewed"
        parts.append(fill(template, sections=bullets(turn_input.focus)))
    return parts


def _reply_instructions(turn_input: TurnInput, reply_format: ReplyFormat, task_name: str) -> str:
    bounds = turn_input.bounds
    how_to_note = ""
    if turn_input.asks_for_notes:
        how_to_note = fill(f"notes_{reply_format}", max_notes=bounds.notes).strip()
    return fill(f"format_{reply_format}_{task_name}", max_points=bounds.points, notes=how_to_note)
