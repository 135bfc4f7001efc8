"""Clears up after a killed apply, whose review the person may never open again."""

from contextlib import suppress

from drafthouse_tui.errors import DraftHouseError
from drafthouse_tui.store.catalog import reviews_that_have
from drafthouse_tui.store.intent import INTENT_FILE, load_intent, unfinished_write_warning
from drafthouse_tui.store.record import Record


def recover_interrupted_applies() -> list[str]:
    """Bring the files of each to all or none, and return a warning for any that is left."""
    warnings = []
    with suppress(OSError):
        for folder in reviews_that_have(INTENT_FILE):
            with suppress(DraftHouseError):
                intent = load_intent(folder)
                if intent and intent.swap.has_copies:
                    Record.open(folder, write=True).close()
            if warning := unfinished_write_warning(folder):
                warnings.append(warning)
    return warnings
