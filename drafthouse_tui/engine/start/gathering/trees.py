"""Shows the files on disk and those of a commit in the same way, so that one reader serves both."""

import os
import stat
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from drafthouse_tui.engine.start.gathering.errors import NoRepositoryError, UnknownReferenceError
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.privacy import ignored_by_git
from drafthouse_tui.files.pull_request import PullRequest
from drafthouse_tui.files.reading import read_bytes
from drafthouse_tui.files.repositories import real_path, repository_around
from drafthouse_tui.git.listing import list_commit
from drafthouse_tui.git.objects import ObjectReader
from drafthouse_tui.git.project import commit_of
from drafthouse_tui.spec.decode import MAX_SPEC_BYTES


class Kind(Enum):
    """Says what sort of thing has a name in a folder."""

    FILE = auto()
    FOLDER = auto()
    LINK = auto()
    SUBMODULE = auto()
    """A folder that is a repository of its own."""
    SPECIAL = auto()
    """A pipe, a socket or a device."""


_SUBMODULE_MODE = 0o160000
_KINDS_BY_MODE = {
    stat.S_IFREG: Kind.FILE,
    stat.S_IFDIR: Kind.FOLDER,
    stat.S_IFLNK: Kind.LINK,
    _SUBMODULE_MODE: Kind.SUBMODULE,
}


@dataclass(frozen=True)
class Entry:
    """Describes something in a tree, without reading it."""

    path: Path
    """Its absolute path, which for a commit is where it would be in the work tree."""
    kind: Kind
    size: int
    object_id: str = ""


class Tree(ABC):
    """Finds, lists and reads files. It takes many paths at once, so that git runs few times."""

    reference = ""
    commit = ""
    pull_request: PullRequest | None = None

    @property
    def trusted(self) -> "Tree":
        """Return the tree that holds the rules by which this one's documents are judged."""
        return self

    @abstractmethod
    def find(self, paths: Collection[Path]) -> dict[Path, Entry]:
        """Return the entry of each path that exists. On disk, a link stands for its target."""

    @abstractmethod
    def children(self, folders: Collection[Path]) -> list[Entry]:
        """Return what is directly in these folders. No link is followed."""

    @abstractmethod
    def read(self, entry: Entry, most: int = MAX_SPEC_BYTES + 1) -> bytes:
        """Return the first bytes of a file, or raise `InputError`."""

    @abstractmethod
    def real(self, path: Path) -> Path:
        """Return the path of what would really be read."""

    @abstractmethod
    def ignored(self, folder: Path, paths: Collection[Path]) -> set[Path]:
        """Return those of the paths under a folder that git ignores."""

    def label(self, path: Path) -> str:
        """Return what a message calls a file or a folder."""
        return f"{path} at {self.reference}" if self.reference else str(path)


class DiskTree(Tree):
    """Holds the files as they are now."""

    def find(self, paths: Collection[Path]) -> dict[Path, Entry]:
        """Return the entry of each path that exists, or of its target if it is a link."""
        found = {}
        for path in paths:
            try:
                status = path.stat()
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError:
                # Something may be there, and reading it will say what is wrong.
                found[path] = Entry(path, Kind.FILE, 0)
            else:
                found[path] = Entry(path, kind_of(status.st_mode), status.st_size)
        return found

    def children(self, folders: Collection[Path]) -> list[Entry]:
        """Return what is directly in these folders, or raise `InputError`."""
        entries = []
        try:
            for folder in folders:
                for path in folder.iterdir():
                    # An editor's temporary file can go between the listing and the look at it.
                    with suppress(FileNotFoundError):
                        entries.append(_entry_on_disk(path))
        except OSError as error:
            raise InputError(
                f"Cannot read {error.filename}: {error.strerror}. "
                "Check its permissions, or name the files that you want reviewed."
            ) from None
        return entries

    def read(self, entry: Entry, most: int = MAX_SPEC_BYTES + 1) -> bytes:
        """Return the first bytes of a file, or raise `InputError`."""
        return read_bytes(entry.path, most)

    def real(self, path: Path) -> Path:
        """Return the path with its links followed."""
        return real_path(path)

    def ignored(self, folder: Path, paths: Collection[Path]) -> set[Path]:
        """Return the paths that git ignores. Outside a repository there are none."""
        repository = repository_around(folder)
        if repository is None or not paths:
            return set()
        # Git lets the pattern "*" match the top of the repository too.
        return ignored_by_git(repository, paths) - {repository}


