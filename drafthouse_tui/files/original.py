"""Reads the person's own file for a review, and notes how it was stored."""

from pathlib import Path

from drafthouse_tui.files.reading import read_bytes
from drafthouse_tui.models import Frozen
from drafthouse_tui.spec.decode import DecodedSpec, LineEnds, decode_spec, is_unicode
from drafthouse_tui.spec.limits import check_limits
from drafthouse_tui.text import sha256


class Original(Frozen):
    """Describes the person's file: where it is, and how its text was stored as bytes."""

    path: str
    """Empty for a spec that came on stdin."""
    sha256: str
    encoding: str
    bom: bool
    line_ends: LineEnds
    copy_file: str | None = None
    """The file in the review that holds its text, once that differs from the first commit's."""

    def decode(self, data: bytes, name: str) -> DecodedSpec:
        """Read a later version of the file in the same way, unless it has been saved as Unicode."""
        if sha256(data) == self.sha256:
            return decode_spec(data, name, self.encoding)
        return decode_spec(data, name, earlier_encoding=self.encoding)

    def read_again(self) -> tuple[str, "Original"]:
        """Return the text and description of the file as it is at this moment."""
        data = read_bytes(Path(self.path))
        return _described(self.decode(data, self.path), data, self.path, self.path)

    def encoding_note(self, name: str) -> str | None:
        """Return a sentence that names the encoding, if it is one that can be guessed wrong."""
        if is_unicode(self.encoding):
            return None
        return f"{name} is not Unicode, and was read as {self.encoding}."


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
    return _described(decode_spec(data, name, encoding), data, name, stored_path)


def _described(spec: DecodedSpec, data: bytes, name: str, stored_path: str) -> tuple[str, Original]:
    check_limits(spec.text, name)
    original = Original(
        path=stored_path,
        sha256=sha256(data),
        encoding=spec.encoding,
        bom=spec.bom,
        line_ends=spec.line_ends,
    )
    return spec.text, original
