"""Tells which repository a design lives in, and knows that repository again in another clone."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from drafthouse_tui.config.manifest import Manifest, Project
from drafthouse_tui.files.original import Origin
from drafthouse_tui.files.repositories import enclosing_repository, real_path, repository_around
from drafthouse_tui.git.identity import commits_among, landmark_commits, remotes_of


def real_place(original: Origin) -> Path:
    """Return the path of a design's file or folder, with its links followed."""
    return real_path(original.path)


def repository_of(original: Origin) -> Path | None:
    """Return the top of the repository that a design's path is in today."""
    path = Path(original.path)
    return repository_around(path) if original.is_folder else enclosing_repository(path)


def project_of(original: Origin) -> Project | None:
    """Return what to store of a design's repository, if it is in one that has a commit."""
    root = repository_of(original) if original.path else None
    if root is None:
        return None
    commits = landmark_commits(root)
    if not commits:
        return None
    name = real_place(original).relative_to(root).as_posix()
    return Project(root=str(root), name=name, commits=commits, remotes=remotes_of(root))


class Checkout:
    """Says where in one work tree the designs of stored reviews would be.

    It asks git about all of the reviews at once.
    """

    def __init__(self, root: Path, manifests: Sequence[Manifest]) -> None:
        self.root = root
        self._manifests = manifests
        self._is_a_clone: dict[Path, bool] = {}

    def place_of(self, manifest: Manifest) -> Path | None:
        """Return where a review's design would be here, or None if it is of another repository."""
        if project := manifest.project:
            is_ours = self._has_in_common(project) or not self._commits.isdisjoint(project.commits)
            return self.root / project.name if is_ours else None
        return self._place_by_path(manifest.original)

    def _has_in_common(self, project: Project) -> bool:
        # Our own path proves nothing, since another repository may have been there before.
        is_our_origin = project.root in self._remotes
        return is_our_origin or not {str(self.root), *self._remotes}.isdisjoint(project.remotes)

    def _place_by_path(self, original: Origin) -> Path | None:
        """Place a review that stored nothing of its repository, by what is at its path today."""
        place = real_place(original)
        if root := repository_of(original):
            return self.root / place.relative_to(root) if self._is_clone(root) else None
        for remote in self._remotes:
            with suppress(ValueError):
                return self.root / place.relative_to(remote)
        return None

    def _is_clone(self, root: Path) -> bool:
        if root == self.root or str(root) in self._remotes:
            return True
        if root not in self._is_a_clone:
            shares_a_remote = not {str(self.root), *self._remotes}.isdisjoint(remotes_of(root))
            self._is_a_clone[root] = shares_a_remote or self._shares_history_with(root)
        return self._is_a_clone[root]

    def _shares_history_with(self, root: Path) -> bool:
        return bool(commits_among(self.root, landmark_commits(root)))

    @cached_property
    def _remotes(self) -> tuple[str, ...]:
        return remotes_of(self.root)

    @cached_property
    def _commits(self) -> set[str]:
        """Return the reviews' commits that are here. A shallow clone's origin may have more."""
        projects = [manifest.project for manifest in self._manifests if manifest.project]
        wanted = {commit for project in projects for commit in project.commits}
        on_this_machine = [Path(remote) for remote in self._remotes if remote.startswith("/")]
        found = set()
        for root in (self.root, *on_this_machine):
            found |= commits_among(root, wanted)
        return found
