"""Checks how a request for a fact, and an answer to the person's question, are read."""

import json

import jsonschema
import pytest

from drafthouse_tui.debate.vocabulary import Decision, Reception
from drafthouse_tui.protocol.answers import GivenAnswer, answer_schema, read_answer
from drafthouse_tui.protocol.moves import Remember
from drafthouse_tui.protocol.replies import read_reply

ASK = "What is the peak rate?"
ANSWER = Reception.ANSWER
TWO_PROPOSALS = "Proposal A: wait.\nProposal B: fail.\nThe first is safer."


@pytest.mark.parametrize(
    "lines",
    [
        f"ASK: {ASK}\nIt sizes the queue.",
        f"It sizes the queue.\n\n**Ask:** {ASK}",
        f"- **ask: {ASK}**\nIt sizes the queue.",
        f'ASK: "{ASK}"\nIt sizes the queue.',
        f"    ASK: {ASK}\nIt sizes the queue.",
        f"ASK:\n\n{ASK}\nIt sizes the queue.",
        "ASK: What is the\npeak rate?\nIt sizes the queue.",
    ],
)
def test_an_ask_is_read_as_leniently_as_any_field(lines):
    [answer] = read_reply(f"### R1-01: ESCALATED\n{lines}\n")
    assert answer.ask == ASK
    assert answer.body == "It sizes the queue."


@pytest.mark.parametrize(
    ("verdict", "body"),
    [
        ("REJECTED", "Ask: any operator."),
        ("ESCALATED", f"> ASK: {ASK}"),
        ("ESCALATED", f"```\nASK: {ASK}\n```"),
        ("ESCALATED", "Ask the team: which?"),
        ("ESCALATED", "Ask: the finance team\nThey own the budget."),
        ("ESCALATED", "Ask - ops"),
    ],
)
def test_anywhere_else_it_stays_text(verdict, body):
    [answer] = read_reply(f"### R1-01: {verdict}\n{body}\n")
    assert answer.ask == ""
    assert answer.body == body


def test_beside_options_only_the_key_in_capitals_asks_for_a_fact():
    [answer] = read_reply("### R1-01: ESCALATED\nOPTION: A\nOPTION: B\nAsk: A or B?\n")
    assert answer.ask == ""
    assert answer.body == "Ask: A or B?"


def test_an_ask_with_no_last_mark_leaves_its_reason_alone():
    [answer] = read_reply("### R1-01: ESCALATED\nASK: the peak rate\nIt sizes the queue.\n")
    assert answer.ask == "the peak rate"
    assert answer.body == "It sizes the queue."


def test_a_filler_asks_for_nothing_and_a_memo_keeps_its_lines():
    answer, memo = read_reply("### R1-01: ESCALATED\nASK: none\nWhich?\nMEMO: Next,\nAsk: why?\n")
    assert answer.ask == ""
    assert answer.body == "Which?"
    assert memo == Remember("Next,\nAsk: why?")


@pytest.mark.parametrize(
    ("verdict", "given", "read"),
    [
        ("ESCALATED", ASK, ASK),
        ("ESCALATED", "n/a", ""),
        ("ESCALATED", 3, ""),
        ("REJECTED", ASK, ""),
    ],
)
def test_in_json_only_an_escalation_asks(verdict, given, read):
    item = {"id": "R1-01", "reason": "Why.", "verdict": verdict, "ask": given}
    [answer] = read_reply(json.dumps({"answers": [item]}))
    assert answer.ask == read


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("A day.", GivenAnswer(ANSWER, "A day.")),
        ("A day.\nOUTCOME: ANSWER", GivenAnswer(ANSWER, "A day.")),
        ("No.\n**Outcome:** decline.", GivenAnswer(Reception.DECLINE, "No.")),
        ('{"reason": "Yes.", "outcome": "AGREE"}', GivenAnswer(Reception.AGREE, "Yes.")),
        ("Hm.\nOUTCOME: AGREE\nOUTCOME: DECLINE", GivenAnswer(ANSWER, "Hm.")),
        ("Outcome: a lost row.", GivenAnswer(ANSWER, "Outcome: a lost row.")),
        ("A day.\nPROPOSAL: none", GivenAnswer(ANSWER, "A day.")),
        ("So.\n> PROPOSAL: Wait.", GivenAnswer(ANSWER, "So.\n> PROPOSAL: Wait.")),
        ("So.\nPROPOSAL: Wait\na day.\n\nBye.", GivenAnswer(ANSWER, "So.\n\nBye.", "Wait a day.")),
        (
            "So.\n**Proposal:** Later.\n**Decision:** defer.\nOUTCOME: AGREE",
            GivenAnswer(Reception.AGREE, "So.", "Later.", Decision.DEFER),
        ),
        (
            "So.\nPROPOSAL: Leave it.\nDECISION: FIX or DISMISS",
            GivenAnswer(ANSWER, "So.\nPROPOSAL: Leave it.\nDECISION: FIX or DISMISS"),
        ),
        (TWO_PROPOSALS, GivenAnswer(ANSWER, TWO_PROPOSALS)),
        ("OUTCOME: AGREE\nDecision: defer", GivenAnswer(Reception.AGREE, "Decision: defer")),
        ("", None),
        ("OUTCOME: AGREE", None),
        ("<think>Hm.</think>", None),
        ('{"reason": 1}', None),
    ],
)
def test_any_words_are_an_answer_and_only_what_is_plain_is_more(reply, expected):
    assert read_answer(reply, may_propose=True) == expected


def test_an_answer_about_no_point_keeps_every_word_in_its_place():
    reply = "Proposal A: wait.\n\nDecision: defer\n\nThat is what the spec says."
    assert read_answer(reply, may_propose=False) == GivenAnswer(ANSWER, reply)


def test_a_reply_under_the_schema_proposes_only_where_there_is_a_point_to_rule_on():
    data = {"reason": "So.", "outcome": "ANSWER", "proposal": "It is fine.", "decision": "DISMISS"}
    jsonschema.validate(data, answer_schema(may_propose=True))
    reply = json.dumps(data)
    proposing = GivenAnswer(ANSWER, "So.", "It is fine.", Decision.DISMISS)
    assert read_answer(reply, may_propose=True) == proposing
    assert read_answer(reply, may_propose=False) == GivenAnswer(ANSWER, "So.\n\nIt is fine.")
