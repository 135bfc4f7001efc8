"""Works out what an implementer's fixes come to in the author's text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.state import Point
from drafthouse_tui.forge.authors_text import AuthorsText
from drafthouse_tui.forge.markers import digest
from drafthouse_tui.forge.suggestions import Suggestion, as_diffs, suggestions_between
from drafthouse_tui.spec.editing.edits import replayed
from drafthouse_tui.spec.evidence import EvidenceVerdict, check_evidence
from drafthouse_tui.spec.joined import parted
from drafthouse_tui.spec.merging.carrying import carry_change
from drafthouse_tui.store.fixes import text_before
from drafthouse_tui.store.source import StoredReview

_LONGEST_CHANGE = 15_000
_CANNOT_BE_MADE = "Its fix is not offered, since it builds on words that the author lacks."

Known = dict[object, "Offer | None"]
"""Keeps offers from one look at a review to the next, since each takes a merge for every fix."""


@dataclass(frozen=True)
class Offer:
    """Holds fixes that the author's text lacks, as suggestions or with why there are none."""

    fixes: tuple[ev.FixAttempt, ...] = ()
    suggestions: tuple[Suggestion, ...] = ()
    why_none: str = ""

    @property
    def name(self) -> str:
        """Return what tells these suggestions from others, wherever their lines have moved to."""
        changes = [(suggestion.old, suggestion.new) for suggestion in self.suggestions]
        return digest(changes) if changes else ""

    def overlaps(self, other: "Offer") -> bool:
        """Say whether the two have a line in common, so that only one could be applied."""
        return any(
            ours.path == theirs.path and ours.lines.shared_with(theirs.lines)
            for ours in self.suggestions
            for theirs in other.suggestions
        )


class Offers:
    """Makes the offers of one state of a review, for one text of the author's."""

    def __init__(self, authors: AuthorsText, source: StoredReview, known: Known) -> None:
        self._authors = authors
        self._source = source
        self._known = known
        state = source.state
        self._fixes = state.kept_fixes
        if source.manifest.original.pull_request and state.drafts:
            # A pull request's draft replaces the working copy, with the fixes that were in it.
            self._fixes = tuple(fix for fix in self._fixes if fix.seq > state.drafts[-1].seq)

    def for_point(self, point: Point) -> Offer | None:
        """Return what would put a point right, unless it has no fix or the author has that."""
        if not _stands(point):
            return None
        point_ids = {point.id, *(point.last_fix.relies_on if point.last_fix else ())}
        fixes = [fix for fix in self._fixes if fix.id in point_ids]
        return self._remembered(fixes) if fixes else None

    def together(self, offers: Iterable[Offer]) -> Offer | None:
        """Return one offer that has the fixes of all of these."""
        seqs = {fix.seq for offer in offers for fix in offer.fixes}
        return self._remembered([fix for fix in self._fixes if fix.seq in seqs])

    def _remembered(self, fixes: list[ev.FixAttempt]) -> Offer | None:
        key = (self._authors, len(self._source.state.changes), *(fix.seq for fix in fixes))
        if key not in self._known:
            self._known[key] = None if self._author_has(fixes) else self._offer_of(fixes)
        return self._known[key]

    def _author_has(self, fixes: list[ev.FixAttempt]) -> bool:
        """Say whether the sections that the fixes cite read the same for the author as here."""
        document = self._source.document(self._authors.text)
        working_copy = self._source.document_at(self._source.steps[-1])
        locations = {claim.location for fix in fixes for claim in fix.evidence}
        verdicts = {check_evidence(document, working_copy, location) for location in locations}
        return verdicts == {EvidenceVerdict.UNCHANGED}

    def _offer_of(self, fixes: list[ev.FixAttempt]) -> Offer | None:
        # A fix that rewrites words which another brought in can only be offered with that one.
        sections = {edit.section for fix in fixes for edit in fix.edits}
        earlier = [
            fix
            for fix in self._fixes
            if fix.seq < fixes[-1].seq
            and fix not in fixes
            and any(edit.section in sections for edit in fix.edits)
        ]
        for needed in ([], *([fix] for fix in earlier), earlier):
            in_order = sorted([*needed, *fixes], key=lambda fix: fix.seq)
            text = self._text_with(in_order)
            if text == self._authors.text:
                return None
            if text is not None:
                return _as_offer(in_order, text, self._authors)
        return Offer(why_none=_CANNOT_BE_MADE)

    def _text_with(self, fixes: Sequence[ev.FixAttempt]) -> str | None:
        """Return the author's text with these fixes and no others, or None if they conflict."""
        text = self._authors.text
        for fix in fixes:
            before = text_before(self._source, fix)
            merged = carry_change(before, replayed(before, fix.edits), text)
            if merged.conflicts:
                return None
            text = merged.favouring_ours
        return text


def _stands(point: Point) -> bool:
    """Say whether a point is still to be put right by the implementer's fixes."""
    is_closed_without_them = point.status.finished and not point.has_confirmed_fix
    is_withdrawn = point.ruling is not None and not point.ruled_fix
    return not (is_closed_without_them or is_withdrawn or isinstance(point.last_fix, ev.Revised))


def _as_offer(fixes: list[ev.FixAttempt], fixed_text: str, authors: AuthorsText) -> Offer:
    new_texts = parted(fixed_text)
    suggestions = []
    for name, old_text in parted(authors.text).items():
        if old_text != new_texts[name]:
            path = authors.path_of(name)
            suggestions += suggestions_between(
                path, _lines_of(old_text), _lines_of(new_texts[name])
            )
    if sum(map(len, as_diffs(suggestions))) > _LONGEST_CHANGE:
        return Offer(why_none="Its fix is not offered, since it is too long for a comment.")
    return Offer(tuple(fixes), tuple(suggestions))


def _lines_of(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n")
