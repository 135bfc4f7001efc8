"""Carries out, in the process that holds a review, what the person did in another."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from drafthouse_tui.engine.run.runner import Runner
from drafthouse_tui.engine.sharing.inbox import Slot, filled_slots
from drafthouse_tui.engine.sharing.requests import Reply, Request
from drafthouse_tui.errors import DraftHouseError, InputError
from drafthouse_tui.store.history import Step
from drafthouse_tui.store.record import Record


async def answer_requests(folder: Path, runner: Runner) -> None:
    """Carry out each request that waits, just as if the person had acted in this process."""
    for slot in filled_slots(folder):
        data = slot.take()
        if data is None:
            continue
        try:
            request = Request.load(slot.id, data)
        except InputError as error:
            _send(Reply.refusing(error), slot)
            continue
        # The sender has been told.
        with suppress(DraftHouseError):
            job = partial(_carry_out_and_reply, request, slot)
            await runner.act(job, sets_going=request.action.sets_going)


def _carry_out_and_reply(request: Request, slot: Slot, record: Record) -> Step | None:
    """Do both in one job of the git thread, which ends even if this process is told to quit."""
    try:
        step = request.carry_out_once(record)
    except Exception as error:
        reply = Reply.refusing(error)
        _send(reply, slot)
        raise InputError(reply.problem) from error
    _send(Reply(), slot)
    return step


def _send(reply: Reply, slot: Slot) -> None:
    slot.reply(reply.model_dump_json().encode())
