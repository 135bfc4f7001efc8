"""Finds what a new review takes from the past: earlier reviews' rulings, and those of a file."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.rulings import (
    LastWord,
    as_part_of,
    as_word,
    inherited_words,
    own_words,
    standing_rulings,
    without_taken_back,
)
from drafthouse_tui.engine.start.inheritance_notes import (
    note_on_file,
    note_on_reviews,
    notes_on_passed_over,
)
from drafthouse_tui.engine.start.rulings_file.finding import Found, Site, find_rulings
from drafthouse_tui.errors import DraftHouseError
from drafthouse_tui.files.original import Design
from drafthouse_tui.spec.blocks import Syntax
from drafthouse_tui.spec.document import Document, read_document
from drafthouse_tui.store.designs import History, StoredDesign, history_of
from drafthouse_tui.store.record import Record
from drafthouse_tui.text import one_line

# Each passes on what it inherited, so those before are not lost.
_MOST_REVIEWS_READ = 10


@dataclass(frozen=True)
class Inheritance:
    """Holds what a new review takes over, and what to tell the person of that."""

    events: Sequence[ev.BaseEvent] = ()
    notes: Sequence[str] = ()


def inheritance(design: Design) -> Inheritance:
    """Return a design's rulings and settled decisions, back to its last fresh review.

    Where they disagree, the person's latest word stands. A rulings file that cannot be understood
    raises `InputError`.
    """
    if not design.original.path:
        return Inheritance()
    history = history_of(design)
    site = Site(design)
    found = _committed_rulings(site, history)
    document = read_document(design.text, Syntax.of(design.original.name))
    shared = [ruling for rulings in found.rulings.values() for ruling in rulings]
    with ExitStack() as open_records:
        records = open_reviews(history.reviews, open_records, every_word=bool(shared))
        words = _words_on_documents(history, document, open_records)
        words += words_of(records, history, map(as_word, shared))
        settled = _settled_in(records)
    rulings = standing_rulings(words)
    own = [ruling for ruling in rulings if not ruling.file]
    notes = notes_on_passed_over(history)
    if own or settled:
        notes.append(note_on_reviews(design, history, len(own), len(settled)))
    notes += [note_on_file(held, rulings, document) for held in found.rulings.values() if held]
    if site.usual_path in found.emptied:
        notes.append(f"The rulings file {one_line(site.name_of(site.usual_path))} is empty.")
    return Inheritance([*rulings, *settled], [*notes, *found.notes])


def _committed_rulings(site: Site, history: History) -> Found:
    original = site.design.original
    if original.pull_request is None:
        return find_rulings(site, original.commit, history.drafts)
    from drafthouse_tui.engine.start.rulings_file.base_branch import rulings_on_base_branch

    return rulings_on_base_branch(site, original.pull_request)


def open_reviews(
    reviews: Sequence[StoredDesign], open_records: ExitStack, *, every_word: bool = False
) -> list[Record]:
    """Open the latest of these reviews, back to a fresh one.

    `every_word` adds each older one in which the person acted. No review passes a reopening on,
    yet it must outweigh a rulings file for as long as the file has that ruling.
    """
    by_creation = sorted(reviews, key=lambda review: review.manifest.created)
    # A person may have gone back to a much older review, and ruled there.
    latest = {*by_creation[-_MOST_REVIEWS_READ:], *reviews[-_MOST_REVIEWS_READ:]}
    records: dict[Path, Record] = {}
    for review in reversed(by_creation):
        is_fresh = review.manifest.setup.fresh
        if not (review in latest or is_fresh or (every_word and review.has_a_persons_word())):
            continue
        with suppress(DraftHouseError):
            record = Record.open(review.folder, write=False)
            open_records.callback(record.close)
            records[review.folder] = record
            # A fork has its parent's settings, but nobody asked it to forget.
            if is_fresh and not record.is_fork:
                break
    return [records[review.folder] for review in reviews if review.folder in records]


def words_of(
    records: Sequence[Record], history: History, others: Iterable[LastWord] = ()
) -> list[LastWord]:
    """Return what the person has said in these reviews, after the `others` that they still allow.

    What a review had from a file is left out, so that an entry which is deleted stays so.
    """
    other_designs = {review.folder.name for review in history.passed_over}
    # One with no fingerprint went by the path alone, and may have another design's rulings.
    by_path = {review.folder for review in history.reviews if not review.manifest.first_draft}
    words = list(others)
    for record in records:
        words += _passed_on(record, other_designs if record.folder in by_path else ())
    for record in records:
        words = without_taken_back(words, record.state, record.folder.name)
    for record in records:
        words += own_words(record.state, record.folder.name, record.document_at_seq)
    return words


def _passed_on(record: Record, unwanted: Collection[str]) -> list[LastWord]:
    words = []
    for word in inherited_words(record.state):
        if word.ruling and not word.ruling.file and word.ruling.review not in unwanted:
            words.append(word)
    return words


def _words_on_documents(
    history: History, design: Document, open_records: ExitStack
) -> list[LastWord]:
    """Return what the person said of a folder's documents when each was reviewed on its own."""
    words = []
    for file in design.files:
        records = open_reviews(history.of_documents.get(file.name, []), open_records)
        for word in words_of(records, history):
            ruling = as_part_of(word.ruling, design, file) if word.ruling else None
            about = word.about.model_copy(update={"location": file.qualified(word.about.location)})
            words.append(replace(word, about=about, ruling=ruling))
    return words


def _settled_in(records: Sequence[Record]) -> list[ev.SettledDecision]:
    by_text = {}
    for record in records:
        for decision in record.state.settled:
            by_text[decision.text] = decision.model_copy(update={"from_issue": None})
    return list(by_text.values())
