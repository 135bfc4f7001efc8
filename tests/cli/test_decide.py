"""`decide` commits a ruling without calling an agent, and refuses a bad one."""

import pytest

from tests.support.reviews import escalate, point


@pytest.mark.parametrize(
    ("flags", "status", "text"),
    [
        (["--option", 1], "open", "Refund at once"),
        (["--fix", "Do both."], "open", "Do both."),
        (["--dismiss"], "dismissed", ""),
        (["--defer", "Next year."], "deferred", "Next year."),
    ],
)
def test_decide_commits_a_ruling_and_calls_nobody(review, agent, cli, flags, status, text):
    review(r1=point(), i1=escalate())
    assert cli("decide", "last", "R1-01", *flags).code == 0
    shown = cli("show", "last", "--json")
    assert shown.statuses["R1-01"] == status
    assert shown.events("ruling")[0]["text"] == text
    assert agent.calls == ["r1", "i1"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["R1-09", "--defer"], "Its points are R1-01"),
        (["R1-01", "--option", 3], "has 2 options"),
        (["R1-01", "--option", 0], "has 2 options"),
        (["R1-01", "--fix", " "], "needs words"),
        (["R1-01"], "required"),
    ],
)
def test_a_bad_ruling_changes_nothing(review, cli, arguments, words):
    before = review(r1=point(), i1=escalate()).json
    result = cli("decide", "last", *arguments)
    assert result.code == 2
    assert words in result.err
    assert cli("show", "last", "--json").json == before
