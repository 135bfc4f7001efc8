"""Reads the text that the first frame shows while a review opens. It imports nothing heavy."""

import os
from contextlib import suppress
from pathlib import Path

from drafthouse_tui.engine.start.requests import (
    LaunchRequest,
    StartDemo,
    StartReview,
    WatchWorkspace,
)
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.bundled import bundled
from drafthouse_tui.files.reading import read_bytes
from drafthouse_tui.files.reading_order import likely_first_document
from drafthouse_tui.files.review_files import JOINED_SPEC_FILE
from drafthouse_tui.spec.blocks import Syntax
from drafthouse_tui.spec.decode import decode_spec
from drafthouse_tui.spec.joined import joined, parted
from drafthouse_tui.spec.limits import check_limits
from drafthouse_tui.text import one_line
from drafthouse_tui.tui.preview import Preview

_PANES_ONLY = Preview("", Syntax.MARKDOWN)


def preview_for(request: LaunchRequest | WatchWorkspace | None) -> Preview | None:
    """Return the spec to show while its review opens, if it can be read at once.

    Detecting an encoding would hold up the first frame, so a spec that may be in another one than
    UTF-8 is first shown with its review. Whatever else is wrong with it is reported then, too.
    """
    if request is None:
        return None
    if isinstance(request, StartReview):
        return _preview_of_design(request)
    with suppress(InputError):
        if isinstance(request, StartDemo):
            return _preview_of_file(bundled("examples") / "payments.md")
        return _preview_of_review(request.folder)
    return None


def _preview_of_design(request: StartReview) -> Preview | None:
    path = request.spec
    # Unlike pathlib, os.path raises no error for a name that is too long or closed to us.
    may_be_at_a_ref = ":" in str(path) and not os.path.exists(path)  # noqa: PTH110
    # Only the engine can ask git for a document, or name those of several arguments.
    if request.more or may_be_at_a_ref or request.pull_request is not None:
        return _PANES_ONLY
    if os.path.isdir(path):  # noqa: PTH112
        with suppress(InputError, OSError):
            if first := likely_first_document(path):
                text = _preview_of(first, read_bytes(first), request.encoding or "utf-8").text
                return _under_its_name(first.relative_to(path).as_posix(), text)
        return _PANES_ONLY
    # A mistyped path is the commonest mistake, and is refused with no flash of the screen.
    data = read_bytes(path)
    with suppress(InputError):
        return _preview_of(path, data, request.encoding or "utf-8")
    return None


def _preview_of_review(folder: Path) -> Preview | None:
    if path := next(folder.glob("spec.*"), None):
        return _preview_of_file(path)
    text = read_bytes(folder / JOINED_SPEC_FILE).decode(errors="replace")
    name, first_document = next(iter(parted(text).items()))
    return _under_its_name(name, _preview_of(Path(name), first_document.encode(), "utf-8").text)


def _under_its_name(name: str, text: str) -> Preview:
    return Preview(joined({one_line(name): text}), Syntax.MARKDOWN)


def _preview_of_file(path: Path) -> Preview:
    return _preview_of(path, read_bytes(path), "utf-8")


def _preview_of(path: Path, data: bytes, encoding: str) -> Preview:
    text = decode_spec(data, str(path), encoding).text
    check_limits(text, str(path))
    return Preview(text, Syntax.of(path.name))
