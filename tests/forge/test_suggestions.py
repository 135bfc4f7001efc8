"""An implementer's fixes reach the author whole, however they depend on one another."""

import pytest

from tests.support.pull_requests import HANGS, HEAD, PATH, PLAIN, curate, said
from tests.support.reviews import answer, edit, fix, point

pytestmark = pytest.mark.github_cli

RESOLVE = answer("R1-01", "RESOLVED")
RESOLVE_BOTH = RESOLVE + answer("R1-02", "RESOLVED")
SAME_LINE = point("Which service?", "HIGH", "§1", "The service")


def second_fix(*edits):
    return "### R1-02: FIXED\nEVIDENCE: §1\nThat settles it.\n" + "".join(edits) + "\n"


def review_with_fixes(pull, **replies):
    pull.open()
    return pull.review("--implementer", pull.agent.name, **replies)


@pytest.mark.parametrize(
    "edits",
    [
        [edit("The service waits", "Checkout waits")],
        [edit("at most 30 s", "at most 9 s"), edit("as plain text", "as a token")],
        [],
    ],
    ids=["same line", "builds on the first", "relies on the first"],
)
def test_applying_all_that_is_posted_gives_the_working_copy(pull, edits):
    fixes = fix() + second_fix(*edits)
    result = review_with_fixes(pull, r1=HANGS + SAME_LINE, i1=fixes, r2=RESOLVE_BOTH)
    pull.post("--submit")
    assert "fixes this too" in pull.repository.threads[-1].comments[0].body
    pull.repository.apply_suggestions()
    assert pull.repository.text_at_head(PATH) == result.file("spec.md")
    assert "nothing new" in pull.post().out


def test_a_fix_that_relies_on_a_dismissed_points_is_still_suggested(pull):
    review_with_fixes(pull, r1=HANGS + SAME_LINE, i1=fix() + second_fix(), r2=RESOLVE_BOTH)
    pull.cli("decide", "last", "R1-01", "--dismiss")
    pull.post("--submit")
    [thread] = pull.repository.threads
    assert "Which service?" in thread.comments[0].body
    assert "```suggestion\nThe service waits at most 30 s." in thread.comments[0].body
    assert "nothing new" in pull.post().out


def test_a_comment_that_was_dropped_stays_so_when_a_recheck_reopens_its_point(pull):
    result = review_with_fixes(pull, r1=HANGS, i1=fix(), r2=RESOLVE)
    curate(result.folder, "drop", "R1-01")
    pull.repository.push({PATH: HEAD + "\nMore.\n"})
    pull.recheck(r3=answer("R1-01", "CONTESTED"), i3=fix(), r4=RESOLVE)
    assert "nothing new" in pull.post().out


@pytest.mark.parametrize("skip", [0, 1])
def test_a_fix_in_two_places_is_posted_whole_after_a_failure(pull, skip):
    twice = second_fix(edit("plain text", "a token"), edit("## 1 Flow", "## 1 Flow\n\nNo cards."))
    result = review_with_fixes(pull, r1=HANGS + PLAIN, i1=fix() + twice, r2=RESOLVE_BOTH)
    curate(result.folder, "drop", "R1-02")
    pull.post()
    curate(result.folder, "keep", "R1-02")
    pull.github.fail("addPullRequestReviewThread(", skip=skip)
    assert pull.post("--submit").code == 4
    assert pull.post("--submit").code == 0
    assert len(pull.repository.threads) == 3
    pull.repository.apply_suggestions()
    assert pull.repository.text_at_head(PATH) == result.file("spec.md")


def test_a_fix_that_is_made_after_the_point_was_posted_is_a_follow_up_once(pull):
    pull.open()
    pull.review(r1=HANGS)
    pull.post("--submit")
    pull.agent.says(i1=fix(), r2=RESOLVE)
    pull.cli("resume", "last", "--implementer", pull.agent.name)
    pull.post("--submit")
    assert "+The service waits at most 30 s." in pull.repository.threads[0].comments[-1].body
    before = said(pull.repository)
    pull.repository.push({PATH: HEAD + "\nMore.\n"})
    pull.recheck(r3=answer("R1-01", "CONTESTED"), i3=fix(), r4=RESOLVE)
    pull.post("--submit")
    assert said(pull.repository) == before
