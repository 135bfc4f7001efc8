"""Judges an author's new draft: what it did about each point, and to earlier drafts' answers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from drafthouse_tui.checks.fixes import judge_claims
from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.draft import Draft
from drafthouse_tui.debate.points import RESTING_ON_A_FIX
from drafthouse_tui.debate.state import Point, State
from drafthouse_tui.debate.vocabulary import Decision, Headway, Status
from drafthouse_tui.protocol.moves import Answer, Stance
from drafthouse_tui.spec.diff import hunks_of
from drafthouse_tui.spec.document import Document, Section
from drafthouse_tui.spec.evidence import EvidenceVerdict, check_evidence, sections_changed
from drafthouse_tui.spec.locations import locate, name_of, sections_on_offer
from drafthouse_tui.spec.quotes import find_quote
from drafthouse_tui.text import one_line

DocumentAtSeq = Callable[[int], Document]

_WAY_OUT = "Name a section that changed as EVIDENCE of RESOLVED, or answer CONTESTED"


@dataclass(frozen=True)
class JudgedDraft:
    """Holds what a draft really changed, of the sections on which a reviewer's verdict rests."""

    evidence: tuple[ev.Evidence, ...] = ()
    """Only the sections that changed."""
    diff: str = ""
    headway: Headway | None = None
    """For a contest, how far the draft got."""
    fault: str | None = None
    """Why the verdict cannot count."""


def judge_verdict(
    answer: Answer, state: State, document: Document, document_at_seq: DocumentAtSeq
) -> JudgedDraft | None:
    """Judge a verdict of a recheck, or return None if it is on an agent's answer, as usual."""
    point = state.points[answer.point_id]
    has_agents_fix = point.status is Status.ADDRESSED and not isinstance(point.last_fix, ev.Revised)
    if has_agents_fix or answer.stance is Stance.ESCALATED:
        return None
    changes = _AuthorsChanges(point, state, document, document_at_seq)
    cited = changes.among(answer.evidence)
    if answer.stance is Stance.CONTESTED:
        return _judge_contest(point, cited, changes)
    found = cited if answer.evidence else changes.in_own_sections
    if answer.stance is Stance.RESOLVED and found.evidence:
        return found
    if point.status is Status.DISPUTED:
        return None
    if answer.stance is Stance.ACCEPTED:
        return JudgedDraft(fault=_why_not_withdrawn(point, changes.in_own_sections))
    what = "no section that its evidence names" if answer.evidence else "no section of its own"
    fault = f"{point.id} is not resolved: {what} has changed. {_WAY_OUT}"
    if unknown := [claim for claim in answer.evidence if not locate(document, claim)]:
        offer = sections_on_offer(document, unknown[0])
        fault += f' "{one_line(unknown[0])}" is not a section of the spec. {offer}.'
    return JudgedDraft(fault=fault)


def _judge_contest(
    point: Point, cited: JudgedDraft, changes: "_AuthorsChanges"
) -> JudgedDraft | None:
    if cited.evidence:
        return JudgedDraft(diff=cited.diff, headway=Headway.PARTLY_ANSWERED)
    own = changes.in_own_sections
    if own.evidence and changes.reach_its_words():
        return JudgedDraft(diff=own.diff, headway=Headway.CHANGED)
    return None if point.status is Status.DISPUTED else JudgedDraft(headway=Headway.UNTOUCHED)


def _why_not_withdrawn(point: Point, found: JudgedDraft) -> str | None:
    """Return why a reviewer may not withdraw a point that no implementer has defended."""
    if point.ruled_fix or point.flagged_by_person or point.likely_ruling is Decision.FIX:
        return f"{point.id} cannot be withdrawn, since the person holds to it. {_WAY_OUT}"
    if point.status is Status.FLAGGED:
        return f"{point.id} cannot be withdrawn, since it waits for the person. {_WAY_OUT}"
    comments = [event for event in point.accepted_events if isinstance(event, ev.Comment)]
    has_comment = any(comment.seq > point.baseline_seq for comment in comments)
    if found.evidence or has_comment or point.has_unjudged_reply:
        return None
    return f"{point.id} cannot be withdrawn, since nobody has answered it. {_WAY_OUT}"


