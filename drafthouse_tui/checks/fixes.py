"""Judging one claimed fix. Pure."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from drafthouse_tui.checks.disturbances import Disturbance
from drafthouse_tui.checks.fates import Fate, Version, fates_of_changes, only_restores
from drafthouse_tui.debate.events import Evidence, FixAttempt
from drafthouse_tui.debate.marks import Mark, marks_after
from drafthouse_tui.debate.state import Point, State
from drafthouse_tui.debate.vocabulary import Decision, Role
from drafthouse_tui.protocol.moves import Answer
from drafthouse_tui.spec.diff import unified_diff
from drafthouse_tui.spec.document import Document
from drafthouse_tui.spec.editing.edits import EditError, apply_edits
from drafthouse_tui.spec.evidence import EvidenceVerdict, check_evidence, sections_changed
from drafthouse_tui.spec.locations import locate

_THIS_FIX = 0
_PROBLEMS = {
    EvidenceVerdict.UNCHANGED: "did not change (whitespace and renumbering do not count)",
    EvidenceVerdict.NOT_FOUND: "is not a section of the spec",
    EvidenceVerdict.AMBIGUOUS: 'could be several sections; use "Parent > Child", or "Title [2]" for the second',
}


@dataclass(frozen=True)
class JudgedFix:
    document: Document
    """With the edits, if they are kept."""
    fault: str | None
    details: dict[str, Any] = field(default_factory=dict)
    """The other fields of its event."""
    held_back: bool = False
    """It is for the person to decide on, not for the agent to repair."""
    disturbances: tuple[Disturbance, ...] = ()
    """What its edits do to earlier changes."""


def judge_edits(answer: Answer, before: Document, state: State) -> JudgedFix:
    """A fix with edits is judged on those alone. `state` has every edit so far."""
    if answer.flaw:
        return JudgedFix(before, answer.flaw)
    try:
        after, edits = apply_edits(before, answer.edits, answer.evidence)
    except EditError as error:
        return JudgedFix(before, str(error))
    claims = answer.evidence or sections_changed(before, after)
    if not claims:
        evidence = tuple(
            Evidence(location=edit.section, verdict=EvidenceVerdict.UNCHANGED) for edit in edits[:1]
        )
    else:
        evidence = tuple(
            Evidence(location=claim, verdict=check_evidence(before, after, claim))
            for claim in claims
        )
    if fault := _fault_in(evidence):
        return JudgedFix(before, fault, {"evidence": evidence})
    point = state.points[answer.point_id]
    details: dict[str, Any] = {"evidence": evidence, "diff": unified_diff(before, after)}
    if point.likely_ruling in (Decision.DISMISS, Decision.DEFER):
        fault = (
            "the person may have ruled that this is to stay as it is, so its edits were not made"
        )
        return JudgedFix(before, fault, details | {"against_ruling": True}, held_back=True)
    marks = marks_after(state.marks, edits, point.id, _THIS_FIX)
    fates = fates_of_changes(state, before.text, Version(after.text, marks), _THIS_FIX, edits)
    taken_back = _points_taken_back(point, state, fates, marks)
    # Kept, the edit would leave the earlier point with its fix gone. Only a person who has seen that may allow it.
    allowed = point.last_fix.undoes if point.ruled_fix and point.last_fix else None
    if taken_back and allowed not in taken_back:
        fault = (
            f"its edits would take back the fix for {', '.join(taken_back)}, so they were not made"
        )
        return JudgedFix(before, fault, details | {"undoes": taken_back[0]}, held_back=True)
    details |= {"edits": edits, "undoes": allowed if taken_back else None}
    disturbances = tuple((state.changes[seq], fate) for seq, fate in fates.items())
    return JudgedFix(after, None, details, disturbances=disturbances)


def _points_taken_back(
    point: Point, state: State, fates: dict[int, Fate], marks: Sequence[Mark]
) -> list[str]:
    """Those whose fixes a new fix for `point` would remove, the latest first."""
    owners = []
    for fix in reversed(state.kept_fixes):
        if fates.get(fix.seq) is not Fate.REMOVED:
            continue
        if fix.id == point.id:
            counts = only_restores(marks, _THIS_FIX, point.id)
        else:
            # A fix that has been contested is there to be replaced.
            is_from_this_turn = fix.round > state.implementer_turns
            counts = (
                is_from_this_turn or state.points[fix.id].status.waits_for is not Role.IMPLEMENTER
            )
        if counts:
            owners.append(fix.id)
    return list(dict.fromkeys(owners))


def judge_claims(
    answer: Answer, baseline: Document, now: Document, fixes_since: list[FixAttempt]
) -> JudgedFix:
    """A fix with no edits rests on what others have changed since its point was last raised, contested or reopened."""
    evidence = tuple(
        Evidence(location=claim, verdict=check_evidence(baseline, now, claim))
        for claim in answer.evidence
    )
    if fault := _fault_in(evidence):
        return JudgedFix(now, fault, {"evidence": evidence})
    cited = [
        range(section.start, section.end)
        for claim in answer.evidence
        for section in locate(now, claim)
    ]
    # A section that has been deleted has no lines to narrow the search to.
    deleted = any(not locate(now, claim) for claim in answer.evidence)
    relied_on = [
        fix.id
        for fix in fixes_since
        if _touches(fix, now, cited) or (deleted and _removes(fix, answer, baseline))
    ]
    diff = unified_diff(baseline, now, None if deleted else cited)
    return JudgedFix(
        now,
        None,
        {"evidence": evidence, "diff": diff, "relies_on": tuple(dict.fromkeys(relied_on))},
    )


def _touches(fix: FixAttempt, now: Document, cited: list[range]) -> bool:
    places = [*(edit.section for edit in fix.edits), *(claim.location for claim in fix.evidence)]
    return any(
        section.start in lines
        for place in places
        for section in locate(now, place)
        for lines in cited
    )


def _removes(fix: FixAttempt, answer: Answer, baseline: Document) -> bool:
    headings = [
        baseline.lines[section.start].strip()
        for claim in answer.evidence
        for section in locate(baseline, claim)
    ]
    return any(heading in edit.old for heading in headings for edit in fix.edits)


def _fault_in(evidence: tuple[Evidence, ...]) -> str | None:
    if not evidence:
        return "it has no edit, and names no changed section as evidence"
    problems = [
        f'"{claim.location}" {_PROBLEMS[claim.verdict]}'
        for claim in evidence
        if claim.verdict in _PROBLEMS
    ]
    return "; ".join(problems) or None
