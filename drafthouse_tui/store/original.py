"""The person's own file. It is only ever read here."""

import hashlib
import stat
from pathlib import Path

from drafthouse_tui.errors import InputError
from drafthouse_tui.spec.decode import MAX_SPEC_BYTES, decode_spec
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


def read_bytes(path: Path) -> bytes:
    try:
        mode = path.stat().st_mode
        if stat.S_ISDIR(mode):
            raise InputError(f"{path} is a folder. Name the one file in it that you want reviewed.")
        if not stat.S_ISREG(mode):
            raise InputError(f"{path} is a pipe or a device. Save the spec as a file, and name that.")
        with path.open("rb") as file:
            return file.read(MAX_SPEC_BYTES + 1)
    except FileNotFoundError:
        raise InputError(f"There is no file called {path}. Check the path.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path and its permissions.") from None
