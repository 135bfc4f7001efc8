"""Tells what the engine does to the ledger, which must not fail, and to listeners, which may."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from drafthouse_tui.audit.ledger import (
    Acted,
    Decided,
    Line,
    Returned,
    Sealed,
    Stage,
    dump_line,
    load_line,
)
from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.draft import Draft
from drafthouse_tui.debate.vocabulary import Role
from drafthouse_tui.errors import StorageError
from drafthouse_tui.text import sha256

_JOURNAL_FILE = ".git/drafthouse-ledger-journal"
_OPERATIONAL_LOG = ".git/drafthouse-operations.jsonl"
# These happen whenever the loop wakes, also in a review that is only being looked at. So they go
# to the operational log, and not into the ledger.
_ONLY_OPERATIONAL = (Stage.START, Stage.ACTIVATION, Stage.END)
# The first of these fields that an event fills holds the person's own words.
_WORDS_FIELDS = ("text", "title", "reason", "rationale", "priority", "destination")


class Ledger:
    """Holds the lines of `ledger.jsonl` in memory, and chains each new one to the last."""

    def __init__(self, committed: str = "") -> None:
        self.lines = committed.split("\n")[:-1]

    @property
    def text(self) -> str:
        """Return the content of `ledger.jsonl`, with a newline after each line."""
        return "\n".join([*self.lines, ""])

    def add(self, line: Line) -> Line:
        """Append a line, and return it with its number and the hash of the line before."""
        previous = sha256(self.lines[-1]) if self.lines else ""
        line = line.model_copy(update={"n": len(self.lines) + 1, "previous": previous})
        self.lines.append(dump_line(line))
        return line

    def recover(self, journal: str) -> None:
        """Take up the lines that a stop kept out of any commit, where they continue the chain."""
        for text in journal.split("\n"):
            line = load_line(text)
            if line and self._is_next(line):
                self.lines.append(text)

    def _is_next(self, line: Line) -> bool:
        if not self.lines:
            return False
        return line.n == len(self.lines) + 1 and line.previous == sha256(self.lines[-1])


class Journal:
    """Appends what the engine does to a review's ledger, and tells the listeners.

    A line goes to a journal file before the engine acts on it, and into `ledger.jsonl` with the
    next commit. Like the record, it belongs on the git thread.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.ledger = Ledger()
        self.listeners: list[Callable[[Line], None]] = [self._log_operation]
        """Each is told of every line but the seals. An error in one is ignored."""

    def load(self, committed: str) -> None:
        """Start from a committed ledger, and add what the journal file has beyond it."""
        self.ledger = Ledger(committed)
        with suppress(OSError):
            journal = (self.folder / _JOURNAL_FILE).read_text(encoding="utf-8", errors="replace")
            self.ledger.recover(journal)

    def log(self, line: Line) -> int:
        """Put a line on record, and return its number in the ledger, or 0 if it has no place there.

        Raise `StorageError` if it belongs there and cannot be written.
        """
        line = _with_time(line)
        is_only_operational = isinstance(line, Decided) and line.stage in _ONLY_OPERATIONAL
        if not is_only_operational:
            line = self._add_durably(line)
        self._notify_listeners(line)
        return line.n

    @contextmanager
    def committing(
        self,
        draft: Draft,
        decisions: Sequence[Decided],
        files: dict[str, str],
        trailers: dict[str, str],
    ) -> Iterator[str]:
        """Give the text of the ledger for a commit of these files, which the body must make.

        Unless the body succeeds, nothing is added to the ledger.
        """
        size_before = len(self.ledger.lines)
        hashes = {name: sha256(text) for name, text in files.items()}
        lines = [*_lines_of(draft), *decisions]
        added = [self.ledger.add(_with_time(line)) for line in lines]
        self.ledger.add(_with_time(Sealed(files=hashes, trailers=trailers)))
        try:
            yield self.ledger.text
        except BaseException:
            del self.ledger.lines[size_before:]
            raise
        with suppress(OSError):
            (self.folder / _JOURNAL_FILE).unlink()
        for line in added:
            self._notify_listeners(line)

    def _add_durably(self, line: Line) -> Line:
        line = self.ledger.add(line)
        try:
            with (self.folder / _JOURNAL_FILE).open("a", encoding="utf-8") as journal:
                # On a line of its own, even after a write that was cut short.
                journal.write(f"\n{self.ledger.lines[-1]}")
                journal.flush()
                os.fsync(journal.fileno())
        except OSError as error:
            self.ledger.lines.pop()
            raise StorageError(
                f"The ledger of {self.folder} cannot be written: {error.strerror}. "
                "No call is made off the record, so mend that and try again."
            ) from error
        return line

    def _notify_listeners(self, line: Line) -> None:
        for listener in self.listeners:
            with suppress(Exception):
                listener(line)

    def _log_operation(self, line: Line) -> None:
        with (self.folder / _OPERATIONAL_LOG).open("a", encoding="utf-8") as log:
            log.write(dump_line(line) + "\n")


def _with_time(line: Line) -> Line:
    return line.model_copy(update={"time": datetime.now(UTC)})


def _lines_of(draft: Draft) -> Iterator[Line]:
    """Yield a line for each of the draft's events that the ledger records."""
    for event in draft.events:
        if isinstance(event, ev.CallEnded):
            yield _result_line(event, reply=draft.files[event.reply_file])
        elif event.role is Role.PERSON:
            yield _action_line(event)
        elif isinstance(event, ev.Linked):
            reason = f"{event.id} is linked to {event.same_as}: {event.reason}."
            yield Decided(stage=Stage.AGGREGATION, reason=reason)
        elif isinstance(event, ev.Judged):
            reason = f"{event.verdict}: {event.reason}"
            yield Decided(stage=Stage.TERMINATION, reason=reason, by=event.actor)
        elif isinstance(event, ev.Stopped):
            reason = f"No turn is due, and the outcome is {event.outcome}. {event.reason}"
            yield Decided(stage=Stage.TERMINATION, reason=reason)


def _result_line(call: ev.CallEnded, reply: str) -> Returned:
    return Returned(
        cause=call.dispatch,
        result=call.result,
        failure=call.failure,
        prompt_file=call.prompt_file,
        reply_file=call.reply_file,
        reply_sha256=sha256(reply),
        usage=call.usage,
        seconds=call.seconds,
    )


def _action_line(event: ev.BaseEvent) -> Acted:
    # By their stored names, so that a new kind of action is in the ledger with no change here.
    stored = event.model_dump(mode="json")
    words = [stored[field] for field in _WORDS_FIELDS if stored.get(field)]
    return Acted(
        by=event.actor,
        event=event.event,
        seq=event.seq,
        point=stored.get("id"),
        decision=stored.get("decision"),
        text=words[0] if words else "",
    )
