"""Checks that a review's record is as it was written. It compares bytes, and renders nothing."""

from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from drafthouse_tui.audit.ledger import LEDGER_FILE, Dispatched, Line, Returned, Sealed, load_line
from drafthouse_tui.audit.replay import Replay
from drafthouse_tui.config.manifest import load_manifest
from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.jsonl import load_events
from drafthouse_tui.errors import StorageError
from drafthouse_tui.files.review_files import DEBATE_FILE, EVENTS_FILE, MANIFEST_FILE, SUMMARY_FILE
from drafthouse_tui.git.repository import Commit, Repository
from drafthouse_tui.text import sha256

_APPEND_ONLY = (EVENTS_FILE, DEBATE_FILE, LEDGER_FILE)
_TURNS_FOLDER = "turns/"


@dataclass(frozen=True)
class Verification:
    """Holds what `verify` checked, and what it found wrong."""

    commits: int
    """How many commits are intact, counted from the first."""
    calls: int
    verdicts: int
    """How many claims of evidence were judged again."""
    problems: tuple[str, ...] = ()
    first_altered: Commit | None = None
    """None too where only the files in the folder differ."""
    tip: str = ""
    remedy: str = ""
    """The command that restores the files in the folder."""


def verify(folder: Path) -> Verification:
    """Check each commit of a review, up to the first altered one, and then the folder's files."""
    with closing(Repository(folder)) as repository:
        commits = repository.log()
        checker = _Checker(repository)
        for number, commit in enumerate(commits):
            try:
                problems = tuple(checker.problems_in(commit))
            except StorageError as error:
                problems = (str(error),)
            if problems:
                return Verification(
                    commits=number,
                    calls=checker.calls,
                    verdicts=checker.verdicts,
                    problems=problems,
                    first_altered=commit,
                )
        edited = repository.edited_files(commits)
        return Verification(
            commits=len(commits),
            calls=checker.calls,
            verdicts=checker.verdicts,
            problems=tuple(f"{name} in the folder differs from its commit" for name in edited),
            tip=commits[-1].sha,
            remedy=repository.command_to_restore_files,
        )


