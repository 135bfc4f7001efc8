"""Adds to a stored review. Every change becomes one commit, through `RecordWriter.commit`."""

from collections.abc import Callable, Sequence
from datetime import datetime
from pathlib import Path

from drafthouse_tui.audit.ledger import LEDGER_FILE, Decided
from drafthouse_tui.config.manifest import Manifest, Setup
from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.draft import Draft
from drafthouse_tui.debate.fold import fold
from drafthouse_tui.debate.jsonl import dump_events
from drafthouse_tui.debate.outcome import standing
from drafthouse_tui.debate.state import Entry, State
from drafthouse_tui.debate.turn_order import Turn, next_turn
from drafthouse_tui.debate.vocabulary import ENGINE_ACTOR, NO_IMPLEMENTER, Pattern, Role
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.original import Origin
from drafthouse_tui.files.review_files import DEBATE_FILE, EVENTS_FILE, MANIFEST_FILE, SUMMARY_FILE
from drafthouse_tui.git.repository import Repository
from drafthouse_tui.store.history import Step, StepKind
from drafthouse_tui.store.loading import LatestTexts
from drafthouse_tui.store.lock import WriterLock, has_writer
from drafthouse_tui.store.reader import RecordReader
from drafthouse_tui.store.trailers import Trailers
from drafthouse_tui.text import one_line, well_formed
from drafthouse_tui.views.entries import tally
from drafthouse_tui.views.markdown import render_entries, render_summary

FROM_ELSEWHERE = (
    "This review is from outside DraftHouse's home, and could name any program as its agent, "
    "so it is read-only. If you trust it, move it into the 'reviews' folder there."
)
_HELD_ELSEWHERE = (
    "Another process held this review, so it is read-only here. Act there, or open it again."
)
# The subject of any other kind of commit is a tally of its moves.
_SUBJECTS = {
    StepKind.START: "start the review",
    StepKind.SETTINGS: "change the settings",
    StepKind.REPAIR_ASKED: "reply needs repair",
    StepKind.HELD: "reply kept",
    StepKind.FAILURE: "turn failed",
}


class RecordWriter(RecordReader):
    """Provides the part of a `Record` that commits. Without the writer's lock, it refuses to."""

    def __init__(
        self,
        repository: Repository,
        manifest: Manifest,
        lock: WriterLock | None,
        clock: Callable[[], datetime],
    ) -> None:
        super().__init__(repository, manifest)
        self._lock = lock
        self._clock = clock

    @property
    def writable(self) -> bool:
        """Tell whether this record holds the writer's lock."""
        return self._lock is not None

    @property
    def is_running(self) -> bool:
        """Tell whether another process has the review open for writing."""
        return not self.writable and has_writer(self.folder)

    @property
    def why_read_only(self) -> str:
        """Return what to tell a person who tries to change a record that is not writable."""
        return FROM_ELSEWHERE if self.is_foreign else _HELD_ELSEWHERE

    def draft(self, role: Role, actor: str, round_number: int | None = None) -> Draft:
        """Begin a commit on top of the latest step, by default in the current round."""
        if round_number is None:
            round_number = self.state.round
        return Draft(self.state, self._texts.spec, role, actor, round_number, self._clock())

    def draft_of(self, turn: Turn, actor: str) -> Draft:
        """Begin the commit of a turn, with its role, round and seat."""
        draft = self.draft(turn.role, actor, turn.round)
        draft.seat = turn.seat
        return draft

    def commit(self, draft: Draft, kind: StepKind, decisions: Sequence[Decided] = ()) -> Step:
        """Store a draft as the next step, whole or not at all, with `decisions` in its ledger."""
        if not self.writable:
            raise InputError(self.why_read_only)
        _note_ending(draft)
        state, entries = fold(self.state, draft.events)
        texts = LatestTexts(
            spec=draft.spec,
            events=self._texts.events + dump_events(draft.events),
            debate=self._texts.debate + render_entries(entries),
        )
        files = {
            **draft.files,
            EVENTS_FILE: texts.events,
            DEBATE_FILE: texts.debate,
            SUMMARY_FILE: render_summary(state),
        }
        if texts.spec != self._texts.spec:
            files[self.manifest.spec_file] = texts.spec

        parent = self.steps[-1].commit if self.steps else None
        subject = _subject(draft, kind, entries, state)
        trailers = Trailers(kind, draft.round, draft.role, draft.actor, state.seq).dump()
        with self.journal.committing(draft, decisions, files, trailers) as ledger:
            with_ledger = {**files, LEDGER_FILE: ledger}
            commit = self._repository.commit(parent, subject, trailers, with_ledger, draft.time)

        step = Step(
            commit=commit.sha,
            kind=kind,
            round=draft.round,
            role=draft.role,
            actor=draft.actor,
            entries=entries,
            state=state,
        )
        self._texts = texts
        self.steps += (step,)
        self._repository.refresh_files(parent)
        return step

    def commit_original(
        self, draft: Draft, kind: StepKind, text: str, facts: Origin | None = None
    ) -> Step:
        """Commit a draft, and make `text` the `original_text` that the next merge starts from.

        `facts` replace what the manifest says about the person's file.
        """
        suffix = Path(self.manifest.spec_file).suffix
        copy_file = f"original{suffix}"
        draft.files[copy_file] = text
        facts = facts or self.manifest.original
        original = facts.model_copy(update={"copy_file": copy_file})
        manifest = self.manifest.model_copy(update={"original": original})
        if manifest.spec_name != self.manifest.spec_name:
            draft.add(configured_event(draft, manifest))
        if draft.state.drafts:
            manifest = _in_latest_format(manifest, draft)
        return self._commit_manifest(draft, kind, manifest)

    def change_setup(self, setup: Setup) -> None:
        """Commit other agents or settings. If they are the same as before, nothing is committed."""
        if setup == self.manifest.setup:
            return
        manifest = self.manifest.model_copy(update={"setup": setup})
        draft = self.draft(Role.ENGINE, ENGINE_ACTOR)
        draft.add(configured_event(draft, manifest))
        if setup.author_revises:
            manifest = _in_latest_format(manifest, draft)
        self._commit_manifest(draft, StepKind.SETTINGS, manifest)

    def _commit_manifest(
        self, draft: Draft, kind: StepKind, manifest: Manifest, decisions: Sequence[Decided] = ()
    ) -> Step:
        draft.files[MANIFEST_FILE] = manifest.dump()
        step = self.commit(draft, kind, decisions)
        self.manifest = manifest
        return step


