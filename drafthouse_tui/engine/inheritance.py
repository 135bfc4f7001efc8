"""What a new review takes from the past: earlier reviews of its file, and an earlier version of it."""

import os
from contextlib import suppress
from pathlib import Path

from drafthouse_tui.debate import events as ev
from drafthouse_tui.engine.record import Record
from drafthouse_tui.errors import DraftHouseError, InputError
from drafthouse_tui.spec.blocks import Syntax
from drafthouse_tui.spec.decode import decode_spec
from drafthouse_tui.spec.document import read_document
from drafthouse_tui.spec.evidence import sections_changed
from drafthouse_tui.spec.locations import name_of
from drafthouse_tui.store.catalog import all_reviews
from drafthouse_tui.store.manifest import load_manifest
from drafthouse_tui.store.project import TrackedFile

# Each passes on what it inherited, so those before are not lost.
_MOST_REVIEWS_READ = 10


def inheritance(spec: Path) -> list[ev.BaseEvent]:
    """The rulings and settled decisions of this file's reviews, back to the last fresh one. The latest word stands."""
    rulings: dict[tuple[str, str, tuple[str, ...]], ev.Precedent | None] = {}
    settled: dict[str, ev.BaseEvent] = {}
    for number, record in enumerate(_earlier_reviews(spec)):
        state = record.state
        rulings |= {(old.title, old.location, old.quotes): old for old in state.precedents if number == 0}
        settled |= {d.text: d.model_copy(update={"from_issue": None}) for d in state.settled}
        for point in state.points.values():
            for entry in (
                entry for entry in point.thread if isinstance(entry.event, ev.Repeated) and not point.repeats
            ):
                # The person has since reopened it, or ruled again.
                source = (getattr(entry.event, "review", ""), getattr(entry.event, "point", ""))
                rulings |= {key: None for key, old in rulings.items() if old and (old.review, old.point) == source}
            if point.ruling:
                facts = point.raised.model_dump(include={"title", "body", "location", "quotes"})
                facts |= point.ruling.model_dump(exclude={"event", "id"})
                rulings[point.title, point.raised.location, point.raised.quotes] = ev.Precedent(
                    review=record.folder.name, point=point.id, **facts
                )
    return [*filter(None, rulings.values()), *settled.values()]


def _earlier_reviews(spec: Path) -> list[Record]:
    """Oldest first. One that cannot be read has nothing to pass on."""
    found, records = [], list[Record]()
    for folder in reversed(all_reviews()):
        with suppress(OSError, ValueError, DraftHouseError):
            manifest = load_manifest((folder / "review.json").read_text(), folder.name)
            if manifest.original.path and os.path.realpath(manifest.original.path) == os.path.realpath(spec):
                found.append((manifest, folder))
    found.sort(key=lambda pair: pair[0].created)
    for manifest, folder in reversed(found[-_MOST_REVIEWS_READ:]):
        with suppress(DraftHouseError):
            records.insert(0, Record.open(folder, write=False))
            # A fork has its parent's settings, but nobody asked it to forget.
            if manifest.setup.fresh and not records[0].is_fork:
                break
    return records


def changed_since(spec: Path, text: str, reference: str) -> tuple[str, ...]:
    """The sections that differ from that commit's. Empty means all, as where the file is new or only reordered."""
    if (tracked := TrackedFile.at(spec)) is None:
        raise InputError(f"--since needs the spec to be in a git repository, and {spec} is not. Leave it out.")
    if (sha := tracked.commit_of(reference)) is None:
        raise InputError(
            f"--since: there is no commit '{reference}' in {tracked.root}. If the clone is shallow, fetch more."
        )
    if not (data := tracked.content_at(sha) or b"").strip():
        return ()
    old, new = (
        read_document(t, Syntax.of(spec.name)) for t in (decode_spec(data, f"{spec} at {reference}").text, text)
    )
    if old.text == new.text:
        raise InputError(f"No section of {spec} has changed since {reference}. To review it all, leave out --since.")
    # Indentation and order prove no fix, but they can change what a spec means.
    before = {old.source(section.start, section.own_end) for section in old.sections}
    retyped = (s for s in new.sections if (own := new.source(s.start, s.own_end)) and own not in before)
    return tuple(dict.fromkeys([*sections_changed(old, new), *(name_of(new, section) for section in retyped)]))
