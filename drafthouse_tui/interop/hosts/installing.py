"""Works out which files `setup` changes, and changes all of them or none."""

import json
import os
import stat
from codecs import BOM_UTF8
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from drafthouse_tui.errors import InputError
from drafthouse_tui.files.durable import ORDINARY, replace_file
from drafthouse_tui.files.reading import read_bytes
from drafthouse_tui.files.repositories import real_path
from drafthouse_tui.interop.hosts.base import Entries, Host, json_text

# It marks a folder as ours, and lists what was not there before: the host's folders or its config.
# Each host has its own, since a link may give two of them the same folder.
_RECEIPT = ".drafthouse-setup-{host}.json"
_EVERY_ENTRY = Entries(server=["any"], hook="any", variables=[])


@dataclass(frozen=True)
class FileChange:
    """Holds a file's bytes before and after. None is a file that does not exist."""

    path: Path
    old: bytes | None
    new: bytes | None


@dataclass(frozen=True)
class Changes:
    """Holds all that one run of `setup` does."""

    files: list[FileChange]
    folders: list[Path]
    """The folders that setup made, which go once they are empty."""


def plan_changes(host: Host, entries: Entries | None) -> Changes:
    """Return what gives the host exactly these entries of ours, or none. It writes nothing."""
    folder = host.our_folder().absolute()
    every_file = [folder / name for name in host.our_files(_EVERY_ENTRY)]
    receipt = folder / _RECEIPT.format(host=host.NAME)
    is_ours = _read(receipt) is not None
    if entries and not is_ours and any(_read(path) is not None for path in every_file):
        raise InputError(
            f"{folder} has files that setup did not write, so nothing was changed. "
            "Move that folder away, or give it another name."
        )
    made = _made_earlier(receipt)
    wanted: dict[Path, bytes | None] = {}
    if entries:
        # It is ours to remove even if the setup of another host has made it.
        made.add(folder)
        made |= _missing([*(path.parent for path in every_file), host.shared_file()])
        names = sorted(os.path.relpath(path, folder) for path in made)
        # The receipt comes first, so that whatever is written after it can be removed.
        wanted[receipt] = json_text({"made": names}).encode()
        wanted |= dict.fromkeys(every_file)
        wanted |= {folder / name: text.encode() for name, text in host.our_files(entries).items()}
    if shared := host.shared_file():
        wanted[shared] = _shared_bytes(host, shared, entries, shared.absolute() in made)
    if is_ours and not entries:
        wanted |= dict.fromkeys([*every_file, receipt])

    changes = [FileChange(path, _read(path), new) for path, new in wanted.items()]
    folders = {parent for path in every_file for parent in path.parents if parent in made}
    deepest_first = sorted(folders, key=lambda path: len(path.parts), reverse=True)
    return Changes([change for change in changes if change.old != change.new], deepest_first)


def _read(path: Path) -> bytes | None:
    # Unlike pathlib, os.path raises no error for a folder that is closed to us.
    return read_bytes(path, most=-1) if os.path.exists(path) else None  # noqa: PTH110


def _made_earlier(receipt: Path) -> set[Path]:
    try:
        names = json.loads(_read(receipt) or b"")["made"]
        return {Path(os.path.normpath(receipt.parent / name)) for name in names}
    except (ValueError, LookupError, TypeError):
        # At worst, an empty folder is then left behind.
        return set()


def _missing(paths: Sequence[Path | None]) -> set[Path]:
    """Return those of these paths, and of the folders above them, that are not there yet."""
    absolute = [path.absolute() for path in paths if path]
    everything = {each for path in absolute for each in (path, *path.parents)}
    return {path for path in everything if not os.path.lexists(path)}


def _shared_bytes(host: Host, path: Path, entries: Entries | None, was_made: bool) -> bytes | None:
    old = _read(path)
    if old is None and entries is None:
        return None
    try:
        text = host.shared_text((old or b"").decode("utf-8-sig"), entries)
    except UnicodeDecodeError:
        raise InputError(f"{path} was not changed. Save it as UTF-8 first.") from None
    except InputError as error:
        raise InputError(f"{path} was not changed. {error}") from None
    if was_made and not text and not path.is_symlink():
        return None
    mark = BOM_UTF8 if old and old.startswith(BOM_UTF8) else b""
    return mark + text.encode()


def carry_out(changes: Changes) -> None:
    """Make the changes. If one fails, take back those before it and raise `InputError`."""
    for change in changes.files:
        # The host may have saved its settings while the person was reading.
        if _read(change.path) != change.old:
            raise InputError(f"{change.path} has just changed, so nothing was written. Try again.")
        if change.old is not None and not os.access(change.path, os.W_OK):
            raise InputError(f"{change.path} is read-only, so nothing was written.")
    done = []
    try:
        for change in changes.files:
            _write(change.path, change.new)
            done.append(change)
    except OSError as error:
        for earlier in reversed(done):
            _write(earlier.path, earlier.old)
        raise InputError(
            f"Cannot write {change.path}: {error.strerror}. Nothing was changed."
        ) from None
    finally:
        for folder in changes.folders:
            with suppress(OSError):
                folder.rmdir()


def _write(path: Path, data: bytes | None) -> None:
    """Write or delete a file. A link to it stays a link, and its mode stays as it is."""
    if data is None:
        path.unlink()
        return
    path = real_path(path)
    if path.exists():
        mode = stat.S_IMODE(path.stat().st_mode)
        replace_file(path, data, mode=mode)
        # The umask may have taken some of it away.
        path.chmod(mode)
    else:
        path.parent.mkdir(parents=True, exist_ok=True)
        replace_file(path, data, mode=ORDINARY)
