"""A review that the first release stored still opens, and can be carried on."""

import json

from tests.support.reviews import ROOT, git


def contains(now, then):
    """Say whether today's JSON holds all that the old JSON held. It may have gained fields."""
    if isinstance(then, dict):
        return all(contains(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(contains, now, then))
    return now == then


def test_a_review_stored_in_format_1_opens_whole_and_goes_on(cli, home):
    """Never remake this fixture: every later version must open it as it is."""
    fixtures = ROOT / "tests/fixtures"
    folder = home / "reviews/payments-000001"
    folder.parent.mkdir(parents=True)
    git(folder.parent, "clone", "-q", "--branch", "main", fixtures / "format-1.bundle", folder.name)

    shown = cli("show", "last", "--json")
    assert contains(shown.json, json.loads((fixtures / "format-1.json").read_text()))
    assert shown.json["warnings"] == ["Round 2, reviewer 2 (security): there is no point R9-09"]
    kinds = {event["event"] for event in shown.events()}
    assert kinds >= {
        "ruling_inherited",
        "issues_linked",
        "recommendation",
        "fix_reverted",
        "fixes_applied",
    }
    for command in (
        ["export", "last", "--format", "sarif"],
        ["decide", "last", "R1-01", "--defer"],
        ["verify", "last"],
    ):
        assert cli(*command).code == 0
