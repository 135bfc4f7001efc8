"""Says which files are not to be sent unless they are named: likely secrets, and ignored files.

Git runs here with the person's own config, since that is where their global excludes are set.
"""

import os
import subprocess
from collections.abc import Collection, Iterator
from fnmatch import fnmatch
from pathlib import Path, PurePath

from drafthouse_tui.errors import InputError
from drafthouse_tui.files.repositories import repository_around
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


def unignored_files(folder: Path) -> Iterator[PurePath]:
    """Yield the path within a folder of each file that git does not ignore.

    Each repository inside it, such as a submodule, has its own say. Where git has none, hidden
    files are left out. Where git cannot say, nothing is yielded, since a guess could send a
    private file.
    """
    repository = repository_around(folder)
    names = _known_to_git(repository, folder) if repository else None
    if names is None:
        yield from _walked(folder)
        return
    for name in names:
        if _is_repository(folder / name):
            yield from (name / inner for inner in unignored_files(folder / name))
        else:
            yield name


def _known_to_git(repository: Path, folder: Path) -> list[PurePath] | None:
    """Return what git lists under a folder, or None if the folder is nothing to git."""
    # Left to find the repository itself, git refuses one that has another owner, as in a container.
    location = (f"--git-dir={repository / '.git'}", f"--work-tree={repository}")
    everything = ("--cached", "--others", "--exclude-standard")
    try:
        listed = _run_git(folder, *location, "ls-files", "-z", *everything)
    except (OSError, subprocess.SubprocessError):
        return []
    if listed.returncode != 0:
        return None if b"not a git repository" in listed.stderr else []
    names = [PurePath(name) for name in _names(listed.stdout)]
    # A folder that git ignores whole is here only because the person has named it.
    return names if names or _is_repository(folder) else None


def _walked(folder: Path) -> Iterator[PurePath]:
    for parent, subfolders, files in os.walk(folder):
        place = Path(parent).relative_to(folder)
        visible = [name for name in sorted(subfolders) if not name.startswith(".")]
        repositories = [name for name in visible if _is_repository(Path(parent, name))]
        # `os.walk` enters only the folders that are left in this list.
        subfolders[:] = [name for name in visible if name not in repositories]
        yield from (place / name for name in files if not name.startswith("."))
        for name in repositories:
            yield from (place / name / inner for inner in unignored_files(Path(parent, name)))


def _is_repository(folder: Path) -> bool:
    return os.path.lexists(folder / ".git") and not folder.is_symlink()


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