class _AuthorsChanges:
    """Finds what people have changed since a point was last raised, contested or reopened."""

    def __init__(
        self, point: Point, state: State, now: Document, document_at_seq: DocumentAtSeq
    ) -> None:
        self._point = point
        self._now = now
        self._raised_on = document_at_seq(min(point.raised.seq, point.baseline_seq))
        self._baseline = document_at_seq(point.baseline_seq)
        # What the implementer changed for other points, before any draft, is not the author's.
        seq = state.seq_before_edits_since(point)
        self._before = now if seq is None else document_at_seq(seq)

    def among(self, locations: Sequence[str]) -> JudgedDraft:
        """Return those of these sections that have changed, with their diff."""
        # A draft that goes back to the words that the point was raised on answers nothing.
        versions = (self._raised_on, self._baseline, self._before)
        changed = [
            location
            for location in dict.fromkeys(locations)
            if all(has_changed(location, version, self._now) for version in versions)
        ]
        if not changed:
            return JudgedDraft()
        judged = judge_claims(changed, self._before, self._now, fixes_since=())
        return JudgedDraft(judged.evidence, judged.diff)

    @cached_property
    def in_own_sections(self) -> JudgedDraft:
        """Return those of the point's own sections that have changed, with their diff."""
        raised = self._point.raised
        if not raised.location and not raised.quotes:
            # It is about the whole spec.
            return self.among(sections_changed(self._before, self._now))
        locations = own_sections(raised, self._baseline)
        if isinstance(self._point.last_fix, ev.Revised):
            locations += [claim.location for claim in self._point.last_fix.evidence]
        return self.among(locations)

    def reach_its_words(self) -> bool:
        """Say whether the sections that the point quotes have changed, apart from subsections.

        A point that is located at the title would otherwise seem touched by any edit at all.
        """
        before = self._before
        quoted = _quoted_sections(self._point.raised, before)
        is_wide = any(
            each.own_end < each.end for each in locate(before, self._point.raised.location)
        )
        if not quoted or not is_wide:
            return True
        changed = sections_changed(before, self._now)
        return any(name_of(before, section) in changed for section in quoted)


def own_sections(raised: ev.Raised, document: Document) -> list[str]:
    """Return the section that a point names, and any other that it quotes."""
    named = locate(document, raised.location)
    is_clear = len(named) == 1
    locations = [raised.location] if is_clear else []
    for section in _quoted_sections(raised, document):
        if not (is_clear and named[0].start <= section.start < named[0].end):
            locations.append(name_of(document, section))
    return locations


def _quoted_sections(raised: ev.Raised, document: Document) -> list[Section]:
    spans = [find_quote(document, quote, raised.location) for quote in raised.quotes]
    return [document.section_at(document.line_at(span.start)) for span in spans if span]


def has_changed_for(point: Point, state: State, now: Document, at_seq: DocumentAtSeq) -> bool:
    """Say whether the author has changed a point's own sections since it was last judged."""
    return bool(_AuthorsChanges(point, state, now, at_seq).in_own_sections.evidence)


def still_stands(fix: ev.FixAttempt, document: Document) -> bool:
    """Say whether a text has every line that a fix wrote, with the lines on either side."""
    words = _words(document.text)
    hunks = hunks_of(fix.diff)
    return bool(hunks) and all(_words(hunk.new) in words for hunk in hunks)


def has_changed(location: str, before: Document, after: Document) -> bool:
    """Say whether a section is known to differ between two versions."""
    return check_evidence(before, after, location) is EvidenceVerdict.CHANGED


def reconsider_revisions(
    draft: Draft, before: Document, after: Document, document_at_seq: DocumentAtSeq
) -> None:
    """After a new draft, move each point that an earlier one resolved in words that are now gone.

    Where the old text is back, the point is open again. Otherwise its reviewer is to look.
    """
    for point in draft.state.points.values():
        fix = point.last_fix
        if point.status not in RESTING_ON_A_FIX or not isinstance(fix, ev.Revised):
            continue
        cited = [claim.location for claim in fix.evidence]
        touched = [location for location in cited if has_changed(location, before, after)]
        baseline = document_at_seq(point.baseline_seq)
        verdicts = {check_evidence(baseline, after, location) for location in cited}
        if verdicts == {EvidenceVerdict.UNCHANGED}:
            reason = "The new draft has the old text again."
            draft.add(ev.Reopened(**draft.stamp(), id=point.id, reason=reason))
        elif touched and not still_stands(fix, after):
            diff = judge_claims(touched, before, after, fixes_since=()).diff
            draft.add(ev.FixDisturbed(**draft.engine_stamp(), id=point.id, diff=diff))


def _words(text: str) -> str:
    return " ".join(text.split())
