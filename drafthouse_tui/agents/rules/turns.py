"""Plays either seat with the built-in checks.

Replies are in the JSON form, so that no text of the spec can pass for a marker.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from drafthouse_tui.agents.rules import (
    contents,
    file_links,
    ids,
    links,
    questions,
    structure,
    wording,
)
from drafthouse_tui.agents.rules.design import DesignProse
from drafthouse_tui.agents.rules.drafts import NewDraft
from drafthouse_tui.agents.rules.editing import as_edits, changes_by_file, would_empty_a_document
from drafthouse_tui.agents.rules.findings import Change, Check, Finding
from drafthouse_tui.agents.rules.listing import listing, location_of, quotes_of, row
from drafthouse_tui.agents.rules.prose import Prose
from drafthouse_tui.debate.repeats import unlisted_places
from drafthouse_tui.debate.state import Point
from drafthouse_tui.debate.vocabulary import RULES_ACTOR, Role, Signal, Status
from drafthouse_tui.protocol.json_form import fields
from drafthouse_tui.protocol.moves import Stance
from drafthouse_tui.protocol.prompts import TurnInput
from drafthouse_tui.spec.document import Document, read_document
from drafthouse_tui.spec.joined import joined, parted
from drafthouse_tui.text import count, one_line
from drafthouse_tui.views.entries import describe

Json = dict[str, Any]

CHECKS = (
    wording.NOTES,
    structure.EMPTY_SECTIONS,
    links.DEAD_REFERENCES,
    contents.STALE_CONTENTS,
    structure.NUMBERING,
    wording.DOUBLED_WORDS,
    wording.UNMEASURABLE,
    questions.OPEN_QUESTIONS,
)
"""The checks that read each document by itself."""
ALL_CHECKS: tuple[Check, ...] = (
    *CHECKS,
    ids.UNDEFINED_IDS,
    ids.REPEATED_IDS,
    file_links.DEAD_FILE_LINKS,
)
_CHECKS_BY_TITLE = {check.title: check for check in ALL_CHECKS}
_MOST_SLOTS_NAMED = 5
_LONGEST_SLOT = 60
_THE_USUAL_WAY = "Mend it in the usual way"
_QUOTED_WORDS = re.compile(r'"([^"]+)"|“([^“”]+)”')


def reply_to(turn_input: TurnInput) -> Json:
    """Return the whole reply for this turn, as an object of the JSON form."""
    return _review(turn_input) if turn_input.turn.role is Role.REVIEWER else _implement(turn_input)


def _design_of(turn_input: TurnInput) -> DesignProse:
    context = [text for _, text in turn_input.context]
    return DesignProse(turn_input.document, turn_input.files_in_folder, context)


def _check_of(point: Point) -> Check | None:
    """Return the check that raised the point, or None if a model or the person did."""
    raised = point.raised
    return _CHECKS_BY_TITLE.get(raised.title) if raised.actor == RULES_ACTOR else None


def _answer(point: Point, stance: Stance, reason: str) -> Json:
    return {fields.ID.key: point.id, fields.VERDICT.key: stance, fields.REASON.key: reason}


# As the reviewer


def _review(turn_input: TurnInput) -> Json:
    document = turn_input.document
    points = turn_input.state.points
    owed = turn_input.turn.owed
    design = _design_of(turn_input)
    found = {check: check.findings_in(design) for check in ALL_CHECKS}
    draft = None
    if turn_input.earlier_document:
        draft = NewDraft(replace(design, document=turn_input.earlier_document), document)
    answers = [_verdict(points[point_id], found, document, draft) for point_id in owed]
    # A check whose point is open, or was closed with no fix, is not raised again. One whose point
    # was fixed can break again.
    already_raised = {
        _check_of(point) for point in points.values() if point.status is not Status.RESOLVED
    }
    new_points = [
        _new_point(check, findings, document)
        for check, findings in found.items()
        if findings and check not in already_raised
    ]
    unfinished = [point for point in points.values() if not point.status.finished]
    # With nothing to answer or to raise, only an approval counts as a review.
    others_finished = not owed or all(point.id in owed for point in unfinished)
    closes_all = all(Stance(answer[fields.VERDICT.key]).closes for answer in answers)
    is_satisfied = others_finished and closes_all and not new_points
    return {
        fields.ANSWERS_KEY: answers,
        fields.POINTS_KEY: new_points,
        fields.SIGNAL.key: Signal.APPROVED if is_satisfied else Signal.CONTINUE,
    }


def _new_point(check: Check, findings: list[Finding], document: Document) -> Json:
    return {
        fields.TITLE.key: check.title,
        fields.LOCATION.key: location_of(findings[0], document),
        fields.PRIORITY.key: check.priority,
        fields.QUOTES.key: quotes_of(findings, document),
        fields.BODY.key: f"{check.harm}\n\n{listing(findings, document)}",
    }


def _verdict(
    point: Point, found: Mapping[Check, list[Finding]], document: Document, draft: NewDraft | None
) -> Json:
    """Judge a point by its check. `draft` is the author's, if the turn is a recheck."""
    check = _check_of(point)
    if check is None:
        what = "draft" if draft else "answer"
        reason = (
            f"The rules use no model, so they cannot judge this {what}. Does it settle the point?"
        )
        return _answer(point, Stance.ESCALATED, reason)
    if remaining := found[check]:
        reason = f"The check still finds:\n\n{listing(remaining, document)}"
        answer = _answer(point, Stance.CONTESTED, reason)
        if draft and len(remaining) < len(draft.found_before(check)):
            answer[fields.EVIDENCE.key] = draft.evidence(check, remaining)
        return answer
    reason = "The check was run again on the current text, and finds nothing."
    if draft and (evidence := draft.evidence(check, remaining)):
        return _answer(point, Stance.RESOLVED, reason) | {fields.EVIDENCE.key: evidence}
    if point.status is Status.ADDRESSED:
        return _answer(point, Stance.RESOLVED, reason)
    if point.status is Status.DISPUTED:
        return _answer(point, Stance.ACCEPTED, reason)
    question = (
        "Can this point be dismissed? The check finds nothing now, but the draft has no change "
        "that counts as a proven fix. Renumbering and files outside the review do not."
    )
    return _answer(point, Stance.ESCALATED, question)


