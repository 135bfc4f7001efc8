"""Writes and reads the `Key: value` lines that end the message of each of a review's commits."""

from dataclasses import dataclass

from drafthouse_tui.debate.vocabulary import Role
from drafthouse_tui.git.repository import Commit
from drafthouse_tui.store.history import StepKind
from drafthouse_tui.text import one_line

LAST_SEQ_TRAILER = "Last-Seq"


@dataclass(frozen=True)
class Trailers:
    """Holds what a commit's message says about the step that it records."""

    kind: StepKind
    round: int
    role: Role
    actor: str
    last_seq: int
    """The number of the last event in the commit."""

    @classmethod
    def of(cls, commit: Commit) -> "Trailers | None":
        """Read a commit's trailers. Return None if DraftHouse did not make the commit."""
        try:
            return cls(
                kind=StepKind(commit.trailers["Step"]),
                round=int(commit.trailers["Round"]),
                role=Role(commit.trailers["Role"]),
                actor=commit.trailers["Actor"],
                last_seq=int(commit.trailers[LAST_SEQ_TRAILER]),
            )
        except (KeyError, ValueError):
            return None

    def dump(self) -> dict[str, str]:
        """Return the trailers as they are written, and in that order."""
        return {
            "Round": str(self.round),
            "Role": self.role.value,
            "Actor": one_line(self.actor),
            "Step": self.kind.value,
            LAST_SEQ_TRAILER: str(self.last_seq),
        }
