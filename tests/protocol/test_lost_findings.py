"""No finding, and no question for the person, is lost in parsing or repair."""

import json

import pytest

from drafthouse_tui.agents.secrets import Redactor
from drafthouse_tui.agents.tools.toolbox import Toolbox, ToolError
from tests.support.reviews import APPROVE, SPEC, answer, escalate, fix, point
from tests.support.screen import REFUNDS, TIMEOUT

RESOLVE = answer("R1-01", "RESOLVED")
NO_TITLE = point().partition("\n")[2]
JSON_POINT = {"title": "It hangs", "location": "§1", "body": "For ever.", "priority": "HIGH"}
WITH_A_POINT = json.dumps({"points": [JSON_POINT], "signal": "CONTINUE"})
UNRELATED_POINT = point("Nobody owns refunds", "LOW", "§2", "handled later").replace(
    "It hurts customers.", "No team."
)
APPROVAL = json.dumps({"points": [], "signal": "APPROVED"})
HIDES_A_POINT = {
    "no title": NO_TITLE.replace("It hurts", "If funds are low, it hurts") + TIMEOUT,
    "only a quote": TIMEOUT
    + "### It hangs\nPRIORITY: über-HIGH\nQUOTE: waits until the gateway answers\n\nFor ever.\n",
    "between two open fences": f"{TIMEOUT}```\ncode\n{point()}{TIMEOUT}```\ncode\n",
    "in an open fence": f"{TIMEOUT}```python\ncode\n{point()}",
    "all in a fence": f"```markdown\n{point()}```\n{APPROVE}",
    "broken JSON": WITH_A_POINT[:-1],
    "JSON after prose": f"Here it is:\n{WITH_A_POINT}\n{APPROVE}",
    "fenced JSON after prose": f"Here it is:\n```json\n{WITH_A_POINT}\n```\n{APPROVE}",
    "another key": json.dumps({"findings": [JSON_POINT], "signal": "APPROVED"}),
}


@pytest.mark.parametrize("form", HIDES_A_POINT)
@pytest.mark.parametrize(
    "repair", ["I could not read the file.\nSIGNAL: CONTINUE", APPROVE, TIMEOUT, UNRELATED_POINT]
)
def test_an_unreadable_point_that_the_repair_does_not_give_again_fails_the_turn(
    review, form, repair
):
    assert review("--rounds", 0, r1=[HIDES_A_POINT[form], repair]).outcome == "incomplete"


@pytest.mark.parametrize("form", HIDES_A_POINT)
def test_one_that_it_does_give_again_counts(review, form):
    result = review("--rounds", 0, r1=[HIDES_A_POINT[form], point() + point("Another", "LOW")])
    assert result.outcome == "unresolved"
    assert result.json["warnings"] == []


@pytest.mark.parametrize(
    "reply",
    [
        point() + '```json\n{"points": [{"x": 1}]}\n```\n',
        point() + "```yaml\n# job\nlocation: eu\npriority: high\n```\n",
        json.dumps({"points": [JSON_POINT], "sections_read": ["1"]}),
    ],
)
def test_an_example_or_a_harmless_key_costs_no_repair(review, agent, reply):
    assert review("--rounds", 0, r1=reply).outcome == "unresolved"
    assert agent.calls == ["r1"]


def test_dismissing_one_wordless_question_closes_no_other(review, cli):
    review(r1="SIGNAL: DECISION_NEEDED")
    cli("decide", "last", "R1-01", "--dismiss")
    assert review().outcome == "needs_human"


def test_a_fence_that_only_quotes_the_spec_costs_no_repair(review, spec, agent):
    spec.write_text(f"{SPEC}\n{point()}")
    result = review("--rounds", 0, r1=f"{TIMEOUT}It says:\n```\n{point()}```\n")
    assert result.outcome == "clean"
    assert agent.calls == ["r1"]


@pytest.mark.parametrize(
    "reply",
    [
        f"{APPROVAL}\n{WITH_A_POINT}",
        f"```json\n{APPROVAL}\n```\n```json\n{WITH_A_POINT}\n```",
        WITH_A_POINT.replace('"signal"', '"points": [], "signal"'),
        json.dumps({"points": [JSON_POINT | {"priority": "LOW"}]}) + "\n" + point("It hangs"),
    ],
)
def test_a_second_object_or_key_hides_no_point(review, reply):
    assert review("--rounds", 0, r1=reply).outcome == "unresolved"


@pytest.mark.parametrize(
    "said", ["Low likelihood, HIGH impact", "LOW\nPRIORITY: HIGH", "probably high"]
)
@pytest.mark.parametrize(
    ("repair", "priority"), [(point(priority="LOW"), "LOW"), ("Sorry.", "HIGH")]
)
def test_a_priority_in_doubt_is_asked_about_and_until_then_is_the_highest_named(
    review, said, repair, priority
):
    result = review("--rounds", 0, r1=[point(priority=said), repair])
    assert [point["priority"] for point in result.json["points"]] == [priority]
    assert len(result.json["warnings"]) == (0 if priority == "LOW" else 1)


@pytest.mark.parametrize(
    "said",
    [
        "HIGH (low likelihood)",
        "LOW, not a blocker",
        "LOW (no major impact)",
        "LOW - only under high load",
        "LOW\n- Priority: high jobs starve.",
    ],
)
def test_a_plain_priority_with_a_remark_costs_no_repair(review, agent, said):
    raised = review("--rounds", 0, r1=point(priority=said)).json["points"][0]
    first_word = said.split()[0].removesuffix(",")
    assert raised["priority"] == first_word
    assert agent.calls == ["r1"]