# As the implementer


def _implement(turn_input: TurnInput) -> Json:
    design = _design_of(turn_input)
    points = [turn_input.state.points[point_id] for point_id in turn_input.turn.owed]
    # The contents come last, to take in what the other fixes do to headings.
    points.sort(key=lambda point: _check_of(point) is contents.STALE_CONTENTS)
    answers = []
    for point in points:
        answer, design = _answer_point(point, design)
        answers.append(answer)
    return {fields.ANSWERS_KEY: answers, fields.SIGNAL.key: Signal.CONTINUE}


def _answer_point(point: Point, design: DesignProse) -> tuple[Json, DesignProse]:
    """Return the answer to one point, and the spec as it will be after that answer."""
    check = _check_of(point)
    if check is None:
        reason = (
            "The rules use no model, so they cannot answer this point. "
            "Resume with --implementer and a model."
        )
        return _answer(point, Stance.ESCALATED, reason), design
    document = design.document
    findings = check.findings_in(design)
    if not findings and point.ruled_fix:
        question = "The check finds nothing to mend now. Can this point be dismissed?"
        return _answer(point, Stance.ESCALATED, question), design
    if not findings:
        reason = "The check no longer finds this in the current text."
        return _answer(point, Stance.REJECTED, reason), design
    options = _options(check, findings, document)
    if check.question and point.ruled_fix and (unseen := _unseen(findings, point, document)):
        more = listing(unseen, document)
        question = f"{check.question} Since you were asked, there is more:\n\n{more}"
        return _escalation(point, question, options), design
    changes = _changes(check, findings, options, point)
    if changes is None:
        question = _question(check, findings, design.document, ruled=point.ruled_fix)
        return _escalation(point, question, options), design
    edits, fixed = _edits_in_design(design, changes)
    places = count(len(findings), "place")
    how = "as you ruled" if check.question else "in the usual way"
    answer = _answer(point, Stance.FIXED, f"Mended {places}, {how}.")
    return answer | {fields.EDITS.key: edits}, fixed


def _escalation(point: Point, question: str, options: Mapping[str, list[Change]]) -> Json:
    return _answer(point, Stance.ESCALATED, question) | {fields.OPTIONS.key: list(options)}


def _unseen(findings: list[Finding], point: Point, document: Document) -> list[Finding]:
    """Return the findings that the person was not told of, which a ruling does not cover."""
    said = "\n".join(
        describe(entry).body for entry in point.thread if entry.event.role is not Role.PERSON
    )
    rows_told = Counter(said.split("\n"))
    unseen = []
    for finding in findings:
        its_row = row(finding, document)
        if rows_told[its_row]:
            rows_told[its_row] -= 1
        else:
            unseen.append(finding)
    return unseen if len(unseen) > unlisted_places(said) else []


