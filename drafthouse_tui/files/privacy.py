"""Says which files are not to be sent unless they are named: likely secrets, and ignored files.

Git runs here with the person's own config, since that is where their global excludes are set.
"""

import os
import subprocess
from collections.abc import Collection
from fnmatch import fnmatch
from pathlib import Path, PurePath

from drafthouse_tui.errors import InputError
from drafthouse_tui.text import one_line

_SECRET_FILES = (
    ".env*",
    "*.env",
    "*.pem",
    "*.key",
    "*.p12",
    "*.pfx",
    "*.tfstate",
    "*.tfvars",
    "id_rsa*",
    "id_dsa*",
    "id_ecdsa*",
    "id_ed25519*",
    "credentials.json",
    "secrets.json",
    "secrets.toml",
    "secrets.yaml",
    "secrets.yml",
    ".netrc",
    ".npmrc",
    ".pypirc",
)
_SECRET_FOLDERS = {".git", ".ssh", ".aws", ".gnupg"}
_GIT_TIMEOUT_SECONDS = 30
_NONE_IS_IGNORED = 1
"""The exit code of `git check-ignore` when it has nothing to print."""


def may_hold_secrets(path: PurePath) -> bool:
    """Return whether a file's name, or that of a folder in its path, is usual for secrets."""
    if _SECRET_FOLDERS.intersection(path.parts):
        return True
    return any(fnmatch(path.name.lower(), pattern) for pattern in _SECRET_FILES)


def known_to_git(folder: Path) -> list[str]:
    """Return the files under a folder that git does not ignore, or none if git cannot say."""
    try:
        listed = _run_git(folder, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    except (OSError, subprocess.SubprocessError):
        return []
    return _names(listed.stdout)


def ignored_by_git(repository: Path, paths: Collection[Path]) -> set[Path]:
    """Return those of a repository's files and folders that git ignores.

    Raise `InputError` if git cannot say, since a guess could send a private file.
    """
    location = ("--git-dir=.git", "--work-tree=.")
    asked = b"".join(os.fsencode(path) + b"\0" for path in paths)
    try:
        answer = _run_git(repository, *location, "check-ignore", "-z", "--stdin", stdin=asked)
    except (OSError, subprocess.SubprocessError) as error:
        raise _git_cannot_say(repository, str(error)) from None
    reason = answer.stderr.decode(errors="replace")
    if answer.returncode not in (0, _NONE_IS_IGNORED) and "not a git repository" not in reason:
        raise _git_cannot_say(repository, reason)
    return {Path(name) for name in _names(answer.stdout)}


def _git_cannot_say(repository: Path, reason: str) -> InputError:
    return InputError(
        f"git cannot say which files it ignores in {repository} ({one_line(reason)}). "
        "Mend that, or name the files themselves."
    )


def _run_git(
    folder: Path, *arguments: str, stdin: bytes = b""
) -> subprocess.CompletedProcess[bytes]:
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    return subprocess.run(
        # A repository's own config could name a program to run as its file monitor.
        ["git", "-c", "core.fsmonitor=false", *arguments],
        cwd=folder,
        env={**environment, "LC_ALL": "C"},
        input=stdin,
        capture_output=True,
        timeout=_GIT_TIMEOUT_SECONDS,
    )


def _names(output: bytes) -> list[str]:
    return [os.fsdecode(name) for name in output.split(b"\0") if name]
