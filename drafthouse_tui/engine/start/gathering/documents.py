"""Reads the documents of a design from the files and folders that were named."""

import codecs
from collections.abc import Mapping, Sequence
from pathlib import Path

from drafthouse_tui.engine.start.gathering.families import recognise
from drafthouse_tui.engine.start.gathering.leaving_out import (
    Reason,
    can_name_a_document,
    is_lfs_pointer,
    looks_like_prose,
)
from drafthouse_tui.engine.start.gathering.standing_rules import find_rules
from drafthouse_tui.engine.start.gathering.totals import check_sizes, check_texts
from drafthouse_tui.engine.start.gathering.trees import Entry, Kind, Tree, each_once
from drafthouse_tui.engine.start.gathering.walking import walk
from drafthouse_tui.engine.start.gathering.wording import size_in_words, some_of
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.original import Design, Original, OriginalFolder, described
from drafthouse_tui.files.reading import is_blank
from drafthouse_tui.spec.decode import decode_spec, is_unicode
from drafthouse_tui.spec.joined import joined
from drafthouse_tui.text import count, one_line, well_formed


def lone_file(
    tree: Tree, path: Path, data: bytes, encoding: str | None, earlier: Original | None = None
) -> Design:
    """Return the design that is this one file."""
    text, original = _decoded(tree, path, data, encoding, earlier)
    source = {"reference": tree.reference, "commit": tree.commit, "pull_request": tree.pull_request}
    return Design(text, original.model_copy(update=source))


def _decoded(
    tree: Tree, path: Path, data: bytes, encoding: str | None, earlier: Original | None
) -> tuple[str, Original]:
    """Return the text and description of a file. One that was read `earlier` keeps its encoding."""
    label = tree.label(path)
    if is_lfs_pointer(data):
        raise InputError(
            f"{label} is only a pointer to a file in Git LFS. "
            "Check it out with git lfs pull, and name the file itself."
        )
    decoded = earlier.decode(data, label) if earlier else decode_spec(data, label, encoding)
    return described(decoded, data, label, str(path))


class Documents:
    """Holds the documents under some files and folders, and what was left out of those."""

    def __init__(
        self,
        tree: Tree,
        root: Path,
        named: Sequence[Entry],
        encoding: str | None = None,
        earlier: Mapping[str, Original] | None = None,
    ) -> None:
        """Find and read them, or raise `InputError`. `earlier` is their last reading, if any."""
        self._tree = tree
        self._root = root
        self._named = named
        self._encoding = encoding
        self._earlier = earlier or {}
        self.left_out: dict[str, Reason] = {}
        self.files: dict[str, Original] = {}
        self._texts: dict[str, str] = {}

        folders = [entry.path for entry in named if entry.kind is Kind.FOLDER]
        self._layouts = {path: recognise(tree, path) for path in dict.fromkeys([root, *folders])}
        self._entries = self._find()
        paths = [entry.path for entry in self._entries.values()]
        self.rules = find_rules(tree.trusted, self._layouts.values(), paths)
        check_sizes([*self._entries.values(), *self.rules.files.values()], root)
        for name, entry in self._entries.items():
            self.left_out.pop(name, None)
            if reason := self._read(name, entry):
                self.left_out[name] = reason
        check_texts({self._entries[name]: text for name, text in self._texts.items()}, root)
        self.rules.read(tree.trusted)

    def design(self, order: Sequence[str], selected: tuple[str, ...], notes: list[str]) -> Design:
        """Return them as a design, in this order."""
        original = OriginalFolder(
            path=str(self._root),
            selected=selected,
            files={name: self.files[name] for name in order},
            left_out=tuple(map(well_formed, self.left_out)),
            reference=self._tree.reference,
            commit=self._tree.commit,
            pull_request=self._tree.pull_request,
        )
        text = joined({name: self._texts[name] for name in order})
        return Design(text, original, tuple(self.rules.texts.items()), notes)

    @property
    def summary(self) -> str:
        """Return the sentence that says what was taken, and from where."""
        size = size_in_words(sum(self._entries[name].size for name in self.files))
        place = f"the {self._layouts[self._root].family.name} {self._root.name}/"
        if self._tree.reference:
            place += f" at {self._tree.reference}"
        taken = f"{count(len(self.files), 'document')} ({size})"
        return f"Took {taken} from {one_line(place)}: {some_of(self.files)}."

    def _find(self) -> dict[str, Entry]:
        """Return each file that may be a document by its name, in order, and each only once."""
        files = [file for named in self._named for file in self._files_of(named)]
        return {self._name(file): file for file in each_once(self._tree, files)}

    def _files_of(self, named: Entry) -> list[Entry]:
        if not can_name_a_document(self._name(named)):
            raise InputError(
                f"{one_line(str(named.path))} cannot be one of several documents, because its "
                "name has ' > ', a control character or bytes that are not UTF-8. Rename it."
            )
        if named.kind is not Kind.FOLDER:
            return [named]
        found = walk(self._tree, named.path)
        for entry, reason in found.left_out.items():
            slash = "/" if entry.kind in (Kind.FOLDER, Kind.SUBMODULE) else ""
            self.left_out[self._name(entry) + slash] = reason
        layout = self._layouts[named.path]
        return sorted(found.files, key=lambda file: (layout.place_of(file.path), file.path))

    def _read(self, name: str, entry: Entry) -> Reason | None:
        """Take a file as a document, or return why it is left out."""
        is_named = entry in self._named
        # The design would be misjudged without one of these, so a fault in it stops the reading.
        is_needed = name in self._earlier or looks_like_prose(entry.path)
        reason = Reason.UNREADABLE
        try:
            data = self._tree.read(entry)
            # In a later draft, a file that was emptied is as good as deleted.
            if is_blank(data) and (self._earlier or not is_named):
                return Reason.EMPTY
            if is_lfs_pointer(data) and not is_named:
                return Reason.LFS_POINTER
            if b"\0" in data:
                reason = Reason.NOT_TEXT
            self._texts[name], self.files[name] = _decoded(
                self._tree, entry.path, data, self._encoding_of(name, data), self._earlier.get(name)
            )
        except InputError as error:
            if is_named:
                raise
            if is_needed:
                raise InputError(f"{error} To go without it, move it out of the folder.") from None
            return reason
        return None

    def _encoding_of(self, name: str, data: bytes) -> str | None:
        """Return the encoding that the person named, unless only the file is in Unicode."""
        if self._encoding is None or is_unicode(codecs.lookup(self._encoding).name):
            return self._encoding
        return decode_spec(data, name, earlier_encoding=self._encoding).encoding

    def _name(self, entry: Entry) -> str:
        return entry.path.relative_to(self._root).as_posix()
