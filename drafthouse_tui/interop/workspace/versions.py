"""The spec as it was at the end of each of the other tool's rounds, from the spec's own repository."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

from drafthouse_tui.git.project import ProjectCommit
from drafthouse_tui.interop.workspace.turns import ForeignTurn
from drafthouse_tui.protocol.moves import Answer

_ROUND_COMMIT = re.compile(r"docs: spec revised\W+review round (\d{1,3})\b")


def round_commits(
    commits: Sequence[ProjectCommit], turns: Sequence[ForeignTurn], folder_name: str
) -> dict[int, str]:
    """Round 0 is where it began. Empty, or cut short, where the commits are gone: nothing is guessed."""
    began = _start_time(folder_name)
    if began is None or not turns or not (commits := _line_of_work(commits, turns[0], began)):
        return {}
    cited = {turn.round: _cited(turn, commits) for turn in turns}
    found = {0: commits[0].sha}
    at = 0
    for number in sorted(cited):
        start = max([at + 1, *cited[number]])
        markers = (
            (index, int(m[1]))
            for index in range(start, len(commits))
            if (m := _ROUND_COMMIT.match(commits[index].subject))
        )
        # Other reviews of the same spec have commits with the same subjects, so only the very next can be ours.
        index, of_round = next(markers, (0, 0))
        if of_round != number and not any(cited[number]):
            break
        at = index if of_round == number else max(at, *cited[number])
        found[number] = commits[at].sha
    return found


def _line_of_work(
    commits: Sequence[ProjectCommit], first_turn: ForeignTurn, began: float
) -> list[ProjectCommit]:
    """The commit that the review began on, its first round's, and all that build on that.

    Other branches prove nothing, and nor does a cited commit that is older than the review.
    """
    since = [commit for commit in commits if commit.time > began]
    cited = [since[index] for index in _cited(first_turn, since)]
    ours = cited or [
        commit for commit in since if (m := _ROUND_COMMIT.match(commit.subject)) and int(m[1]) == 1
    ]
    if not ours:
        return []
    by_sha = {commit.sha: commit for commit in commits}
    start = ours[0]
    while start.time > began:
        if not start.parents or start.parents[0] not in by_sha:
            return []
        start = by_sha[start.parents[0]]
    line = {ours[0].sha: ours[0]}
    for commit in since:
        if not line.keys().isdisjoint(commit.parents):
            line[commit.sha] = commit
    return [start, *line.values()]


def _cited(turn: ForeignTurn, commits: Sequence[ProjectCommit]) -> list[int]:
    claims = " ".join(
        claim for move in turn.moves if isinstance(move, Answer) for claim in move.evidence
    )
    prefixes = tuple(re.findall(r"commit: *([0-9a-f]{6,64})\b", claims))
    return [index for index, commit in enumerate(commits) if commit.sha.startswith(prefixes)]


def _start_time(folder_name: str) -> float | None:
    with suppress(ValueError, OverflowError):
        return datetime.strptime(folder_name[-15:], "%Y%m%d-%H%M%S").timestamp()
    return None
