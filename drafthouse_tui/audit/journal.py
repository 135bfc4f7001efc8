"""Who hears what the engine does: the ledger, which must not fail, and other listeners, which may."""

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

# These happen whenever the loop wakes, also in a review that is only being looked at.
_ONLY_OPERATIONAL = (Stage.START, Stage.ACTIVATION, Stage.END)


class Ledger:
    """A line goes to a journal before the engine acts on it, and into `ledger.jsonl` with the next commit."""

    def __init__(self, committed: str = "") -> None:
        self.lines = committed.split("\n")[:-1]

    @property
    def text(self) -> str:
        return "".join(f"{line}\n" for line in self.lines)

    def add(self, line: Line) -> Line:
        previous = sha256(self.lines[-1]) if self.lines else ""
        line = line.model_copy(update={"n": len(self.lines) + 1, "previous": previous})
        self.lines.append(dump_line(line))
        return line

    def recover(self, journal: str) -> None:
        """Take up the lines that a stop kept out of any commit, as far as they continue the chain."""
        for text in journal.split("\n"):
            line = load_line(text)
            if (
                line
                and self.lines
                and (line.n, line.previous) == (len(self.lines) + 1, sha256(self.lines[-1]))
            ):
                self.lines.append(text)


class Journal:
    """It belongs on the git thread."""

    def __init__(self, folder: Callable[[], Path]) -> None:
        self.ledger = Ledger()
        self.listeners: list[Callable[[Line], None]] = [self._log_operation]
        self._folder = folder

    def load(self, committed: str) -> None:
        self.ledger = Ledger(committed)
        with suppress(OSError):
            self.ledger.recover(self._path.read_text(encoding="utf-8", errors="replace"))

    @property
    def _path(self) -> Path:
        return self._folder() / ".git" / "drafthouse-ledger-journal"

    def log(self, line: Line) -> int:
        """Its number in the ledger, or 0. Raises `StorageError` if it belongs there and cannot be written."""
        line = _timed(line)
        if not (isinstance(line, Decided) and line.stage in _ONLY_OPERATIONAL):
            line = self.ledger.add(line)
            try:
                with self._path.open("a", encoding="utf-8") as journal:
                    # On a line of its own, even after a write that was cut short.
                    journal.write(f"\n{self.ledger.lines[-1]}")
                    journal.flush()
                    os.fsync(journal.fileno())
            except OSError as error:
                self.ledger.lines.pop()
                raise StorageError(
                    f"The ledger of {self._folder()} cannot be written: {error.strerror}. "
                    "No call is made off the record, so mend that and try again."
                ) from error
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
        """Gives the ledger's text for a commit of these files. Unless the body succeeds, nothing was added."""
        size = len(self.ledger.lines)
        seal = Sealed(files={name: sha256(text) for name, text in files.items()}, trailers=trailers)
        lines = [self.ledger.add(_timed(line)) for line in (*_lines_of(draft), *decisions, seal)]
        try:
            yield self.ledger.text
        except BaseException:
            del self.ledger.lines[size:]
            raise
        with suppress(OSError):
            self._path.unlink()
        for line in lines[:-1]:
            self._notify_listeners(line)

    def _notify_listeners(self, line: Line) -> None:
        for listener in self.listeners:
            with suppress(Exception):
                listener(line)

    def _log_operation(self, line: Line) -> None:
        with (self._folder() / ".git" / "drafthouse-operations.jsonl").open(
            "a", encoding="utf-8"
        ) as log:
            log.write(f"{dump_line(line)}\n")


def _timed(line: Line) -> Line:
    return line.model_copy(update={"time": datetime.now(UTC)})


def _lines_of(draft: Draft) -> Iterator[Line]:
    for event in draft.events:
        if isinstance(event, ev.CallEnded):
            facts = event.model_dump(
                include={"result", "prompt_file", "reply_file", "usage", "seconds", "failure"}
            )
            yield Returned(
                cause=event.dispatch, reply_sha256=sha256(draft.files[event.reply_file]), **facts
            )
        elif event.role is Role.PERSON:
            said = event.model_dump(mode="json")
            text = next(
                filter(
                    None,
                    map(
                        said.get,
                        ("text", "title", "reason", "rationale", "priority", "destination"),
                    ),
                ),
                "",
            )
            yield Acted(
                by=event.actor,
                event=event.event,
                seq=event.seq,
                point=said.get("id"),
                decision=said.get("decision"),
                text=text,
            )
        elif isinstance(event, ev.Linked):
            yield Decided(
                stage=Stage.AGGREGATION,
                reason=f"{event.id} is linked to {event.same_as}: {event.reason}.",
            )
        elif isinstance(event, ev.Judged):
            yield Decided(
                stage=Stage.TERMINATION, reason=f"{event.verdict}: {event.reason}", by=event.actor
            )
        elif isinstance(event, ev.Stopped):
            yield Decided(
                stage=Stage.TERMINATION,
                reason=f"No turn is due, and the outcome is {event.outcome}. {event.reason}",
            )
