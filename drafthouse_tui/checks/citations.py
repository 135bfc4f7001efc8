"""Checks the places in the code that an agent cites against the files that it could read.

Only whether the file and the lines exist is checked. A citation that fails closes nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from drafthouse_tui.debate.citations import Citation, CitationVerdict, digest_of
from drafthouse_tui.protocol.parsing.cited_places import CitedPlace, cited_places
from drafthouse_tui.views.citations import failure_words

# Each may mean reading a file, while the review waits.
_MOST_PLACES = 100


class CodeFiles(Protocol):
    """Gives the files that an agent may read, and no others."""

    @property
    def names(self) -> Sequence[str]:
        """Return the path of each within their folder."""

    def lines(self, name: str) -> Sequence[str] | None:
        """Return a file's lines, or None if it is not on offer or cannot be read as text."""


@dataclass(frozen=True)
class CitationChecker:
    """Checks what one agent cites. One that could read no code cites none."""

    code: CodeFiles | None = None
    documents: Sequence[str] = ()
    """The names of the design's documents. A line of one of those is no citation of code."""
    spec: str = ""
    context: Sequence[str] = ()
    """The names of the context files, which it has read whether or not they are among the code."""

    def citations_in(self, text: str) -> tuple[Citation, ...]:
        """Return each place that the text cites, once, with what was found there."""
        if self.code is None:
            return ()
        citations = []
        for place in cited_places(text)[:_MOST_PLACES]:
            if _is_among(place.name, self.documents):
                continue
            files = _files_meant(place, text, self.code.names)
            if files or (place.names_code and not _is_among(place.name, self.context)):
                citations.append(_checked(place, files, self.code))
        return tuple(dict.fromkeys(citations))

    def objection_to(self, citations: Sequence[Citation]) -> str | None:
        """Return what the agent could mend. It may be right to name a file that the spec names."""
        failed = [each for each in citations if not each.is_found]
        own = [each for each in failed if not self._is_named_by_spec(each)]
        if not own:
            return None
        return f"it cites what was not found: {'; '.join(map(failure_words, own))}"

    def _is_named_by_spec(self, citation: Citation) -> bool:
        if citation.verdict is CitationVerdict.NO_FILE:
            return citation.file in self.spec
        return citation.place in self.spec


NO_CODE = CitationChecker()


def _is_among(name: str, others: Sequence[str]) -> bool:
    """Say whether a path means one of these, each of which may start from another folder."""
    return any(_ends_with(name, other) or _ends_with(other, name) for other in others)


def _ends_with(path: str, last_parts: str) -> bool:
    return f"/{path}".endswith(f"/{last_parts}")


def _files_meant(place: CitedPlace, text: str, names: Sequence[str]) -> list[str]:
    """Return the files that a name could stand for. It may be only the last parts of a path."""
    candidates = [name for name in names if name.endswith(place.name)]
    spelt_out = [name for name in candidates if text.endswith(name, 0, place.name_end)]
    if spelt_out:
        return [max(spelt_out, key=len)]
    if place.name in candidates:
        return [place.name]
    # A plain word, as in "timeout:30", is not short for the script bin/timeout.
    if place.name.isalpha() and place.name.islower():
        return []
    files = [name for name in candidates if _ends_with(name, place.name)]
    return [name for name in files if name in text] or files


def _checked(place: CitedPlace, files: Sequence[str], code: CodeFiles) -> Citation:
    file = files[0] if len(files) == 1 else place.name
    lines = code.lines(file)
    digest = ""
    if len(files) > 1:
        verdict = CitationVerdict.AMBIGUOUS
    elif lines is None:
        verdict = CitationVerdict.NO_FILE
    elif place.line < 1 or place.last_line > len(lines):
        verdict = CitationVerdict.NO_LINE
    else:
        verdict = CitationVerdict.FOUND
        digest = digest_of(lines[place.line - 1 : place.last_line])
    return Citation(
        file=file, line=place.line, last_line=place.last_line, verdict=verdict, digest=digest
    )