@pytest.mark.parametrize(
    ("added", "outcome"),
    [(REFUNDS, "unresolved"), ("SIGNAL: DECISION_NEEDED: Who pays?", "needs_human")],
)
def test_what_a_repair_adds_is_kept(review, added, outcome):
    replies = [answer("R1-01", "Resolved, mostly"), RESOLVE + added]
    result = review("--rounds", 1, r1=point(), i1=fix(), r2=replies)
    assert result.outcome == outcome
    assert list(result.statuses) == ["R1-01", "R2-01"]


def test_a_repair_can_take_back_a_closing_verdict(review):
    repair = answer("R1-01", "CONTESTED") + answer("R1-02", "ACCEPTED")
    replies = {
        "r1": point() + REFUNDS,
        "i1": fix() + answer("R1-02", "REJECTED"),
        "r2": [RESOLVE, repair],
    }
    assert review("--rounds", 1, **replies).statuses == {"R1-01": "contested", "R1-02": "accepted"}


@pytest.mark.parametrize("flagged", [TIMEOUT, REFUNDS])
@pytest.mark.parametrize(
    "reply",
    [
        RESOLVE + "SIGNAL: DECISION_NEEDED: Refund or hold?",
        RESOLVE + "SIGNAL: DECISION_NEEDED\n\nThe card may be charged.\nRefund or hold?",
        RESOLVE + "SIGNAL: DECISION_NEEDED: Unlike R1-02, this is new. Refund or hold?",
        RESOLVE + "## Signal\nDECISION_NEEDED: Refund or hold?",
        RESOLVE + "SIGNAL: CONTINUE, DECISION_NEEDED: Refund or hold?",
        RESOLVE + "SIGNAL: DECISION_NEEDED: Two matters.\n\n1. Who pays?\n2. Refund or hold?",
        RESOLVE + "Refund or hold?\n\nSIGNAL: DECISION_NEEDED",
        ['{"signal": "DECISION_NEEDED", "question": "Refund or hold?', RESOLVE],
        RESOLVE + answer("R9-09", "ESCALATED", "Refund or hold?"),
        json.dumps(
            {"answers": [{"id": "R1-01", "verdict": "RESOLVED"}], "question": "Refund or hold?"}
        ),
    ],
)
def test_a_question_reaches_the_person_whatever_else_is_flagged(review, cli, flagged, reply):
    result = review(r1=point() + flagged, i1=fix() + escalate("R1-02"), r2=reply)
    waiting = [
        point
        for point in result.json["points"]
        if point["status"] == "flagged" and point["priority"] != "LOW"
    ]
    assert result.code == 3
    assert "Refund or hold?" in str(waiting)
    assert "Refund or hold?" in cli("export", "last").out


@pytest.mark.parametrize("question", ["Which, for R1-01?", "Should a charge time out?"])
def test_a_question_beside_an_escalation_raises_no_second_point(review, cli, question):
    result = review(r1=point(), i1=escalate() + f"SIGNAL: DECISION_NEEDED: {question}")
    assert f"Also asked: {question}" in cli("resume", "last").out
    assert result.statuses == {"R1-01": "flagged"}
    assert result.json["points"][0]["thread"][-1]["text"] == question


@pytest.mark.parametrize("verdict", ["CONTESTED", "ESCALATED"])
def test_second_thoughts_on_a_resolved_point_go_to_the_person(review, verdict):
    result = review(
        r1=point() + REFUNDS,
        i1=fix() + answer("R1-02", "REJECTED"),
        r2=RESOLVE + answer("R1-02", "CONTESTED"),
        i2=fix("R1-02", "later", "at once", "§2"),
        r3=answer("R1-02", "RESOLVED") + answer("R1-01", verdict, "It can still hang."),
    )
    assert result.outcome == "needs_human"
    assert result.json["points"][2]["title"] == "About R1-01: It can still hang."


def test_a_graver_finding_inside_the_contest_of_a_low_point_goes_to_the_person(review):
    result = review(
        "--rounds",
        1,
        r1=TIMEOUT,
        i1=answer("R1-01", "REJECTED"),
        r2=answer("R1-01", "CONTESTED") + NO_TITLE,
    )
    assert result.outcome == "needs_human"
    assert result.json["points"][1]["priority"] == "HIGH"


async def test_tools_keep_a_point_that_was_sent_back_and_the_question_of_a_first_finish():
    async def check(moves):
        return {"It hangs": "the quote is not in the spec"} if len(moves) == 1 else {}

    toolbox = Toolbox(check, ["R1-01"], None, lambda doing: None, Redactor())
    first_ending = {
        "signal": "DECISION_NEEDED",
        "question": "Refund or hold?",
        "assumptions": ["One bank."],
    }
    for tool, arguments in (("raise_point", JSON_POINT), ("finish", first_ending)):
        with pytest.raises(ToolError):
            await toolbox.call(tool, arguments)
    await toolbox.call(
        "raise_point", JSON_POINT | {"location": "§2", "body": "Slow.", "priority": "LOW"}
    )
    await toolbox.call("answer_point", {"id": "R1-01", "reason": "Yes.", "verdict": "RESOLVED"})
    await toolbox.call("finish", {"signal": "APPROVED", "question": "", "assumptions": []})
    reply = json.loads(toolbox.reply)
    assert [point["priority"] for point in reply["points"]] == ["HIGH", "LOW"]
    assert first_ending.items() <= reply.items()
