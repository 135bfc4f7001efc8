"""Judges claimed fixes: whether the text really changed, and what that does to earlier fixes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from drafthouse_tui.checks.disturbances import Disturbance
from drafthouse_tui.checks.fates import (
    Fate,
    RemovedSentences,
    Version,
    fates_of_changes,
    only_restores,
)
from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.draft import Draft
from drafthouse_tui.debate.fold.places import change_text
from drafthouse_tui.debate.marks import Marks
from drafthouse_tui.debate.state import Point
from drafthouse_tui.debate.vocabulary import Decision, Role
from drafthouse_tui.protocol.moves import Answer
from drafthouse_tui.spec.diff import unified_diff
from drafthouse_tui.spec.document import Document, Section
from drafthouse_tui.spec.editing.edits import AppliedEdit, EditError, apply_edits
from drafthouse_tui.spec.evidence import EvidenceVerdict, check_evidence, sections_changed
from drafthouse_tui.spec.joined import ONLY_DOCUMENT
from drafthouse_tui.spec.locations import locate, sections_on_offer

_PROBLEMS = {
    EvidenceVerdict.UNCHANGED: "did not change (whitespace and renumbering do not count)",
    EvidenceVerdict.NOT_FOUND: "is not a section of the spec",
    EvidenceVerdict.AMBIGUOUS: (
        'could be several sections; use "Parent > Child", or "Title [2]" for the second'
    ),
}
_AGAINST_A_RULING = (
    "the person may have ruled that this is to stay as it is, so its edits were not made"
)


@dataclass(frozen=True)
class JudgedFix:
    """Holds what was found about one claimed fix. `ev.FixAttempt` explains the shared fields.

    It holds no version of the spec, since one turn may have hundreds of these.
    """

    fault: str | None = None
    evidence: tuple[ev.Evidence, ...] = ()
    edits: tuple[AppliedEdit, ...] = ()
    diff: str = ""
    relies_on: tuple[str, ...] = ()
    undoes: str | None = None
    against_ruling: bool = False
    held_back: bool = False
    """Its fault is for the person to decide on, and not for the agent to repair."""
    disturbances: tuple[Disturbance, ...] = ()
    """What its edits do to earlier changes."""


class EditJudge:
    """Judges the fixes with edits of one turn, each on the text that those before it have left.

    It adds nothing to the draft, so that the events can be added in whatever order the reply had.
    """

    def __init__(self, draft: Draft, document: Document) -> None:
        self.document = document
        """The spec with all the edits that have been kept so far."""
        self.state = draft.state
        """The draft's state with the changes and marks of those edits. No point has moved."""
        self._draft = draft
        self._next_seq = draft.state.seq + 1

    def judge(self, answer: Answer) -> JudgedFix:
        """Judge a fix on its own edits alone, and keep them if it has no fault."""
        if answer.flaw:
            return JudgedFix(fault=answer.flaw)
        try:
            after, edits = apply_edits(self.document, answer.edits, answer.evidence)
        except EditError as error:
            return JudgedFix(fault=str(error))
        evidence = _evidence_of_edits(answer, self.document, after, edits)
        if fault := _fault_in(evidence, self.document):
            return JudgedFix(fault=fault, evidence=evidence)
        proven = JudgedFix(evidence=evidence, diff=unified_diff(self.document, after))
        point = self.state.points[answer.point_id]
        if point.likely_ruling in (Decision.DISMISS, Decision.DEFER):
            return replace(proven, fault=_AGAINST_A_RULING, against_ruling=True, held_back=True)
        return self._keep_unless_it_undoes(point, proven, edits, after)

    def _keep_unless_it_undoes(
        self, point: Point, proven: JudgedFix, edits: tuple[AppliedEdit, ...], after: Document
    ) -> JudgedFix:
        """Keep the edits of a proven fix, unless they would take an earlier fix back."""
        stamp = self._draft.stamp(self._next_seq)
        change = ev.Fixed(**stamp, id=point.id, evidence=proven.evidence, edits=edits)
        state_after = change_text(self.state, change)
        fates = fates_of_changes(
            before=Version(self.document.text, self.state.marks),
            after=Version(after.text, state_after.marks),
            seq=change.seq,
            contradicted=self._removed_sentences.contradicted_by(edits),
        )
        taken_back = self._points_taken_back(change, fates, state_after.marks)
        # The edits would leave the earlier point with its fix gone. Only a person who has seen
        # that may allow it.
        allowed = point.last_fix.undoes if point.ruled_fix and point.last_fix else None
        if taken_back and allowed not in taken_back:
            point_ids = ", ".join(taken_back)
            fault = f"its edits would take back the fix for {point_ids}, so they were not made"
            return replace(proven, fault=fault, undoes=taken_back[0], held_back=True)
        self._removed_sentences.add(change)
        self.document = after
        self.state = state_after
        self._next_seq += 1
        disturbances = [Disturbance(self.state.changes[seq], fate) for seq, fate in fates.items()]
        return replace(
            proven,
            edits=edits,
            undoes=allowed if taken_back else None,
            disturbances=tuple(disturbances),
        )

    @cached_property
    def _removed_sentences(self) -> RemovedSentences:
        return RemovedSentences(self.state.changes.values())

    def _points_taken_back(self, new: ev.Fixed, fates: dict[int, Fate], marks: Marks) -> list[str]:
        """Return the IDs of the points whose fixes a new one would remove, the latest first."""
        if Fate.REMOVED not in fates.values():
            return []
        state = self.state
        owners = []
        for fix in reversed(state.kept_fixes):
            if fates.get(fix.seq) is not Fate.REMOVED:
                continue
            if fix.id == new.id:
                counts = only_restores(marks, new.seq, new.id)
            else:
                # A fix that has been contested is there to be replaced.
                is_contested = state.points[fix.id].status.waits_for is Role.IMPLEMENTER
                is_from_this_turn = fix.round > state.rounds_ended
                counts = is_from_this_turn or not is_contested
            if counts:
                owners.append(fix.id)
        return list(dict.fromkeys(owners))


