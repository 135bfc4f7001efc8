"""What a new review takes from the past: earlier reviews of its file, and an earlier version of it."""

import os
from contextlib import suppress
from pathlib import Path

from drafthouse_tui.config.manifest import load_manifest
from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.rulings import inherited_words, own_words, standing_rulings
from drafthouse_tui.errors import DraftHouseError, InputError
from drafthouse_tui.git.project import TrackedFile
from drafthouse_tui.spec.blocks import Syntax
from drafthouse_tui.spec.decode import decode_spec
from drafthouse_tui.spec.document import read_document
from drafthouse_tui.spec.evidence import sections_changed
from drafthouse_tui.spec.locations import name_of
from drafthouse_tui.store.catalog import all_reviews
from drafthouse_tui.store.record import Record

# Each passes on what it inherited, so those before are not lost.
_MOST_REVIEWS_READ = 10


def inheritance(spec: Path) -> list[ev.BaseEvent]:
    """The rulings and settled decisions of this file's reviews, back to the last fresh one. The latest word stands."""
    records = _earlier_reviews(spec)
    words = [word for record in records for word in inherited_words(record.state)]
    settled: dict[str, ev.BaseEvent] = {}
    for record in records:
        words += own_words(record.state, record.folder.name, record.document_at_seq)
        settled |= {d.text: d.model_copy(update={"from_issue": None}) for d in record.state.settled}
    return [*standing_rulings(words), *settled.values()]


def _earlier_reviews(spec: Path) -> list[Record]:
    """In the order in which they were last written to. One that cannot be read has nothing to pass on."""
    found = []
    for folder in reversed(all_reviews()):
        with suppress(OSError, ValueError, DraftHouseError):
            manifest = load_manifest((folder / "review.json").read_text(), folder.name)
            if manifest.original.path and os.path.realpath(
                manifest.original.path
            ) == os.path.realpath(spec):
                found.append((manifest, folder))
    newest_first = sorted(found, key=lambda pair: pair[0].created)[::-1]
    # A person may have gone back to a much older review, and ruled there.
    worth_reading = {
        folder for _, folder in [*newest_first[:_MOST_REVIEWS_READ], *found[-_MOST_REVIEWS_READ:]]
    }
    records: dict[Path, Record] = {}
    for manifest, folder in newest_first:
        with suppress(DraftHouseError):
            if folder in worth_reading or manifest.setup.fresh:
                records[folder] = Record.open(folder, write=False)
                # A fork has its parent's settings, but nobody asked it to forget.
                if manifest.setup.fresh and not records[folder].is_fork:
                    break
    return [records[folder] for _, folder in found if folder in records]


def changed_since(spec: Path, text: str, reference: str) -> tuple[str, ...]:
    """The sections that differ from that commit's. Empty means all, as where the file is new or only reordered."""
    if (tracked := TrackedFile.at(spec)) is None:
        raise InputError(
            f"--since needs the spec to be in a git repository, and {spec} is not. Leave it out."
        )
    if (sha := tracked.commit_of(reference)) is None:
        raise InputError(
            f"--since: there is no commit '{reference}' in {tracked.root}. If the clone is shallow, fetch more."
        )
    if not (data := tracked.content_at(sha) or b"").strip():
        return ()
    old, new = (
        read_document(t, Syntax.of(spec.name))
        for t in (decode_spec(data, f"{spec} at {reference}").text, text)
    )
    if old.text == new.text:
        raise InputError(
            f"No section of {spec} has changed since {reference}. To review it all, leave out --since."
        )
    # Indentation and order prove no fix, but they can change what a spec means.
    before = {old.source(section.start, section.own_end) for section in old.sections}
    retyped = (
        s for s in new.sections if (own := new.source(s.start, s.own_end)) and own not in before
    )
    return tuple(
        dict.fromkeys(
            [*sections_changed(old, new), *(name_of(new, section) for section in retyped)]
        )
    )
