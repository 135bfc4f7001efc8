"""Holds one of the person's files as it was read, and a change that is to be written to it."""

from dataclasses import dataclass
from pathlib import Path

from drafthouse_tui.files.original import Original
from drafthouse_tui.spec.decode import decode_spec
from drafthouse_tui.spec.encode import encode_like
from drafthouse_tui.spec.joined import joined, name_line


@dataclass(frozen=True)
class OwnFile:
    """Holds what one of the person's files has in it."""

    name: str
    """The document's name within the design, which is empty for a lone file."""
    path: Path
    original: Original
    """How the review found it stored."""
    data: bytes
    encoding: str
    text: str
    """As the working copy would hold it."""

    @classmethod
    def holding(cls, data: bytes, name: str, path: Path, original: Original) -> "OwnFile":
        """Return a document's file with these bytes in it, or raise `InputError` if not text."""
        decoded = original.decode(data, str(path))
        return cls(name, path, original, data, decoded.encoding, _as_held(name, decoded.text))

    @property
    def label(self) -> str:
        """Return the short name by which messages and backups know it."""
        return self.name or self.path.name

    def saved_with(self, text: str) -> "OwnFile":
        """Return the file as it would be with another text, saved in the same way."""
        data = encode_like(self.data, text, str(self.path), self.encoding)
        saved = _as_held(self.name, decode_spec(data, str(self.path), self.encoding).text)
        return OwnFile(self.name, self.path, self.original, data, self.encoding, saved)


@dataclass(frozen=True)
class FileChange:
    """Holds a file as it is, and as it is to be."""

    old: OwnFile
    new: OwnFile

    @property
    def alters_file(self) -> bool:
        """Tell whether there is anything to write. The file may have the change already."""
        return self.new.data != self.old.data


def _as_held(name: str, text: str) -> str:
    """Return a text with the final newline that it gets as one of several documents."""
    return joined({name: text}).removeprefix(name_line(name))
