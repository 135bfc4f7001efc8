"""Works out the set-up for a pull request, none of which may come from the pull request itself."""

import os
from dataclasses import replace
from pathlib import Path

from drafthouse_tui.config.files import PROJECT_FILE, Config, project_config
from drafthouse_tui.config.flags import Flags
from drafthouse_tui.config.planning import BaseBranch, Planned, plan_review
from drafthouse_tui.debate.vocabulary import NO_IMPLEMENTER
from drafthouse_tui.engine.start.gathering.github_trees import BaseTree
from drafthouse_tui.engine.start.gathering.pull_request import ChangedDesign
from drafthouse_tui.engine.start.gathering.trees import Entry, Kind
from drafthouse_tui.engine.start.gathering.wording import some_of
from drafthouse_tui.files.original import Design, described
from drafthouse_tui.files.privacy import may_hold_secrets
from drafthouse_tui.files.reading import is_blank, parse_toml
from drafthouse_tui.spec.blocks import Syntax
from drafthouse_tui.spec.decode import decode_spec
from drafthouse_tui.spec.document import read_document
from drafthouse_tui.spec.locations import name_of


def plan_for_pull_request(design: Design, path: Path, flags: Flags, config: Config) -> Planned:
    """Return the set-up for a pull request's design, one of whose files would be at `path`."""
    assert isinstance(design, ChangedDesign)
    assert design.original.pull_request is not None
    if flags.implementer is None:
        flags = replace(flags, implementer=NO_IMPLEMENTER)
    base = _base_branch(BaseTree(design.original.pull_request))
    planned = plan_review(path, flags, config, base)
    if focus := _changed_sections(design):
        planned.setup = planned.setup.changed(focus=focus)
        planned.notes.append(f"Models concentrate on the sections that changed: {some_of(focus)}.")
    return planned


def _base_branch(tree: BaseTree) -> BaseBranch:
    path = tree.root / PROJECT_FILE
    name = tree.label(path)
    entry = tree.find([path]).get(path)
    data = tree.read(entry) if entry else b""
    if is_blank(data):
        return BaseBranch(name)
    settings, personal_keys = project_config(parse_toml(decode_spec(data, name).text, name), name)
    return BaseBranch(name, settings, personal_keys, _context(tree, settings.context or []))


def _context(tree: BaseTree, names: list[str]) -> tuple[tuple[str, str], ...] | None:
    """Return the name and text of each related document, or None if one is not to be had."""
    paths = [Path(os.path.normpath(tree.root / name)) for name in names]
    found = tree.find(paths)
    documents = []
    for path in paths:
        entry = found.get(path)
        if (
            not entry
            or entry.kind is not Kind.FILE
            or may_hold_secrets(path.relative_to(tree.root))
        ):
            return None
        documents.append((path.name, _text_of(tree, entry)))
    return tuple(documents)


def _text_of(tree: BaseTree, entry: Entry) -> str:
    data = tree.read(entry)
    label = tree.label(entry.path)
    text, _ = described(decode_spec(data, label), data, label, label)
    return text


def _changed_sections(design: ChangedDesign) -> tuple[str, ...]:
    """Return the sections that the pull request changes, or none if all of the design is new."""
    if all(change.is_new or not change.patch for change in design.changes.values()):
        return ()
    names = []
    for file in read_document(design.text, Syntax.of(design.original.name)).files:
        change = design.changes[file.name]
        if change.is_new or not change.patch:
            names.append(file.name)
            continue
        document = file.document
        for line in change.touched_lines:
            section = document.section_at(min(line, document.line_count) - 1)
            names.append(file.qualified(name_of(document, section)))
    return tuple(dict.fromkeys(names))
