"""Reads the design documents that a pull request changes, as they are at its head."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from drafthouse_tui.engine.start.gathering.changed_designs import ChangedDesigns, changed_designs
from drafthouse_tui.engine.start.gathering.documents import Documents, lone_file
from drafthouse_tui.engine.start.gathering.families import recognise
from drafthouse_tui.engine.start.gathering.github_trees import HeadTree
from drafthouse_tui.engine.start.gathering.next_draft import next_draft
from drafthouse_tui.engine.start.gathering.standing_rules import StandingRules, find_rules
from drafthouse_tui.engine.start.gathering.trees import Entry, Kind
from drafthouse_tui.engine.start.gathering.wording import notes_on_left_out, some_of
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.original import Design, Origin, Original, OriginalFolder
from drafthouse_tui.files.pull_request import Address, PullRequest
from drafthouse_tui.files.repositories import real_path, repository_around
from drafthouse_tui.forge.contents import ChangedFile, Head, find_pull_request, read_head
from drafthouse_tui.forge.conversation import read_conversation
from drafthouse_tui.forge.gh import GitHubError
from drafthouse_tui.forge.replies import DraftWithReplies
from drafthouse_tui.git.identity import remotes_of
from drafthouse_tui.spec.joined import renames
from drafthouse_tui.text import count, one_line, unix_newlines

_LONE_CR = re.compile(rb"\r(?!\n)")


@dataclass(frozen=True, kw_only=True)
class ChangedDesign(Design):
    """Holds a pull request's documents, and what it does to each."""

    changes: dict[str, ChangedFile]
    """By each document's name in the design."""


def read_pull_request(name: str, asked_for: Sequence[Path], encoding: str | None) -> ChangedDesign:
    """Return the design that a pull request changes, or raise `InputError`."""
    head = read_head(find_pull_request(name))
    root = _root_for(head.address)
    reading = _Reading(head, root, tuple(_from_the_top(path, root) for path in asked_for))
    entries = reading.picked.entries
    if not entries:
        raise reading.no_design()
    tree = reading.tree_of(entries)
    notes = [reading.summary, *notes_on_left_out(reading.picked.left_out), *reading.warnings]
    if len(entries) == 1:
        design = lone_file(tree, entries[0].path, tree.read(entries[0]), encoding)
    else:
        folder = _common_folder(entries)
        layout = recognise(tree, folder)
        entries.sort(key=lambda entry: (layout.place_of(entry.path), entry.path))
        documents = Documents(tree, folder, entries, encoding)
        design = documents.design(list(documents.files), _names_in(folder, entries), [])
    rules = _standing_rules(tree, entries)
    notes += rules.notes
    changed = {root / file.path: file for file in head.files}
    changes = {name: changed[Path(file.path)] for name, file in design.original.files.items()}
    standing_rules = tuple(rules.texts.items())
    return ChangedDesign(design.text, design.original, standing_rules, notes, changes=changes)


def _standing_rules(tree: HeadTree, entries: Sequence[Entry]) -> StandingRules:
    """Return the base's rules for each spec folder that has one of the documents.

    Going by the documents' common folder would let one more changed file shed them all.
    """
    paths = [entry.path for entry in entries]
    folders = sorted({each for path in paths for each in path.parents if tree.root in each.parents})
    layouts = [recognise(either, each) for each in folders for either in (tree.trusted, tree)]
    rules = find_rules(tree.trusted, layouts, paths)
    rules.read(tree.trusted)
    return rules


def read_again(original: Origin, earlier: PullRequest) -> DraftWithReplies:
    """Return a design as its pull request now has it, with what has been said there."""
    reading = _Reading(read_head(earlier.address), Path(earlier.root), earlier.asked_for)
    if isinstance(original, Original):
        design = _file_again(reading, original)
    else:
        design = _folder_again(reading, original)
    taken = {Path(file.path) for file in design.original.files.values()}
    others = [reading.name_of(each) for each in reading.picked.entries if each.path not in taken]
    notes = [*design.notes, *reading.warnings]
    if others:
        notes.append(
            f"This review does not cover {some_of(others)}, which the pull request now changes "
            "too. A new review would."
        )
    conversation = read_conversation(reading.head.address)
    return DraftWithReplies(
        design.text, design.original, design.standing_rules, notes, conversation=conversation
    )


def _file_again(reading: "_Reading", original: Original) -> Design:
    entries = reading.documents_of(original)
    if not entries:
        raise reading.all_gone(original)
    tree = reading.tree_of(entries)
    return lone_file(tree, entries[0].path, tree.read(entries[0]), None, original)


def _folder_again(reading: "_Reading", original: OriginalFolder) -> Design:
    folder = Path(original.path)
    inside = [entry for entry in reading.picked.entries if entry.path.is_relative_to(folder)]
    entries = list(dict.fromkeys([*reading.documents_of(original), *inside]))
    if not entries:
        raise reading.all_gone(original)
    if not all(entry.path.is_relative_to(folder) for entry in entries):
        folder = _common_folder(entries)
    documents = Documents(reading.tree_of(entries), folder, entries, earlier=original.files)
    if not documents.files:
        raise reading.all_gone(original)
    return next_draft(documents, original, _names_in(folder, entries))


