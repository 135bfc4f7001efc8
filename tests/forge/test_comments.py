"""`export --format comments` gives the author the points that the person has kept."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from drafthouse_tui.errors import InputError
from drafthouse_tui.files.pull_request import Lines
from drafthouse_tui.forge.contents import ChangedFile
from drafthouse_tui.forge.suggestions import suggestions_between
from tests.support.designs import REPLIES
from tests.support.pull_requests import curate
from tests.support.reviews import SPEC, answer, commit_all, edit, fix, git, point

REFUNDS = point("Refunds never happen", "LOW", "§2", "handled later")


@pytest.fixture
def comments(cli):
    """Return a function that exports the latest review's comments."""
    return lambda: cli("export", "last", "--format", "comments").out


def test_each_point_is_under_its_file_and_line_in_the_order_of_the_text(review, comments):
    review("--implementer", "none", r1=REFUNDS + point())
    assert comments() == (
        "design.md:5 (R1-02, high priority)\n\n"
        "> waits until the gateway answers\n\n"
        "**A payment can hang**\n\nIt hurts customers.\n\n---\n\n"
        "design.md:9 (R1-01, low priority)\n\n"
        "> handled later\n\n"
        "**Refunds never happen**\n\nIt hurts customers.\n\n---\n\n"
        "2 comments on design.md. A model helped to write this review, through DraftHouse.\n"
    )


def test_lines_are_those_of_the_file_as_it_is_now(review, comments, spec):
    review("--implementer", "none", r1=point())
    spec.write_bytes(("Draft.\n\n" + SPEC).replace("\n", "\r\n").encode())
    assert comments().startswith("design.md:7 ")


def test_paths_start_at_the_repository_and_fixes_are_diffs(review_folder, comments, tmp_path):
    git(tmp_path, "init", "-q")
    commit_all(tmp_path, "Start")
    review_folder(**REPLIES)
    text = comments()
    assert text.startswith("sending/design.md:5 (R1-01")
    assert "Suggested for sending/specs/send/spec.md:5" in text
    assert "\n+A failed send is retried five times. The queue keeps its order.\n" in text


def test_a_withdrawn_or_applied_point_is_left_out_unless_it_is_kept(review, comments, cli):
    result = review(
        r1=point() + REFUNDS,
        i1=fix() + answer("R1-02", "REJECTED"),
        r2=answer("R1-01", "RESOLVED") + answer("R1-02", "ACCEPTED"),
    )
    assert "1 comment on" in comments()
    cli("apply", "last")
    assert "0 comments on" in comments()
    assert curate(result.folder, "keep", "R1-02") == "accepted"
    assert "Refunds never happen" in comments()


def test_a_fix_that_builds_on_another_is_offered_with_it(review, comments):
    second = point("The bound is too long", "HIGH", "§1", "The timeout is 5 s")
    on_top = "### R1-02: FIXED\nEVIDENCE: §1\nShorter.\n" + edit("at most 30 s", "at most 9 s")
    resolved = answer("R1-01", "RESOLVED") + answer("R1-02", "RESOLVED")
    review(r1=point() + second, i1=fix() + on_top, r2=resolved)
    text = comments()
    assert "The bound is too long" in text
    assert text.count("```diff") == 1
    assert "+The service waits at most 9 s." in text


def test_a_point_about_the_implementers_words_is_not_for_the_author(review, comments):
    on_the_fix = point("The bound is too long", "HIGH", "§1", "at most 30 s")
    review("--rounds", "1", r1=point(), i1=fix(), r2=answer("R1-01", "RESOLVED") + on_the_fix)
    assert "A payment can hang" in comments()
    assert "The bound is too long" not in comments()


def test_a_panels_identical_findings_make_one_comment(review, comments, agent):
    result = review("--reviewer", agent.name, "--implementer", "none", r1=point())
    assert len(result.statuses) == 2
    assert "1 comment on" in comments()


def test_dropping_dismisses_a_point_and_keeping_undoes_that(review, comments, cli):
    folder = review("--implementer", "none", r1=point() + REFUNDS).folder
    assert curate(folder, "drop", "R1-01") == "dismissed"
    assert curate(folder, "drop", "R1-02") == "dismissed"
    assert "0 comments on" in comments()
    assert cli("show", "last", "--json").outcome == "clean"
    assert curate(folder, "keep", "R1-01") == "open"
    assert curate(folder, "keep", "R1-02") == "open"
    assert "2 comments on" in comments()
    assert review("--implementer", "none").statuses == {"R1-01": "open", "R1-02": "open"}


def test_dropping_a_resolved_point_leaves_its_fix_in_the_review(review, comments):
    result = review(r1=point(), i1=fix(), r2=answer("R1-01", "RESOLVED"))
    assert curate(result.folder, "drop", "R1-01") == "resolved"
    assert "0 comments on" in comments()


def test_the_persons_words_go_as_written_and_can_be_taken_back(review, comments, cli):
    folder = review("--implementer", "none", r1=point()).folder
    drafted = comments()
    curate(folder, "reword", "R1-01", "@team: see #4.\r\nWhy?")
    assert "@team: see #4.\nWhy?" in comments()
    assert "A payment can hang" not in comments()
    with pytest.raises(InputError, match="up to 20,000 characters"):
        curate(folder, "reword", "R1-01", "x" * 20_001)
    curate(folder, "reword", "R1-01", " ")
    assert comments() == drafted
    assert cli("verify", "last").code == 0


def test_it_says_when_no_model_read_the_spec_or_the_review_broke_off(review, comments, cli, spec):
    review(r1="<<EXIT 1>>")
    assert "The review was not finished." in comments()
    cli("review", spec, "--reviewer", "rules", "--fresh")
    assert "No model read this spec" in comments()


def test_a_patch_gives_the_lines_that_are_shown_and_those_that_changed():
    patch = (
        "@@ -1,3 +1,4 @@\n one\n+two\n three\n four\n"
        "@@ -9,3 +10,2 @@ ## Heading\n ten\n-gone\n eleven\n"
        "@@ -20 +20 @@\n-old\n\\ No newline at end of file\n+@@ -1 +99 @@\n"
        "@@ -30,2 +29,0 @@\n-a\n-b"
    )
    changed = ChangedFile("design.md", is_new=False, patch=patch)
    assert changed.hunks == (Lines(1, 4), Lines(10, 11), Lines(20, 20))
    assert changed.touched_lines[:2] == [2, 10]
    assert 20 in changed.touched_lines


LINES = st.lists(st.sampled_from(["", "one", "two", "three", "```"]), min_size=1, max_size=9)


@given(old=LINES, new=LINES)
def test_suggestions_share_no_line_and_together_give_the_new_text(old, new):
    result = list(old)
    next_line = len(old) + 1
    for suggestion in reversed(suggestions_between("design.md", old, new)):
        first, last = suggestion.lines
        assert 1 <= first <= last < next_line
        result[first - 1 : last] = suggestion.new
        next_line = first
    assert result == new


def test_what_the_rules_ask_of_the_person_is_not_sent_to_the_author(review, comments, cli, spec):
    review("--implementer", "none", r1=point())
    drafted = comments()
    spec.write_text(SPEC + "\nMore is planned.\n")
    assert cli("recheck", "last", "--reviewer", "rules", "--json").statuses["R1-01"] == "flagged"
    assert comments().partition("---")[0] == drafted.partition("---")[0]
