"""Reads the person's own files for a review, and notes where they are and how they were stored."""

from dataclasses import dataclass, field
from pathlib import Path, PurePath

from drafthouse_tui.files.pull_request import PullRequest
from drafthouse_tui.files.reading import read_bytes
from drafthouse_tui.models import Frozen
from drafthouse_tui.spec.decode import DecodedSpec, LineEnds, decode_spec, is_unicode
from drafthouse_tui.spec.joined import ONLY_DOCUMENT, joined
from drafthouse_tui.spec.limits import check_limits
from drafthouse_tui.text import sha256


class _Origin(Frozen):
    """Says where a review's text came from."""

    path: str
    """The file, or the folder that the documents' names start from. Empty for stdin."""
    copy_file: str | None = None
    """The file in the review that holds its text, once that differs from the first commit's."""
    reference: str = ""
    """The git ref that it is read from, if the review is of `REF:PATH` and not of the files."""
    commit: str = ""
    """The commit that `reference` named when it was last read."""
    pull_request: PullRequest | None = None
    """The pull request whose head that commit was, if it is read from one."""

    @property
    def is_folder(self) -> bool:
        """Tell whether `path` is a folder of documents, and not a lone file."""
        return isinstance(self, OriginalFolder)


class Original(_Origin):
    """Describes the person's file: where it is, and how its text was stored as bytes."""

    sha256: str
    encoding: str
    bom: bool
    line_ends: LineEnds

    @property
    def name(self) -> str:
        """Return the file's name, or "stdin" for a spec that was piped in."""
        return PurePath(self.path).name or "stdin"

    @property
    def files(self) -> dict[str, "Original"]:
        """Return itself, under the name that `parted` gives a lone document."""
        return {ONLY_DOCUMENT: self}

    def moved_to(self, path: str) -> "Original":
        """Return the same description, of the file at another path."""
        return self.model_copy(update={"path": path})

    def decode(self, data: bytes, name: str) -> DecodedSpec:
        """Read a later version of the file in the same way, unless it has been saved as Unicode."""
        if sha256(data) == self.sha256:
            return decode_spec(data, name, self.encoding)
        return decode_spec(data, name, earlier_encoding=self.encoding)

    def read_again(self) -> tuple[str, "Original"]:
        """Return the text and description of the file as it is at this moment."""
        data = read_bytes(Path(self.path))
        return described(self.decode(data, self.path), data, self.path, self.path)

    def encoding_note(self, name: str) -> str | None:
        """Return a sentence that names the encoding, if it is one that can be guessed wrong."""
        if is_unicode(self.encoding):
            return None
        return f"{name} is not Unicode, and was read as {self.encoding}."


class OriginalFolder(_Origin):
    """Describes a design that is a folder, or several files under one."""

    selected: tuple[str, ...]
    """The files and folders that the person named, from `path`. A new draft is read from these."""
    files: dict[str, Original]
    """Each document by its name, in order."""
    left_out: tuple[str, ...] = ()
    """What else the selected folders held. A folder that was not entered ends in a slash."""

    @property
    def name(self) -> str:
        """Return the folder's name, with a slash after it."""
        return f"{PurePath(self.path).name}/"

    @property
    def known_paths(self) -> frozenset[str] | None:
        """Return the files and folders that were under `path`, unless only some were looked at."""
        if "." not in self.selected:
            return None
        paths = [PurePath(name) for name in (*self.files, *self.left_out)]
        folders = [folder for path in paths for folder in path.parents if folder.name]
        return frozenset(path.as_posix() for path in (*paths, *folders))

    def moved_to(self, path: str) -> "OriginalFolder":
        """Return the same description, of the documents under another folder."""
        files = {name: file.moved_to(str(Path(path, name))) for name, file in self.files.items()}
        return self.model_copy(update={"path": path, "files": files})

    def read_again(self) -> tuple[str, "OriginalFolder"]:
        """Return the text and description of the same documents as they are at this moment."""
        texts = {}
        files = {}
        for name, file in self.files.items():
            texts[name], files[name] = file.read_again()
        return joined(texts), self.model_copy(update={"files": files})


Origin = Original | OriginalFolder


@dataclass(frozen=True)
class Design:
    """Holds what was read to be reviewed: one document, or several that are joined."""

    text: str
    original: Origin
    standing_rules: tuple[tuple[str, str], ...] = ()
    """The name and text of each document that its kind of folder is to be judged by."""
    notes: list[str] = field(default_factory=list)
    """What was taken and what was left out, for the person."""

    @classmethod
    def of_file(
        cls, path: Path, piped: bytes | None = None, encoding: str | None = None
    ) -> "Design":
        """Read a design that is one file, or that was `piped` in."""
        text, original = read_original(path, piped, encoding)
        return cls(text, original)


def read_original(
    path: Path, piped: bytes | None = None, encoding: str | None = None
) -> tuple[str, Original]:
    """Return the text and description of the spec at `path`, or of one that was `piped` in.

    Its encoding is detected, unless it is given.
    """
    if piped is None:
        data = read_bytes(path)
        name = str(path)
        stored_path = str(path.absolute())
    else:
        data = piped
        name = "The spec on stdin"
        stored_path = ""
    return described(decode_spec(data, name, encoding), data, name, stored_path)


def described(spec: DecodedSpec, data: bytes, name: str, stored_path: str) -> tuple[str, Original]:
    """Return the text and description of a decoded file, unless it is too much to review."""
    check_limits(spec.text, name)
    original = Original(
        path=stored_path,
        sha256=sha256(data),
        encoding=spec.encoding,
        bom=spec.bom,
        line_ends=spec.line_ends,
    )
    return spec.text, original
