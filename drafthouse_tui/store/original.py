"""The person's own file. Only `replace_file` writes it, and only `apply` calls that."""

import hashlib
import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from drafthouse_tui.errors import InputError
from drafthouse_tui.spec.decode import decode_spec
from drafthouse_tui.spec.limits import check_limits
from drafthouse_tui.store.files import read_bytes
from drafthouse_tui.store.manifest import Original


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


def replace_file(path: Path, was: bytes, data: bytes) -> None:
    """Whole or not at all. A symlink stays one, and the file keeps its mode, and where possible its owner."""
    target, temporary = path.resolve(), None
    try:
        facts = target.stat()
        if not (facts.st_mode & 0o222 and os.access(target, os.W_OK)):
            raise InputError(f"{path} is read-only, so nothing was written. Make it writable, or use --patch.")
        with tempfile.NamedTemporaryFile(dir=target.parent, prefix=".drafthouse-", delete=False) as file:
            temporary = Path(file.name)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with suppress(PermissionError):
            os.chown(temporary, facts.st_uid, facts.st_gid)
        shutil.copystat(target, temporary)
        os.utime(temporary)
        if target.read_bytes() != was:
            raise InputError(f"{path} was saved just now, so nothing was written. Try again.")
        temporary.replace(target)
    except OSError as error:
        raise InputError(
            f"Cannot write {path}: {error.strerror}. It is as it was. --patch prints the change."
        ) from None
    finally:
        if temporary:
            temporary.unlink(missing_ok=True)