def configured_event(draft: Draft, manifest: Manifest) -> ev.Configured:
    """Return the event that tells the debate who takes part in it, and under what limits."""
    setup = manifest.setup
    lenses = []
    for seat in setup.seats:
        lenses.append(tuple(lens.name for lens in seat.lenses))
    implementer = setup.agent_for(Role.IMPLEMENTER)
    supervisor = None
    if setup.pattern is Pattern.SUPERVISOR:
        supervisor = setup.agent_for(Role.SUPERVISOR).label
    return ev.Configured(
        **draft.stamp(),
        spec_name=well_formed(manifest.spec_name),
        reviewers=tuple(setup.reviewers[seat.reviewer].label for seat in setup.seats),
        lenses=tuple(lenses),
        pattern=setup.pattern,
        judge=setup.judge.label if setup.judge else None,
        supervisor=supervisor,
        implementer=NO_IMPLEMENTER if setup.author_revises else implementer.label,
        author_revises=setup.author_revises,
        rounds=setup.rounds,
        fail_on=setup.fail_on,
        budget_usd=setup.budget_usd,
    )


def _in_latest_format(manifest: Manifest, draft: Draft) -> Manifest:
    """Return the manifest for a commit that an older DraftHouse would misread, and note that."""
    latest = manifest.in_latest_format()
    if latest.format_version != manifest.format_version:
        draft.add(ev.SchemaVersion(**draft.engine_stamp(), version=latest.format_version))
    return latest


def _subject(draft: Draft, kind: StepKind, entries: tuple[Entry, ...], state: State) -> str:
    """Return the first line of a commit's message, such as "Round 1 reviewer: 2 raised"."""
    what = _SUBJECTS.get(kind) or tally(entries) or "no moves"
    if any(isinstance(event, ev.TurnFailed) and event.is_absence for event in draft.events):
        what = "turn waits"
    if draft.role is Role.ENGINE:
        return f"Round {draft.round}: {what}"
    author = one_line(state.settings.name_of(draft.role, draft.seat))
    return f"Round {draft.round} {author}: {what}"


def _note_ending(draft: Draft) -> None:
    """Add the outcome to a draft after which no turn is due, unless it is on record already."""
    if next_turn(draft.state) is not None:
        return
    result = standing(draft.state)
    noted = draft.state.stopped
    if noted is None or noted.outcome != result.outcome or noted.reason != result.reason:
        draft.add(ev.Stopped(**draft.engine_stamp(), outcome=result.outcome, reason=result.reason))
