"""Finds the requirements and criteria that a Kiro spec cites and does not have.

The ID 2.3 is written nowhere in `requirements.md`. It means the third item under "Requirement 2".
"""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from drafthouse_tui.agents.rules.design import DesignProse, base_name
from drafthouse_tui.agents.rules.findings import Finding
from drafthouse_tui.agents.rules.prose import Prose, span_of

REQUIREMENT_HEADING = re.compile(r"(?P<id>Requirement (?P<number>\d{1,3}))(?:$|[:：]| [-–—] )")
BUGFIX_FILE = "bugfix.md"
BUGFIX_CLAUSE = re.compile(r"^(?P<id>\d{1,3}\.\d{1,3})[ \t]", re.MULTILINE)

_REQUIREMENTS_FILE = "requirements.md"
_NUMBER = r"\d{1,3}(?:\.\d{1,3})?"
# Only a list of nothing but numbers. Any word in it may name another spec.
_CITATION = re.compile(
    rf"""
    (?: [_*]Requirements?: | \*\*Validates:[ ]Requirements? ) [ ]
    (?P<numbers> {_NUMBER} (?: [ ]?[,–-][ ]? {_NUMBER} ){{0,200}}+ )
    [_*]{{1,2}} [ \t]* $
    """,
    re.MULTILINE | re.VERBOSE,
)
# The 6 of "2.1-6" is no requirement of its own.
_CITED_NUMBER = re.compile(rf"(\d+\.\d+)[ ]?[–-][ ]?\d++(?!\.)|({_NUMBER})")
_WRITTEN_CRITERION = re.compile(r"(?<![\d.])\d{1,3}\.\d{1,3}(?!\d)")
_WHOLE_NUMBER = re.compile(r"(?<!\d)\d{1,3}(?!\d)")
_ITEM_NUMBER = re.compile(r"^[ \t]*+(\d{1,3})[.)][ \t]", re.MULTILINE)


class _Requirements:
    """Knows the numbers that the requirements of one folder have."""

    def __init__(self) -> None:
        self._criteria: Counter[int] = Counter()
        """How many criteria each requirement has at most, or 0 if they are not numbered."""
        self._in_headings: set[int] = set()
        self._written: set[str] = set()
        self._clause_groups: set[int] = set()

    def add_requirements(self, prose: Prose) -> None:
        """Read a `requirements.md`."""
        document = prose.document
        self._written.update(_WRITTEN_CRITERION.findall(document.text))
        for section in document.sections:
            self._in_headings.update(map(int, _WHOLE_NUMBER.findall(section.heading)))
            if heading := REQUIREMENT_HEADING.match(section.heading):
                items = _ITEM_NUMBER.findall(prose.text, *document.span(section.start, section.end))
                numbers = [int(number) for number in items]
                self._criteria[int(heading["number"])] += max([len(numbers), *numbers])

    def add_bugfix(self, prose: Prose) -> None:
        """Read a `bugfix.md`, which writes its numbers out."""
        self._written.update(_WRITTEN_CRITERION.findall(prose.document.text))
        for clause in BUGFIX_CLAUSE.findall(prose.text):
            self._clause_groups.add(int(clause.partition(".")[0]))

    def lacks(self, cited: str) -> bool:
        """Return whether a number such as 2 or 2.3 surely means nothing."""
        if cited in self._written:
            return False
        whole, _, criterion = cited.partition(".")
        requirement = int(whole)
        if requirement in self._criteria:
            return bool(criterion) and 0 < self._criteria[requirement] < int(criterion)
        if requirement in self._clause_groups:
            return bool(criterion)
        return bool(self._criteria) and requirement not in self._in_headings


def undefined_ids(design: DesignProse) -> Iterator[Finding]:
    """Yield each `_Requirements:` line that cites a number which its folder does not have."""
    by_folder: dict[str, _Requirements] = defaultdict(_Requirements)
    for file, prose in design.prose.items():
        folder = posixpath.dirname(file.name)
        if base_name(file.name) == _REQUIREMENTS_FILE:
            by_folder[folder].add_requirements(prose)
        elif base_name(file.name) == BUGFIX_FILE:
            by_folder[folder].add_bugfix(prose)
    for file, prose in design.prose.items():
        requirements = by_folder[posixpath.dirname(file.name)]
        for citation in _CITATION.finditer(prose.text):
            cited = map("".join, _CITED_NUMBER.findall(citation["numbers"]))
            if missing := list(filter(requirements.lacks, cited)):
                problem = f"there is no requirement {' or '.join(missing)}"
                finding = Finding(span_of(citation), problem, slot=span_of(citation, "numbers"))
                yield finding.moved(file.offset)
