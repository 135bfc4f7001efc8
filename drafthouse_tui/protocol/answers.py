"""Describes and reads an agent's answer to a question of the person's.

Any words are an answer. A verdict or a proposed ruling counts only where it is plainly marked.
"""

from dataclasses import dataclass, field

from drafthouse_tui.debate.vocabulary import Decision, Reception
from drafthouse_tui.protocol.choices import choice_schema, only_choice, outcome_in
from drafthouse_tui.protocol.json_form.decoding import decode_object, looks_like_json
from drafthouse_tui.protocol.json_form.field_types import (
    Schema,
    as_text,
    as_texts,
    choice_of,
    strict_object_of,
    text_of,
)
from drafthouse_tui.protocol.parsing.decoration import bare, unwrapped
from drafthouse_tui.protocol.parsing.scanner import Kind, field_pattern, field_value, scan
from drafthouse_tui.protocol.parsing.values import says_something
from drafthouse_tui.protocol.reasoning import without_reasoning
from drafthouse_tui.text import well_formed

_PROPOSAL = field_pattern("proposal")
_DECISION = field_pattern("decision")
_LONGEST_PROPOSAL = 400


@dataclass(frozen=True)
class GivenAnswer:
    """Holds an answer, with the ruling that it proposes if it has one."""

    outcome: Reception
    text: str
    proposal: str = ""
    decision: Decision = Decision.FIX


@dataclass
class _Parts:
    """Collects the parts of a reply as they were written, in either form."""

    lines: list[str] = field(default_factory=list)
    lines_with_proposals: list[str] = field(default_factory=list)
    """The text to show when no proposal is taken out of it."""
    outcomes: list[str] = field(default_factory=list)
    proposals: list[str] = field(default_factory=list)
    decisions: list[str] = field(default_factory=list)


def answer_schema(*, may_propose: bool) -> Schema:
    """Return the schema of an answer in the JSON form."""
    schema = choice_schema(Reception)
    if not may_propose:
        return schema
    decision = choice_of(*(decision.upper() for decision in Decision))
    proposing = {"proposal": text_of(_LONGEST_PROPOSAL), "decision": decision}
    return strict_object_of(schema["properties"] | proposing)


def read_answer(reply: str, *, may_propose: bool, spec: str = "") -> GivenAnswer | None:
    """Return the answer in a reply, or None if it has no words that could be one."""
    reply = without_reasoning(reply, spec)
    parts = _read_json(reply) if looks_like_json(reply) else _read_prose(well_formed(reply))
    outcome = only_choice(parts.outcomes, Reception) or Reception.ANSWER
    text = "\n".join(parts.lines).strip()
    proposals = [unwrapped(each) for each in parts.proposals if says_something(each)]
    decisions = [bare(each).rstrip(".") for each in parts.decisions]
    decision = only_choice(decisions, Decision) if decisions else Decision.FIX
    # The person adopts a proposal with one key, so one that is in any doubt is only shown.
    if may_propose and decision and len(proposals) == 1:
        return GivenAnswer(outcome, text or proposals[0], proposals[0], decision)
    if proposals or parts.decisions:
        text = "\n".join(parts.lines_with_proposals).strip()
    return GivenAnswer(outcome, text) if text else None


def _read_json(reply: str) -> _Parts:
    data = decode_object(reply) or {}
    reason = as_text(data.get("reason"))
    proposals = [each for each in as_texts(data.get("proposal")) if says_something(each)]
    return _Parts(
        lines=[reason],
        lines_with_proposals=["\n\n".join([reason, *proposals])],
        outcomes=list(as_texts(data.get("outcome"))),
        proposals=proposals,
        decisions=list(as_texts(data.get("decision"))),
    )


def _read_prose(reply: str) -> _Parts:
    parts = _Parts()
    in_proposal = False
    for line in scan(reply).lines:
        continues_proposal = in_proposal
        in_proposal = False
        outcome = None if line.kind is Kind.LITERAL else outcome_in(line.text)
        if outcome is not None:
            parts.outcomes.append(outcome)
            # With any other value, such a line is a sentence of the answer.
            if only_choice([outcome], Reception):
                continue
        parts.lines_with_proposals.append(line.text)
        if line.kind is Kind.LITERAL or outcome is not None:
            parts.lines.append(line.text)
        elif match := _DECISION.match(line.text):
            parts.decisions.append(field_value(match))
            if only_choice([bare(field_value(match)).rstrip(".")], Decision) is None:
                parts.lines.append(line.text)
        elif match := _PROPOSAL.match(line.text):
            parts.proposals.append(field_value(match))
            in_proposal = True
        elif continues_proposal and (line.kind is not Kind.BLANK or not parts.proposals[-1]):
            parts.proposals[-1] = f"{parts.proposals[-1]} {line.text.strip()}".strip()
            in_proposal = True
        else:
            parts.lines.append(line.text)
    return parts
