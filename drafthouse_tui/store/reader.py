"""Answers questions about a stored review: its steps, and its files at each of them."""

from bisect import bisect_left
from contextlib import suppress
from functools import lru_cache
from itertools import dropwhile
from pathlib import Path

from drafthouse_tui.audit.journal import Journal
from drafthouse_tui.audit.ledger import Sealed, load_line
from drafthouse_tui.config.manifest import Manifest, load_manifest
from drafthouse_tui.debate.fold import empty_state
from drafthouse_tui.debate.state import State
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.review_files import EVENTS_FILE, MANIFEST_FILE
from drafthouse_tui.git.repository import Repository
from drafthouse_tui.spec.blocks import Syntax
from drafthouse_tui.spec.document import Document, read_document
from drafthouse_tui.spec.hook_note import without_new_note
from drafthouse_tui.store.catalog import is_own
from drafthouse_tui.store.history import Step, StepKind
from drafthouse_tui.store.loading import LatestTexts, LoadedReview, load_review
from drafthouse_tui.store.trailers import LAST_SEQ_TRAILER
from drafthouse_tui.views.markdown import DEBATE_HEADER

_TEXTS_KEPT = 8


class RecordReader:
    """Provides the part of a `Record` that only reads."""

    def __init__(self, repository: Repository, manifest: Manifest) -> None:
        # Nothing here may refer back to `self`: a record that is dropped without `close` must be
        # freed at once, because that ends its git process.
        self.manifest = manifest
        self.steps: tuple[Step, ...] = ()
        """One for each commit. It is replaced whole at each commit, so any thread may read it."""
        self.journal = Journal(repository.folder)
        self._repository = repository
        self._texts = LatestTexts(spec="", events="", debate=DEBATE_HEADER)
        self._read = lru_cache(maxsize=_TEXTS_KEPT)(repository.read)

    @property
    def folder(self) -> Path:
        """Return the review's folder, whose name is the review's ID."""
        return self._repository.folder

    @property
    def state(self) -> State:
        """Return the state of the debate after the latest step."""
        return self.steps[-1].state if self.steps else empty_state()

    @property
    def is_foreign(self) -> bool:
        """Tell whether the review is outside DraftHouse's home, and so may be anyone's."""
        return not is_own(self.folder)

    @property
    def is_fork(self) -> bool:
        """Tell whether the review began as a copy of part of another."""
        return any(step.kind is StepKind.FORK for step in self.steps)

    @property
    def watch_path(self) -> Path:
        """Return the file or folder that changes when there is something to catch up with."""
        return self._repository.reference_file

    @property
    def is_behind(self) -> bool:
        """Tell whether `main` has a commit that has not been taken in."""
        return self._repository.has_moved_from(self.steps[-1].commit)

    def catch_up(self) -> None:
        """Take in commits that were made from outside while this was open."""
        if self.is_behind:
            self._take_in(load_review(self._repository))

    def why_files_are_stale(self) -> str | None:
        """Return a warning if the folder's files, which only people read, are not the latest."""
        latest = {EVENTS_FILE: self._texts.events, self.manifest.spec_file: self._texts.spec}
        if all(_holds(self.folder / name, text) for name, text in latest.items()):
            return None
        return (
            "The files in the review's folder are not up to date, because of a full disk, "
            "or of a checkout or an edit there, which the review ignores. "
            f"To restore them: {self._repository.command_to_restore_files}"
        )

    def read(self, step: Step, name: str) -> str:
        """Return the text of one of the review's files as it was after a step."""
        return self._read(step.commit, name)

    def step_at_seq(self, seq: int) -> Step:
        """Return the step that holds the event with this number, or else the latest step."""
        steps = self.steps
        index = bisect_left(steps, seq, key=lambda step: step.state.seq)
        return steps[min(index, len(steps) - 1)]

    def step_that_noted(self, words: str) -> Step | None:
        """Return the first step whose lines in the ledger have these plain words, if one does."""
        lines = self.journal.ledger.lines
        for text in dropwhile(lambda line: words not in line, lines):
            if isinstance(seal := load_line(text), Sealed):
                return self.step_at_seq(int(seal.trailers[LAST_SEQ_TRAILER]))
        return None

    def manifest_at(self, step: Step) -> Manifest:
        """Return the manifest, with the agents and settings, as it was after a step."""
        if step is self.steps[-1]:
            return self.manifest
        return load_manifest(self.read(step, MANIFEST_FILE), self.folder.name)

    def spec_at(self, step: Step) -> str:
        """Return the text of the working copy of the spec after a step."""
        if step is self.steps[-1]:
            return self._texts.spec
        return self.read(step, self.manifest.spec_file)

    def document(self, text: str) -> Document:
        """Parse any text in the syntax of this review's spec."""
        return read_document(text, Syntax.of(self.manifest.spec_file))

    def document_at(self, step: Step) -> Document:
        """Return the spec after a step, parsed into sections."""
        return self.document(self.spec_at(step))

    def document_at_seq(self, seq: int) -> Document:
        """Return the parsed spec of the step that holds the event with this number."""
        return self.document_at(self.step_at_seq(seq))

    def original_text(self, step: Step | None = None) -> str:
        """Return what the person's file and the working copy last had in common.

        That is the text at the start, or at the last merge or apply up to `step`.
        """
        step = step or self.steps[-1]
        copy_file = self.manifest_at(step).original.copy_file
        if copy_file:
            return self.read(step, copy_file)
        return self.spec_at(self.steps[0])

    def text_in_file(self) -> str | None:
        """Return what the person's own file holds at this moment.

        It is None if the file is gone, blank or unreadable, or was never on this machine, and
        for a review of a git ref. Several documents are joined, and must all be there.
        """
        original = self.manifest.original
        if original.path and not original.reference and not self.is_foreign:
            with suppress(InputError):
                text, _ = original.read_again()
                return without_new_note(text, self.original_text())
        return None

    def _take_in(self, loaded: LoadedReview) -> None:
        self.manifest = loaded.manifest
        self._texts = loaded.texts
        self.journal.load(loaded.ledger)
        self.steps = loaded.steps


def _holds(path: Path, text: str) -> bool:
    try:
        return path.read_bytes() == text.encode()
    except OSError:
        return False
