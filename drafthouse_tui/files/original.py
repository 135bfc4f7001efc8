"""Reads the person's own file for a review, and notes how it was stored."""

from pathlib import Path

from drafthouse_tui.files.reading import read_bytes
from drafthouse_tui.models import Frozen
from drafthouse_tui.spec.decode import LineEnds, decode_spec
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


def read_original(path: Path, piped: bytes | None = None) -> tuple[str, Original]:
    """Return the text and description of the spec at `path`, or of one that was `piped` in."""
    if piped is None:
        data = read_bytes(path)
        name = str(path)
        stored_path = str(path.absolute())
    else:
        data = piped
        name = "The spec on stdin"
        stored_path = ""
    spec = decode_spec(data, name)
    check_limits(spec.text, name)
    original = Original(
        path=stored_path,
        sha256=sha256(data),
        encoding=spec.encoding,
        bom=spec.bom,
        line_ends=spec.line_ends,
    )
    return spec.text, original
