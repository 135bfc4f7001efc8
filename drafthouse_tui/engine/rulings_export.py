"""Makes the rulings file of a stored review, keeping what the file that it replaces has."""

from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from pathlib import Path

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.rulings import (
    as_word,
    inherited_words,
    own_words,
    standing_rulings,
    without_taken_back,
)
from drafthouse_tui.engine.start.inheritance import open_reviews, words_of
from drafthouse_tui.engine.start.rulings_file.finding import Found, Site, find_rulings
from drafthouse_tui.engine.start.rulings_file.form import Contents, dump
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.original import Design
from drafthouse_tui.spec.likeness import Prose
from drafthouse_tui.store.designs import History, history_of
from drafthouse_tui.store.record import Record


@dataclass(frozen=True)
class RulingsExport:
    """Holds the text of a rulings file, and where it belongs."""

    text: str
    path: Path
    rulings: int
    may_replace: bool
    """Whatever is at `path` has been read, so nothing is lost by writing over it."""
    notes: list[str]
    """Names each file whose rulings could not be kept."""


def export_rulings(folder: Path) -> RulingsExport:
    """Return the rulings file of the review that is stored in a folder. This blocks."""
    with closing(Record.open(folder, write=False)) as record:
        design = _design_of(record)
        site = Site(design)
        history = history_of(design)
        found = _present_files(site, history)
        present = found.rulings
        rulings = _standing(record, history, [each for held in present.values() for each in held])
    path = site.usual_path if site.usual_path in present else min(present, default=site.usual_path)
    name = site.name_of(site.place)
    fingerprint = Prose(design.text).fingerprint
    contents = Contents(design=name, documents=site.documents, fingerprint=fingerprint)
    text = dump(contents, rulings, site.name_of(path))
    return RulingsExport(text, path, len(rulings), path in present, found.notes)


def _design_of(record: Record) -> Design:
    if not record.manifest.original.path:
        raise InputError(
            "This spec came on stdin, so no later review could find its rulings file. "
            "Save it to a file, and review that."
        )
    if record.is_foreign:
        raise InputError(
            "This review is from outside DraftHouse's home, so its design's path is not trusted. "
            "If you trust it, move it into the 'reviews' folder there, and export it again."
        )
    return Design(record.original_text(), record.manifest.original)


def _present_files(site: Site, history: History) -> Found:
    """Return the rulings that are in the design's files now, which a teammate may have added to."""
    found = find_rulings(site, "", history.drafts)
    # `export > FILE` has emptied the file before we start, so the last commit stands in for it.
    if found.emptied:
        with suppress(InputError):
            committed = find_rulings(site, "HEAD", history.drafts)
            found.notes = committed.notes
            for path in sorted(committed.rulings.keys() & found.emptied):
                found.rulings[path] = committed.rulings[path]
    if site.usual_path in found.emptied:
        found.rulings.setdefault(site.usual_path, [])
    return found


def _standing(record: Record, history: History, present: list[ev.Precedent]) -> list[ev.Precedent]:
    """Return the rulings of a review and of the files, without those that the person withdrew."""
    name = record.folder.name
    words = without_taken_back(
        [*inherited_words(record.state), *map(as_word, present)], record.state, name
    )
    words += own_words(record.state, name, record.document_at_seq)
    with ExitStack() as open_records:
        records = open_reviews(history.reviews, open_records, every_word=True)
        # Another review adds no ruling of its own, but it may have withdrawn or changed one.
        latest = standing_rulings(words_of(records, history, words))
    return [each for each in latest if _is_about_one_of(each, [word.ruling for word in words])]


def _is_about_one_of(ruling: ev.Precedent, others: list[ev.Precedent | None]) -> bool:
    about = (ruling.title, ruling.body, ruling.location)
    return any(other and (other.title, other.body, other.location) == about for other in others)
