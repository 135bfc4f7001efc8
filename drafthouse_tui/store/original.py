"""The person's own file. It is only ever read here."""

import hashlib
from pathlib import Path

from drafthouse_tui.errors import InputError
from drafthouse_tui.spec.decode import decode_spec
from drafthouse_tui.store.files import read_bytes
from drafthouse_tui.store.manifest import Original


def read_original(path: Path) -> tuple[str, Original]:
    data = read_bytes(path)
    spec = decode_spec(data, str(path))
    return spec.text, Original(
        path=str(path.absolute()),
        sha256=hashlib.sha256(data).hexdigest(),
        encoding=spec.encoding,
        bom=spec.bom,
        line_ends=spec.line_ends,
    )


def has_changed(original: Original) -> bool:
    """Since the review began. A file that is gone has changed."""
    try:
        return hashlib.sha256(read_bytes(Path(original.path))).hexdigest() != original.sha256
    except InputError:
        return True