class _Reading:
    """Holds what one look at a pull request has found."""

    def __init__(self, head: Head, root: Path, asked_for: tuple[str, ...]) -> None:
        self.head = head
        self._root = root
        self._asked_for = asked_for
        self._pull_request = PullRequest(
            address=head.address,
            base_branch=head.base_branch,
            base_commit=head.base_commit,
            root=str(root),
            asked_for=asked_for,
            hunks={},
        )
        self._tree = HeadTree(self._pull_request, head.commit)
        self.picked: ChangedDesigns = changed_designs(self._tree, root, head.files, asked_for)

    def tree_of(self, entries: Sequence[Entry]) -> HeadTree:
        """Return the head, with the lines of these documents that can take a comment."""
        contents = {self.name_of(entry): self._tree.read(entry) for entry in entries}
        hunks = {}
        for file in self.head.files:
            # DraftHouse ends a line at a lone CR and git does not, so their numbers would differ.
            if file.path in contents and not _LONE_CR.search(contents[file.path]):
                hunks[file.path] = file.hunks
        odd = tuple(name for name, data in contents.items() if not _is_plain_utf8(data))
        pull_request = self._pull_request.model_copy(update={"hunks": hunks, "not_plain_utf8": odd})
        return HeadTree(pull_request, self.head.commit)

    def documents_of(self, original: Origin) -> list[Entry]:
        """Return a review's documents that the head has, under their old names or new ones."""
        paths = [Path(file.path) for file in original.files.values()]
        kept = [entry for entry in self._tree.find(paths).values() if entry.kind is Kind.FILE]
        gone = set(paths) - {entry.path for entry in kept}
        if not gone:
            return kept
        changed = changed_designs(self._tree, self._root, self.head.files, asked_for=()).entries
        others = [entry for entry in changed if entry.path not in paths]
        earlier = HeadTree(self._pull_request, original.commit)
        try:
            old_texts = _rough_texts(earlier, earlier.find(gone).values())
        except GitHubError as error:
            # GitHub need not keep a commit that has been pushed over.
            if error.is_not_found:
                return kept
            raise
        new_names = renames(old_texts, _rough_texts(self._tree, others)).values()
        return kept + [entry for entry in others if str(entry.path) in new_names]

    def name_of(self, entry: Entry) -> str:
        """Return a file's path from the top of the repository."""
        return entry.path.relative_to(self._root).as_posix()

    @property
    def summary(self) -> str:
        """Return the sentence that says what was taken, and from where."""
        names = [self.name_of(entry) for entry in self.picked.entries]
        return (
            f"Took {count(len(names), 'document')} from {self.head.address.name} at "
            f"{self.head.commit[:7]}: {some_of(names)}. Settings and rulings come from "
            f"{one_line(self.head.base_branch)}."
        )

    @property
    def warnings(self) -> list[str]:
        """Return what may surprise the person about the pull request."""
        warnings = []
        if not self.head.is_open:
            warnings.append(f"{self.head.address.name} is no longer open.")
        if self.head.files_not_listed:
            warnings.append(
                f"GitHub does not list {count(self.head.files_not_listed, 'file')} of those that "
                "it changes, so a document among them is missed."
            )
        return warnings

    def no_design(self) -> InputError:
        """Return the error for a pull request with nothing to review."""
        under = f" under {some_of(self._asked_for)}" if self._asked_for else ""
        cause = f"{self.head.address.name} changes no design document{under}."
        left_out = notes_on_left_out(self.picked.left_out)
        way_out = "To review another file that it changes, name that after --pr NUMBER."
        return InputError(" ".join([cause, *left_out, *self.warnings, way_out]))

    def all_gone(self, original: Origin) -> InputError:
        """Return the error for a design that has left its pull request."""
        return InputError(
            f"{one_line(original.name)} is gone from {self.head.address.name}. "
            f"Start a new review: drafthouse review --pr {self.head.address.url}"
        )


def _rough_texts(tree: HeadTree, entries: Iterable[Entry]) -> dict[str, str]:
    """Return texts by path, which are only good for finding the lines that two files share."""
    return {str(each.path): unix_newlines(tree.read(each).decode("latin-1")) for each in entries}


def _is_plain_utf8(data: bytes) -> bool:
    return data.decode("utf-8-sig", errors="replace").encode() == data


def _root_for(address: Address) -> Path:
    """Return the top of the clone that the person is in or, with none, a path named after it."""
    name = f"{address.host}/{address.owner}/{address.repository}"
    clone = repository_around(Path())
    if clone and name.lower() in remotes_of(clone):
        return clone
    return Path("/", name)


def _from_the_top(path: Path, root: Path) -> str:
    """Return a path that the person named, counted from the top of the repository."""
    here = real_path(Path())
    start = here if here.is_relative_to(root) else root
    full = Path(os.path.normpath(start / path))
    if not full.is_relative_to(root):
        raise InputError(
            f"{path} is outside the pull request's repository. "
            "With --pr, name paths within it, such as docs/design.md."
        )
    return full.relative_to(root).as_posix()


def _common_folder(entries: Sequence[Entry]) -> Path:
    return Path(os.path.commonpath([entry.path.parent for entry in entries]))


def _names_in(folder: Path, entries: Sequence[Entry]) -> tuple[str, ...]:
    return tuple(entry.path.relative_to(folder).as_posix() for entry in entries)
