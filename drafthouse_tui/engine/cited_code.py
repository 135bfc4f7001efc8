"""Reads the code that agents cite: to check a citation, and later to show it. Everything blocks."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from drafthouse_tui.agents.base import AgentSpec
from drafthouse_tui.agents.secrets import Redactor
from drafthouse_tui.agents.tools.source import Source
from drafthouse_tui.checks.citations import NO_CODE, CitationChecker
from drafthouse_tui.config.manifest import Setup
from drafthouse_tui.debate.citations import Citation, digest_of
from drafthouse_tui.errors import InputError
from drafthouse_tui.protocol.prompts import TurnInput
from drafthouse_tui.store.source import ReviewSource
from drafthouse_tui.views.citations import Cited

# Looking for lines that have moved hashes each line of the file once for each line cited.
_MOST_LINES_HASHED = 2_000_000


class Fate(Enum):
    """Says what has become of cited lines since they were checked."""

    SAME = auto()
    MOVED = auto()
    CHANGED = auto()
    FILE_GONE = auto()
    NEVER_FOUND = auto()


@dataclass(frozen=True)
class CitedFile:
    """Holds a cited file as it is now."""

    fate: Fate
    lines: Sequence[str] = ()
    """They have no keys in them."""
    cited: range = range(0)
    """The numbers of the lines to point at."""


def citation_checker(setup: Setup, agent: AgentSpec, turn_input: TurnInput) -> CitationChecker:
    """Return what checks this agent's citations, against the very files that its tools offer."""
    folder = setup.source_for(agent)
    if folder is None:
        return NO_CODE
    spec_name = turn_input.state.settings.spec_name
    documents = [file.name or spec_name for file in turn_input.document.files]
    context = [name for name, _ in turn_input.context]
    return CitationChecker(Source(Path(folder)), documents, turn_input.document.text, context)


def read_cited_file(review: ReviewSource, cited: Cited) -> CitedFile:
    """Return the file of a citation, if it is still one that the agent's tools would offer."""
    if review.manifest is None or review.is_foreign:
        raise InputError(
            "This review comes from elsewhere, so the code that it names is not opened."
        )
    setup = review.manifest.setup
    event = cited.entry.event
    citation = cited.citation
    # A resume may have given the seat to an agent that reads no code.
    folder = setup.source_for(setup.agent_for(event.role, event.seat)) or setup.source
    lines = Source(Path(folder)).lines(citation.file) if folder else None
    if lines is None:
        return CitedFile(Fate.FILE_GONE if citation.is_found else Fate.NEVER_FOUND)
    fate, first = _fate_of(citation, lines)
    redactor = Redactor(*setup.key_variables)
    length = citation.last_line - citation.line + 1
    return CitedFile(fate, [redactor.clean(line) for line in lines], range(first, first + length))


def _fate_of(citation: Citation, lines: Sequence[str]) -> tuple[Fate, int]:
    """Return what has become of the cited lines, and the number of the first of them now."""
    if not citation.is_found:
        return Fate.NEVER_FOUND, citation.line
    length = citation.last_line - citation.line + 1

    def starts_at(number: int) -> bool:
        return digest_of(lines[number - 1 : number - 1 + length]) == citation.digest

    if citation.last_line <= len(lines) and starts_at(citation.line):
        return Fate.SAME, citation.line
    if length * len(lines) <= _MOST_LINES_HASHED:
        starts = [number for number in range(1, len(lines) - length + 2) if starts_at(number)]
        # Of several places that read alike, none is known to be the one.
        if len(starts) == 1:
            return Fate.MOVED, starts[0]
    return Fate.CHANGED, citation.line