def judge_claims(
    claims: Sequence[str], baseline: Document, now: Document, fixes_since: Iterable[ev.FixAttempt]
) -> JudgedFix:
    """Judge a fix with no edits of its own, by whether the sections that it cites have changed.

    `baseline` is the spec when its point was last raised, contested or reopened.
    """
    evidence = _checked(claims, baseline, now)
    if fault := _fault_in(evidence, now):
        return JudgedFix(fault=fault, evidence=evidence)
    cited = [range(section.start, section.end) for section in _sections(now, claims)]
    # A section that has been deleted has no lines to narrow the search to.
    cites_deleted = any(not locate(now, claim) for claim in claims)
    old_headings = []
    if cites_deleted:
        old_sections = _sections(baseline, claims)
        old_headings = [baseline.lines[section.start].strip() for section in old_sections]
    relied_on = []
    for fix in fixes_since:
        if _touches(fix, now, cited) or _replaces_any(fix, old_headings):
            relied_on.append(fix.id)
    diff = unified_diff(baseline, now, None if cites_deleted else cited)
    return JudgedFix(evidence=evidence, diff=diff, relies_on=tuple(dict.fromkeys(relied_on)))


def _evidence_of_edits(
    answer: Answer, before: Document, after: Document, edits: Sequence[AppliedEdit]
) -> tuple[ev.Evidence, ...]:
    """Check the sections that a fix cites, so that it is proven in each document that it edits.

    In a document where it cites none, those that its edits changed are checked.
    """
    evidence = _checked(answer.evidence, before, after)
    if any(claim.verdict in _PROBLEMS for claim in evidence):
        return evidence
    proven_in = {_file_of(claim, before, after) for claim in answer.evidence}
    unproven: dict[str, AppliedEdit] = {}
    for edit in edits:
        name = _file_of(edit.section, before, after)
        if name not in proven_in:
            unproven.setdefault(name, edit)
    changed = sections_changed(before, after) if unproven else []
    for name, edit in unproven.items():
        claims = [claim for claim in changed if _file_of(claim, before, after) == name]
        unchanged = ev.Evidence(location=edit.section, verdict=EvidenceVerdict.UNCHANGED)
        evidence += _checked(claims, before, after) or (unchanged,)
    return evidence


def _file_of(location: str, before: Document, after: Document) -> str:
    """Return the name of the document that has a section, in either version."""
    if not after.is_joined:
        return ONLY_DOCUMENT
    for document in (after, before):
        if sections := locate(document, location):
            return document.file_at(sections[0].start).name
    return ONLY_DOCUMENT


def _checked(claims: Iterable[str], before: Document, after: Document) -> tuple[ev.Evidence, ...]:
    return tuple(
        ev.Evidence(location=claim, verdict=check_evidence(before, after, claim))
        for claim in claims
    )


def _sections(document: Document, locations: Iterable[str]) -> list[Section]:
    sections: list[Section] = []
    for location in locations:
        sections += locate(document, location)
    return sections


def _touches(fix: ev.FixAttempt, now: Document, cited: list[range]) -> bool:
    """Say whether a fix edited or cited a section that begins within the cited lines."""
    locations = [edit.section for edit in fix.edits]
    locations += [claim.location for claim in fix.evidence]
    starts = [section.start for section in _sections(now, dict.fromkeys(locations))]
    return any(start in lines for start in starts for lines in cited)


def _replaces_any(fix: ev.FixAttempt, headings: Sequence[str]) -> bool:
    return any(heading in edit.old for heading in headings for edit in fix.edits)


def _fault_in(evidence: tuple[ev.Evidence, ...], document: Document) -> str | None:
    """Return why this evidence does not prove a fix, or None if it does."""
    if not evidence:
        return "it has no edit, and names no changed section as evidence"
    problems = []
    for claim in evidence:
        if claim.verdict in _PROBLEMS:
            problems.append(f'"{claim.location}" {_PROBLEMS[claim.verdict]}')
    fault = "; ".join(problems)
    unknown = [claim for claim in evidence if claim.verdict is EvidenceVerdict.NOT_FOUND]
    if unknown:
        fault += f". {sections_on_offer(document, unknown[0].location)}"
    return fault or None
