"""Whether a review's record is as it was written. It compares bytes and hashes, and renders nothing."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from drafthouse_tui.audit.ledger import LEDGER_FILE, Dispatched, Line, Returned, Sealed, load_line
from drafthouse_tui.config.manifest import load_manifest
from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.fold import apply_event, empty_state
from drafthouse_tui.debate.jsonl import load_events
from drafthouse_tui.errors import StorageError
from drafthouse_tui.git.repository import Commit, Repository
from drafthouse_tui.spec.blocks import Syntax
from drafthouse_tui.spec.document import read_document
from drafthouse_tui.spec.editing.edits import replayed
from drafthouse_tui.spec.evidence import EvidenceVerdict, check_evidence
from drafthouse_tui.text import sha256

_APPEND_ONLY = ("debate.jsonl", "debate.md", LEDGER_FILE)


@dataclass(frozen=True)
class Verification:
    commits: int
    calls: int
    verdicts: int
    problems: tuple[str, ...] = ()
    first_altered: Commit | None = None
    """None too where only the files in the folder differ."""
    tip: str = ""
    remedy: str = ""
    """The command that restores the files in the folder."""


def verify(folder: Path) -> Verification:
    repository = Repository(folder)
    commits = repository.log()
    checker = _Checker(repository)
    for number, commit in enumerate(commits):
        try:
            problems = tuple(checker.problems_in(commit))
        except StorageError as error:
            problems = (str(error),)
        if problems:
            return Verification(number, checker.calls, checker.verdicts, problems, commit)
    edited = tuple(
        f"{name} in the folder differs from its commit" for name in repository.edited_files(commits)
    )
    remedy = repository.command_to_restore_files
    return Verification(
        len(commits), checker.calls, checker.verdicts, edited, tip=commits[-1].sha, remedy=remedy
    )


class _Checker:
    """It is given each commit in turn."""

    def __init__(self, repository: Repository) -> None:
        self.calls = self.verdicts = 0
        self._repository = repository
        self._tree: Mapping[str, str] = {}
        self._logs = dict.fromkeys(_APPEND_ONLY, b"")
        self._lines: list[Line | None] = []
        self._last_line = b""
        self._state = empty_state()
        self._spec_file = ""
        self._specs: list[tuple[int, str]] = []
        """The last `seq` of each commit so far, and its spec's blob."""

    def problems_in(self, commit: Commit) -> Iterator[str]:
        before = self._tree
        self._tree = self._repository.tree(commit.sha)
        yield from (
            f"{name} was deleted"
            for name in before.keys() - self._tree.keys()
            if self._is_ours(name)
        )
        changed = {
            name: self._repository.blob(blob)
            for name, blob in self._tree.items()
            if before.get(name) != blob
        }
        yield from (
            f"{name} was changed"
            for name in changed
            if name in before and name.startswith("turns/")
        )
        added = {}
        for name, was in self._logs.items():
            now = self._logs[name] = changed.get(name, was)
            if not now.startswith(was):
                yield f"{name} was changed, and not only added to"
                return
            added[name] = now[len(was) :]
        if not self._spec_file:
            self._spec_file = load_manifest(
                changed.get("review.json", b"").decode(errors="replace"), "this review"
            ).spec_file
        first = len(self._lines)
        yield from self._chain_problems(added[LEDGER_FILE])
        yield from self._seal_problems(self._lines[first:], changed)
        seal = self._lines[-1] if len(self._lines) > first else None
        if (seal.trailers if isinstance(seal, Sealed) else {}) != (
            dict(commit.trailers) if "Step" in commit.trailers else {}
        ):
            yield "the commit's trailers are not those in the ledger"
        events = load_events(added["debate.jsonl"].decode(errors="replace"))
        yield from self._call_problems(self._lines[first:], events, changed)
        yield from self._text_problems(events, before.get(self._spec_file))

    def _is_ours(self, name: str) -> bool:
        return name in (
            *_APPEND_ONLY,
            "summary.md",
            "review.json",
            self._spec_file,
        ) or name.startswith(("turns/", "original."))

    def _chain_problems(self, added: bytes) -> Iterator[str]:
        if added and not added.endswith(b"\n"):
            yield f"the last line of {LEDGER_FILE} is unfinished"
        for text in added.split(b"\n")[:-1]:
            self._lines.append(line := load_line(text))
            if line is None or (line.n, line.previous) != (
                len(self._lines),
                sha256(self._last_line) * bool(self._last_line),
            ):
                yield f"the chain of {LEDGER_FILE} is broken at line {len(self._lines)}"
            self._last_line = text

    def _seal_problems(
        self, lines: list[Line | None], changed: Mapping[str, bytes]
    ) -> Iterator[str]:
        sealed = lines[-1].files if lines and isinstance(lines[-1], Sealed) else {}
        if lines and not sealed:
            yield f"{LEDGER_FILE} does not end in a seal"
        for name in sorted({*sealed, *filter(self._is_ours, changed)} - {LEDGER_FILE}):
            if name not in sealed:
                yield f"{name} was changed with no entry in the ledger"
            elif (
                name not in self._tree
                or sha256(changed.get(name) or self._repository.blob(self._tree[name]))
                != sealed[name]
            ):
                yield f"{name} is not what the ledger says was written"

    def _call_problems(
        self, lines: list[Line | None], events: list[ev.BaseEvent], changed: Mapping[str, bytes]
    ) -> Iterator[str]:
        results = {line.reply_file: line for line in lines if isinstance(line, Returned)}
        for call in (event for event in events if isinstance(event, ev.CallEnded)):
            self.calls += 1
            result = results.get(call.reply_file)
            dispatch = (
                self._lines[result.cause - 1]
                if result and 0 < (result.cause or 0) <= len(self._lines) and result.cause
                else None
            )
            if result is None or not isinstance(dispatch, Dispatched):
                yield f"the call of {call.reply_file} is not in the ledger"
                continue
            for name, expected in (
                (call.prompt_file, dispatch.prompt_sha256),
                (call.reply_file, result.reply_sha256),
            ):
                if name not in changed or sha256(changed[name]) != expected:
                    yield f"{name} does not have the hash that its call had"

    def _text_problems(self, events: list[ev.BaseEvent], blob_before: str | None) -> Iterator[str]:
        """Each edit is replayed, and each proven fix is judged again."""
        blob = self._tree.get(self._spec_file, "")
        syntax = Syntax.of(self._spec_file)
        changes = any(isinstance(event, ev.Change) for event in events) or blob_before not in (
            None,
            blob,
        )
        text = self._text(blob_before) if blob_before and changes else ""
        for event in events:
            point = self._state.points.get(getattr(event, "id", ""))
            self._state = apply_event(self._state, event)
            if not isinstance(event, ev.Change):
                continue
            was = text
            text = replayed(text, event.edits)
            if isinstance(event, ev.FixAttempt) and event.proven and point:
                if not event.edits:
                    was = self._text(
                        next((blob for seq, blob in self._specs if seq >= point.baseline_seq), blob)
                    )
                old = read_document(was, syntax)
                new = read_document(text if event.edits else self._text(blob), syntax)
                for claim in event.evidence:
                    self.verdicts += 1
                    if (
                        verdict := check_evidence(old, new, claim.location)
                    ) is not EvidenceVerdict.CHANGED:
                        yield f'{event.id} has "{claim.location}" on record as changed, but it is {verdict}'
        if changes and blob_before and text != self._text(blob):
            yield f"the recorded edits do not give this commit's {self._spec_file}"
        self._specs.append((self._state.seq, blob))

    def _text(self, blob: str) -> str:
        return self._repository.blob(blob).decode(errors="replace")
