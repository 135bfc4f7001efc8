"""A fork starts again from an earlier round, and leaves its parent alone."""

from tests.support.reviews import answer, fix, git, point


def test_a_fork_restarts_from_a_round_and_leaves_the_first_review_alone(review, cli, agent):
    first = review(r1=point(), i1=fix(), r2=answer("R1-01", "RESOLVED"))
    tip = git(first.folder, "rev-parse", "main")
    later = git(first.folder, "log", "-1", "--format=%H")
    forked = cli("fork", "last", "--round", 1).out.strip()
    agent.says(r2=answer("R1-01", "ESCALATED"))
    second = cli("resume", forked, "--json")
    assert second.outcome == "needs_human"
    assert second.events("review_forked")[0]["parent"] == first.json["id"]
    assert git(first.folder, "rev-parse", "main") == tip
    assert git(second.folder, "fsck", "--dangling") == ""
    assert later not in git(second.folder, "log", "--format=%H")
    assert cli("fork", "last", "--round", 9).code == 2
    assert len(cli("list").out.splitlines()) == 3
