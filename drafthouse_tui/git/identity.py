"""Reads who the person is to git, and what the clones of their repository have in common."""

import os
import re
import subprocess
from collections.abc import Collection
from pathlib import Path
from urllib.parse import unquote

from drafthouse_tui.errors import StorageError
from drafthouse_tui.git.commands import NO_FETCHING, run_git
from drafthouse_tui.text import one_line

# Walking to the first commit of a very large repository takes many seconds.
_DEEPEST_LOOK = 2000
_HOSTED = re.compile(r"(?:[\w+]+://)?(?:[^/]*@)?(?P<host>[^/:]+)(?::\d+/|:|/)(?P<path>.*)")


def git_name(place: Path) -> str:
    """Return the `user.name` that git has at a file or folder, or nothing if it has none."""
    folder = next(filter(os.path.isdir, [place, *place.parents]), place)
    # This is the one command that is meant to see the person's config, so it is not isolated.
    command = ["git", "-C", str(folder), "config", "--get", "user.name"]
    finished = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    return one_line(finished.stdout.decode(errors="replace"))


def landmark_commits(root: Path) -> tuple[str, ...]:
    """Return the commit that is checked out and an early one, which most other clones have too."""
    line = _ask(root, "rev-list", "--first-parent", f"--max-count={_DEEPEST_LOOK}", "HEAD", "--")
    commits = line.split()
    return tuple(dict.fromkeys([*commits[:1], *commits[-1:]]))


def commits_among(root: Path, commits: Collection[str]) -> set[str]:
    """Return those of the commits that a repository has."""
    names = "".join(f"{commit}\n" for commit in commits)
    rows = _ask(root, "cat-file", "--batch-check=%(objectname)", stdin=names.encode())
    return set(rows.split("\n")).intersection(commits)


def remotes_of(root: Path) -> tuple[str, ...]:
    """Return where a repository was cloned from, or pushes to, each as an `address`."""
    settings = _ask(root, "config", "--null", "--get-regexp", r"^remote\..*\.url$").split("\0")
    urls = [setting.partition("\n")[2] for setting in settings]
    return tuple(dict.fromkeys(address(url, root) for url in urls if url))


def address(url: str, root: Path) -> str:
    """Return a remote as a real path or as "host/owner/name", with no protocol or credentials."""
    if url.startswith("file://"):
        url = unquote(url.removeprefix("file://"))
    elif ":" in url.split("/")[0] and (hosted := _HOSTED.fullmatch(url)):
        path = hosted["path"].partition("?")[0].strip("/").removesuffix(".git")
        return f"{hosted['host']}/{path}".lower()
    return os.path.realpath(root / url).removesuffix("/.git")


def _ask(root: Path, *arguments: str, stdin: bytes = b"") -> str:
    """Return what git prints, or nothing if it cannot say, as before the first commit."""
    try:
        return os.fsdecode(run_git(root, *arguments, stdin=stdin, settings=NO_FETCHING))
    except StorageError:
        return ""
