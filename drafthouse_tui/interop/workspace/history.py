"""Turns the design-review tool's turns into steps of ours, under our rules. It is pure."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime

from drafthouse_tui.checks.intake import MoveIntake
from drafthouse_tui.checks.new_points import PointRaiser
from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.draft import Draft
from drafthouse_tui.debate.fold import empty_state, fold
from drafthouse_tui.debate.state import State
from drafthouse_tui.debate.turn_order import next_turn
from drafthouse_tui.debate.vocabulary import CallPurpose, CallResult, EditSource, Priority, Role
from drafthouse_tui.interop.workspace.contents import FOREIGN_ACTOR, Ending, Reply, Workspace
from drafthouse_tui.interop.workspace.policy import WorkspacePolicy, moves_of
from drafthouse_tui.interop.workspace.turns import ForeignTurn
from drafthouse_tui.models import FailureKind, Usage
from drafthouse_tui.spec.diff import unified_diff
from drafthouse_tui.spec.document import Document
from drafthouse_tui.spec.editing.edits import edits_between
from drafthouse_tui.store.history import Step, StepKind
from drafthouse_tui.text import sha256

NO_TIME = datetime.fromtimestamp(0, UTC)
"""The time of every event, since the tool's sidecars give none."""


def steps_of(
    workspace: Workspace,
    turns: Sequence[ForeignTurn],
    name: str,
    first: Document,
    after: Mapping[int, Document],
) -> list[tuple[Step, Document]]:
    """Return the steps of a workspace, each with the spec as it then stood.

    `name` is the spec's, and `first` is its text at the start. `after` has the spec at the end of
    each round for which its history is at hand.
    """
    rounds = len([turn for turn in turns if turn.role is Role.IMPLEMENTER])
    if not workspace.is_complete:
        rounds += 1
    builder = _StepBuilder(first)
    builder.add_start(name, rounds)
    for turn, cost in zip(turns, workspace.cost_of_each(len(turns)), strict=True):
        has_checkpoint = f"checkpoint-{turn.round}.md" in workspace.responses
        builder.add_turn(turn, cost, after.get(turn.round), has_checkpoint=has_checkpoint)
    if workspace.ending and not workspace.is_complete:
        builder.add_early_end(workspace.ending, cut_off=workspace.replies[len(turns) :])
    return builder.steps


class _StepBuilder:
    """Collects the steps of a workspace, one after another."""

    def __init__(self, first: Document) -> None:
        self.steps: list[tuple[Step, Document]] = []
        self._document = first
        self._state: State = empty_state()

    def add_start(self, spec_name: str, rounds: int) -> None:
        """Add the step that sets the review up."""
        draft = self._draft(Role.ENGINE, 0)
        settings = ev.Configured(
            **draft.stamp(),
            spec_name=spec_name,
            rounds=rounds,
            fail_on=Priority.MEDIUM,
            reviewers=(FOREIGN_ACTOR,),
            implementer=FOREIGN_ACTOR,
        )
        draft.add(settings)
        self._add_step(draft, StepKind.START)

    def add_turn(
        self, turn: ForeignTurn, cost: float | None, after: Document | None, *, has_checkpoint: bool
    ) -> None:
        """Add the step for one turn. `after` is the spec at the end of its round, if known."""
        draft = self._draft(turn.role, turn.round)
        draft.add(_call_ended(draft, cost))
        if after and turn.role is Role.IMPLEMENTER:
            self._take_edits(draft, after)
        checkable = self._document if after else None
        policy = WorkspacePolicy(draft, turn, checkable, self._document_at_seq)
        raiser = PointRaiser(draft, self._document, self._document_at_seq)
        intake = MoveIntake(draft, raiser, policy)
        intake.enter(moves_of(turn))
        for warning in turn.warnings:
            intake.warn(warning)
        if has_checkpoint and turn.role is Role.REVIEWER:
            intake.warn("the tool put some points off at its round cap, which closes none of them")
        if draft.state.points or turn.approves:
            draft.add(ev.TurnCompleted(**draft.stamp(), seen_seq=draft.state.seq))
        else:
            message = "The reply raises no point, and does not approve."
            draft.add(
                ev.TurnBrokenOff(**draft.stamp(), kind=FailureKind.UNREADABLE, message=message)
            )
        self._add_step(draft, StepKind.TURN)

    def add_early_end(self, ending: Ending, cut_off: Sequence[Reply]) -> None:
        """Add a step that says the run broke off. `cut_off` are the replies that are not whole."""
        how = f"log ends with REVIEW {ending}"
        due = cut_off[0] if cut_off else next_turn(self._state)
        if due:
            draft = self._draft(due.role, due.round)
            message = f"Its {how}."
            draft.add(ev.TurnBrokenOff(**draft.stamp(), kind=FailureKind.PROCESS, message=message))
        else:
            draft = self._draft(Role.ENGINE, self._state.round)
            reason = f"the tool's {how}, although no turn was due"
            draft.add(ev.SetAside(**draft.stamp(), reason=reason))
        self._add_step(draft, StepKind.FAILURE)

    def _take_edits(self, draft: Draft, after: Document) -> None:
        """Record a round's edits as one change, since git does not say which fix made which."""
        if edits := edits_between(self._document, after.text):
            diff = unified_diff(self._document, after)
            draft.add(ev.Edited(**draft.stamp(), source=EditSource.GIT, edits=edits, diff=diff))
            self._document = after

    def _document_at_seq(self, seq: int) -> Document:
        for step, document in self.steps:
            if step.state.seq >= seq:
                return document
        return self._document

    def _draft(self, role: Role, round_number: int) -> Draft:
        return Draft(self._state, self._document.text, role, FOREIGN_ACTOR, round_number, NO_TIME)

    def _add_step(self, draft: Draft, kind: StepKind) -> None:
        self._state, entries = fold(self._state, draft.events)
        # A workspace has no commits, so a step is named by all that led up to it.
        previous = self.steps[-1][0].commit if self.steps else self._document.text
        name = sha256(f"{previous}{draft.events!r}")
        step = Step(name, kind, draft.round, draft.role, FOREIGN_ACTOR, entries, self._state)
        self.steps.append((step, self._document))


def _call_ended(draft: Draft, cost: float | None) -> ev.CallEnded:
    """Return an event that carries what a turn cost. The tool keeps no prompts."""
    return ev.CallEnded(
        **draft.stamp(),
        purpose=CallPurpose.TURN,
        result=CallResult.USED,
        usage=Usage(cost_usd=cost),
        prompt_file="",
        reply_file="",
        request_sha256="",
    )