def _options(check: Check, findings: list[Finding], document: Document) -> dict[str, list[Change]]:
    """Return the options that can be carried out at every place found, with their changes."""
    if check.question is None:
        return {_THE_USUAL_WAY: _usual_changes(findings)}
    options = {}
    for index, option in enumerate(check.options):
        remedies = [finding.remedies[index] for finding in findings]
        changes = [change for change in remedies if change]
        if all(remedies) and not would_empty_a_document(document, changes):
            options[option] = changes
    return options


def _usual_changes(findings: Sequence[Finding]) -> list[Change]:
    """Return the changes for a check that has one right answer."""
    return [change for finding in findings for change in finding.remedies if change]


def _changes(
    check: Check, findings: list[Finding], options: Mapping[str, list[Change]], point: Point
) -> list[Change] | None:
    """Return what to change, or None until the person has said so in a way that needs no model."""
    ruling = point.ruling.text.strip() if point.ruling and point.ruled_fix else None
    if check.question is None:
        return _usual_changes(findings) if not ruling or ruling == _THE_USUAL_WAY else None
    if ruling is None:
        return None
    if not ruling:
        # A ruling with no words, as a batch gives, picks the first option.
        return next(iter(options.values()), None)
    if ruling in options:
        return options[ruling]
    return _changes_in_own_words(ruling, findings)


def _changes_in_own_words(ruling: str, findings: list[Finding]) -> list[Change] | None:
    """Follow a ruling that is nothing but one text in quotation marks for each place."""
    texts = [straight or curly for straight, curly in _QUOTED_WORDS.findall(ruling)]
    other_words = _QUOTED_WORDS.sub("", ruling).strip(" ,;\n")
    if other_words or len(texts) != len(findings):
        return None
    changes = [
        Change(finding.slot, finding.slot_form.format(text))
        for finding, text in zip(findings, texts, strict=True)
        if finding.slot
    ]
    return changes or None


def _question(check: Check, findings: list[Finding], document: Document, *, ruled: bool) -> str:
    """Ask the person what to do, and say which kinds of ruling the rules can follow."""
    parts = []
    if ruled:
        parts.append("The rules use no model, so they cannot follow that ruling: what instead?")
    if check.question:
        parts.append(check.question)
    if check.question and all(finding.slot for finding in findings):
        for_each = ""
        if len(findings) > 1:
            for_each = f", one for each of the {len(findings)} places, in order"
        parts.append(
            "To give the words yourself, write a ruling that is only the new text in "
            f'"double quotes"{for_each}.'
        )
        parts.append(_what_is_replaced(findings, document))
    return " ".join(parts).rstrip()


def _what_is_replaced(findings: list[Finding], document: Document) -> str:
    """Name the words that a ruling's text takes the place of, unless they are all of the quotes."""
    if all(finding.slot == finding.span for finding in findings):
        return ""
    slots = [finding.slot for finding in findings[:_MOST_SLOTS_NAMED] if finding.slot]
    texts = [f'"{one_line(document.text[start:end], _LONGEST_SLOT)}"' for start, end in slots]
    more = ", and so on" if len(findings) > len(slots) else ""
    return f"It takes the place of only {', '.join(texts)}{more}."


def _edits_in_design(design: DesignProse, changes: list[Change]) -> tuple[list[Json], DesignProse]:
    """Return the edits for these changes, each naming its document, and the design after them."""
    document = design.document
    texts = parted(document.text)
    edits = []
    for file, in_file in changes_by_file(document, changes).items():
        file_edits, texts[file.name] = _edits_with_contents(design.prose[file], in_file)
        naming = {fields.FILE.key: file.name} if file.name else {}
        edits += [naming | edit for edit in file_edits]
    return edits, replace(design, document=read_document(joined(texts), document.syntax))


def _edits_with_contents(prose: Prose, changes: list[Change]) -> tuple[list[Json], str]:
    """Return the edits for these changes to one document, and its text after them.

    A table of contents that was right is kept so: a deleted section takes its line there with it.
    """
    syntax = prose.document.syntax
    edits, text = as_edits(prose.document.text, changes)
    was_stale = any(contents.STALE_CONTENTS.find(prose))
    if not was_stale:
        stale = list(contents.STALE_CONTENTS.find(Prose(read_document(text, syntax))))
        contents_edits, text = as_edits(text, _usual_changes(stale))
        edits += contents_edits
    return edits, text
