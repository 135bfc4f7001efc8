"""Defines what two processes send each other, and sees to it that no request is carried out twice.

A request's ID goes into the ledger in the very commit that carries it out. So whichever process
holds the review next can tell whether one that died had got that far.
"""

import json
from dataclasses import asdict, dataclass

from pydantic import TypeAdapter

from drafthouse_tui.audit.ledger import Decided, Stage
from drafthouse_tui.engine.actions.revisions import ConflictError
from drafthouse_tui.engine.sharing.actions import Action
from drafthouse_tui.errors import DraftHouseError, InputError, StorageError
from drafthouse_tui.models import Frozen
from drafthouse_tui.spec.merging.merge import Conflict
from drafthouse_tui.store.history import Step
from drafthouse_tui.store.record import Record
from drafthouse_tui.text import well_formed


@dataclass(frozen=True)
class Request:
    """Holds an action that was sent to whichever process holds the review."""

    id: str
    action: Action

    @classmethod
    def load(cls, request_id: str, data: bytes) -> "Request":
        """Read what `dump` wrote, or raise `InputError`."""
        kinds = {kind.__name__: kind for kind in Action.__subclasses__()}
        try:
            sent = json.loads(data)
            action = TypeAdapter(kinds[sent["action"]]).validate_python(sent["fields"])
        except (KeyError, TypeError, ValueError):
            raise InputError(
                "The process that runs this review is another version of DraftHouse, and does not "
                "know this action. Nothing was done. Try again once that process has stopped."
            ) from None
        return cls(request_id, action)

    def dump(self) -> bytes:
        """Return the action as JSON."""
        sent = {"action": type(self.action).__name__, "fields": asdict(self.action)}
        return well_formed(json.dumps(sent, ensure_ascii=False)).encode()

    def carry_out_once(self, record: Record) -> Step | None:
        """Return the step that carries the request out, and make it if there is none yet."""
        if step := self.step_in(record):
            return step
        try:
            with record.noting(Decided(stage=Stage.ROUTING, reason=self._words_in_ledger)):
                return self.action.carry_out(record)
        except StorageError:
            # The git process of a holder that was killed may only now have finished its commit.
            record.catch_up()
            if step := self.step_in(record):
                return step
            raise

    def step_in(self, record: Record) -> Step | None:
        """Return the step that carried the request out, if the record has one."""
        return record.step_that_noted(self._words_in_ledger)

    @property
    def _words_in_ledger(self) -> str:
        return f"The person's action was sent while another process held the review ({self.id})."


class Reply(Frozen):
    """Says that a request was carried out, or else why it was not."""

    problem: str | None = None
    conflicts: tuple[Conflict, ...] = ()

    @classmethod
    def refusing(cls, error: Exception) -> "Reply":
        """Return the reply that passes an error on to the sender."""
        if isinstance(error, ConflictError):
            return cls(problem=str(error), conflicts=error.conflicts)
        if isinstance(error, DraftHouseError):
            return cls(problem=well_formed(str(error)))
        return cls(problem=f"DraftHouse broke on this action ({type(error).__name__}).")

    def raise_problem(self) -> None:
        """Raise in the sender what the action raised in the holder, if anything."""
        if self.conflicts:
            raise ConflictError(self.conflicts)
        if self.problem is not None:
            raise InputError(self.problem)
