"""Adapts GitPython so that nothing in the person's git set-up reaches a review, or the reverse.

Importing this is slow, so `commands.connect` does it when git is first needed. Only GitPython's
`Git` class is used: its `Repo` reads `GIT_` variables and the person's config by itself.
"""

import errno
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from subprocess import PIPE
from typing import Any, NamedTuple

_ISOLATION = {
    # HOME covers a git too old for GIT_CONFIG_GLOBAL, and the default ignore and attributes files.
    "HOME": os.devnull,
    "XDG_CONFIG_HOME": os.devnull,
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_ATTR_NOSYSTEM": "1",
    "LC_ALL": "C",
}
_SETTINGS = (
    *("-c", f"core.hooksPath={os.devnull}"),
    *("-c", "core.fsmonitor=false"),
    *("-c", "log.showSignature=false"),
)
# On import, GitPython obeys these three, and runs `git version` with the person's own config and
# variables. Any failure of that would be an ImportError, so it is given no program to run.
_WHILE_IMPORTING = {
    "GIT_PYTHON_GIT_EXECUTABLE": os.devnull,
    "GIT_PYTHON_REFRESH": "quiet",
    "GIT_PYTHON_TRACE": "",
}


@contextmanager
def _variables_set(variables: Mapping[str, str]) -> Iterator[None]:
    """Set environment variables for the length of a block."""
    earlier = {name: os.environ[name] for name in variables if name in os.environ}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name in variables:
            del os.environ[name]
        os.environ.update(earlier)


with _variables_set(_WHILE_IMPORTING):
    from git import GitCommandNotFound, cmd


class Finished(NamedTuple):
    """Holds what a git command left behind."""

    exit_code: int
    """Negative for the signal that ended it."""
    stdout: bytes
    stderr: bytes


class _ObjectStream(cmd.Git.CatFileContentStream):
    """Reads one object from `cat-file`, and leaves the rest of an interrupted read alone."""

    def __del__(self) -> None:
        """Skip GitPython's draining of the pipe, which can hang or fail after a Ctrl-C."""


class IsolatedGit(cmd.Git):
    """Runs git on one repository, with none of the person's config, hooks or `GIT_` variables.

    An instance that reads objects keeps a process, and must be used by one thread at a time.
    """

    GIT_PYTHON_GIT_EXECUTABLE = "git"
    GIT_PYTHON_TRACE = False
    CatFileContentStream = _ObjectStream

    def __init__(self, folder: Path) -> None:
        # The folder goes to git as -C, because GitPython would expand a $ or a ~ in its name.
        super().__init__()
        self._folder = folder

    def run(self, arguments: list[str], stdin: bytes) -> Finished:
        """Run one command to its end. Raise OSError if git cannot be started."""
        # GitPython ends the process when `started` is dropped, and cannot feed it bytes itself.
        started = self.execute(["git", *arguments], istream=PIPE, as_process=True)
        with started.proc as process:
            try:
                stdout, stderr = process.communicate(stdin)
            except BaseException:
                process.terminate()
                process.wait()
                raise
        return Finished(process.returncode, stdout, stderr)

    def execute(self, command: Any, *arguments: Any, **options: Any) -> Any:
        """Start a command in isolation. Every process that GitPython starts comes through here."""
        environment = {
            **_ISOLATION,
            "GIT_DIR": str(self._folder / ".git"),
            "GIT_WORK_TREE": str(self._folder),
        }
        program, *git_arguments = command
        prefix = _prefix_to_unset_git_variables(keep=environment)
        isolated = [*prefix, program, "-C", str(self._folder), *_SETTINGS, *git_arguments]
        options["env"] = environment
        # In a session of its own, so that Ctrl-C at the terminal cannot cut a commit short.
        options["start_new_session"] = True
        try:
            return super().execute(isolated, *arguments, **options)
        except GitCommandNotFound as error:
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT)) from error


def _prefix_to_unset_git_variables(keep: dict[str, str]) -> list[str]:
    """Return an `env -u` prefix, if one is needed. GitPython can add variables, but drop none."""
    flags = []
    for name in os.environ:
        if name.startswith("GIT_") and name not in keep:
            flags += ["-u", name]
    return ["/usr/bin/env", *flags] if flags else []
