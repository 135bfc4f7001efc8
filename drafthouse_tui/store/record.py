"""A stored review, and the one way to add to it. Everything here blocks, and belongs on the git thread."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path

from drafthouse_tui.audit.journal import Journal
from drafthouse_tui.audit.ledger import LEDGER_FILE, Decided, Stage
from drafthouse_tui.checks.disturbances import make_change
from drafthouse_tui.config.manifest import Manifest, Setup, load_manifest
from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.draft import Draft
from drafthouse_tui.debate.fold import empty_state, fold
from drafthouse_tui.debate.jsonl import dump_events, load_events
from drafthouse_tui.debate.outcome import standing
from drafthouse_tui.debate.state import State
from drafthouse_tui.debate.turn_order import Turn, next_turn
from drafthouse_tui.debate.vocabulary import ENGINE_ACTOR, EditSource, Pattern, Role
from drafthouse_tui.errors import DraftHouseError, InputError, StorageError
from drafthouse_tui.files.original import Original, read_original
from drafthouse_tui.git.commands import require_git
from drafthouse_tui.git.repository import Commit, Repository
from drafthouse_tui.protocol.prompts import TurnInput
from drafthouse_tui.spec.blocks import Syntax
from drafthouse_tui.spec.diff import unified_diff
from drafthouse_tui.spec.document import Document, read_document
from drafthouse_tui.spec.editing.edits import edits_between
from drafthouse_tui.store.catalog import all_reviews, is_own, new_review_folder
from drafthouse_tui.store.file_writes import recover
from drafthouse_tui.store.history import Step, StepKind
from drafthouse_tui.store.intent import load_intent
from drafthouse_tui.store.lock import WriterLock, has_writer
from drafthouse_tui.text import one_line, well_formed
from drafthouse_tui.views.markdown import DEBATE_HEADER, render_entries, render_summary
from drafthouse_tui.views.wording import tally

FROM_ELSEWHERE = (
    "This review is from outside DraftHouse's home, and could name any program as its agent, so it is read-only. "
    "If you trust it, move it into the 'reviews' folder there."
)

_SUBJECTS = {
    StepKind.START: "start the review",
    StepKind.SETTINGS: "change the settings",
    StepKind.REPAIR_ASKED: "reply needs repair",
    StepKind.HELD: "reply kept",
    StepKind.FAILURE: "turn failed",
}


class Record:
    def __init__(self, folder: Path, manifest: Manifest, lock: WriterLock | None) -> None:
        self.manifest = manifest
        self.steps: tuple[Step, ...] = ()
        """Replaced whole at each commit, so any thread may read it."""
        self._repository = Repository(folder)
        self._lock = lock
        self.journal = Journal(lambda: self.folder)
        self._jsonl = ""
        self._markdown = DEBATE_HEADER
        self._spec = ""
        self._read = lru_cache(maxsize=8)(self._repository.read)

    @classmethod
    def create(
        cls,
        spec_path: Path,
        setup: Setup,
        piped: bytes | None = None,
        inherited: Sequence[ev.BaseEvent] = (),
    ) -> "Record":
        text, original = read_original(spec_path, piped)
        require_git()
        with suppress(OSError):
            _recover_earlier_reviews()
        suffix = (
            spec_path.suffix if re.fullmatch(r"\.[A-Za-z0-9]{1,12}", spec_path.suffix) else ".md"
        )
        manifest = Manifest(
            created=_now(), spec_file=f"spec{suffix}", original=original, setup=setup
        )
        with new_review_folder(Path(manifest.spec_name).stem) as (staging, folder):
            Repository(staging).initialise()
            record = cls(staging, manifest, WriterLock(staging))
            draft = record.draft(Role.ENGINE, ENGINE_ACTOR, 0)
            draft.spec = text
            draft.add(ev.SchemaVersion(**draft.stamp()))
            for event in inherited:
                stamps = set(ev.BaseEvent.model_fields)
                draft.add(type(event)(**draft.stamp(), **event.model_dump(exclude=stamps)))
            seating = Decided(stage=Stage.SPLIT, reason=setup.seats_reason)
            record._commit_setup(draft, StepKind.START, manifest, [seating])
        record._repository.folder = folder
        return record

    @classmethod
    def open(cls, folder: Path, *, write: bool) -> "Record":
        require_git()
        if write and not is_own(folder):
            raise InputError(FROM_ELSEWHERE)
        lock = WriterLock(folder) if write else None
        try:
            repository = Repository(folder)
            commits = repository.log()
            record = cls(
                folder,
                load_manifest(repository.read(commits[-1].sha, "review.json"), folder.name),
                lock,
            )
            record._load(commits)
            if write:
                repository.clear_stale_locks()
                repository.refresh_files()
                recover(record)
        except BaseException:
            if lock:
                lock.release()
            raise
        return record

    def fork(self, step: Step) -> "Record":
        """A new review whose history is this one's up to that step. This one is only read."""
        if self.is_foreign:
            raise InputError(FROM_ELSEWHERE)
        with new_review_folder(Path(self.manifest.spec_name).stem) as (staging, folder):
            Repository(staging).initialise()
            self._repository.copy_history(step.commit, Repository(staging))
            record = Record.open(staging, write=True)
            draft = record.draft(Role.ENGINE, ENGINE_ACTOR)
            draft.add(ev.Forked(**draft.stamp(), parent=self.folder.name, commit=step.commit))
            record._commit_manifest(
                draft, StepKind.FORK, record.manifest.model_copy(update={"created": _now()})
            )
        record._repository.folder = folder
        return record

    @property
    def folder(self) -> Path:
        return self._repository.folder

    @property
    def writable(self) -> bool:
        return self._lock is not None

    @property
    def is_foreign(self) -> bool:
        return not is_own(self.folder)

    @property
    def is_fork(self) -> bool:
        return any(step.kind is StepKind.FORK for step in self.steps)

    @property
    def is_running(self) -> bool:
        """In another process."""
        return not self.writable and has_writer(self.folder)

    @property
    def why_read_only(self) -> str:
        return (
            FROM_ELSEWHERE
            if self.is_foreign
            else "Another process held this review, so it is read-only here. Act there, or open it again."
        )

    def why_files_are_stale(self) -> str | None:
        """Those in the folder, which people read and DraftHouse does not."""
        files = {"debate.jsonl": self._jsonl, self.manifest.spec_file: self._spec}
        with suppress(OSError):
            if all(
                (self.folder / name).read_bytes() == text.encode() for name, text in files.items()
            ):
                return None
        return (
            "The files in the review's folder are not up to date, because of a full disk, or of a checkout or an edit "
            f"there, which the review ignores. To restore them: {self._repository.command_to_restore_files}"
        )

    @property
    def watch_path(self) -> Path:
        """The file or folder that changes when there is something to catch up with."""
        return self._repository.reference_file

    @property
    def state(self) -> State:
        return self.steps[-1].state if self.steps else empty_state()

    @property
    def is_behind(self) -> bool:
        """Whether `main` has a commit that has not been taken in."""
        return self._repository.has_moved_from(self.steps[-1].commit)

    def catch_up(self) -> None:
        """Take in commits that were made from outside while this was open."""
        if self.is_behind:
            self._load(self._repository.log())

    def close(self) -> None:
        if self._lock:
            self._lock.release()
            self._lock = None

    def document(self, text: str) -> Document:
        return read_document(text, Syntax.of(self.manifest.spec_file))

    def spec_at(self, step: Step) -> str:
        return self._spec if step is self.steps[-1] else self.read(step, self.manifest.spec_file)

    def document_at(self, step: Step) -> Document:
        return self.document(self.spec_at(step))

    def document_at_seq(self, seq: int) -> Document:
        """The spec in the commit that holds this event."""
        return self.document_at(self.step_at_seq(seq))

    def step_at_seq(self, seq: int) -> Step:
        """The commit that holds this event."""
        return next((step for step in self.steps if step.state.seq >= seq), self.steps[-1])

    def manifest_at(self, step: Step) -> Manifest:
        if step is self.steps[-1]:
            return self.manifest
        return load_manifest(self.read(step, "review.json"), self.folder.name)

    def original_text(self, step: Step | None = None) -> str:
        """What the person's file and the working copy last had in common: at the start, or at a merge or an apply."""
        step = step or self.steps[-1]
        copy = self.manifest_at(step).original.copy_file
        return self.read(step, copy) if copy else self.spec_at(self.steps[0])

    def text_in_file(self) -> str | None:
        """None if the person's file is gone, blank or unreadable, or was never on this machine."""
        with suppress(InputError):
            if self.manifest.original.path and not self.is_foreign:
                return read_original(Path(self.manifest.original.path))[0]
        return None

    def turn_input(self, turn: Turn, *, is_consultation: bool = False) -> TurnInput:
        setup = self.manifest.setup
        document = self.document(self._spec)
        lenses = (
            tuple((lens.name, lens.text) for lens in setup.seats[turn.seat - 1].lenses)
            if turn.seat
            else ()
        )
        return TurnInput(
            turn,
            self.state,
            document,
            setup.brief,
            setup.context,
            setup.source is not None,
            lenses,
            setup.focus,
            is_consultation,
        )

    def read(self, step: Step, name: str) -> str:
        return self._read(step.commit, name)

    def draft(self, role: Role, actor: str, round_number: int | None = None) -> Draft:
        state = self.state
        return Draft(
            state,
            self._spec,
            role,
            actor,
            state.round if round_number is None else round_number,
            _now(),
        )

    def draft_of(self, turn: Turn, actor: str) -> Draft:
        draft = self.draft(turn.role, actor, turn.round)
        draft.seat = turn.seat
        return draft

    def change_setup(self, setup: Setup) -> None:
        if setup != self.manifest.setup:
            manifest = self.manifest.model_copy(update={"setup": setup})
            self._commit_setup(self.draft(Role.ENGINE, ENGINE_ACTOR), StepKind.SETTINGS, manifest)

    def commit(self, draft: Draft, kind: StepKind, decisions: Sequence[Decided] = ()) -> Step:
        if not self.writable:
            raise InputError(self.why_read_only)
        _note_ending(draft)
        state, entries = fold(self.state, draft.events)
        jsonl = self._jsonl + dump_events(draft.events)
        markdown = self._markdown + render_entries(entries)
        files = {
            **draft.files,
            "debate.jsonl": jsonl,
            "debate.md": markdown,
            "summary.md": render_summary(state),
        }
        if draft.spec != self._spec:
            files[self.manifest.spec_file] = draft.spec
        what = _SUBJECTS.get(kind) or tally(entries) or "no moves"
        subject = (
            f"Round {draft.round}: {what}"
            if draft.role is Role.ENGINE
            else f"Round {draft.round} {one_line(state.settings.name_of(draft.role, draft.seat))}: {what}"
        )
        trailers = {
            "Round": draft.round,
            "Role": draft.role,
            "Actor": draft.actor,
            "Step": kind,
            "Last-Seq": state.seq,
        }
        parent = self.steps[-1].commit if self.steps else None
        said = {key: one_line(str(value)) for key, value in trailers.items()}
        with self.journal.committing(draft, decisions, files, said) as ledger:
            commit = self._repository.commit(
                parent, subject, said, {**files, LEDGER_FILE: ledger}, draft.time
            )
        self._jsonl = jsonl
        self._markdown = markdown
        self._spec = draft.spec
        self.steps += (
            Step(commit.sha, kind, draft.round, draft.role, draft.actor, entries, state),
        )
        self._repository.refresh_files(parent)
        return self.steps[-1]

    def commit_original(
        self, draft: Draft, kind: StepKind, text: str, facts: Original | None = None
    ) -> Step:
        """With a new `original_text`."""
        copy = f"original{Path(self.manifest.spec_file).suffix}"
        draft.files[copy] = text
        original = (facts or self.manifest.original).model_copy(update={"copy_file": copy})
        return self._commit_manifest(
            draft, kind, self.manifest.model_copy(update={"original": original})
        )

    def _commit_manifest(
        self, draft: Draft, kind: StepKind, manifest: Manifest, decisions: Sequence[Decided] = ()
    ) -> Step:
        draft.files["review.json"] = manifest.dump()
        step = self.commit(draft, kind, decisions)
        self.manifest = manifest
        return step

    def _commit_setup(
        self, draft: Draft, kind: StepKind, manifest: Manifest, decisions: Sequence[Decided] = ()
    ) -> None:
        setup = manifest.setup
        draft.add(
            ev.Configured(
                **draft.stamp(),
                spec_name=well_formed(manifest.spec_name),
                reviewers=tuple(setup.reviewers[seat.reviewer].label for seat in setup.seats),
                lenses=tuple(tuple(lens.name for lens in seat.lenses) for seat in setup.seats),
                pattern=setup.pattern,
                judge=setup.judge.label if setup.judge else None,
                supervisor=setup.agent_for(Role.SUPERVISOR).label
                if setup.pattern is Pattern.SUPERVISOR
                else None,
                implementer=setup.agent_for(Role.IMPLEMENTER).label,
                rounds=setup.rounds,
                fail_on=setup.fail_on,
                budget_usd=setup.budget_usd,
            )
        )
        self._commit_manifest(draft, kind, manifest, decisions)

    def _load(self, commits: list[Commit]) -> None:
        read = self._repository.read
        tip = commits[-1].sha
        self.manifest = load_manifest(read(tip, "review.json"), self.folder.name)
        self._spec = read(tip, self.manifest.spec_file)
        events = load_events(read(tip, "debate.jsonl"))
        ours = next(
            (
                commit
                for commit in reversed(commits)
                if commit.trailers.get("Last-Seq", "").isdecimal()
            ),
            None,
        )
        if ours and len(events) < int(ours.trailers["Last-Seq"]):
            # As after `git revert`. The record is only ever added to, so that counts as an edit of the spec alone.
            tip = ours.sha
            events = load_events(read(ours.sha, "debate.jsonl"))
        self._jsonl = read(tip, "debate.jsonl")
        self._markdown = read(tip, "debate.md")
        self.journal.load(read(ours.sha if ours else tip, LEDGER_FILE))
        if not events:
            raise StorageError(
                f"The debate.jsonl in {self.folder} is empty. Restore it from an earlier commit."
            )
        steps = list[Step]()
        state = empty_state()
        taken = 0
        for commit in commits:
            kind, round_number, role, actor, last_seq = _described(commit, state)
            end = len(events) if commit is commits[-1] else max(taken, last_seq)
            outside = (
                self._edit_made_in_git(steps[-1], commit)
                if kind is StepKind.OUTSIDE and steps
                else []
            )
            state, entries = fold(state, [*outside, *events[taken:end]])
            steps.append(Step(commit.sha, kind, round_number, role, actor, entries, state))
            taken = end
        self.steps = tuple(steps)

    def _edit_made_in_git(self, before: Step, commit: Commit) -> list[ev.BaseEvent]:
        """It is in no file, and is made up at each load, so that marks still follow the text."""
        try:
            old, new = (
                self.document(self._read(sha, self.manifest.spec_file))
                for sha in (before.commit, commit.sha)
            )
        except StorageError:
            return []
        draft = Draft(
            before.state, old.text, Role.PERSON, "git", before.round, self.manifest.created
        )
        # Below 1, so that it is no event's number.
        if edits := edits_between(old, new.text):
            stamp = draft.stamp(-before.version - 1)
            diff = unified_diff(old, new)
            change = ev.Edited(**stamp, source=EditSource.GIT, edits=edits, diff=diff)
            make_change(draft, change, new.text)
        return draft.events


def _recover_earlier_reviews() -> None:
    """Clears up after a killed apply whose review the person may never open again."""
    for folder in all_reviews():
        with suppress(DraftHouseError):
            intent = load_intent(folder)
            if intent and intent.swap.has_copies:
                Record.open(folder, write=True).close()


def _described(commit: Commit, before: State) -> tuple[StepKind, int, Role, str, int]:
    said = commit.trailers
    try:
        return (
            StepKind(said["Step"]),
            int(said["Round"]),
            Role(said["Role"]),
            said["Actor"],
            int(said["Last-Seq"]),
        )
    except (KeyError, ValueError):
        return StepKind.OUTSIDE, before.round, Role.PERSON, "git", 0


def _note_ending(draft: Draft) -> None:
    if next_turn(draft.state) is None:
        result = standing(draft.state)
        noted = draft.state.stopped
        if noted is None or (noted.outcome, noted.reason) != (result.outcome, result.reason):
            draft.add(
                ev.Stopped(**draft.engine_stamp(), outcome=result.outcome, reason=result.reason)
            )


def _now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)
