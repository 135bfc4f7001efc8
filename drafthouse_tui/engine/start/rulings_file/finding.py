"""Finds the rulings files that are meant for a design, on disk or in a commit."""

from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path

from drafthouse_tui.debate import events as ev
from drafthouse_tui.engine.start.gathering.trees import CommitTree, DiskTree, Entry, Kind, Tree
from drafthouse_tui.engine.start.rulings_file.form import Contents, parse
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.original import Design, OriginalFolder
from drafthouse_tui.files.reading import is_blank
from drafthouse_tui.files.repositories import real_path
from drafthouse_tui.spec.decode import decode_spec
from drafthouse_tui.spec.likeness import Kinship, Prose
from drafthouse_tui.store.designs import still_holds
from drafthouse_tui.store.projects import real_place, repository_of
from drafthouse_tui.text import one_line, well_formed

_ENDING = "rulings.toml"
_LARGEST_FILE = 2_000_000
_WHY_NOT = {
    Kinship.DIFFERENT: "it is for a different design",
    Kinship.DOUBTFUL: "the design has changed so much since that it may be a different one. "
    "To renew it, recheck the review that it came from, and export that again",
}


class Site:
    """Knows where a design lives, and so where its rulings file may be."""

    def __init__(self, design: Design) -> None:
        self.design = design
        self.place = real_place(design.original)
        self.repository = repository_of(design.original)
        self.top = self.repository or self.place.parent
        if design.original.pull_request:
            self.top = real_path(design.original.pull_request.root)

    def name_of(self, path: Path) -> str:
        """Return a path from the top of the repository, or else from the design's own folder."""
        return well_formed(path.relative_to(self.top).as_posix())

    @property
    def documents(self) -> tuple[str, ...]:
        """Return the names of a folder's documents. A single file has none."""
        original = self.design.original
        return tuple(original.files) if isinstance(original, OriginalFolder) else ()

    @property
    def usual_path(self) -> Path:
        """Return where a new rulings file belongs."""
        original = self.design.original
        if not isinstance(original, OriginalFolder):
            return self.place.with_name(f"{self.place.stem}.{_ENDING}")
        if original.selected == (".",):
            return self.place / _ENDING
        return self.place / f"{Path(min(original.selected)).stem}-and-others.{_ENDING}"

    @property
    def folders(self) -> set[Path]:
        """Return the folders in which to look, none of them outside the repository."""
        near = {self.usual_path.parent, self.place.parent, self.top}
        return {folder for folder in near if folder.is_relative_to(self.top)}


@dataclass
class Found:
    """Holds the rulings files of a design, and what to say of those that were passed over."""

    rulings: dict[Path, list[ev.Precedent]] = field(default_factory=dict)
    emptied: list[Path] = field(default_factory=list)
    """The files that have nothing in them, and so do not say which design they are for."""
    notes: list[str] = field(default_factory=list)


def find_rulings(site: Site, commit: str, other_drafts: Sequence[Prose]) -> Found:
    """Read a design's rulings files from a commit, or with none from disk.

    A file also counts if it was written for one of the design's `other_drafts`. One that is meant
    for this design and cannot be understood raises `InputError`.
    """
    if not commit:
        return _Reader(site, DiskTree(), other_drafts).read_all()
    with closing(CommitTree(site.top, commit)) as tree:
        return _Reader(site, tree, other_drafts).read_all()


def rulings_files_in(tree: Tree, folders: Iterable[Path]) -> list[Entry]:
    """Return what these folders have that is named like a rulings file, in order of path."""
    entries = []
    for folder in folders:
        # A folder may be gone, or closed to listing while its files can still be read.
        with suppress(InputError):
            entries += tree.children([folder])
    named = [entry for entry in entries if entry.path.name.lower().endswith(_ENDING)]
    files = [entry for entry in named if entry.kind is not Kind.FOLDER]
    return sorted(files, key=lambda entry: entry.path)


def text_of(tree: Tree, entry: Entry, name: str) -> str:
    """Return the text of a rulings file, which is empty if the file is blank."""
    if entry.size > _LARGEST_FILE:
        raise InputError(
            f"{one_line(name)} is over 2 MB, which is too large for a rulings file. "
            "Shorten it, or leave it out with --fresh."
        )
    data = tree.read(entry)
    return "" if is_blank(data) else decode_spec(data, one_line(name)).text


class _Reader:
    """Goes through the files of one tree that are named like rulings files."""

    def __init__(self, site: Site, tree: Tree, other_drafts: Sequence[Prose]) -> None:
        self._site = site
        self._tree = tree
        self._prose = Prose(site.design.text)
        self._other_drafts = other_drafts
        self._found = Found()

    def read_all(self) -> Found:
        """Return what they hold for the design."""
        for entry in rulings_files_in(self._tree, self._site.folders):
            if why_not := self._take(entry):
                name = one_line(self._site.name_of(entry.path))
                self._found.notes.append(f"The rulings file {name} was not used: {why_not}.")
        return self._found

    def _take(self, entry: Entry) -> str | None:
        """Keep a file's rulings if they are the design's. Return why not, if that is news."""
        site = self._site
        name = site.name_of(entry.path)
        is_usual = entry.path == site.usual_path
        if entry.kind is not Kind.FILE:
            return "it is a link or a device, and only a plain file is read"
        text = ""
        try:
            text = text_of(self._tree, entry, name)
            contents = parse(text, one_line(name)) if text else None
        except InputError:
            if is_usual or f'"{site.name_of(site.place)}"' in text:
                raise
            return "it cannot be read, and does not name this design"
        if contents is None:
            self._found.emptied.append(entry.path)
            return None
        kinship = self._prose.kinship(contents.fingerprint)
        is_addressed = is_usual or self._names_this_design(contents)
        if is_addressed and kinship is not Kinship.SAME and self._is_for_another_draft(contents):
            kinship = Kinship.SAME
        if kinship is Kinship.SAME and (is_addressed or self._design_has_moved(contents)):
            self._found.rulings[entry.path] = contents.rulings(name)
            return None
        return _WHY_NOT[kinship] if is_addressed else None

    def _is_for_another_draft(self, contents: Contents) -> bool:
        kinships = (draft.kinship(contents.fingerprint) for draft in self._other_drafts)
        return Kinship.SAME in kinships

    def _names_this_design(self, contents: Contents) -> bool:
        site = self._site
        # One folder can hold several designs, each a choice of its files.
        is_other_choice = contents.documents and set(contents.documents).isdisjoint(site.documents)
        return contents.design == site.name_of(site.place) and not is_other_choice

    def _design_has_moved(self, contents: Contents) -> bool:
        """Tell whether the design that a file names is of this kind, and no longer at its path."""
        top = self._site.top
        if bool(contents.documents) != bool(self._site.documents):
            return False
        names = [f"{contents.design}/{name}" for name in contents.documents or [""]]
        # The names may be a stranger's, so nothing outside the repository is looked at.
        paths = [self._tree.real(top / name) for name in names if "\0" not in name]
        inside = [path for path in paths if path.is_relative_to(top)]
        return not still_holds(inside, contents.fingerprint, self._tree.commit)
