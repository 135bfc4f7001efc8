"""Holds `Session`, through which every client acts on a review.

The types that its methods take, return and raise are exported from here too, so that a client
imports nothing from `engine.actions` or `engine.run`.
"""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from drafthouse_tui.agents.client import supposing_a_client
from drafthouse_tui.agents.registry import declaration_of
from drafthouse_tui.audit.ledger import Acted, Decided
from drafthouse_tui.audit.trail import CallTrail, trail
from drafthouse_tui.config.manifest import Manifest
from drafthouse_tui.debate.strategies import Advise
from drafthouse_tui.debate.turn_order import Turn, budget_stop, has_text_to_review, rounds_to_go_on
from drafthouse_tui.debate.vocabulary import CLIENT_ACTOR, Decision, Priority, Role
from drafthouse_tui.engine.actions import applying, drafts, person, revisions
from drafthouse_tui.engine.actions.applying import (
    Applied,
    ApplyConflictError,
    ApplyPreview,
    Plan,
    TextChangedError,
    Undone,
)
from drafthouse_tui.engine.actions.drafts import TakenDraft
from drafthouse_tui.engine.actions.own_file import MissingFileError
from drafthouse_tui.engine.actions.person import Passage
from drafthouse_tui.engine.actions.revisions import ConflictError, RevertPreview, Side
from drafthouse_tui.engine.actions.undo_plan import plan_undo
from drafthouse_tui.engine.progress import ProgressEvent, ProgressListener
from drafthouse_tui.engine.reader import Reader
from drafthouse_tui.engine.review import Review
from drafthouse_tui.engine.run.runner import Mode, Runner
from drafthouse_tui.engine.sharing import actions
from drafthouse_tui.engine.sharing.access import Access
from drafthouse_tui.engine.start.estimate import payers
from drafthouse_tui.engine.start.gathering import gather_again
from drafthouse_tui.engine.start.starting import OpenedReview
from drafthouse_tui.errors import InputError
from drafthouse_tui.store.history import Step
from drafthouse_tui.store.record import Record
from drafthouse_tui.store.source import ReviewSource

if TYPE_CHECKING:
    from drafthouse_tui.engine.cited_code import CitedFile
    from drafthouse_tui.engine.commenting import Commenting
    from drafthouse_tui.engine.run.consultations import Consultations
    from drafthouse_tui.views.citations import Cited

__all__ = [
    "ApplyConflictError",
    "ConflictError",
    "MissingFileError",
    "Mode",
    "Passage",
    "Plan",
    "Session",
    "Side",
    "TextChangedError",
]

_Result = TypeVar("_Result", Applied, Undone, TakenDraft)


