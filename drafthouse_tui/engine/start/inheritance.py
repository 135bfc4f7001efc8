"""Finds what a new review takes from the past: its file's earlier reviews, and earlier text."""

import os
from contextlib import ExitStack, suppress
from pathlib import Path

from drafthouse_tui.config.manifest import Manifest, load_manifest
from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.rulings import (
    inherited_words,
    own_words,
    standing_rulings,
    without_taken_back,
)
from drafthouse_tui.errors import DraftHouseError, InputError
from drafthouse_tui.files.original import Original
from drafthouse_tui.git.project import TrackedFile
from drafthouse_tui.spec.blocks import Syntax
from drafthouse_tui.spec.document import read_document
from drafthouse_tui.spec.evidence import sections_changed
from drafthouse_tui.spec.locations import name_of
from drafthouse_tui.store.catalog import all_reviews
from drafthouse_tui.store.record import Record

# Each passes on what it inherited, so those before are not lost.
_MOST_REVIEWS_READ = 10


def inheritance(spec: Path) -> list[ev.BaseEvent]:
    """Return the rulings and settled decisions of this file's reviews, back to the last fresh one.

    Where they disagree, the latest word stands.
    """
    settled: dict[str, ev.BaseEvent] = {}
    with ExitStack() as open_records:
        records = _earlier_reviews(spec, open_records)
        words = [word for record in records for word in inherited_words(record.state)]
        for record in records:
            words = without_taken_back(words, record.state, record.folder.name)
        for record in records:
            words += own_words(record.state, record.folder.name, record.document_at_seq)
            for decision in record.state.settled:
                settled[decision.text] = decision.model_copy(update={"from_issue": None})
        return [*standing_rulings(words), *settled.values()]


def _earlier_reviews(spec: Path, open_records: ExitStack) -> list[Record]:
    """Open the reviews to inherit from, in the order in which they were last written to.

    `open_records` closes them. One that cannot be read has nothing to pass on.
    """
    manifests = _manifests_for(spec)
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


def _manifests_for(spec: Path) -> dict[Path, Manifest]:
    """Map the folder of each review of this file to its manifest, the last written to coming last.

    This reads the `review.json` among the folder's files, and not the one in its last commit, which
    would take a git process for every stored review. So a copy that is missing, stale or edited
    affects which reviews are inherited from. What they pass on comes from their commits.
    """
    real_path = os.path.realpath(spec)
    manifests = {}
    for folder in reversed(all_reviews()):
        with suppress(OSError, ValueError, DraftHouseError):
            manifest = load_manifest((folder / "review.json").read_text(), folder.name)
            if manifest.original.path and os.path.realpath(manifest.original.path) == real_path:
                manifests[folder] = manifest
    return manifests


def changed_since(spec: Path, text: str, original: Original, reference: str) -> tuple[str, ...]:
    """Return the names of the sections that differ from those in a commit of the spec's project.

    Empty means all of them, as where the file is new or only reordered.
    """
    tracked = TrackedFile.at(spec)
    if tracked is None:
        raise InputError(
            f"--since needs the spec to be in a git repository, and {spec} is not. Leave it out."
        )
    sha = tracked.commit_of(reference)
    if sha is None:
        raise InputError(
            f"--since: there is no commit '{reference}' in {tracked.root}. "
            "If the clone is shallow, fetch more."
        )
    data = tracked.content_at(sha) or b""
    if not data.strip():
        return ()
    old_text = original.decode(data, f"{spec} at {reference}").text
    syntax = Syntax.of(spec.name)
    old = read_document(old_text, syntax)
    new = read_document(text, syntax)
    if old.text == new.text:
        raise InputError(
            f"No section of {spec} has changed since {reference}. "
            "To review it all, leave out --since."
        )
    changed = list(sections_changed(old, new))
    # Indentation and order prove no fix, but they can change what a spec means.
    old_sources = {old.source(section.start, section.own_end) for section in old.sections}
    for section in new.sections:
        source = new.source(section.start, section.own_end)
        if source and source not in old_sources:
            changed.append(name_of(new, section))
    return tuple(dict.fromkeys(changed))
