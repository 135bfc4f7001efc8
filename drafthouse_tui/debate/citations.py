"""Describes a place in the code that an agent has cited, and what was there at the time."""

from collections.abc import Sequence
from enum import StrEnum, auto

from drafthouse_tui.models import Frozen
from drafthouse_tui.text import sha256

_DIGEST_LENGTH = 16


class CitationVerdict(StrEnum):
    """Says whether cited lines exist. It says nothing of whether they bear out the claim."""

    FOUND = auto()
    NO_FILE = auto()
    """The agent was offered no such file. One that was kept from it gets this verdict too."""
    NO_LINE = auto()
    AMBIGUOUS = auto()
    """Several files have that name."""


class Citation(Frozen):
    """Holds some lines of a file that an agent cited, as they were checked when it did."""

    file: str
    """The path within the folder of code or, if no one file has it, the name as it was given."""
    line: int
    last_line: int
    verdict: CitationVerdict
    digest: str = ""
    """Tells later whether the lines have changed, with no code kept in the record."""

    @property
    def is_found(self) -> bool:
        """Say whether the file and all of the lines existed."""
        return self.verdict is CitationVerdict.FOUND

    @property
    def place(self) -> str:
        """Return the file and the lines, as in "src/pay.py:12-20"."""
        lines = self.line if self.line == self.last_line else f"{self.line}-{self.last_line}"
        return f"{self.file}:{lines}"


def digest_of(lines: Sequence[str]) -> str:
    """Return the digest by which these lines of code are known again."""
    return sha256("\n".join(lines))[:_DIGEST_LENGTH]
