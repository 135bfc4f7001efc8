"""Makes requests of GitHub through the person's own `gh`, which holds their login."""

import json
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from drafthouse_tui.agents.process import environment_with
from drafthouse_tui.errors import DraftHouseError, InputError
from drafthouse_tui.files.pull_request import Address
from drafthouse_tui.text import one_line

_TIME_LIMIT_SECONDS = 120
_NOT_LOGGED_IN = 4
_LONGEST_REASON = 400
# The person's settings for reading gh on a terminal would spoil its JSON and its errors.
_PLAIN_OUTPUT = {
    "GH_PROMPT_DISABLED": "1",
    "GH_NO_UPDATE_NOTIFIER": "1",
    "GH_FORCE_TTY": None,
    "CLICOLOR_FORCE": None,
    "GH_DEBUG": None,
    "DEBUG": None,
}


class GitHubError(DraftHouseError):
    """Reports that gh or GitHub failed. A request that writes may still have been carried out."""

    def __init__(self, reason: str) -> None:
        self.reason = reason
        self.way_out = _way_out(reason)
        super().__init__(f"A request to GitHub failed: {reason} {self.way_out}")

    @property
    def is_not_found(self) -> bool:
        """Tell whether GitHub has no such thing, or none that this login may see."""
        return "HTTP 404" in self.reason or "Could not resolve to a" in self.reason


def run_gh(*arguments: str, body: object = None) -> Any:
    """Run gh, with `body` as JSON on its stdin, and return the JSON that it prints."""
    try:
        finished = subprocess.run(
            ["gh", *arguments],
            input=b"" if body is None else json.dumps(body).encode(),
            capture_output=True,
            env=environment_with(_PLAIN_OUTPUT),
            timeout=_TIME_LIMIT_SECONDS,
            check=False,
        )
    except OSError as error:
        raise InputError(
            f"Pull requests need the GitHub CLI, and 'gh' cannot be run: {error.strerror}. "
            "Install it, and run 'gh auth login'."
        ) from None
    except subprocess.TimeoutExpired:
        raise GitHubError(f"gh gave no answer in {_TIME_LIMIT_SECONDS} seconds.") from None
    if finished.returncode == _NOT_LOGGED_IN:
        raise InputError("gh is not logged in. Run 'gh auth login', or set GH_TOKEN.")
    if finished.returncode != 0:
        raise GitHubError(_reason(finished))
    with expecting_githubs_form():
        return json.loads(finished.stdout)


def rest(address: Address, path: str, body: object = None) -> Any:
    """Get something from a pull request's repository or, with a `body`, post that."""
    return run_gh(*_api(address, path), *(() if body is None else ("--input", "-")), body=body)


def rest_list(address: Address, path: str) -> list[Any]:
    """Return every page of a list from a pull request's repository."""
    page_size = 100
    items: list[Any] = []
    page_number = 1
    # Older versions of gh do not join the pages of --paginate into one JSON value.
    while True:
        page = rest(address, f"{path}?per_page={page_size}&page={page_number}")
        items += page
        if len(page) < page_size:
            return items
        page_number += 1


def graphql(address: Address, query: str, **variables: object) -> Any:
    """Run a query or a mutation on a pull request's host, and return its data."""
    body = {"query": query, "variables": variables}
    return run_gh("api", "--hostname", address.host, "graphql", "--input", "-", body=body)["data"]


@contextmanager
def expecting_githubs_form() -> Iterator[None]:
    """Turn an answer of the wrong shape, as from a proxy or another forge, into a plain error."""
    try:
        yield
    except (KeyError, TypeError, ValueError):
        raise GitHubError("Its answer is not in the form that GitHub's API has.") from None


def _api(address: Address, path: str) -> tuple[str, ...]:
    return ("api", "--hostname", address.host, f"repos/{address.owner}/{address.repository}/{path}")


def _reason(finished: subprocess.CompletedProcess[bytes]) -> str:
    """Return why gh failed. For a refused request, the details are in the JSON on its stdout."""
    reason = finished.stderr.decode(errors="replace").strip().removeprefix("gh: ")
    try:
        details = json.loads(finished.stdout)["errors"]
        messages = [each if isinstance(each, str) else each["message"] for each in details]
    except (KeyError, TypeError, ValueError):
        messages = []
    for message in messages:
        if message not in reason:
            reason += f" {message}"
    reason = reason or f"gh exited with code {finished.returncode}"
    return one_line(reason, _LONGEST_REASON).rstrip(".") + "."


def _way_out(reason: str) -> str:
    if "rate limit" in reason.lower():
        return "Wait a few minutes, and try again."
    if "HTTP 401" in reason:
        return "Run 'gh auth login', or set GH_TOKEN."
    if "HTTP 403" in reason or "not accessible" in reason:
        return "Check that gh's token may read the repository and write to its pull requests."
    return "Check your connection and 'gh auth status', and try again."
