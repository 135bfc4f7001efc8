"""Works out what an implementer's fixes come to in the author's text, a point at a time."""

from dataclasses import dataclass

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.state import Point
from drafthouse_tui.forge.authors_text import AuthorsText
from drafthouse_tui.forge.suggestions import Suggestion, as_diffs, suggestions_between
from drafthouse_tui.spec.editing.edits import replayed
from drafthouse_tui.spec.evidence import EvidenceVerdict, check_evidence
from drafthouse_tui.spec.joined import parted
from drafthouse_tui.spec.merging.carrying import carry_change
from drafthouse_tui.store.fixes import text_before
from drafthouse_tui.store.source import StoredReview

_LONGEST_CHANGE = 15_000


@dataclass(frozen=True)
class Offer:
    """Holds a point's fix that the author's text lacks, or why it cannot be suggested."""

    suggestions: tuple[Suggestion, ...] = ()
    why_none: str = ""
    goes_with: tuple[str, ...] = ()
    """The points in whose suggestions the fix is."""


class Offers:
    """Works out offers, and keeps the last ones. Each takes a merge for every fix."""

    def __init__(self) -> None:
        self._basis: object = None
        self._own_offers: dict[str, Offer] = {}

    def to(self, authors: AuthorsText, source: StoredReview) -> dict[str, Offer]:
        """Return an offer for each point whose fix is in the working copy and not the author's."""
        fixes = _standing_fixes(source)
        basis = (authors, len(source.state.changes), fixes)
        if basis != self._basis:
            self._own_offers = _offers_of(_lacking(fixes, authors, source), authors, source)
            self._basis = basis
        offers = dict(self._own_offers)
        for point in source.state.points.values():
            relied_on = point.last_fix.relies_on if point.last_fix and _stands(point) else ()
            if lacking := [other for other in relied_on if other in offers]:
                offers.setdefault(point.id, _going_with(lacking))
        return offers


def _offers_of(
    fixes: list[ev.FixAttempt], authors: AuthorsText, source: StoredReview
) -> dict[str, Offer]:
    offers = {}
    fixed_texts: dict[str, str] = {}
    for fix in fixes:
        before = text_before(source, fix)
        after = replayed(before, fix.edits)
        # A fix that rewrites words which another brought in can only be offered with that one.
        for point_id in dict.fromkeys([fix.id, *fixed_texts]):
            merged = carry_change(before, after, fixed_texts.get(point_id, authors.text))
            if not merged.conflicts:
                fixed_texts[point_id] = merged.favouring_ours
                if point_id != fix.id:
                    offers[fix.id] = _going_with([point_id])
                break
        else:
            why_none = "Its fix is not offered, since it builds on words that the author lacks."
            offers[fix.id] = Offer(why_none=why_none)
    for point_id, text in fixed_texts.items():
        if point_id not in offers and text != authors.text:
            offers[point_id] = _offer_of(text, authors)
    return offers


def _standing_fixes(source: StoredReview) -> list[ev.FixAttempt]:
    state = source.state
    fixes = [fix for fix in state.kept_fixes if _stands(state.points[fix.id])]
    if source.manifest.original.pull_request and state.drafts:
        # A pull request's draft replaces the working copy, with the fixes that were in it.
        return [fix for fix in fixes if fix.seq > state.drafts[-1].seq]
    return fixes


def _lacking(
    fixes: list[ev.FixAttempt], authors: AuthorsText, source: StoredReview
) -> list[ev.FixAttempt]:
    """Leave out each fix whose sections the author has just as the working copy does."""
    document = source.document(authors.text)
    working_copy = source.document_at(source.steps[-1])

    def is_lacking(fix: ev.FixAttempt) -> bool:
        verdicts = {check_evidence(document, working_copy, each.location) for each in fix.evidence}
        return verdicts != {EvidenceVerdict.UNCHANGED}

    return list(filter(is_lacking, fixes))


def _stands(point: Point) -> bool:
    """Say whether a point is still to be put right by the implementer's fixes."""
    is_closed_without_them = point.status.finished and not point.has_confirmed_fix
    is_withdrawn = point.ruling is not None and not point.ruled_fix
    return not (is_closed_without_them or is_withdrawn or isinstance(point.last_fix, ev.Revised))


def _going_with(point_ids: list[str]) -> Offer:
    why_none = f"Its fix is in the suggestion for {', '.join(point_ids)}."
    return Offer(why_none=why_none, goes_with=tuple(point_ids))


def _offer_of(fixed_text: str, authors: AuthorsText) -> Offer:
    new_texts = parted(fixed_text)
    suggestions = []
    for name, old_text in parted(authors.text).items():
        if old_text != new_texts[name]:
            old = _lines_of(old_text)
            suggestions += suggestions_between(
                authors.path_of(name), old, _lines_of(new_texts[name])
            )
    if sum(map(len, as_diffs(suggestions))) > _LONGEST_CHANGE:
        return Offer(why_none="Its fix is not offered, since it is too long for a comment.")
    return Offer(tuple(suggestions))


def _lines_of(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n")