class _Checker:
    """Checks the commits of one review, which it must be given in order.

    It reads a file only in the commit that changes it, and keeps little more than its hash.
    """

    def __init__(self, repository: Repository) -> None:
        self.calls = 0
        self._repository = repository
        self._replay: Replay | None = None
        self._tree: Mapping[str, str] = {}
        self._hashes: dict[str, str] = {}
        """The SHA-256 of the latest version of each file."""
        self._logs = dict.fromkeys(_APPEND_ONLY, b"")
        """The content so far of each file that is only added to."""
        self._lines: list[Line | None] = []
        """The ledger so far, with None for a damaged line."""
        self._last_line_hash = ""

    @property
    def verdicts(self) -> int:
        """Return how many claims of evidence have been judged again."""
        return self._replay.verdicts if self._replay else 0

    def problems_in(self, commit: Commit) -> Iterator[str]:
        """Yield, in words, each way in which the next commit is not as DraftHouse wrote it."""
        before = self._tree
        self._tree = self._repository.tree(commit.sha)
        if self._replay is None:
            self._replay = Replay(self._name_of_spec(), self._repository.blob)
        spec_file = self._replay.spec_file
        changed = self._read_changed_files(before, self._replay)
        yield from self._history_problems(before, changed, spec_file)

        added = {}
        for name, old in self._logs.items():
            new = changed.get(name, old)
            if not new.startswith(old):
                yield f"{name} was changed, and not only added to"
                return
            self._logs[name] = new
            added[name] = new[len(old) :]

        lines_before = len(self._lines)
        yield from self._chain_problems(added[LEDGER_FILE])
        lines = self._lines[lines_before:]
        yield from self._seal_problems(commit, lines, changed, spec_file)
        events = load_events(added[EVENTS_FILE].decode(errors="replace"))
        yield from self._call_problems(lines, events, changed)
        spec_blob = self._tree.get(spec_file, "")
        yield from self._replay.problems_in(events, before.get(spec_file), spec_blob)

    def _name_of_spec(self) -> str:
        blob = self._tree.get(MANIFEST_FILE)
        manifest = self._repository.blob(blob) if blob else b""
        return load_manifest(manifest.decode(errors="replace"), "this review").spec_file

    def _read_changed_files(self, before: Mapping[str, str], replay: Replay) -> dict[str, bytes]:
        changed = {}
        for name, blob in self._tree.items():
            if before.get(name) == blob:
                continue
            read = replay.read_spec if name == replay.spec_file else self._repository.blob
            changed[name] = read(blob)
            self._hashes[name] = sha256(changed[name])
        return changed

    def _history_problems(
        self, before: Mapping[str, str], changed: Mapping[str, bytes], spec_file: str
    ) -> Iterator[str]:
        """Yield each of DraftHouse's files that is gone, and each prompt or reply that changed."""
        for name in sorted(before.keys() - self._tree.keys()):
            if _is_ours(name, spec_file):
                yield f"{name} was deleted"
        for name in changed:
            if name in before and name.startswith(_TURNS_FOLDER):
                yield f"{name} was changed"

    def _chain_problems(self, added: bytes) -> Iterator[str]:
        """Take in the ledger's new lines, and yield each place where they break the chain."""
        *finished, unfinished = added.split(b"\n")
        if unfinished:
            yield f"the last line of {LEDGER_FILE} is unfinished"
        for text in finished:
            line = load_line(text)
            self._lines.append(line)
            number = len(self._lines)
            if line is None or line.n != number or line.previous != self._last_line_hash:
                yield f"the chain of {LEDGER_FILE} is broken at line {number}"
            self._last_line_hash = sha256(text) if text else ""

    def _seal_problems(
        self, commit: Commit, lines: list[Line | None], changed: Mapping[str, bytes], spec_file: str
    ) -> Iterator[str]:
        """Yield each way in which the commit differs from the seal that ends its `lines`."""
        seal = Sealed(files={}, trailers={})
        if lines and isinstance(lines[-1], Sealed):
            seal = lines[-1]
        if lines and not seal.files:
            yield f"{LEDGER_FILE} does not end in a seal"
        ours = {name for name in changed if _is_ours(name, spec_file)}
        for name in sorted(ours.union(seal.files) - {LEDGER_FILE}):
            if name not in seal.files:
                yield f"{name} was changed with no entry in the ledger"
            elif name not in self._tree or self._hashes[name] != seal.files[name]:
                yield f"{name} is not what the ledger says was written"
        # A person's own commit may have trailers of its own.
        trailers = commit.trailers if "Step" in commit.trailers else {}
        if trailers != seal.trailers:
            yield "the commit's trailers are not those in the ledger"

    def _call_problems(
        self, lines: list[Line | None], events: list[ev.BaseEvent], changed: Mapping[str, bytes]
    ) -> Iterator[str]:
        """Yield each call that is not in the ledger, or whose prompt or reply differs from it."""
        results = {line.reply_file: line for line in lines if isinstance(line, Returned)}
        calls = [event for event in events if isinstance(event, ev.CallEnded)]
        for call in calls:
            self.calls += 1
            result = results.get(call.reply_file)
            dispatch = self._line_at(result.cause) if result else None
            if result is None or not isinstance(dispatch, Dispatched):
                yield f"the call of {call.reply_file} is not in the ledger"
                continue
            expected_hashes = [
                (call.prompt_file, dispatch.prompt_sha256),
                (call.reply_file, result.reply_sha256),
            ]
            for name, expected in expected_hashes:
                if name not in changed or self._hashes[name] != expected:
                    yield f"{name} does not have the hash that its call had"

    def _line_at(self, number: int | None) -> Line | None:
        if number is None or not 1 <= number <= len(self._lines):
            return None
        return self._lines[number - 1]


def _is_ours(name: str, spec_file: str) -> bool:
    """Tell whether DraftHouse writes this file. A person may commit others beside them."""
    if name in (*_APPEND_ONLY, SUMMARY_FILE, MANIFEST_FILE, spec_file):
        return True
    return name.startswith((_TURNS_FOLDER, "original."))
