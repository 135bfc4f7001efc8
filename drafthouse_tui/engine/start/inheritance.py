"""Finds what a new review takes from the past: the rulings of its design's earlier reviews."""

from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.rulings import (
    inherited_words,
    own_words,
    standing_rulings,
    without_taken_back,
)
from drafthouse_tui.errors import DraftHouseError
from drafthouse_tui.files.original import Design
from drafthouse_tui.store.designs import reviews_of
from drafthouse_tui.store.record import Record
from drafthouse_tui.text import count

# Each passes on what it inherited, so those before are not lost.
_MOST_REVIEWS_READ = 10


@dataclass(frozen=True)
class Inheritance:
    """Holds what a new review takes over, and what to tell the person of that."""

    events: Sequence[ev.BaseEvent] = ()
    notes: Sequence[str] = ()


def inheritance(design: Design) -> Inheritance:
    """Return the rulings and settled decisions of this file's reviews, back to the last fresh one.

    Where they disagree, the latest word stands.
    """
    settled: dict[str, ev.BaseEvent] = {}
    with ExitStack() as open_records:
        records = earlier_reviews(design, open_records)
        words = [word for record in records for word in inherited_words(record.state)]
        for record in records:
            words = without_taken_back(words, record.state, record.folder.name)
        for record in records:
            words += own_words(record.state, record.folder.name, record.document_at_seq)
            for decision in record.state.settled:
                settled[decision.text] = decision.model_copy(update={"from_issue": None})
        rulings = standing_rulings(words)
    if not rulings and not settled:
        return Inheritance()
    note = (
        f"From earlier reviews of this file: {count(len(rulings), 'ruling')} and "
        f"{count(len(settled), 'settled decision')}. --fresh leaves them out."
    )
    return Inheritance([*rulings, *settled.values()], [note])


def earlier_reviews(design: Design, open_records: ExitStack) -> list[Record]:
    """Open the reviews to inherit from, in the order in which they were last written to.

    `open_records` closes them. One that cannot be read has nothing to pass on.
    """
    manifests = reviews_of(design)
    by_last_write = list(manifests)
    by_creation = sorted(manifests, key=lambda folder: manifests[folder].created)
    # A person may have gone back to a much older review, and ruled there.
    worth_reading = {*by_creation[-_MOST_REVIEWS_READ:], *by_last_write[-_MOST_REVIEWS_READ:]}
    records: dict[Path, Record] = {}
    for folder in reversed(by_creation):
        is_fresh = manifests[folder].setup.fresh
        if folder not in worth_reading and not is_fresh:
            continue
        with suppress(DraftHouseError):
            record = Record.open(folder, write=False)
            open_records.callback(record.close)
            records[folder] = record
            # A fork has its parent's settings, but nobody asked it to forget.
            if is_fresh and not record.is_fork:
                break
    return [records[folder] for folder in by_last_write if folder in records]
