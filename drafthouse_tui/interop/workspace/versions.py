"""Finds the commit of the spec's own repository that ends each of the other tool's rounds."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

from drafthouse_tui.git.project import ProjectCommit
from drafthouse_tui.interop.workspace.turns import ForeignTurn

_ROUND_SUBJECT = re.compile(r"docs: spec revised\W+review round (\d{1,3})\b")
_CITED_COMMIT = re.compile(r"commit: *([0-9a-f]{6,64})\b")
# The name of a workspace ends with the local time at which its review began.
_TIME_FORMAT = "%Y%m%d-%H%M%S"
_TIME_LENGTH = len("20200101-000000")


def round_commits(
    commits: Sequence[ProjectCommit], turns: Sequence[ForeignTurn], folder_name: str
) -> dict[int, str]:
    """Return the hash of the commit that ends each round. Round 0 is where the review began.

    `turns` are the implementer's. The result is empty, or cut short, where the commits are gone:
    nothing is guessed.
    """
    began = _start_time(folder_name)
    if began is None or not turns:
        return {}
    line = _line_of_work(commits, turns[0], began)
    if not line:
        return {}
    found = {0: line[0].sha}
    end = 0
    for turn in sorted(turns, key=lambda turn: turn.round):
        cited = _cited(turn, line)
        # Other reviews of the same spec have commits with the same subjects, so only the very
        # next can be ours.
        marker = _next_round_commit(line, start=max([end + 1, *cited]))
        if marker is not None and _round_of(line[marker]) == turn.round:
            end = marker
        elif any(index > 0 for index in cited):
            end = max(end, *cited)
        else:
            break
        found[turn.round] = line[end].sha
    return found


def _line_of_work(
    commits: Sequence[ProjectCommit], first_turn: ForeignTurn, began: float
) -> list[ProjectCommit]:
    """Return the commit that the review began on, its first round's, and all that build on that.

    Other branches prove nothing, and nor does a cited commit that is older than the review.
    """
    since = [commit for commit in commits if commit.time > began]
    of_first_round = [since[index] for index in _cited(first_turn, since)]
    if not of_first_round:
        of_first_round = [commit for commit in since if _round_of(commit) == 1]
    if not of_first_round:
        return []
    first = of_first_round[0]
    by_sha = {commit.sha: commit for commit in commits}
    start = first
    while start.time > began:
        if not start.parents or start.parents[0] not in by_sha:
            return []
        start = by_sha[start.parents[0]]
    line = {first.sha: first}
    for commit in since:
        if any(parent in line for parent in commit.parents):
            line[commit.sha] = commit
    return [start, *line.values()]


def _next_round_commit(commits: Sequence[ProjectCommit], start: int) -> int | None:
    """Return the index of the first commit from `start` on that ends any round."""
    for index in range(start, len(commits)):
        if _round_of(commits[index]) is not None:
            return index
    return None


def _round_of(commit: ProjectCommit) -> int | None:
    """Return the round that a commit's subject says it ends, if it says so."""
    match = _ROUND_SUBJECT.match(commit.subject)
    return int(match[1]) if match else None


def _cited(turn: ForeignTurn, commits: Sequence[ProjectCommit]) -> list[int]:
    """Return the index of each commit that the turn gives as evidence."""
    claims = " ".join(claim for answer in turn.answers for claim in answer.evidence)
    prefixes = tuple(_CITED_COMMIT.findall(claims))
    return [index for index, commit in enumerate(commits) if commit.sha.startswith(prefixes)]


def _start_time(folder_name: str) -> float | None:
    with suppress(ValueError, OverflowError):
        return datetime.strptime(folder_name[-_TIME_LENGTH:], _TIME_FORMAT).timestamp()
    return None
