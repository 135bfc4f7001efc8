"""Says which of the things in a folder are no part of its design, and why."""

import codecs
from enum import StrEnum
from pathlib import Path

from drafthouse_tui.engine.start.gathering.trees import Entry, Kind, Tree
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.privacy import may_hold_secrets
from drafthouse_tui.spec.file_names import PATH_SEPARATOR
from drafthouse_tui.store.spec_search import SPEC_SUFFIXES
from drafthouse_tui.text import visible


class Reason(StrEnum):
    """Says why something was left out, in the words of the note. The least expected come first."""

    UNREADABLE = "unreadable"
    UNUSABLE_NAME = "unusable name"
    LINK = "link"
    SUBMODULE = "another repository"
    LFS_POINTER = "Git LFS pointer"
    SPECIAL = "pipe or device"
    EMPTY = "empty"
    NO_DESIGN = "seldom a design"
    IGNORED = "ignored by git"
    SECRET = "may hold secrets"
    NOT_TEXT = "not text"
    BACKUP = "backup copy"
    DEPENDENCIES = "dependencies"
    OWN = "DraftHouse's own"
    HIDDEN = "hidden"


_REASONS_BY_KIND = {
    Kind.LINK: Reason.LINK,
    Kind.SUBMODULE: Reason.SUBMODULE,
    Kind.SPECIAL: Reason.SPECIAL,
}
_MEANINGFUL_HIDDEN_FILES = (".openspec.yaml",)
# Not "vendor" or "target", which can as well name a part of a design.
_DEPENDENCY_FOLDERS = ("node_modules", "bower_components", "venv", "site-packages", "__pycache__")
_BACKUP_ENDINGS = ("~", ".bak", ".orig", ".rej", ".swp")
_LOCK_FILE_ENDINGS = (".lock", ".lockb", "-lock.json", "-lock.yaml", "shrinkwrap.json", "go.sum")
# Some of these are stored as text, but none is read as text. Other binaries show by their bytes.
_NOT_TEXT_ENDINGS = (
    *(".png", ".jpg", ".jpeg", ".gif", ".webp", ".ico", ".bmp", ".tif", ".tiff", ".heic"),
    *(".svg", ".eps", ".drawio", ".excalidraw"),
    *(".pdf", ".doc", ".docx", ".odt", ".rtf", ".ppt", ".pptx", ".xls", ".xlsx"),
    *(".zip", ".gz", ".tar", ".mp3", ".mp4", ".mov", ".webm", ".ttf", ".woff", ".woff2"),
    *(".min.js", ".min.css", ".js.map"),
)
_LFS_POINTER_START = b"version https://git-lfs.github.com/spec/"
_LARGE_BYTES = 100_000
_SAMPLE_BYTES = 8000


def reason_by_name(entry: Entry, folder: Path, own_home: Path) -> Reason | None:
    """Return why something under a named folder is left out, if that shows without reading it."""
    name = entry.path.name.lower()
    if name.startswith(".drafthouse") or name.endswith("rulings.toml"):
        return Reason.OWN
    if own_home in (entry.path, entry.path.parent):
        return Reason.OWN
    if may_hold_secrets(entry.path.relative_to(folder.parent)):
        return Reason.SECRET
    if name.startswith(".") and name not in _MEANINGFUL_HIDDEN_FILES:
        return Reason.HIDDEN
    if not can_name_a_document(entry.path.relative_to(folder).as_posix()):
        return Reason.UNUSABLE_NAME
    if entry.kind is Kind.FOLDER:
        return Reason.DEPENDENCIES if name in _DEPENDENCY_FOLDERS else None
    if name.endswith(_LOCK_FILE_ENDINGS):
        return Reason.DEPENDENCIES
    if name.endswith(_BACKUP_ENDINGS):
        return Reason.BACKUP
    if name.endswith(_NOT_TEXT_ENDINGS):
        return Reason.NOT_TEXT
    return _REASONS_BY_KIND.get(entry.kind)


def can_name_a_document(name: str) -> bool:
    """Return whether a name can be shown as it is, and can begin a location."""
    has_controls = visible(name) != name or "\n" in name or "\t" in name
    return not has_controls and not PATH_SEPARATOR.search(f"{name} ")


def looks_like_prose(path: Path) -> bool:
    """Return whether a file's name says that it is a document, and not code or data."""
    return path.suffix.lower() in SPEC_SUFFIXES


def is_lfs_pointer(data: bytes) -> bool:
    """Return whether a file only stands in for one that Git LFS keeps."""
    return data.startswith(_LFS_POINTER_START)


def reason_by_sample(tree: Tree, entry: Entry) -> Reason | None:
    """Return why a large file is left out, if its start shows that it need not be counted."""
    if entry.kind is not Kind.FILE or entry.size < _LARGE_BYTES or looks_like_prose(entry.path):
        return None
    try:
        start = tree.read(entry, _SAMPLE_BYTES)
    except InputError:
        return Reason.UNREADABLE
    is_utf_16 = start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return Reason.NOT_TEXT if b"\0" in start and not is_utf_16 else None