class CommittedTree(Tree):
    """Holds the files of one commit, wherever that is kept."""

    def read(self, entry: Entry, most: int = MAX_SPEC_BYTES + 1) -> bytes:
        """Return the first bytes of a file, or raise `InputError` for what is not one."""
        if entry.kind is not Kind.FILE:
            raise InputError(
                f"{self.label(entry.path)} is a {entry.kind.name.lower()}, so the commit does not "
                "hold its text. Name the file that does."
            )
        return self._content(entry)[:most]

    def real(self, path: Path) -> Path:
        """Return the path as it is, since a commit's links are never followed."""
        return path

    def ignored(self, folder: Path, paths: Collection[Path]) -> set[Path]:
        """Return nothing, since git never ignores what is committed."""
        return set()

    @abstractmethod
    def _content(self, entry: Entry) -> bytes:
        """Return all the bytes of a file."""


class CommitTree(CommittedTree):
    """Holds the files of one commit of the person's own repository. It must be closed."""

    def __init__(self, folder: Path, reference: str) -> None:
        """Look up a ref in the repository around `folder`."""
        root = repository_around(folder)
        if root is None:
            raise NoRepositoryError(
                f"To read '{reference}', the design must be in a git repository, and {folder} is "
                "not in one. Leave out the ref."
            )
        commit = commit_of(root, reference)
        if commit is None:
            raise UnknownReferenceError(
                f"There is no commit '{reference}' in {root}. "
                "Check the name. If the clone is shallow, fetch more."
            )
        self.root = root
        self.reference = reference
        self.commit = commit
        self._objects = ObjectReader(root)

    def close(self) -> None:
        """End the process that reads the files."""
        self._objects.close()

    def find(self, paths: Collection[Path]) -> dict[Path, Entry]:
        """Return the entry of each path that the commit has."""
        names = [self._name(path) for path in paths if self.root in path.parents]
        entries = [Entry(self.root, Kind.FOLDER, 0), *self._list(names)]
        return {entry.path: entry for entry in entries if entry.path in paths}

    def children(self, folders: Collection[Path]) -> list[Entry]:
        """Return what is directly in these folders."""
        parents = set(folders)
        entries = self._list([f"{self._name(folder)}/" for folder in folders])
        # A tree that was made by hand can have an entry that leads out of it.
        return [each for each in entries if each.path.parent in parents and each.path.name != ".."]

    def _content(self, entry: Entry) -> bytes:
        return self._objects.blob(entry.object_id)

    def _name(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()

    def _list(self, names: list[str]) -> list[Entry]:
        if not names:
            return []
        rows = list_commit(self.root, self.commit, names)
        return [Entry(row.path, kind_of(row.mode), row.size, row.object_id) for row in rows]


def each_once(tree: Tree, entries: Iterable[Entry]) -> list[Entry]:
    """Return the entries without those that lead to the same place as an earlier one."""
    by_real_path: dict[Path, Entry] = {}
    for entry in entries:
        by_real_path.setdefault(tree.real(entry.path), entry)
    return list(by_real_path.values())


def kind_of(mode: int) -> Kind:
    """Return what sort of thing has this mode, on disk or in git."""
    return _KINDS_BY_MODE.get(stat.S_IFMT(mode), Kind.SPECIAL)


def _entry_on_disk(path: Path) -> Entry:
    status = path.lstat()
    kind = kind_of(status.st_mode)
    if kind is Kind.FOLDER and os.path.lexists(path / ".git"):
        kind = Kind.SUBMODULE
    return Entry(path, kind, status.st_size)
