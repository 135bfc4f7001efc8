"""Hands an action to the process that holds a review, and waits for what becomes of it."""

import asyncio
import secrets
import time
from collections.abc import Awaitable, Callable
from pathlib import Path

from drafthouse_tui.engine.sharing.actions import Action
from drafthouse_tui.engine.sharing.inbox import Slot
from drafthouse_tui.engine.sharing.requests import Reply, Request
from drafthouse_tui.errors import InputError, StorageError
from drafthouse_tui.store.lock import has_writer, holder_of

PATIENCE_SECONDS = 10
_POLL_SECONDS = 0.02


class UnansweredError(InputError):
    """Reports that the holder has taken a request, and has not said what became of it."""


def new_request(action: Action) -> Request:
    """Return a request whose ID no other has, and which sorts after those of earlier ones."""
    return Request(f"{time.time_ns()}-{secrets.token_hex(4)}", action)


async def send(request: Request, folder: Path, try_lock: Callable[[], Awaitable[bool]]) -> bool:
    """Return True once the holder has carried a request out, or raise what it refused it with.

    If the holder goes first and `try_lock` succeeds, return False: the request is then the caller's
    to carry out.
    """
    slot = Slot(folder, request.id)
    deadline = time.monotonic() + PATIENCE_SECONDS
    try:
        with slot.sending(request.dump()):
            while (reply := slot.read_reply()) is None:
                if not has_writer(folder) and await try_lock():
                    return False
                if time.monotonic() > deadline:
                    raise _giving_up(slot)
                await asyncio.sleep(_POLL_SECONDS)
    except OSError as error:
        raise StorageError(
            f"Cannot pass this on to the process that holds {folder}: {error.strerror}. "
            "Check that there is room, and that the review is yours."
        ) from error
    Reply.model_validate_json(reply).raise_problem()
    return True


def _giving_up(slot: Slot) -> InputError:
    """Withdraw a request if it still can be, and return the error that says how it stands."""
    holder = holder_of(slot.review_folder)
    silence = f"This review is held by {holder.name if holder else 'another process'}, which"
    way_out = "If it is suspended, as by Ctrl+Z, continue it or end it"
    if slot.withdraw():
        return InputError(
            f"{silence} has not answered in {PATIENCE_SECONDS} s, so nothing was done. "
            f"{way_out}, and try again."
        )
    return UnansweredError(
        f"{silence} took your action and has not answered in {PATIENCE_SECONDS} s. "
        f"It may yet record it. {way_out}, and look at the review before you try again."
    )
