"""Shows the head and the base of a pull request as trees, which are read from GitHub."""

from collections.abc import Collection
from pathlib import Path

from drafthouse_tui.engine.start.gathering.trees import CommittedTree, Entry, Kind, Tree, kind_of
from drafthouse_tui.files.pull_request import PullRequest
from drafthouse_tui.forge.contents import read_blob, read_tree


class _GitHubTree(CommittedTree):
    """Holds the files of one commit on GitHub, at the paths that they would have in a clone."""

    def __init__(self, pull_request: PullRequest, commit: str, reference: str) -> None:
        self.root = Path(pull_request.root)
        self.reference = reference
        self.commit = commit
        self._address = pull_request.address

    def find(self, paths: Collection[Path]) -> dict[Path, Entry]:
        """Return the entry of each path that the commit has."""
        return {path: entry for path in paths if (entry := self._entry_at(path))}

    def children(self, folders: Collection[Path]) -> list[Entry]:
        """Return what is directly in these folders."""
        entries = []
        for folder in self.find(folders).values():
            if folder.kind is not Kind.FOLDER:
                continue
            for row in read_tree(self._address, folder.object_id):
                # A tree that was made by hand can have an entry that leads out of it.
                if "/" not in row.name and row.name not in ("", ".", ".."):
                    path = folder.path / row.name
                    entries.append(Entry(path, kind_of(row.mode), row.size, row.object_id))
        return entries

    def label(self, path: Path) -> str:
        """Return what a message calls a file or a folder. It need not be on this machine."""
        return f"{path.relative_to(self.root)} at {self.reference}"

    def _entry_at(self, path: Path) -> Entry | None:
        if path == self.root:
            return Entry(path, Kind.FOLDER, 0, self.commit)
        if self.root not in path.parents:
            return None
        return next((each for each in self.children([path.parent]) if each.path == path), None)

    def _content(self, entry: Entry) -> bytes:
        return read_blob(self._address, entry.object_id)


class BaseTree(_GitHubTree):
    """Holds the files of the branch that a pull request is to be merged into."""

    def __init__(self, pull_request: PullRequest) -> None:
        super().__init__(pull_request, pull_request.base_commit, pull_request.base_branch)


class HeadTree(_GitHubTree):
    """Holds the files as a pull request has them."""

    def __init__(self, pull_request: PullRequest, commit: str) -> None:
        super().__init__(pull_request, commit, f"#{pull_request.address.number}")
        self.pull_request = pull_request
        self._base = BaseTree(pull_request)

    @property
    def trusted(self) -> Tree:
        """Return the base, so that a pull request cannot set the rules that it is judged by."""
        return self._base
