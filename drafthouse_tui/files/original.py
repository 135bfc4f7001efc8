"""Reading the person's own file for a review."""

import hashlib
from pathlib import Path

from drafthouse_tui.files.reading import read_bytes
from drafthouse_tui.models import Frozen
from drafthouse_tui.spec.decode import LineEnds, decode_spec
from drafthouse_tui.spec.limits import check_limits


class Original(Frozen):
    path: str
    """Empty for a spec that came on stdin."""
    sha256: str
    encoding: str
    bom: bool
    line_ends: LineEnds
    copy_file: str | None = None
    """Holds its text, once that is no longer the text of the first commit."""


def read_original(path: Path, piped: bytes | None = None) -> tuple[str, Original]:
    data, name = (read_bytes(path), str(path)) if piped is None else (piped, "The spec on stdin")
    spec = decode_spec(data, name)
    check_limits(spec.text, name)
    return spec.text, Original(
        path=str(path.absolute()) if piped is None else "",
        sha256=hashlib.sha256(data).hexdigest(),
        encoding=spec.encoding,
        bom=spec.bom,
        line_ends=spec.line_ends,
    )
