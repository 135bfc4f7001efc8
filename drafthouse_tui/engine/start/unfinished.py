"""Finds a design's unfinished review, to offer it in place of a new one. Everything here blocks."""

from contextlib import suppress
from dataclasses import dataclass, fields
from pathlib import Path

from drafthouse_tui.config.files import Config
from drafthouse_tui.config.flags import Flags
from drafthouse_tui.config.manifest import Setup
from drafthouse_tui.config.planning import plan_resume
from drafthouse_tui.debate.outcome import standing
from drafthouse_tui.debate.vocabulary import Outcome
from drafthouse_tui.engine.start.finding import (
    are_same_files,
    is_same_copy,
    latest_review_of,
    note_on_other_copy,
)
from drafthouse_tui.engine.start.gathering import gather_again
from drafthouse_tui.engine.start.requests import OpenReview, Recheck, StartReview
from drafthouse_tui.errors import DraftHouseError, InputError
from drafthouse_tui.files.original import Design, Origin
from drafthouse_tui.store.listing import ReviewRow, review_row
from drafthouse_tui.store.source import StoredReview, open_source


@dataclass(frozen=True)
class Unfinished:
    """Holds what to tell a person of a review that they left, and the ways to go on with it."""

    row: ReviewRow
    reason: str
    """Why its outcome is what it is."""
    has_unapplied_fixes: bool
    has_changed: bool
    """Whether the design that was named differs from the text that the review last took in."""
    elsewhere: str | None
    """Says where its design lives, if that is not what was named."""
    passed_flags: list[str]
    """The flags that were typed, and that it goes on with."""
    unused_flags: list[str]
    """The flags that were typed, and that only a new review can take."""
    go_on: OpenReview
    recheck: Recheck | None
    """None if there is no new draft to check."""


def unfinished_review(request: StartReview, design: Design, config: Config) -> Unfinished | None:
    """Return the design's latest review, if it is not clean or has fixes that were not applied."""
    found = latest_review_of(design)
    if found is None:
        return None
    # The row is cached, so a review that is done with need not be opened.
    row = review_row(found[0])
    if not isinstance(row, ReviewRow) or (row.outcome is Outcome.CLEAN and not row.unapplied):
        return None
    # A review that has been damaged must not stand in the way of a new one.
    with suppress(DraftHouseError), open_source(row.folder) as source:
        if row.outcome is not Outcome.CLEAN or _has_unapplied_fixes(source, design):
            return _described(row, source, request, design, config)
    return None


def _has_unapplied_fixes(source: StoredReview, design: Design) -> bool:
    # The fixes may have reached the person's files in another way, such as a patch.
    texts_outside = (source.original_text(), design.text)
    is_only_here = source.spec_at(source.steps[-1]) not in texts_outside
    return is_only_here and bool(source.state.unapplied_points)


def _described(
    row: ReviewRow, source: StoredReview, request: StartReview, design: Design, config: Config
) -> Unfinished:
    original = source.manifest.original
    is_here = is_same_copy(original, design.original)
    flags = Flags()
    if not row.in_use:
        flags = _flags_to_go_on(source.manifest.setup, request.flags, config)
    passed = _names_given(flags)
    unused = [name for name in _names_given(request.flags) if name not in passed]
    if request.encoding:
        unused.append("--encoding")
    return Unfinished(
        row=row,
        reason=standing(source.state).reason,
        has_unapplied_fixes=_has_unapplied_fixes(source, design),
        has_changed=design.text != source.original_text(),
        elsewhere=None if is_here else note_on_other_copy(original),
        passed_flags=passed,
        unused_flags=unused,
        go_on=OpenReview(row.folder, flags if passed else None),
        recheck=None if row.in_use else _recheck(source, design, flags),
    )


def _recheck(source: StoredReview, design: Design, flags: Flags) -> Recheck | None:
    """Return the request to check a new draft, if there is one where the review would look."""
    original = source.manifest.original
    if original.pull_request:
        # The author may have replied, even if the text is as it was.
        return Recheck(source.folder, flags)
    reference = _other_reference(original, design.original)
    draft = design
    if not reference and not is_same_copy(original, design.original):
        try:
            draft = gather_again(original)
        except InputError:
            # It is no longer where it was, and this is the same design.
            is_in_files = not original.reference and not design.original.reference
            moved_to = Path(design.original.path)
            return Recheck(source.folder, flags, moved_to=moved_to) if is_in_files else None
    if draft.text == source.original_text():
        return None
    return Recheck(source.folder, flags, reference)


def _other_reference(stored: Origin, named: Origin) -> str | None:
    """Return the git ref that was named, if the review is of the same files but not at that ref."""
    if are_same_files(stored, named) and named.reference != stored.reference:
        return named.reference or None
    return None


def _flags_to_go_on(setup: Setup, flags: Flags, config: Config) -> Flags:
    """Return those of the flags that a resume accepts.

    The flags about agents stay or go together, since one may say where another sends the spec.
    """
    with suppress(InputError):
        plan_resume(setup, flags, config)
        return flags
    return Flags(
        rounds=flags.rounds,
        fail_on=flags.fail_on,
        budget=flags.budget,
        brief=flags.brief,
        context=flags.context,
        source=flags.source,
    )


def _names_given(flags: Flags) -> list[str]:
    """Return the name of each flag that was typed, such as "--fail-on"."""
    return [
        "--" + field.name.replace("_", "-")
        for field in fields(flags)
        if getattr(flags, field.name) not in (field.default, [])
    ]
