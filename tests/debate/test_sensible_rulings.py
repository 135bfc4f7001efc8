"""Only rulings that make sense are offered, and a ruling's stored words stand alone."""

from dataclasses import asdict, replace

import pytest

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.draft import Draft
from drafthouse_tui.debate.rulings import ruling_text, sensible_rulings
from drafthouse_tui.debate.vocabulary import Decision, Role
from tests.debate.test_fold import NOW, after

OPTIONS = ("Refund at once", "Hold for 2 days", "Ask support")
FIRST = "1 (“Refund at once”)"
SECOND = "2 (“Hold for 2 days”)"


def escalated(moves="", role=Role.IMPLEMENTER, **fields):
    """Return a point on which these moves were made, and which an agent has then escalated."""
    draft = Draft(after(moves), "", role, "agent", 1, NOW)
    draft.add(ev.Escalated(**draft.stamp(), id="R1-01", **fields))
    return draft.state.points["R1-01"]


def offered(point):
    """Return the names of the rulings that make sense on a point."""
    return " ".join(name for name, holds in asdict(sensible_rulings(point)).items() if holds)


@pytest.mark.parametrize(
    ("moves", "expected"),
    [
        ("", "reviewer plain_fix"),
        ("flag", "reviewer plain_fix"),
        ("dismiss", "reviewer plain_fix"),
        ("reject", "reviewer implementer plain_fix"),
        ("qualify", "reviewer implementer plain_fix"),
        ("reject contest reject contest", "reviewer implementer plain_fix"),
        ("fix contest fix contest", "reviewer plain_fix"),
        ("reject contest fix contest", "reviewer plain_fix"),
        ("reject accept", "plain_fix"),
        ("unproven unproven", "plain_fix"),
        ("fix", ""),
        ("fix resolve", ""),
        ("qualify resolve", ""),
        ("reject rule", ""),
    ],
)
def test_there_are_sides_only_where_the_agents_differ(moves, expected):
    assert offered(after(moves).points["R1-01"]) == expected


@pytest.mark.parametrize(
    ("moves", "fields", "expected"),
    [
        ("", {"rationale": "Which?", "options": OPTIONS}, ""),
        ("", {"options": OPTIONS}, ""),
        ("", {"ask": "How many?"}, ""),
        ("reject rule", {"rationale": "It cannot be done. What now?"}, ""),
        ("reject contest", {"rationale": "Who is right?"}, "reviewer implementer plain_fix"),
        ("reject contest", {"ask": "How many?"}, "implementer"),
    ],
)
def test_a_question_is_not_answered_by_taking_a_side(moves, fields, expected):
    assert offered(escalated(moves, **fields)) == expected


def test_nobody_sides_with_the_reviewer_on_their_own_point():
    point = after("reject").points["R1-01"]
    own = replace(point, raised=point.raised.model_copy(update={"role": Role.PERSON}))
    assert offered(own) == "implementer plain_fix"


@pytest.mark.parametrize(
    ("rationale", "question"),
    [
        ("Which way? The first costs more.", "Which way?"),
        (
            "They conflict. Is it one, e.g. the\nfirst? Or both?",
            "Is it one, e.g. the first? Or both?",
        ),
        ("Use a queue, e.g. SQS? It costs more.", "Use a queue, e.g. SQS?"),
        ("Both work. Postgres vs. Redis (cf. RFC 9)?", "Postgres vs. Redis (cf. RFC 9)?"),
        ("It affects the devs. Which way?", "Which way?"),
        ("Should `a?b` stay? I think so.", "Should `a?b` stay?"),
        ("Choose a limit.\n\nBoth work.", "Choose a limit."),
        ("两者冲突。选哪个？我建议前者。", "选哪个？"),
    ],
)
def test_the_question_is_given_without_its_reasons(rationale, question):
    assert escalated(rationale=rationale).question == question


@pytest.mark.parametrize("moves", ["", "flag", "reject contest reject contest", "escalate rule"])
def test_there_is_no_question_unless_an_agent_waits_for_an_answer(moves):
    assert after(moves).points["R1-01"].question == ""


@pytest.mark.parametrize(
    ("decision", "text", "stored"),
    [
        ("fix", " 2 ", "Hold for 2 days"),
        ("fix", "Option 2.", "Hold for 2 days"),
        ("fix", "2, and also log it", f"Option {SECOND}, and also log it"),
        ("fix", "option 2 but with 30 s", f"option {SECOND} but with 30 s"),
        ("fix", "2 with 3 retries", f"Option {SECOND} with 3 retries"),
        ("fix", "2、それと通知も", f"Option {SECOND}、それと通知も"),
        ("fix", "1 and 2", f"Options {FIRST} and {SECOND}"),
        ("fix", "Do option 1 now, and 2 replicas", f"Do option {FIRST} now, and 2 replicas"),
        ("defer", "2 is too costly for now", f"Option {SECOND} is too costly for now"),
        ("dismiss", "1 and 2 are worse", f"Options {FIRST} and {SECOND} are worse"),
    ],
)
def test_an_option_is_stored_with_its_own_words(decision, text, stored):
    point = escalated(options=OPTIONS)
    assert ruling_text(point, Decision(decision), text) == stored
    assert ruling_text(point, Decision(decision), stored) == stored


@pytest.mark.parametrize(
    "text",
    [
        "",
        "2 replicas are enough",
        "3 retries",
        "2 is enough",
        "2 or 3 retries",
        "2, 4 or 8",
        "2.5 s",
        "2,000 rows",
        "2-3 days",
        "2 - 3 days",
        "2x the limit",
        "20, and log it",
        "4",
        "4, and also log it",
        "option 7 but later",
        "Wait for 2, then fail",
        "1. Add a lock.\n2. Log it.",
        "The adoption 2 plan",
    ],
)
def test_a_number_that_is_no_option_is_left_alone(text):
    assert ruling_text(escalated(options=OPTIONS), Decision.FIX, text) == text


@pytest.mark.parametrize("options", [(), OPTIONS])
def test_an_answer_carries_its_question_even_if_it_is_a_small_number(options):
    point = escalated(ask="How many regions are there?", options=options)
    stored = ruling_text(point, Decision.FIX, "2")
    assert stored == "How many regions are there? Answer: 2"
    assert ruling_text(point, Decision.FIX, stored) == stored
    assert ruling_text(point, Decision.DEFER, "Nobody knows yet.") == "Nobody knows yet."
