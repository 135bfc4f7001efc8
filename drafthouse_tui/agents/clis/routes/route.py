"""Defines a route, and holds the steps that finding one has in common for every CLI."""

import os
import shlex
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from drafthouse_tui.agents.addresses import host_of, is_server_url, through_proxy
from drafthouse_tui.agents.process import environment_with
from drafthouse_tui.errors import InputError

Json = dict[str, Any]
Variables = Mapping[str, str | None]
"""Changes to the environment. None removes a variable."""

_ANSWER_SECONDS = 20


@dataclass(frozen=True)
class Payer:
    """Says who pays for a CLI's calls, and which keys it must be given for that."""

    words: str
    """Finishes "paid by ..."."""
    keys: Mapping[str, str] = field(default_factory=dict, repr=False)
    is_login: bool = False
    """Whether logging in again may mend a refusal."""


@dataclass(frozen=True)
class Place:
    """Says where a CLI sends its requests."""

    name: str
    """The vendor's or the cloud's name, or the host of the server that stands in for it."""
    url: str
    proxy: str | None = field(default=None, repr=False)

    @property
    def words(self) -> str:
        """Return the words that finish "The spec goes to ..."."""
        return through_proxy(self.name, self.proxy)

    def beside(self, other: "Place") -> str:
        """Return words that tell it from another place, which may be on the same host."""
        return f"another address at {self.name}" if self.words == other.words else self.words


@dataclass(frozen=True)
class Route:
    """Holds what the person is told of a CLI's calls, and what makes the CLI keep to that."""

    destination: str
    payer: Payer
    variables: Variables = field(default_factory=dict, repr=False)
    """They may hold secrets, so they never go on a command line."""
    settings: Json = field(default_factory=dict, repr=False)
    """What the run must be given, in the CLI's own form for settings."""


def is_within(url: str, domains: Sequence[str]) -> bool:
    """Return whether a URL is a secure one, in one of these domains."""
    host = "." + host_of(url).lower().removesuffix(":443")
    return url.startswith("https://") and any(host.endswith(f".{domain}") for domain in domains)


def is_same_address(url: str, other: str) -> bool:
    """Return whether two URLs are one address. A gateway may tell its accounts apart by path."""
    return url.rstrip("/").lower() == other.rstrip("/").lower()


def require_url(url: str, setting: str) -> None:
    """Raise `InputError` unless this is a server's address. `setting` says where it was found."""
    if not is_server_url(url):
        raise InputError(
            f"{setting} must be a URL that starts with https:// or http://. Mend it, or remove it."
        )


def login_would_leak(login: str, url: str, setting: str, way_out: str) -> InputError:
    """Return the error for an address that has no credential of its own, but would get a login."""
    return InputError(
        f"{setting} sends the spec to {host_of(url)}, which has no key of its own, so it would be "
        f"sent {login}. {way_out}"
    )


def project_would_be_bypassed(source: str, theirs: str, ours: str, own_file: str) -> InputError:
    """Return the error for a project that chooses a route, since its settings are never loaded."""
    return InputError(
        f"This project chooses {theirs}, in {source}. A project's settings are not loaded for a "
        f"review, which would use {ours} instead. To take the project's route, copy it to "
        f"{own_file}. To take your own, run drafthouse from a folder outside the project."
    )


def located(program: str) -> str:
    """Return a CLI's path by the shell's PATH, since its own settings may give it another PATH."""
    found = shutil.which(program)
    return str(Path(found).absolute()) if found else program


def ask(command: Sequence[str], variables: Variables) -> subprocess.CompletedProcess[str]:
    """Put a quick question to a CLI, away from any project's settings."""
    try:
        return subprocess.run(
            [located(command[0]), *command[1:]],
            cwd=os.sep,
            env=environment_with(variables),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_ANSWER_SECONDS,
            check=False,
        )
    except (OSError, ValueError, subprocess.TimeoutExpired) as error:
        raise InputError(
            f"'{shlex.join(command)}' gave no answer, so it is not known who would pay. "
            f"Check that {command[0]} works by itself."
        ) from error
