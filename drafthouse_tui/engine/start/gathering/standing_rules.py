"""Reads the documents that a project's designs are judged by, such as its constitution."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from drafthouse_tui.engine.start.gathering.families import Layout
from drafthouse_tui.engine.start.gathering.leaving_out import (
    Reason,
    can_name_a_document,
    is_lfs_pointer,
)
from drafthouse_tui.engine.start.gathering.trees import Entry, Kind, Tree
from drafthouse_tui.engine.start.gathering.wording import some_of, with_reasons
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.original import described
from drafthouse_tui.files.privacy import may_hold_secrets
from drafthouse_tui.files.reading import is_blank
from drafthouse_tui.spec.decode import decode_spec


@dataclass
class StandingRules:
    """Holds a design's standing rules, each named by its path from the top of its project."""

    files: dict[str, Entry] = field(default_factory=dict)
    texts: dict[str, str] = field(default_factory=dict)
    left_out: dict[str, Reason] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)
    """Why a rule could not be read, or how its encoding was guessed."""

    @property
    def notes(self) -> list[str]:
        """Return what the person should know of them."""
        notes = []
        if self.texts:
            notes.append(f"Standing rules, sent as context: {some_of(self.texts)}.")
        if self.left_out:
            notes.append(f"Standing rules left out: {with_reasons(self.left_out)}.")
        return notes + self.remarks

    def read(self, tree: Tree) -> None:
        """Read the files that were found. One that cannot be read only gets a remark."""
        for name, entry in self.files.items():
            try:
                self._read_one(name, tree.read(entry))
            except InputError as error:
                self.remarks.append(f"A standing rule was left out. {error}")

    def _read_one(self, name: str, data: bytes) -> None:
        if is_blank(data):
            self.left_out[name] = Reason.EMPTY
        elif is_lfs_pointer(data):
            self.left_out[name] = Reason.LFS_POINTER
        else:
            self.texts[name], original = described(decode_spec(data, name), data, name, name)
            if note := original.encoding_note(name):
                self.remarks.append(f"{note} If that is wrong, save it as UTF-8.")


def find_rules(tree: Tree, layouts: Iterable[Layout], documents: Collection[Path]) -> StandingRules:
    """Return the standing rules that are safe to send and are not documents too, still unread."""
    rules = StandingRules()
    taken = {tree.real(path) for path in documents}
    for layout in layouts:
        if layout.project is None:
            continue
        paths = layout.rule_paths(tree, documents)
        found = tree.find(paths)
        for path in paths:
            if path not in found or tree.real(path) in taken:
                continue
            name = path.relative_to(layout.project).as_posix()
            if reason := _reason_against(tree, found[path], layout.project):
                rules.left_out[name] = reason
            else:
                # Two projects of one repository can have rules of the same name.
                rules.files[str(path) if name in rules.files else name] = found[path]
                taken.add(tree.real(path))
    return rules


def _reason_against(tree: Tree, entry: Entry, project: Path) -> Reason | None:
    """Return why a standing rule is not to be sent. The project may be a stranger's."""
    real = tree.real(entry.path)
    if entry.kind is Kind.LINK or not real.is_relative_to(project):
        return Reason.LINK
    if may_hold_secrets(real.relative_to(project)):
        return Reason.SECRET
    if not can_name_a_document(entry.path.relative_to(project).as_posix()):
        return Reason.UNUSABLE_NAME
    if entry.kind is not Kind.FILE:
        return Reason.UNREADABLE
    if real.suffix != entry.path.suffix:
        return Reason.LINK
    try:
        ignored = tree.ignored(real.parent, [real, real.parent])
    except InputError:
        return Reason.UNREADABLE
    # Many projects ignore a spec tool's whole folder, which makes no file in it a private one.
    is_in_ignored_folder = real.parent in ignored and real == entry.path
    return Reason.IGNORED if real in ignored and not is_in_ignored_folder else None
