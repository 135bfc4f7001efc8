"""Works out what `--since` means for a new review: what has changed, and what is carried over."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace

from drafthouse_tui.engine.actions.drafts import take_draft
from drafthouse_tui.engine.start.carrying import (
    CarriedPoint,
    commit_points,
    earlier_reviews,
    points_to_carry,
    text_to_begin_with,
    turns_of_models,
)
from drafthouse_tui.engine.start.gathering import (
    NoRepositoryError,
    NotAtReferenceError,
    gather_again,
)
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.original import Design
from drafthouse_tui.spec.blocks import Syntax
from drafthouse_tui.spec.document import Document, read_document
from drafthouse_tui.spec.evidence import sections_changed
from drafthouse_tui.spec.file_names import changed_files
from drafthouse_tui.spec.locations import name_of
from drafthouse_tui.store.record import Record
from drafthouse_tui.text import count, one_line

_LONGEST_LIST_OF_SECTIONS = 300


@dataclass(frozen=True)
class Since:
    """Holds what a review that concentrates on recent changes takes from the past."""

    focus: tuple[str, ...]
    """The sections that differ from the commit. Empty means all of them."""
    rest_was_reviewed: bool
    points: tuple[CarriedPoint, ...]
    earlier_text: str | None
    """The text that those points were raised on, if what has changed since may answer one."""
    notes: list[str]

    def first_draft(self, design: Design) -> Design:
        """Return the text to start the review from, so that what became of its points is proven."""
        return design if self.earlier_text is None else replace(design, text=self.earlier_text)

    def carry_into(self, design: Design, record: Record) -> None:
        """Add the points to a review that began with `first_draft`, and then the present text."""
        if self.points:
            commit_points(self.points, record)
        if self.earlier_text is not None:
            take_draft(record, design)


def look_back(design: Design, reference: str, *, fresh: bool) -> Since:
    """Compare a design with a commit of its project and, unless `fresh`, with earlier reviews."""
    now = read_document(design.text, Syntax.of(design.original.name))
    focus = _changed_since(design, now, reference)
    with ExitStack() as open_records:
        reviews = [] if fresh else earlier_reviews(design, open_records)
        points = points_to_carry(reviews, now)
        rest_was_reviewed = _was_reviewed(now, focus, [review.record for review in reviews])
    earlier_text = text_to_begin_with(points, now)
    notes = [_note_on_focus(reference, focus, rest_was_reviewed=rest_was_reviewed)]
    if points:
        names = ", ".join(dict.fromkeys(carried.review for carried in points))
        notes.append(f"Carried over from {names}: {count(len(points), 'unfinished point')}.")
    return Since(focus, rest_was_reviewed, points, earlier_text, notes)


def _changed_since(design: Design, now: Document, reference: str) -> tuple[str, ...]:
    """Return the sections that differ from a commit, or none if it is all new or only reordered."""
    name = design.original.path
    if not name:
        raise InputError(
            "--since needs a file, and this spec came on stdin. Name the file instead."
        )
    try:
        old = read_document(gather_again(design.original, reference).text, now.syntax)
    except NoRepositoryError:
        raise InputError(
            f"--since needs the spec to be in a git repository, and {name} is not. Leave it out."
        ) from None
    except NotAtReferenceError:
        return ()
    if old.text == now.text:
        raise InputError(
            f"No section of {name} has changed since {reference}. "
            "To review it all, leave out --since."
        )
    changed = sections_changed(old, now)
    # Indentation and order prove no fix, but they can change what a spec means.
    for before, after in changed_files(old, now):
        old_texts = set(before.document.own_texts)
        for section, text in zip(after.document.sections, after.document.own_texts, strict=True):
            if text and text not in old_texts:
                changed.append(after.qualified(name_of(after.document, section)))
    return tuple(dict.fromkeys(changed))


def _note_on_focus(reference: str, focus: tuple[str, ...], *, rest_was_reviewed: bool) -> str:
    changed = one_line(", ".join(focus), _LONGEST_LIST_OF_SECTIONS)
    if not changed:
        changed = "all of it, since the file is new or its sections were reordered"
    note = (
        f"Changed since {reference}: {changed}. Models concentrate on that; the rules check it all."
    )
    if focus and not rest_was_reviewed:
        note += " No earlier review by a model covers all of the rest."
    return note


def _was_reviewed(now: Document, focus: Sequence[str], records: Sequence[Record]) -> bool:
    """Say whether a model has reviewed each section outside the focus, just as it now reads."""
    reviewed: set[str] = set()
    for record in records:
        setup = record.manifest.setup
        if setup.focus and not setup.rest_was_reviewed:
            continue
        for turn in turns_of_models(record):
            reviewed.update(map(str.strip, _section_texts(record.document_at_seq(turn.seen_seq))))
    for file in now.files:
        for section, text in zip(file.document.sections, file.document.own_texts, strict=True):
            is_new = bool(text.strip()) and text.strip() not in reviewed
            if is_new and file.qualified(name_of(file.document, section)) not in focus:
                return False
    return bool(reviewed)


def _section_texts(document: Document) -> list[str]:
    return [text for file in document.files for text in file.document.own_texts]
