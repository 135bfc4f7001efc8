"""Judging one claimed fix. Pure."""

from dataclasses import dataclass, field
from typing import Any

from drafthouse_tui.debate.events import Evidence, FixAttempt
from drafthouse_tui.debate.marks import marks_after
from drafthouse_tui.debate.state import State
from drafthouse_tui.debate.undoing import deleted_insertion
from drafthouse_tui.protocol.moves import Answer
from drafthouse_tui.spec.diff import puts_back, unified_diff
from drafthouse_tui.spec.document import Document
from drafthouse_tui.spec.edits import EditError, apply_edits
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
        evidence = tuple(Evidence(location=edit.section, verdict=EvidenceVerdict.UNCHANGED) for edit in edits[:1])
    else:
        evidence = tuple(Evidence(location=claim, verdict=check_evidence(before, after, claim)) for claim in claims)
    if fault := _fault_in(evidence):
        return JudgedFix(before, fault, {"evidence": evidence})
    undone = (fix.id for fix in reversed(state.kept_fixes) for old in fix.edits for new in edits if puts_back(new, old))
    marks = marks_after(state.marks, edits, answer.point_id, _THIS_FIX)
    undoes = next(undone, None) or deleted_insertion(marks, after.text, _THIS_FIX, answer.point_id)
    point = state.points[answer.point_id]
    details = {"evidence": evidence, "diff": unified_diff(before, after), "undoes": undoes}
    # Kept, the edit would leave the earlier point resolved with its fix gone. Only a person who saw that may allow it.
    if undoes and not (point.ruled_fix and point.last_fix and point.last_fix.undoes):
        return JudgedFix(
            before, f"its edits would take back the fix for {undoes}, so they were not made", details, True
        )
    return JudgedFix(after, None, details | {"edits": edits})


def judge_claims(answer: Answer, baseline: Document, now: Document, fixes_since: list[FixAttempt]) -> JudgedFix:
    """A fix with no edits rests on what others have changed since its point was last raised, contested or reopened."""
    evidence = tuple(
        Evidence(location=claim, verdict=check_evidence(baseline, now, claim)) for claim in answer.evidence
    )
    if fault := _fault_in(evidence):
        return JudgedFix(now, fault, {"evidence": evidence})
    cited = [range(section.start, section.end) for claim in answer.evidence for section in locate(now, claim)]
    # A section that has been deleted has no lines to narrow the search to.
    deleted = any(not locate(now, claim) for claim in answer.evidence)
    relied_on = [
        fix.id for fix in fixes_since if _touches(fix, now, cited) or (deleted and _removes(fix, answer, baseline))
    ]
    diff = unified_diff(baseline, now, None if deleted else cited)
    return JudgedFix(now, None, {"evidence": evidence, "diff": diff, "relies_on": tuple(dict.fromkeys(relied_on))})


def _touches(fix: FixAttempt, now: Document, cited: list[range]) -> bool:
    places = [*(edit.section for edit in fix.edits), *(claim.location for claim in fix.evidence)]
    return any(section.start in lines for place in places for section in locate(now, place) for lines in cited)


def _removes(fix: FixAttempt, answer: Answer, baseline: Document) -> bool:
    headings = [
        baseline.lines[section.start].strip() for claim in answer.evidence for section in locate(baseline, claim)
    ]
    return any(heading in edit.old for heading in headings for edit in fix.edits)


def _fault_in(evidence: tuple[Evidence, ...]) -> str | None:
    if not evidence:
        return "it has no edit, and names no changed section as evidence"
    problems = [f'"{claim.location}" {_PROBLEMS[claim.verdict]}' for claim in evidence if claim.verdict in _PROBLEMS]
    return "; ".join(problems) or None
