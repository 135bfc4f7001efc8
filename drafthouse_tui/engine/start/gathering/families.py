"""Recognises the folders that spec tools write, and knows where their standing rules are."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from drafthouse_tui.engine.start.gathering.trees import Kind, Tree
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.reading_order import KEP, KIRO, OPENSPEC, PLAIN, SPEC_KIT, Family
from drafthouse_tui.files.repositories import repository_around

_TELLING_NAMES = (
    *("kep.yaml", "README.md"),
    *("proposal.md", ".openspec.yaml", "specs"),
    *("requirements.md", "bugfix.md", "design.md", "tasks.md"),
    *("spec.md", "plan.md"),
)


@dataclass(frozen=True)
class Layout:
    """Says what kind a folder is, and where its project keeps the standing rules."""

    folder: Path
    family: Family
    project: Path | None = None
    """The folder that holds `.specify`, `.kiro` or `openspec`, if there is one."""

    def place_of(self, path: Path) -> tuple[int, list[str | int]]:
        """Return the key that sorts the folder's documents into reading order."""
        return self.family.place_of(path.relative_to(self.folder).as_posix())

    def rule_paths(self, tree: Tree, documents: Collection[Path]) -> list[Path]:
        """Return where the standing rules for these documents would be. Some may not exist."""
        if self.project is None:
            return []
        if self.family is SPEC_KIT:
            return [self.project / ".specify/memory/constitution.md"]
        if self.family is KIRO:
            return _markdown_files(tree, self.project / ".kiro/steering")
        top = self.project / "openspec"
        paths = [top / "project.md", top / "config.yaml", top / "config.yml"]
        # The main specs already hold what an archived change did, and would seem to clash with it.
        if not self.folder.is_relative_to(top / "changes/archive"):
            deltas = [path for path in documents if path.is_relative_to(self.folder / "specs")]
            paths += [
                top / path.relative_to(self.folder) for path in deltas if path.name == "spec.md"
            ]
        return paths


def recognise(tree: Tree, folder: Path) -> Layout:
    """Return the layout of a folder, going by the names in it and by where it is."""
    names = {path.name for path in tree.find([folder / name for name in _TELLING_NAMES])}
    if {"kep.yaml", "README.md"} <= names:
        return Layout(folder, KEP)
    if "proposal.md" in names:
        project = _project_above(folder, "openspec/changes")
        if project or names & {".openspec.yaml", "specs"}:
            return Layout(folder, OPENSPEC, project)
    if names & {"requirements.md", "bugfix.md", "design.md"}:
        project = _project_above(folder, ".kiro/specs")
        if project or (names & {"requirements.md", "bugfix.md"} and "tasks.md" in names):
            return Layout(folder, KIRO, project)
    if "spec.md" in names:
        project = _spec_kit_project(tree, folder)
        if project or "plan.md" in names:
            return Layout(folder, SPEC_KIT, project)
    return Layout(folder, PLAIN)


def _project_above(folder: Path, two_steps: str) -> Path | None:
    """Return the project that has `folder` somewhere under this path, such as ".kiro/specs"."""
    return next((above.parent.parent for above in folder.parents if above.match(two_steps)), None)


def _spec_kit_project(tree: Tree, folder: Path) -> Path | None:
    """Return the nearest folder with a `.specify`, up to the top of the repository."""
    # With no repository, the search ends where the top is for the usual specs/NAME.
    top = repository_around(folder) or folder.parent.parent
    above = [path for path in (folder, *folder.parents) if path.is_relative_to(top)]
    found = tree.find([path / ".specify" for path in above])
    return next((path for path in above if path / ".specify" in found), None)


def _markdown_files(tree: Tree, folder: Path) -> list[Path]:
    """Return the Markdown files in a folder, or the folder itself if it cannot be listed."""
    entry = tree.find([folder]).get(folder)
    if entry is None:
        return []
    if entry.kind is Kind.FOLDER:
        with suppress(InputError):
            paths = [child.path for child in tree.children([folder])]
            return sorted(path for path in paths if path.match("[!.]*.md"))
    return [folder]
