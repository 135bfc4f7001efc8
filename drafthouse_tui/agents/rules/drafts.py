"""Finds which of an author's changes bear on a check."""

from functools import cached_property

from drafthouse_tui.agents.rules.design import DesignProse
from drafthouse_tui.agents.rules.findings import Check, Finding
from drafthouse_tui.agents.rules.listing import location_of, row
from drafthouse_tui.spec.document import Document
from drafthouse_tui.spec.evidence import sections_changed


class NewDraft:
    """Compares a draft with the design as the reviewer last saw it."""

    def __init__(self, earlier: DesignProse, document: Document) -> None:
        self._earlier = earlier
        self._document = document
        self._found_before: dict[Check, list[Finding]] = {}

    def found_before(self, check: Check) -> list[Finding]:
        """Return what a check found in the earlier text."""
        if check not in self._found_before:
            self._found_before[check] = check.findings_in(self._earlier)
        return self._found_before[check]

    def evidence(self, check: Check, remaining: list[Finding]) -> list[str]:
        """Return the changed sections from which a finding has gone, or with none all that changed.

        An ID or a heading that was missing is added far from where it is cited.
        """
        before = self._earlier.document
        rows_left = {row(finding, self._document) for finding in remaining}
        gone = [each for each in self.found_before(check) if row(each, before) not in rows_left]
        mended = {location_of(finding, before) for finding in gone}
        return [location for location in self._changed if location in mended] or self._changed

    @cached_property
    def _changed(self) -> list[str]:
        return sections_changed(self._earlier.document, self._document)
