"""How the rules play either seat. Replies are in the JSON form, so that no text of the spec can pass for a marker."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from drafthouse_tui.agents.rules import links, structure, wording
from drafthouse_tui.agents.rules.findings import Change, Check, Finding
from drafthouse_tui.agents.rules.prose import Prose
from drafthouse_tui.debate.state import Point
from drafthouse_tui.debate.vocabulary import RULES_ACTOR, Role, Signal, Status
from drafthouse_tui.protocol.moves import Stance
from drafthouse_tui.protocol.prompts import TurnInput
from drafthouse_tui.spec.document import Document, read_document
from drafthouse_tui.spec.locations import name_of
from drafthouse_tui.spec.words import splits_word
from drafthouse_tui.text import count
from drafthouse_tui.views.wording import describe

Json = dict[str, Any]

CHECKS = (
    wording.NOTES,
    structure.EMPTY_SECTIONS,
    links.DEAD_REFERENCES,
    links.STALE_CONTENTS,
    structure.NUMBERING,
    wording.DOUBLED_WORDS,
    wording.UNMEASURABLE,
)
_LISTED = 25
_QUOTED_WORDS = re.compile(r'"([^"]+)"|“([^“”]+)”')


def reply_to(turn_input: TurnInput) -> Json:
    return _review(turn_input) if turn_input.turn.role is Role.REVIEWER else _implement(turn_input)


def _check_of(point: Point) -> Check | None:
    own = point.raised.actor == RULES_ACTOR
    return next((check for check in CHECKS if own and check.title == point.title), None)


def _review(turn_input: TurnInput) -> Json:
    prose = Prose(turn_input.document)
    found = {check.title: list(check.find(prose)) for check in CHECKS}
    answers = [
        _confirm(turn_input.state.points[known], found, turn_input.document)
        for known in turn_input.turn.owed
    ]
    # A check whose point is open, or was waved through, has said its piece. One that was fixed can break again.
    spoken_for = [
        _check_of(point)
        for point in turn_input.state.points.values()
        if point.status is not Status.RESOLVED
    ]
    points = [
        _point(check, found[check.title], turn_input.document)
        for check in CHECKS
        if found[check.title] and check not in spoken_for
    ]
    waiting = any(
        not p.status.finished and p.id not in turn_input.turn.owed
        for p in turn_input.state.points.values()
    )
    satisfied = not (points or waiting) and all(
        answer["verdict"] in (Stance.RESOLVED, Stance.ACCEPTED) for answer in answers
    )
    return {
        "answers": answers,
        "points": points,
        "signal": Signal.APPROVED if satisfied else Signal.CONTINUE,
    }


def _point(check: Check, findings: list[Finding], document: Document) -> Json:
    quotes = (document.text[slice(*finding.span)] for finding in findings[:_LISTED])
    return {
        "title": check.title,
        "location": name_of(
            document, document.section_at(document.line_at(findings[0].span.start))
        ),
        "priority": check.priority,
        "quotes": list(dict.fromkeys(quotes)),
        "body": f"{check.harm}\n\n{_listing(findings, document)}",
    }


def _listing(findings: Sequence[Finding], document: Document) -> str:
    rows = [f"- {_placed(finding, document)}" for finding in findings[:_LISTED]]
    return "\n".join(
        rows + ([f"- and {len(findings) - _LISTED} more"] if len(findings) > _LISTED else [])
    )


def _placed(finding: Finding, document: Document) -> str:
    heading = document.section_at(document.line_at(finding.span.start)).heading
    return (
        finding.problem
        if finding.problem.startswith(f'"{heading}"')
        else f'In "{heading}": {finding.problem}'
    )


def _confirm(point: Point, found: dict[str, list[Finding]], document: Document) -> Json:
    check = _check_of(point)
    if check is None:
        return _answer(
            point,
            Stance.ESCALATED,
            "The rules use no model, so they cannot judge this answer. Can you?",
        )
    if remaining := found[check.title]:
        return _answer(
            point, Stance.CONTESTED, f"The check still finds:\n\n{_listing(remaining, document)}"
        )
    stance = Stance.RESOLVED if point.status is Status.ADDRESSED else Stance.ACCEPTED
    return _answer(point, stance, "The check was run again on the current text, and finds nothing.")


def _implement(turn_input: TurnInput) -> Json:
    document = turn_input.document
    answers = []
    points = [turn_input.state.points[known] for known in turn_input.turn.owed]
    # The contents come last, to take in what the other fixes do to headings.
    for point in sorted(points, key=lambda point: _check_of(point) is links.STALE_CONTENTS):
        answer, document = _attend_to(point, document)
        answers.append(answer)
    return {"answers": answers, "signal": Signal.CONTINUE}


def _attend_to(point: Point, document: Document) -> tuple[Json, Document]:
    check = _check_of(point)
    if check is None:
        reason = "The rules use no model, so they cannot answer this point. Resume with --implementer and a model."
        return _answer(point, Stance.ESCALATED, reason), document
    findings = list(check.find(Prose(document)))
    if not findings:
        return _answer(
            point, Stance.REJECTED, "The check no longer finds this in the current text."
        ), document
    if check.question and point.ruled_fix and (unseen := _unseen(findings, point, document)):
        question = (
            f"{check.question} Since you were asked, there is more:\n\n{_listing(unseen, document)}"
        )
        return _answer(
            point, Stance.ESCALATED, question, options=list(_options(check, findings))
        ), document
    changes = _changes(check, findings, point)
    if changes is None:
        question = _question(check, findings, ruled=point.ruled_fix)
        return _answer(
            point, Stance.ESCALATED, question, options=list(_options(check, findings))
        ), document
    edits, text = _as_edits(document.text, changes)
    # A deleted section takes its line in the contents with it.
    if not any(links.STALE_CONTENTS.find(Prose(document))):
        stale = links.STALE_CONTENTS.find(Prose(read_document(text, document.syntax)))
        more, text = _as_edits(
            text, [change for finding in stale for change in finding.remedies if change]
        )
        edits += more
    how = "as you ruled" if check.question else "in the usual way"
    answer = _answer(
        point, Stance.FIXED, f"Mended {count(len(findings), 'place')}, {how}.", edits=edits
    )
    return answer, read_document(text, document.syntax)


def _unseen(findings: list[Finding], point: Point, document: Document) -> list[Finding]:
    """A ruling covers only the places that the person was told of."""
    said = "\n".join(
        describe(entry).body for entry in point.thread if entry.event.role is not Role.PERSON
    )
    unlisted = sum(map(int, re.findall(r"^- and (\d+) more$", said, re.MULTILINE)))
    told = Counter(said.split("\n"))
    unseen = []
    for finding in findings:
        told[row := f"- {_placed(finding, document)}"] -= 1
        unseen += [finding] * (told[row] < 0)
    return unseen if len(unseen) > unlisted else []


def _options(check: Check, findings: list[Finding]) -> dict[str, list[Change]]:
    """The options that can be carried out at every place found."""
    remedies = {
        option: [f.remedies[index] for f in findings] for index, option in enumerate(check.options)
    }
    return {
        option: [change for change in changes if change]
        for option, changes in remedies.items()
        if all(changes)
    }


def _changes(check: Check, findings: list[Finding], point: Point) -> list[Change] | None:
    """None where the person has not said what to do, in a way that can be followed with no model."""
    ruling = point.ruling.text.strip() if point.ruling and point.ruled_fix else None
    if check.question is None:
        return (
            None
            if ruling
            else [change for finding in findings for change in finding.remedies if change]
        )
    if ruling is None:
        return None
    options = _options(check, findings)
    if ruling in options or not ruling:
        return options.get(ruling) or next(iter(options.values()), None)
    texts = [straight or curly for straight, curly in _QUOTED_WORDS.findall(ruling)]
    only_quotes = not _QUOTED_WORDS.sub("", ruling).strip(" ,;\n")
    if not only_quotes or len(texts) != len(findings):
        return None
    changes = [
        Change(f.slot, f.slot_form.format(text))
        for f, text in zip(findings, texts, strict=True)
        if f.slot
    ]
    return changes or None


def _question(check: Check, findings: list[Finding], *, ruled: bool) -> str:
    parts = ["The rules use no model, so they cannot follow that ruling."] if ruled else []
    parts.append(check.question or "Side with the reviewer to have it mended in the usual way.")
    if _options(check, findings):
        parts.append("Siding with the reviewer picks option 1.")
    if all(finding.slot for finding in findings):
        each = (
            f", one for each of the {len(findings)} places, in order" if len(findings) > 1 else ""
        )
        parts.append(
            f'To give the words yourself, write a ruling that is only the new text in "double quotes"{each}.'
        )
    return " ".join(parts)


def _as_edits(text: str, changes: list[Change]) -> tuple[list[Json], str]:
    """Each change as an edit that matches once. They run from the end, so that earlier offsets hold."""
    edits = []
    untouched = len(text)
    for (start, end), new in sorted(changes, reverse=True):
        end = min(end, untouched)
        if start > end or text[start:end] == new:
            continue
        left, right = _context_for(text, start, end, whole_lines="\n" in text[start:end] + new)
        edits.append(
            {"find": text[left:right], "replace": text[left:start] + new + text[end:right]}
        )
        text = text[:start] + new + text[end:]
        untouched = start
    return edits, text


def _context_for(text: str, start: int, end: int, *, whole_lines: bool) -> tuple[int, int]:
    """A stretch around a change that is whole words and occurs once. An edit of whole lines is taken as written."""
    reach = 0
    while True:
        left = max(0, start - reach)
        right = min(len(text), end + reach)
        if whole_lines:
            left = text.rfind("\n", 0, left) + 1
        while splits_word(text, left):
            left -= 1
        while splits_word(text, right):
            right += 1
        find = text[left:right]
        if find == text or (find.strip() and text.find(find) == text.rfind(find)):
            return left, right
        reach = max(8, reach * 2)


def _answer(point: Point, stance: Stance, reason: str, **more: object) -> Json:
    return {"id": point.id, "verdict": stance, "reason": reason, **more}
