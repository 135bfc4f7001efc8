"""The spec as it was at the end of each of the other tool's rounds, from the spec's own repository."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

from drafthouse_tui.interop.workspace.turns import ForeignTurn
from drafthouse_tui.protocol.moves import Answer
from drafthouse_tui.store.project import ProjectCommit

_ROUND_COMMIT = re.compile(r"docs: spec revised\W+review round (\d{1,3})\b")


def round_commits(commits: Sequence[ProjectCommit], turns: Sequence[ForeignTurn], folder_name: str) -> dict[int, str]:
    """Round 0 is where it began. Empty, or cut short, where the commits are gone: nothing is guessed."""
    cited = {turn.round: _cited(turn, commits) for turn in turns}
    first = min(cited.get(1, []), default=None)
    if (began := _start_time(folder_name)) is not None:
        later = next((index for index, commit in enumerate(commits) if commit.time > began), len(commits))
        first = later if first is None else min(first, later or first)
    if not first:
        return {}
    found, at = {0: commits[first - 1].sha}, first - 1
    for number in sorted(cited):
        start = max([at + 1, *cited[number]])
        markers = (
            (index, int(m[1]))
            for index in range(start, len(commits))
            if (m := _ROUND_COMMIT.match(commits[index].subject))
        )
        # Other reviews of the same spec have commits with the same subjects, so only the very next can be ours.
        index, of_round = next(markers, (0, 0))
        if of_round != number and not cited[number]:
            break
        at = index if of_round == number else start
        found[number] = commits[at].sha
    return found


def _cited(turn: ForeignTurn, commits: Sequence[ProjectCommit]) -> list[int]:
    claims = " ".join(claim for move in turn.moves if isinstance(move, Answer) for claim in move.evidence)
    prefixes = tuple(re.findall(r"commit: *([0-9a-f]{6,64})\b", claims))
    return [index for index, commit in enumerate(commits) if commit.sha.startswith(prefixes)]


def _start_time(folder_name: str) -> float | None:
    with suppress(ValueError, OverflowError):
        return datetime.strptime(folder_name[-15:], "%Y%m%d-%H%M%S").timestamp()
    return None
