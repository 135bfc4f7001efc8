"""Plays either seat with the built-in checks.

Replies are in the JSON form, so that no text of the spec can pass for a marker.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from drafthouse_tui.agents.rules import contents, links, structure, wording
from drafthouse_tui.agents.rules.findings import Change, Check, Finding
from drafthouse_tui.agents.rules.prose import Prose
from drafthouse_tui.debate.repeats import unlisted_places, unlisted_row
from drafthouse_tui.debate.state import Point
from drafthouse_tui.debate.vocabulary import RULES_ACTOR, Role, Signal, Status
from drafthouse_tui.protocol.json_form import fields
from drafthouse_tui.protocol.moves import Stance
from drafthouse_tui.protocol.prompts import TurnInput
from drafthouse_tui.spec.document import Document, Section, Span, read_document
from drafthouse_tui.spec.locations import name_of
from drafthouse_tui.spec.word_boundaries import splits_word
from drafthouse_tui.text import count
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
)
_CHECKS_BY_TITLE = {check.title: check for check in CHECKS}
_MOST_LISTED = 25
_THE_USUAL_WAY = "Mend it in the usual way"
_QUOTED_WORDS = re.compile(r'"([^"]+)"|“([^“”]+)”')
_LEAST_CONTEXT = 8


def reply_to(turn_input: TurnInput) -> Json:
    """Return the whole reply for this turn, as an object of the JSON form."""
    return _review(turn_input) if turn_input.turn.role is Role.REVIEWER else _implement(turn_input)


def _check_of(point: Point) -> Check | None:
    """Return the check that raised the point, or None if a model or the person did."""
    raised = point.raised
    return _CHECKS_BY_TITLE.get(raised.title) if raised.actor == RULES_ACTOR else None


def _answer(point: Point, stance: Stance, reason: str) -> Json:
    return {fields.ID.key: point.id, fields.VERDICT.key: stance, fields.REASON.key: reason}


def _listing(findings: Sequence[Finding], document: Document) -> str:
    rows = [_row(finding, document) for finding in findings[:_MOST_LISTED]]
    unlisted = len(findings) - len(rows)
    if unlisted:
        rows.append(unlisted_row(unlisted))
    return "\n".join(rows)


def _row(finding: Finding, document: Document) -> str:
    heading = _section_of(finding, document).heading
    if finding.problem.startswith(f'"{heading}"'):
        return f"- {finding.problem}"
    return f'- In "{heading}": {finding.problem}'


def _section_of(finding: Finding, document: Document) -> Section:
    return document.section_at(document.line_at(finding.span.start))


# As the reviewer


def _review(turn_input: TurnInput) -> Json:
    document = turn_input.document
    points = turn_input.state.points
    owed = turn_input.turn.owed
    prose = Prose(document)
    found = {check: list(check.find(prose)) for check in CHECKS}
    answers = [_judge_answer(points[point_id], found, document) for point_id in owed]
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
    others_finished = all(point.status.finished or point.id in owed for point in points.values())
    closes_all = all(Stance(answer[fields.VERDICT.key]).closes for answer in answers)
    is_satisfied = others_finished and closes_all and not new_points
    return {
        fields.ANSWERS_KEY: answers,
        fields.POINTS_KEY: new_points,
        fields.SIGNAL.key: Signal.APPROVED if is_satisfied else Signal.CONTINUE,
    }


def _new_point(check: Check, findings: list[Finding], document: Document) -> Json:
    spans = [finding.span for finding in findings[:_MOST_LISTED]]
    quotes = dict.fromkeys(document.text[span.start : span.end] for span in spans)
    return {
        fields.TITLE.key: check.title,
        fields.LOCATION.key: name_of(document, _section_of(findings[0], document)),
        fields.PRIORITY.key: check.priority,
        fields.QUOTES.key: list(quotes),
        fields.BODY.key: f"{check.harm}\n\n{_listing(findings, document)}",
    }


def _judge_answer(point: Point, found: Mapping[Check, list[Finding]], document: Document) -> Json:
    check = _check_of(point)
    if check is None:
        reason = "The rules use no model, so they cannot judge this answer. Can you?"
        return _answer(point, Stance.ESCALATED, reason)
    if remaining := found[check]:
        reason = f"The check still finds:\n\n{_listing(remaining, document)}"
        return _answer(point, Stance.CONTESTED, reason)
    stance = Stance.RESOLVED if point.status is Status.ADDRESSED else Stance.ACCEPTED
    return _answer(point, stance, "The check was run again on the current text, and finds nothing.")


# As the implementer


def _implement(turn_input: TurnInput) -> Json:
    document = turn_input.document
    points = [turn_input.state.points[point_id] for point_id in turn_input.turn.owed]
    # The contents come last, to take in what the other fixes do to headings.
    points.sort(key=lambda point: _check_of(point) is contents.STALE_CONTENTS)
    answers = []
    for point in points:
        answer, document = _answer_point(point, document)
        answers.append(answer)
    return {fields.ANSWERS_KEY: answers, fields.SIGNAL.key: Signal.CONTINUE}


def _answer_point(point: Point, document: Document) -> tuple[Json, Document]:
    """Return the answer to one point, and the spec as it will be after that answer."""
    check = _check_of(point)
    if check is None:
        reason = (
            "The rules use no model, so they cannot answer this point. "
            "Resume with --implementer and a model."
        )
        return _answer(point, Stance.ESCALATED, reason), document
    prose = Prose(document)
    findings = list(check.find(prose))
    if not findings:
        reason = "The check no longer finds this in the current text."
        return _answer(point, Stance.REJECTED, reason), document
    if check.question and point.ruled_fix and (unseen := _unseen(findings, point, document)):
        listing = _listing(unseen, document)
        question = f"{check.question} Since you were asked, there is more:\n\n{listing}"
        return _escalation(point, question, _options(check, findings)), document
    changes = _changes(check, findings, point)
    if changes is None:
        question = _question(check, findings, ruled=point.ruled_fix)
        return _escalation(point, question, _options(check, findings)), document
    edits, fixed = _edits_with_contents(prose, changes)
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
        row = _row(finding, document)
        if rows_told[row]:
            rows_told[row] -= 1
        else:
            unseen.append(finding)
    return unseen if len(unseen) > unlisted_places(said) else []


def _options(check: Check, findings: list[Finding]) -> dict[str, list[Change]]:
    """Return the options that can be carried out at every place found, with their changes."""
    if check.question is None:
        return {_THE_USUAL_WAY: _usual_changes(findings)}
    options = {}
    for index, option in enumerate(check.options):
        remedies = [finding.remedies[index] for finding in findings]
        if all(remedies):
            options[option] = [change for change in remedies if change]
    return options


def _usual_changes(findings: Sequence[Finding]) -> list[Change]:
    """Return the changes for a check that has one right answer."""
    return [change for finding in findings for change in finding.remedies if change]


def _changes(check: Check, findings: list[Finding], point: Point) -> list[Change] | None:
    """Return what to change, or None until the person has said so in a way that needs no model."""
    ruling = point.ruling.text.strip() if point.ruling and point.ruled_fix else None
    if check.question is None:
        return _usual_changes(findings) if not ruling or ruling == _THE_USUAL_WAY else None
    if ruling is None:
        return None
    options = _options(check, findings)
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


def _question(check: Check, findings: list[Finding], *, ruled: bool) -> str:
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
    return " ".join(parts)


def _edits_with_contents(prose: Prose, changes: list[Change]) -> tuple[list[Json], Document]:
    """Return the edits for these changes, and the spec after them.

    A table of contents that was right is kept so: a deleted section takes its line there with it.
    """
    syntax = prose.document.syntax
    edits, text = as_edits(prose.document.text, changes)
    was_stale = any(contents.STALE_CONTENTS.find(prose))
    if not was_stale:
        stale = list(contents.STALE_CONTENTS.find(Prose(read_document(text, syntax))))
        contents_edits, text = as_edits(text, _usual_changes(stale))
        edits += contents_edits
    return edits, read_document(text, syntax)


def as_edits(text: str, changes: list[Change]) -> tuple[list[Json], str]:
    """Return each change as an edit that matches once, and the text after them all.

    They run from the end of the text, so that earlier offsets hold.
    """
    edits = []
    untouched_end = len(text)
    for (start, end), new in sorted(changes, reverse=True):
        end = min(end, untouched_end)
        old = text[start:end]
        if start > end or old == new:
            continue
        left, right = _unique_stretch(text, Span(start, end), whole_lines="\n" in old + new)
        replacement = text[left:start] + new + text[end:right]
        edits.append({fields.FIND.key: text[left:right], fields.REPLACE.key: replacement})
        text = text[:start] + new + text[end:]
        untouched_end = start
    return edits, text


def _unique_stretch(text: str, change: Span, *, whole_lines: bool) -> Span:
    """Return a stretch around a change that is whole words and occurs once.

    With `whole_lines` it starts at the start of a line, since such an edit is taken as written.
    """
    context = 0
    while True:
        left = max(0, change.start - context)
        right = min(len(text), change.end + context)
        if whole_lines:
            left = text.rfind("\n", 0, left) + 1
        while splits_word(text, left):
            left -= 1
        while splits_word(text, right):
            right += 1
        stretch = text[left:right]
        if stretch == text or (stretch.strip() and text.find(stretch) == text.rfind(stretch)):
            return Span(left, right)
        context = max(_LEAST_CONTEXT, context * 2)
