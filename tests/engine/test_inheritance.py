"""A new review of a file inherits the rulings on true repeats of its points, and no others."""

import pytest

from tests.support.reviews import SPEC, escalate, point
from tests.support.screen import REFUNDS

REWORDED = point("Payments may hang for ever", quote="until the gateway answers")
ANOTHER_FAULT = point("Threads pile up").replace(
    "It hurts customers.", "Every worker blocks, and memory runs out."
)


@pytest.fixture
def dismissed(review, cli):
    """Give the id of an earlier review of the spec, whose one point the person dismissed."""
    first = review(r1=point() + "SETTLED: One gateway only.\n", i1=escalate())
    cli("decide", "last", "R1-01", "--dismiss", "The gateway has its own limit.")
    return first.json["id"]


@pytest.mark.parametrize("again", [point(), point("A PAYMENT can hang.", "MEDIUM", "1 Flow")])
def test_a_dismissed_point_that_is_raised_again_is_linked_to_its_ruling_and_does_not_block(
    dismissed, review, agent, again
):
    for _ in range(2):
        result = review(r1=again)
        assert result.outcome == "clean"
        assert result.statuses == {"R1-01": "dismissed"}
        assert result.json["points"][0]["repeats"] == {"review": dismissed, "point": "R1-01"}
        assert "earlier reviews: R1-01" in result.json["reason"]
        for words in (
            "do not raise it again",
            "> The gateway has its own limit.",
            "One gateway only.",
        ):
            assert agent.prompts("r1")[-1].count(words) == 1
    assert "1 ruling and 1 settled decision" in result.err


@pytest.mark.parametrize("other", [ANOTHER_FAULT, REFUNDS, point(quote="The timeout is 5 s")])
def test_a_different_point_still_blocks_even_on_the_same_words(dismissed, review, other):
    assert review(r1=other).outcome == "needs_human"


def test_fresh_inherits_nothing_and_later_reviews_do_not_look_past_it(dismissed, review, agent):
    for flags in (["--fresh"], []):
        assert review(*flags, r1=point()).outcome == "needs_human"
        assert "own limit" not in agent.prompts("r1")[-1]


def test_another_file_inherits_nothing(dismissed, cli, agent, tmp_path):
    (tmp_path / "other.md").write_text(SPEC)
    assert cli("other.md", "--reviewer", agent.name, "--json").outcome == "needs_human"


def test_a_later_ruling_replaces_an_earlier_one(dismissed, review, cli, agent):
    review(r1=REWORDED)
    cli("decide", "last", "R1-01", "--fix", "Bound it after all.")
    assert review(r1=point()).outcome == "needs_human"
    assert "after all" in agent.prompts("r1")[-1]
    assert "own limit" not in agent.prompts("r1")[-1]


def test_dismissing_one_todo_does_not_dismiss_the_next(cli, spec):
    spec.write_text(SPEC + "\nTODO: one.\n")
    cli(spec)
    cli("decide", "last", "R1-01", "--dismiss")
    assert cli(spec, "--json").statuses == {"R1-01": "dismissed"}
    spec.write_text(SPEC + "\nTODO: one.\n\nTODO: two.\n")
    assert cli(spec, "--json").statuses == {"R1-01": "flagged"}


@pytest.mark.parametrize(
    ("first", "then"),
    [
        ("\nA:\n\nTBD\n", "\nA:\n\nTBD\n\nB:\n\nTBD\n"),
        ("\nTODO: a.\n" * 26 + "\nTODO: b.\n", "\nTODO: a.\n" * 26 + "\nTODO: c.\n"),
    ],
    ids=["a twin", "past the end of the list"],
)
def test_nor_one_that_the_list_of_places_cannot_tell_apart(cli, spec, first, then):
    spec.write_text(SPEC + first)
    cli(spec)
    cli("decide", "last", "R1-01", "--dismiss")
    spec.write_text(SPEC + then)
    assert cli(spec, "--json").statuses == {"R1-01": "flagged"}


def test_rulings_on_namesakes_in_two_sections_are_both_kept(review, cli):
    both = "".join(
        f"### No owner\nLOCATION: §{number}\nPRIORITY: HIGH\n\nName somebody.\n\n"
        for number in (1, 2)
    )
    review("--rounds", 0, r1=both)
    for name in ("R1-01", "R1-02"):
        cli("decide", "last", name, "--dismiss")
    assert review(r1=both).statuses == {"R1-01": "dismissed", "R1-02": "dismissed"}


def test_a_fork_of_a_fresh_review_hides_no_ruling(review, cli):
    first = review("--fresh", r1=point(), i1=escalate())
    review(r1=point())
    cli("decide", "last", "R1-01", "--dismiss")
    assert cli("fork", first.json["id"], "--round", 1).code == 0
    assert review(r1=point()).statuses == {"R1-01": "dismissed"}
