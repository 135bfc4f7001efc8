"""Creates, opens, forks and closes a stored review."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from drafthouse_tui.audit.ledger import Decided, Stage
from drafthouse_tui.config.manifest import Manifest, Setup
from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.draft import Draft
from drafthouse_tui.debate.outcome import notice_headline, outcome_of
from drafthouse_tui.debate.turn_order import next_turn, turn_awaiting_client, waiting_for_author
from drafthouse_tui.debate.vocabulary import DEMO_ACTOR, ENGINE_ACTOR, Role
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.original import Design, Origin, OriginalFolder
from drafthouse_tui.files.review_files import JOINED_SPEC_FILE
from drafthouse_tui.git.commands import require_git
from drafthouse_tui.git.repository import Repository
from drafthouse_tui.spec.blocks import Syntax
from drafthouse_tui.spec.document import read_document
from drafthouse_tui.spec.likeness import Prose
from drafthouse_tui.store.catalog import is_own, new_review_folder
from drafthouse_tui.store.file_writes import recover
from drafthouse_tui.store.history import Step, StepKind
from drafthouse_tui.store.loading import load_review
from drafthouse_tui.store.lock import WriterLock
from drafthouse_tui.store.overview import Overview, cache_overview
from drafthouse_tui.store.projects import project_of
from drafthouse_tui.store.writer import FROM_ELSEWHERE, RecordWriter, configured_event
from drafthouse_tui.views.costs import cost_words

_PLAIN_SUFFIX = re.compile(r"\.[A-Za-z0-9]{1,12}")


class Record(RecordWriter):
    """Gives access to one stored review, and is the one way to add to it.

    Get one from `create` or `open`. Its methods for looking are in `RecordReader`, and those for
    committing in `RecordWriter`. They all block, so async code calls them on the review's git
    thread, through `engine.review.Review`.
    """

    def __init__(self, folder: Path, manifest: Manifest, lock: WriterLock | None) -> None:
        super().__init__(Repository(folder), manifest, lock, clock=_now)
        self._noted: tuple[Decided, ...] = ()

    @classmethod
    def create(
        cls,
        design: Design,
        setup: Setup,
        inherited: Sequence[ev.BaseEvent] = (),
        finish: Callable[["Record"], None] | None = None,
    ) -> "Record":
        """Start a review of a design.

        The record is open for writing. Its first commit repeats the `inherited` events, which carry
        over what earlier reviews of the spec settled. `finish` may add commits, without which the
        review is never seen.
        """
        require_git()
        original = design.original
        manifest = Manifest(
            created=_now(),
            spec_file=_spec_file_for(original, design.text),
            original=original,
            setup=setup,
            project=project_of(original),
            first_draft=Prose(design.text).fingerprint,
        )
        # An older DraftHouse would take the rulings of a file for the person's own.
        has_shared = any(isinstance(event, ev.Precedent) and event.file for event in inherited)
        is_several = isinstance(original, OriginalFolder)
        if is_several or original.reference or setup.author_revises or has_shared:
            manifest = manifest.in_latest_format()
        with new_review_folder(Path(manifest.spec_name).stem) as (staging, folder):
            Repository(staging).initialise()
            record = cls(staging, manifest, WriterLock(staging))
            record._commit_start(design.text, inherited)
            if finish:
                finish(record)
        record._follow_move(folder)
        return record

    @classmethod
    def open(cls, folder: Path, *, write: bool) -> "Record":
        """Load the review in `folder`.

        To `write`, it takes the writer's lock until `close`, and finishes what a crash left undone.
        A record that only reads need not be closed.
        """
        require_git()
        if write and not is_own(folder):
            raise InputError(FROM_ELSEWHERE)
        lock = WriterLock(folder) if write else None
        try:
            # Callers keep many records for their steps alone, so no process is left running.
            with closing(Repository(folder)) as repository:
                loaded = load_review(repository)
            record = cls(folder, loaded.manifest, lock)
            record._take_in(loaded)
            if write:
                record._clear_up()
        except BaseException:
            if lock:
                lock.release()
            raise
        return record

    def fork(self, step: Step) -> "Record":
        """Start a new review, open for writing, whose history is this one's up to `step`.

        This review is only read.
        """
        if self.is_foreign:
            raise InputError(FROM_ELSEWHERE)
        with new_review_folder(Path(self.manifest.spec_name).stem) as (staging, folder):
            copy = Repository(staging)
            copy.initialise()
            self._repository.copy_history(step.commit, copy)
            forked = Record.open(staging, write=True)
            draft = forked.draft(Role.ENGINE, ENGINE_ACTOR)
            draft.add(ev.Forked(**draft.stamp(), parent=self.folder.name, commit=step.commit))
            manifest = forked.manifest.model_copy(update={"created": _now()})
            forked._commit_manifest(draft, StepKind.FORK, manifest)
        forked._follow_move(folder)
        return forked

    def close(self) -> None:
        """Give up the writer's lock, and end the git process. The record can still be read."""
        self._repository.close()
        self.release_lock()

    def take_lock(self) -> None:
        """Become the writer, as `open` does, and take in what others have written meanwhile."""
        if self.writable:
            return
        if self.is_foreign:
            raise InputError(FROM_ELSEWHERE)
        lock = WriterLock(self.folder)
        try:
            self.catch_up()
            # A writer that was killed may have added to the journal, and made no commit.
            self.journal.load(self.journal.ledger.text)
            self._lock = lock
            self._clear_up()
        except BaseException:
            self._lock = None
            lock.release()
            raise

    def release_lock(self) -> None:
        """Let another process write to the review, if this one was the writer."""
        if self._lock is None:
            return
        try:
            cache_overview(self.folder, self.steps[-1].commit, self.overview())
        finally:
            self._lock.release()
            self._lock = None

    @contextmanager
    def noting(self, decision: Decided) -> Iterator[None]:
        """Have any commit that is made in a `with` block put this line in the ledger too."""
        self._noted = (decision,)
        try:
            yield
        finally:
            self._noted = ()

    def commit(self, draft: Draft, kind: StepKind, decisions: Sequence[Decided] = ()) -> Step:
        """Store a draft as the next step, with what `noting` adds to its `decisions`."""
        return super().commit(draft, kind, [*decisions, *self._noted])

    def overview(self) -> Overview:
        """Sum up the latest step, for a list of reviews."""
        state = self.state
        turn = next_turn(state)
        return Overview(
            spec_name=state.settings.spec_name,
            original=self.manifest.original.path,
            reference=self.manifest.original.reference,
            documents=tuple(self.manifest.original.files),
            started=self.manifest.created,
            outcome=outcome_of(state),
            round=state.round,
            points=len(state.points),
            for_you=len(state.needing_person),
            for_author=0 if turn else len(waiting_for_author(state)),
            unapplied=len(state.unapplied_points),
            turn_due=turn.role if turn else None,
            waits_for_client=turn_awaiting_client(state) is not None,
            cost=cost_words(state),
            notice=notice_headline(state),
            is_fork=self.is_fork,
            is_demo=DEMO_ACTOR in state.settings.reviewers,
        )

    def _clear_up(self) -> None:
        """Finish what a writer that crashed has left undone."""
        self._repository.clear_stale_locks()
        self._repository.refresh_files()
        recover(self)

    def _commit_start(self, spec: str, inherited: Sequence[ev.BaseEvent]) -> None:
        draft = self.draft(Role.ENGINE, ENGINE_ACTOR, round_number=0)
        draft.spec = spec
        draft.add(ev.SchemaVersion(**draft.stamp(), version=self.manifest.format_version))
        for event in inherited:
            draft.add(event.model_copy(update=draft.stamp()))
        draft.add(configured_event(draft, self.manifest))
        seats = Decided(stage=Stage.SPLIT, reason=self.manifest.setup.seats_reason)
        self._commit_manifest(draft, StepKind.START, self.manifest, [seats])

    def _follow_move(self, folder: Path) -> None:
        """Go on in `folder`, to which the staging folder has been renamed."""
        self._repository.follow_move(folder)
        self.journal.folder = folder


def _spec_file_for(original: Origin, text: str) -> str:
    """Return the name for the working copy. That of a single file tells its markup."""
    if isinstance(original, OriginalFolder):
        return JOINED_SPEC_FILE
    suffix = Path(original.path).suffix
    if not suffix and _reads_better_as_text(text):
        return "spec.txt"
    return f"spec{suffix}" if _PLAIN_SUFFIX.fullmatch(suffix) else "spec.md"


def _reads_better_as_text(text: str) -> bool:
    """Say whether a text with no suffix to go by, such as a piped RFC, is not Markdown."""
    document = read_document(text, Syntax.TEXT)
    return not document.read_as.is_markdown and len(document.outline.headings) > 1


def _now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)
