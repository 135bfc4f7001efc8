"""Picks the design documents from among the files that a pull request changes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from drafthouse_tui.engine.start.gathering.leaving_out import (
    Reason,
    looks_like_prose,
    reason_by_name,
)
from drafthouse_tui.engine.start.gathering.trees import Entry, Kind, Tree
from drafthouse_tui.files.home import home
from drafthouse_tui.forge.contents import ChangedFile

# In small letters, the last five could as well name the design of a feature.
_HOUSEKEEPING = re.compile(
    r"(?i:changelog|release[-_]?notes|licen[cs]e|copying|contributing|code[-_]of[-_]conduct)"
    r"|CHANGES|HISTORY|NEWS|NOTICE|AUTHORS"
)
# The one hidden folder in which people keep designs.
_KIRO_SPECS = ".kiro/specs"


@dataclass
class ChangedDesigns:
    """Holds a pull request's design documents, and the other prose that it changes."""

    entries: list[Entry] = field(default_factory=list)
    left_out: dict[str, Reason] = field(default_factory=dict)


def changed_designs(
    tree: Tree, root: Path, files: Sequence[ChangedFile], asked_for: Sequence[str]
) -> ChangedDesigns:
    """Return the changed documents under the paths `asked_for`, or with none anywhere.

    A file that is asked for by its own name is taken, whatever it is.
    """
    picked = ChangedDesigns()
    wanted = []
    for file in files:
        path = root / file.path
        if file.path in asked_for:
            wanted.append(path)
            continue
        above = [root / name for name in asked_for or ["."] if path.is_relative_to(root / name)]
        if not above or not looks_like_prose(path):
            continue
        if reason := _reason_against(path, max(above)):
            picked.left_out[file.path] = reason
        else:
            wanted.append(path)
    for path, entry in tree.find(wanted).items():
        name = path.relative_to(root).as_posix()
        if name not in asked_for and (reason := _reason_by_kind(entry)):
            picked.left_out[name] = reason
        else:
            picked.entries.append(entry)
    return picked


def _reason_against(path: Path, top: Path) -> Reason | None:
    """Return why a document is left out, going by its name and by the folders below `top`."""
    folders = [each for each in path.parents if top in each.parents]
    if any(folder.match(_KIRO_SPECS) for folder in folders):
        folders = [each for each in folders if each.name != ".kiro"]
    steps = [*(Entry(each, Kind.FOLDER, 0) for each in folders), Entry(path, Kind.FILE, 0)]
    for step in steps:
        if reason := reason_by_name(step, top, home()):
            return reason
    # Most .txt files in a repository are for programs, such as requirements.txt.
    if _HOUSEKEEPING.fullmatch(path.stem) or path.suffix.lower() == ".txt":
        return Reason.NO_DESIGN
    return None


def _reason_by_kind(entry: Entry) -> Reason | None:
    if entry.kind is not Kind.FILE:
        return Reason.LINK if entry.kind is Kind.LINK else Reason.SUBMODULE
    return None if entry.size else Reason.EMPTY
