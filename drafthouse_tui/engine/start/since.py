"""Finds what has changed since a commit."""

from pathlib import Path

from drafthouse_tui.errors import InputError
from drafthouse_tui.files.original import Original
from drafthouse_tui.git.project import TrackedFile
from drafthouse_tui.spec.blocks import Syntax
from drafthouse_tui.spec.document import read_document
from drafthouse_tui.spec.evidence import sections_changed
from drafthouse_tui.spec.locations import name_of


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