class Session:
    """Offers one method for each thing that a client can do with an open review.

    An action is one commit, which does not wait for the turn under way. One that cannot be done
    raises `InputError`, as every action does if the review is read-only. Actions that give the
    agents work also start an idle loop, but never end a pause.

    The review's lock is taken when it is needed. If another process has it, an action that is one
    of `engine.sharing.actions` is handed to that process, and any other is refused.

    To look at the review, async code uses `reader` and blocking code uses `source`. Whoever makes
    a session must close it.
    """

    def __init__(
        self,
        source: ReviewSource,
        mode: Mode = Mode.IDLE,
        notes: Sequence[str] = (),
        *,
        only_looks: bool = False,
    ) -> None:
        self.source = source
        self.notes = list(notes)
        """What the person should know before the review runs."""
        self._listeners: list[ProgressListener] = []
        # Another tool's review has none of these, and can only be looked at.
        self._review: Review | None = None
        self._runner: Runner | None = None
        self._access: Access | None = None
        if isinstance(source, Record):
            self._review = Review(source, only_looks=only_looks)
            self._runner = Runner(self._review, self._emit, mode)
            self._access = Access(self._review, self._runner, self._emit)
        self.reader: Reader = self._review or Reader(source)

    @classmethod
    def of(cls, opened: OpenedReview) -> "Session":
        """Take over a review that `engine.start` has started or reopened."""
        return cls(opened.record, opened.mode, opened.notes)

    @classmethod
    def open(cls, folder: Path, *, write: bool) -> "Session":
        """Open a stored review with its loop idle. This blocks, and `write` takes the lock."""
        return cls(Record.open(folder, write=write), only_looks=not write)

    @classmethod
    def join(cls, folder: Path) -> "Session":
        """Open a stored review to act on it, even if another process runs it. This blocks."""
        return cls(Record.open(folder, write=False))

    def listen(self, listener: ProgressListener) -> None:
        """Have a function called with each piece of progress, on the event loop."""
        self._listeners.append(listener)

    def close(self) -> None:
        """Block until every commit is made, and let go of the review. `source` stays readable."""
        self.reader.close()

    @property
    def manifest(self) -> Manifest:
        """Return where the spec came from and who reviews it. Another tool's review has none."""
        return self._need_review().manifest

    def require_writable(self) -> None:
        """Raise `InputError`, with the reason, if the person cannot act on this review."""
        if reason := self.reader.why_read_only:
            raise InputError(reason)

    def require_free(self) -> None:
        """Raise `InputError`, with the reason, unless this process can be the review's writer."""
        self._access_to_act().require_free()

    @property
    def can_serve(self) -> bool:
        """Return whether `serve` can be used, which a review that stays read-only rules out."""
        return self._review is not None and self._review.may_hold

    @property
    def is_held_elsewhere(self) -> bool:
        """Return whether another process held the review at the last look, which `serve` renews."""
        return self._review is not None and self._review.other_holder is not None

    def who_pays(self) -> str:
        """Say in a line who pays for each agent. This may block, or raise `InputError`."""
        with supposing_a_client():
            return payers(self.manifest.setup)

    async def cited_file(self, cited: "Cited") -> "CitedFile":
        """Return a cited file as it is now, and what has become of the cited lines."""
        # This loads what checks citations, which a review that is only opened seldom needs.
        from drafthouse_tui.engine.cited_code import read_cited_file

        return await asyncio.to_thread(read_cited_file, self.source, cited)

    # The loop that takes the agents' turns.

    @property
    def mode(self) -> Mode:
        """Return whether the loop is running, paused or idle."""
        return self._runner.mode if self._runner else Mode.IDLE

    @property
    def turn(self) -> Turn | None:
        """Return the turn under way, or the first of several."""
        return self._runner.turn if self._runner else None

    @property
    def has_work(self) -> bool:
        """Return whether the loop would call an agent, were it running."""
        return self.can_serve and not self.is_held_elsewhere and self._need_runner().has_work

    async def run(self) -> None:
        """Take turns until none is due, one fails, the budget is spent, or the person pauses."""
        await self._need_access().run()

    async def serve(self) -> None:
        """Run whenever an action allows it, until this is cancelled.

        While the loop is idle, this gives up the lock, and follows what other processes write.
        """
        await self._need_access().serve()

    def pause(self) -> None:
        """Stop the loop once the turn under way has finished."""
        self._need_runner().pause()

    def go_on(self) -> None:
        """Set a paused or idle loop running."""
        self._need_runner().go_on()

    def step(self) -> None:
        """Take one turn, or finish the one under way, and then pause."""
        self._need_runner().step()

    def hold(self) -> None:
        """Have the loop start no new work from the person's next ruling on, until `release`."""
        if self._runner:
            self._runner.hold()

    def release(self) -> None:
        """End a hold. The loop goes on if a ruling that still stands has earned that."""
        if self._runner:
            self._runner.release()

    def retry(self) -> None:
        """Try a failed turn again. A paused loop takes only that turn."""
        self._need_runner().retry()

    def make_idle(self) -> None:
        """Make the loop idle after it broke off, so that it waits for the person."""
        self._need_runner().make_idle()

    async def add_round(self) -> Step | None:
        """Allow one more round, or return None if the cap does not hold the review back."""
        self.require_writable()
        if rounds_to_go_on(self.reader.state) is None:
            return None
        return await self._perform(actions.AddRound())

    async def steer(self, note: str) -> None:
        """Leave a note for whichever agent takes the next turn."""
        await self._perform(actions.Steer(note))

    # Points and questions.

    async def rule(self, point_ids: Sequence[str], decision: Decision, text: str = "") -> Step:
        """Give one ruling on each of these points. A fix with no text sides with the reviewer."""
        return await self._commit(actions.Rule(tuple(point_ids), decision, text))

    async def take_back(self) -> Step:
        """Take back the `rulings_to_take_back`. This does not start an idle loop."""
        return await self._commit(actions.TakeBack())

    async def confirm(self, point_id: str, seen: Sequence[str] | None = None) -> Step:
        """Agree to what a point's fixes decided and assumed, or only to the choices in `seen`."""
        choices = None if seen is None else tuple(seen)
        return await self._commit(actions.Confirm(point_id, choices))

    async def flag(self, point_id: str) -> None:
        """Flag a point for the person's decision, unless it is flagged or finished."""
        await self._perform(actions.Flag(point_id))

    async def comment(self, point_id: str, text: str) -> None:
        """Add the person's words to a point's thread, without moving the point."""
        await self._perform(actions.Comment(point_id, text))

    async def reprioritise(self, point_id: str, priority: Priority) -> None:
        """Give a point another priority, which may change whether it blocks."""
        await self._perform(actions.Reprioritise(point_id, priority))

    async def reopen(self, point_id: str, reason: str = "") -> None:
        """Send a finished point back to the implementer."""
        await self._perform(actions.Reopen(point_id, reason))

    async def hand_off(self, point_id: str, destination: str, response: str = "") -> None:
        """Note that a point was sent to someone else. The client does the sending."""
        await self._perform(actions.HandOff(point_id, destination, response))

    async def raise_point(self, passage: Passage | None, text: str, priority: Priority) -> Step:
        """Raise the person's own point, whose title is the first sentence of `text`."""
        selection = actions.Selection(passage.step.commit, *passage.span) if passage else None
        return await self._commit(actions.RaisePoint(selection, text, priority))

    async def ask(self, passage: Passage | None, text: str, follows: str | None = None) -> Step:
        """Put a question on record. `answer_question` has the reviewer answer it.

        With `follows`, the ID of an earlier question, it continues that conversation.
        """
        return await self._commit_here(lambda record: person.ask(record, passage, text, follows))

    async def ask_about(self, point_id: str, text: str) -> Step:
        """Put a question about a point on record, as the next in the conversation on it."""
        return await self._commit_here(lambda record: person.ask_about(record, point_id, text))

    async def raise_question(self, question_id: str, title: str, priority: Priority) -> Step:
        """Turn a question, with its answer, into a point."""
        return await self._commit(actions.RaiseQuestion(question_id, title, priority))

    # Calls that the person asks for, beside the loop. Their progress has the subject's ID as key.

    def require_model(self, role: Role) -> None:
        """Raise `InputError` unless a model has this role, and this process may call it."""
        agent = self.manifest.setup.agent_for(role)
        if agent.backend == CLIENT_ACTOR:
            raise InputError("A coding agent has that seat, over MCP. Ask it in its own window.")
        self.require_free()
        if not declaration_of(agent.backend).has_model:
            raise InputError(
                "The built-in rules cannot answer a question. "
                "Resume with a model: --reviewer or --judge."
            )
        if stop := budget_stop(self.reader.state):
            raise InputError(stop)

    def agent_label(self, role: Role) -> str:
        """Return the name of the agent that would be asked in this role."""
        return self.manifest.setup.agent_for(role).label

    def is_advising_on(self, point_id: str) -> bool:
        """Return whether the loop is asking the judge about this point of its own accord."""
        return self._runner is not None and self._runner.work == Advise(point_id)

    async def answer_question(self, question_id: str) -> None:
        """Have the reviewer answer a question that is on record."""
        async with self._consulting(question_id) as calls:
            cause = await calls.at_request(f"The person asked {question_id}.")
            await calls.answer_question(question_id, cause)

    async def arbitrate(self, point_id: str) -> None:
        """Ask the judge which side of a point is right: twice, with the sides in each order."""
        async with self._consulting(point_id) as calls:
            cause = await calls.at_request(f"The person asked for {point_id} to be arbitrated.")
            await calls.advise(point_id, cause)

    async def check_claim(self, point_id: str, claim: str) -> None:
        """Ask the judge whether the spec supports a claim about a point."""
        reason = f"The person asked for a claim about {point_id} to be checked."
        async with self._consulting(point_id) as calls:
            await calls.check_claim(point_id, claim, await calls.at_request(reason))

    # The working copy.

    async def edit(self, started_from: str, edited: str, favour: Side | None = None) -> Step | None:
        """Take in the text from the person's editor, or return None if it changes nothing.

        Without `favour`, it raises `ConflictError` if a turn has changed the same words.
        """
        return await self._perform(actions.Edit(started_from, edited, favour))

    async def merge(self, favour: Side | None = None) -> Step:
        """Take in the changes to the person's own file. Conflicts are treated as in `edit`."""
        return await self._commit(actions.Merge(favour))

    async def recheck(self) -> TakenDraft:
        """Take in the author's new draft, from where the review's text came, to be checked."""
        self.require_free()
        design = await asyncio.to_thread(gather_again, self.manifest.original)
        taken = await self._act_with_result(lambda record: drafts.take_draft(record, design))
        if self.mode is Mode.IDLE and has_text_to_review(self.reader.state):
            self.go_on()
        return taken

    async def preview_revert(self, point_id: str) -> RevertPreview:
        """Return what `revert` would change in the working copy."""
        return await self._need_review().run(
            lambda record: revisions.preview_revert(record, point_id)
        )

    async def revert(self, point_id: str) -> None:
        """Take a point's latest fix out of the working copy, and flag the point."""
        await self._perform(actions.Revert(point_id))

    async def overrule(self, point_id: str) -> None:
        """Take all of a point's fixes out of the working copy, with the choices that they made."""
        await self._perform(actions.Overrule(point_id))

    # The person's own file. These may raise `MissingFileError` or `ApplyConflictError`.

    async def plan_apply(self, without: Sequence[str], moved_to: Path | None = None) -> Plan:
        """Return what an apply would write, with the fixes of the points `without` left out."""
        return await self._need_review().run(
            lambda record: applying.plan_apply(record, without, moved_to)
        )

    async def preview_apply(self, without: Sequence[str]) -> ApplyPreview:
        """Return the diff that an apply would make to the person's file."""
        review = self._need_review()
        async with self._access_to_act().holding():
            return await review.run(lambda record: applying.preview_apply(record, without))

    async def apply_plan(self, plan: Plan) -> Applied:
        """Write a plan to the person's file. Use `apply` if the loop may have run since."""
        return await self._act_with_result(lambda record: applying.apply(record, plan))

    async def apply(self, without: Sequence[str], seen_version: int) -> Applied:
        """Plan and write at once, or raise `TextChangedError` if the text has a newer version."""
        return await self._act_with_result(
            lambda record: applying.apply_as_seen(record, without, seen_version)
        )

    async def have_applied(self, without: Sequence[str], seen_version: int) -> None:
        """Have whichever process holds the review do as `apply` does. Any error is `InputError`."""
        await self._perform(actions.Apply(tuple(without), seen_version))

    async def files_to_undo(self, moved_to: Path | None = None) -> list[Path]:
        """Return the files that `undo` would write."""
        plan = await self._need_review().run(lambda record: plan_undo(record, moved_to))
        return [change.old.path for change in plan.writes]

    async def undo(self, moved_to: Path | None = None) -> Undone:
        """Take the last apply out of the person's file."""
        return await self._act_with_result(lambda record: applying.undo(record, moved_to))

    # Comments for the author.

    @property
    def commenting(self) -> "Commenting":
        """Return what curates the review's comments, and posts them to its pull request."""
        from drafthouse_tui.engine.commenting import Commenting

        return Commenting(self._need_review(), self._act_on_comments)

    async def _act_on_comments(self, action: Callable[[Record], Step | None]) -> Step | None:
        # A post begins and ends with an action, and no other process may post in between.
        if self.manifest.original.pull_request:
            self._need_access().keep_until_closed()
        return await self._act(action)

    # The history.

    async def fork(self, step: Step) -> "Session":
        """Make a new, idle review with this one's history up to a step. This one is only read."""
        return Session(await self._need_review().run(lambda record: record.fork(step)))

    async def audit_trail(self) -> Sequence[CallTrail | Decided | Acted]:
        """Return the calls, decisions and actions in the ledger. Another tool keeps none."""
        if self._review is None:
            return []
        return await self._review.run(lambda record: trail(record.journal.ledger.lines))

    async def read_file(self, name: str) -> str:
        """Return a file from the review's last commit, such as a prompt or a reply."""
        return await self._need_review().run(lambda record: record.read(record.steps[-1], name))

    def _emit(self, progress: ProgressEvent) -> None:
        for listener in self._listeners:
            listener(progress)

    def _need_review(self) -> Review:
        if self._review is None:
            raise InputError(self.source.why_read_only)
        return self._review

    def _need_runner(self) -> Runner:
        if self._runner is None:
            raise InputError(self.source.why_read_only)
        return self._runner

    def _need_access(self) -> Access:
        if self._access is None:
            raise InputError(self.source.why_read_only)
        return self._access

    def _access_to_act(self) -> Access:
        self.require_writable()
        return self._need_access()

    @asynccontextmanager
    async def _consulting(self, key: str) -> AsyncIterator["Consultations"]:
        # A review that is only looked at never loads what calls agents.
        from drafthouse_tui.engine.run.consultations import Consultations

        async with self._access_to_act().holding():
            yield Consultations(self._need_review(), self._emit, key)

    async def _perform(self, action: actions.Action) -> Step | None:
        """Have an action carried out by whichever process holds the review."""
        return await self._access_to_act().perform(action)

    async def _commit(self, action: actions.Action) -> Step:
        """Perform an action that always makes a step."""
        step = await self._perform(action)
        assert step is not None
        return step

    async def _act(self, action: Callable[[Record], Step | None]) -> Step | None:
        """Run an action on this process's git thread, and tell the listeners and the loop of it."""
        async with self._access_to_act().holding():
            return await self._need_runner().act(action, sets_going=False)

    async def _commit_here(self, action: Callable[[Record], Step]) -> Step:
        """Run an action that always makes a step, and that cannot be handed over."""
        step = await self._act(action)
        assert step is not None
        return step

    async def _act_with_result(self, write: Callable[[Record], _Result]) -> _Result:
        """Run an action whose result says more than its step does."""
        results: list[_Result] = []

        def action(record: Record) -> Step | None:
            results.append(write(record))
            return results[0].step

        await self._act(action)
        return results[0]
