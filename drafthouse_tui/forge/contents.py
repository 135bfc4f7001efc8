"""Reads a pull request and the files of its repository, with no clone."""

import re
from base64 import b64decode
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote

from drafthouse_tui.errors import InputError
from drafthouse_tui.files.pull_request import Address, Lines
from drafthouse_tui.forge.gh import GitHubError, expecting_githubs_form, rest, rest_list, run_gh
from drafthouse_tui.text import one_line

_NUMBER = re.compile(r"#?([1-9][0-9]{0,8})")
_URL = re.compile(
    r"(?:(?P<scheme>https?)://)?(?:www\.)?(?P<host>\w[\w.:-]*)/(?P<owner>[\w-][\w.-]*)"
    r"/(?P<repository>(?!\.+/)[\w.-]+)/pull/(?P<number>[1-9][0-9]{0,8})(?:[/?#].*)?",
    re.ASCII | re.IGNORECASE,
)
_HUNK_HEADER = re.compile(r"@@ -\d+(?:,\d+)? \+(?P<first>\d+)(?:,(?P<count>\d+))? @@")
_OBJECTS_KEPT = 512
_ELSEWHERE = "For another forge, fetch the branch, review REF:PATH, and export --format comments."


@dataclass(frozen=True)
class ChangedFile:
    """Describes a file that is at a pull request's head, and that differs from its base."""

    path: str
    is_new: bool
    patch: str
    """It is empty for a file that is large, or only renamed."""

    @property
    def hunks(self) -> tuple[Lines, ...]:
        """Return the lines that GitHub shows in the diff. Only those can take a comment."""
        hunks = []
        for row in self.patch.split("\n"):
            if header := _HUNK_HEADER.match(row):
                first = int(header["first"])
                hunks.append(Lines(first, first + int(header["count"] or 1) - 1))
        return tuple(hunk for hunk in hunks if hunk.first <= hunk.last)

    @property
    def touched_lines(self) -> list[int]:
        """Return each line that was added, and the line before each place that lost some."""
        touched = []
        line = 0
        for row in self.patch.split("\n"):
            if header := _HUNK_HEADER.match(row):
                line = int(header["first"]) - 1
            elif row.startswith((" ", "+")):
                line += 1
            if row.startswith(("+", "-")) and row[1:].strip():
                touched.append(max(1, line))
        return touched


@dataclass(frozen=True)
class Head:
    """Describes a pull request as it is at this moment."""

    address: Address
    commit: str
    base_branch: str
    base_commit: str
    is_open: bool
    files: tuple[ChangedFile, ...]
    files_not_listed: int
    """GitHub lists no more than 3,000."""


class TreeRow(NamedTuple):
    """Describes one file, folder, link or submodule of a commit."""

    name: str
    mode: int
    object_id: str
    size: int


def find_pull_request(name: str) -> Address:
    """Return the address of what --pr names. gh says which repository a bare number is in."""
    name = name.strip()
    if number := _NUMBER.fullmatch(name):
        try:
            with expecting_githubs_form():
                name = run_gh("pr", "view", number[1], "--json", "url")["url"]
        except GitHubError as error:
            raise InputError(
                f"gh found no pull request {number[1]} from this folder: {error.reason} "
                "Check the number, run this in a clone of its repository, or give its URL."
            ) from None
    url = _URL.fullmatch(name)
    if url is None:
        raise InputError(
            f"--pr takes the number or the URL of a GitHub pull request, and "
            f"'{one_line(name, 100)}' is neither. {_ELSEWHERE}"
        )
    return Address(
        scheme=(url["scheme"] or "https").lower(),
        host=url["host"].lower(),
        owner=url["owner"],
        repository=url["repository"],
        number=int(url["number"]),
    )


def read_head(address: Address) -> Head:
    """Return a pull request's latest commit, and the files that it changes."""
    try:
        with expecting_githubs_form():
            return _read_head(address)
    except GitHubError as error:
        if not error.is_not_found:
            raise
        raise InputError(
            f"There is no pull request at {address.url} that gh's login can see. "
            "Check the address, and 'gh auth status'."
        ) from None


def _read_head(address: Address) -> Head:
    path = f"pulls/{address.number}"
    earlier = rest(address, path)
    listed = rest_list(address, f"{path}/files")
    pull = rest(address, path)
    # The list of files does not say which commit it is of.
    if pull["head"]["sha"] != earlier["head"]["sha"]:
        raise InputError(f"{address.name} was pushed to while it was being read. Try again.")
    files = [
        ChangedFile(file["filename"], file["status"] == "added", file.get("patch", ""))
        for file in listed
        if file["status"] != "removed"
    ]
    # A URL may have been typed in another case, or have a name that the repository has given up.
    repository = pull["base"]["repo"]
    names = {"owner": repository["owner"]["login"], "repository": repository["name"]}
    return Head(
        address=address.model_copy(update=names),
        commit=pull["head"]["sha"],
        base_branch=pull["base"]["ref"],
        base_commit=_tip_of(address, pull["base"]["ref"]) or pull["base"]["sha"],
        is_open=pull["state"] == "open",
        files=tuple(files),
        files_not_listed=max(0, pull["changed_files"] - len(listed)),
    )


def _tip_of(address: Address, branch: str) -> str | None:
    """Return a branch's commit, or None if it has been deleted. A pull request's own lags."""
    try:
        return str(rest(address, f"git/ref/heads/{quote(branch)}")["object"]["sha"])
    except GitHubError as error:
        if error.is_not_found:
            return None
        raise


@lru_cache(maxsize=_OBJECTS_KEPT)
def read_tree(address: Address, object_id: str) -> tuple[TreeRow, ...]:
    """Return what is directly in a folder, or at the top of a commit."""
    with expecting_githubs_form():
        rows = rest(address, f"git/trees/{object_id}")["tree"]
        return tuple(
            TreeRow(row["path"], int(row["mode"], 8), row["sha"], row.get("size", 0))
            for row in rows
        )


@lru_cache(maxsize=_OBJECTS_KEPT)
def read_blob(address: Address, object_id: str) -> bytes:
    """Return a file's bytes."""
    with expecting_githubs_form():
        return b64decode(rest(address, f"git/blobs/{object_id}")["content"])
