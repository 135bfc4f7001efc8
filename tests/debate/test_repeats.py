"""A ruling closes only a true repeat, holds within its own review, and gives way to a later one."""

from datetime import UTC, datetime

import pytest

from drafthouse_tui.engine.run.runner import Mode
from drafthouse_tui.store.record import Record
from tests.support.reviews import SPEC, answer, escalate, fix, point
from tests.support.screen import REFUNDS, on_screen

MEDIUM_POINT = point(priority="MEDIUM")
REWORDED = point("Payments may hang for ever", "MEDIUM", quote="until the gateway answers")
RESOLVE = answer("R1-01", "RESOLVED")


@pytest.fixture
def dismissed(review, cli):
    """Return the ID of an earlier review in which the person dismissed `MEDIUM_POINT`."""
    first = review("--rounds", 0, r1=MEDIUM_POINT)
    cli("decide", "last", "R1-01", "--dismiss", "It has its own limit.")
    return first.json["id"]


@pytest.mark.parametrize(
    ("again", "change"),
    [
        (point(), None),
        (REWORDED, None),
        (MEDIUM_POINT.replace("It hurts customers.", "A hung call holds the row's lock."), None),
        (point(priority="MEDIUM", location="§2", quote="handled later"), None),
        (MEDIUM_POINT, ("5 s", "no limit")),
        (MEDIUM_POINT, ("## 1 Flow", "## 1 Payouts")),
    ],
    ids=[
        "higher",
        "reworded",
        "another body",
        "another section",
        "changed text",
        "changed heading",
    ],
)
def test_anything_looser_stays_open_and_shows_the_ruling(dismissed, review, spec, again, change):
    if change:
        spec.write_text(SPEC.replace(*change))
    result = review("--rounds", 0, r1=again)
    (raised,) = result.json["points"]
    assert result.code == 1
    assert raised["status"] == "open"
    assert raised["repeats"] is None
    ruling = {
        "review": dismissed,
        "point": "R1-01",
        "decision": "dismiss",
        "text": "It has its own limit.",
    }
    assert raised["resembles"] == ruling


def test_a_change_to_another_section_does_not_matter(dismissed, review, spec):
    spec.write_text(SPEC.replace("later", "by hand"))
    assert review(r1=MEDIUM_POINT).statuses == {"R1-01": "dismissed"}


def test_a_ruling_on_fixed_text_does_not_close_the_point_in_a_file_without_the_fix(review, cli):
    review("--rounds", 1, r1=point(), i1=fix(), r2=answer("R1-01", "CONTESTED"))
    cli("decide", "last", "R1-01", "--dismiss", "Good enough now.")
    assert review("--rounds", 0).statuses == {"R1-01": "open"}


def test_an_unrelated_point_shows_no_ruling(dismissed, review):
    other = REFUNDS.replace("It hurts customers.", "No team is named.")
    assert review("--rounds", 0, r1=other).json["points"][0]["resembles"] is None


@pytest.fixture
def look_alikes(dismissed, review):
    return review("--rounds", 0, r1=REWORDED + point()).folder


async def test_one_key_takes_the_earlier_ruling(look_alikes):
    async with on_screen(Record.open(look_alikes, write=True), Mode.IDLE) as screen:
        await screen.select("R1-01")
        assert "which you dismissed: It has its own limit." in screen.words(screen.panes.summary)
        await screen.press("=")
        await screen.select("R1-02")
        await screen.press("e", "=")
        await screen.until(lambda: set(screen.statuses.values()) == {"dismissed"})
        assert [ruling.text for ruling in screen.events("ruling")] == ["It has its own limit."] * 2


@pytest.mark.parametrize(
    ("again", "status"), [(MEDIUM_POINT, "dismissed"), (REWORDED, "flagged"), (point(), "flagged")]
)
def test_agents_cannot_overturn_a_dismissal_by_raising_the_point_again(
    review, cli, agent, again, status
):
    first = review(r1=MEDIUM_POINT + REFUNDS, i1=escalate() + escalate("R1-02"))
    cli("decide", "last", "R1-01", "--dismiss", "Never time out.")
    cli("decide", "last", "R1-02", "--fix", "At once.")
    agent.says(
        i2=fix("R1-02", "later", "at once", "§2"),
        r3=answer("R1-02", "RESOLVED") + again,
        i3=fix("R3-01"),
    )
    result = cli("resume", "last", "--json")
    assert result.statuses["R3-01"] == status
    assert "waits until the gateway" in result.file("spec.md")
    link = result.json["points"][2]["repeats"] or result.json["points"][2]["resembles"]
    assert link["review"] == first.json["id"]
    assert link["point"] == "R1-01"


def test_the_person_can_let_such_a_fix_through(dismissed, review, cli, agent):
    assert review(r1=REWORDED, i1=fix()).statuses == {"R1-01": "flagged"}
    cli("decide", "last", "R1-01", "--fix", "I have changed my mind.")
    agent.says(i2=fix(), r3=RESOLVE)
    assert cli("resume", "last", "--json").statuses == {"R1-01": "resolved"}


def test_a_graver_fault_on_the_same_words_is_fixed_with_no_question(dismissed, review):
    graver = point("Threads pile up").replace(
        "It hurts customers.", "Every worker blocks, and memory runs out."
    )
    assert review(r1=graver, i1=fix(), r2=RESOLVE).statuses == {"R1-01": "resolved"}


def test_a_few_shared_words_of_a_quote_hold_no_fix_back(dismissed, review):
    other = point("No vendor is named", "MEDIUM", quote="the gateway").replace(
        "It hurts customers.", "Which one?"
    )
    assert review(r1=other, i1=fix(), r2=RESOLVE).statuses == {"R1-01": "resolved"}


def test_the_agents_cannot_agree_to_drop_what_looks_like_a_point_that_must_be_fixed(review, cli):
    review("--rounds", 0, r1=MEDIUM_POINT)
    cli("decide", "last", "R1-01", "--fix", "Bound it.")
    result = review(r1=REWORDED, i1=answer("R1-01", "REJECTED"), r2=answer("R1-01", "ACCEPTED"))
    assert result.outcome == "needs_human"


def test_a_later_dismissal_of_a_look_alike_stops_an_older_fix_ruling(review, cli):
    for raised, ruling in (
        (MEDIUM_POINT, ["--fix", "Bound it."]),
        (REWORDED, ["--dismiss", "Never, after all."]),
    ):
        review("--rounds", 0, r1=raised)
        cli("decide", "last", "R1-01", *ruling)
    result = review(r1=MEDIUM_POINT, i1=fix())
    assert result.statuses == {"R1-01": "flagged"}
    assert result.file("spec.md") == SPEC


def test_a_low_point_that_must_be_fixed_blocks_until_it_is_also_in_the_next_review(
    review, cli, agent
):
    refusals = dict.fromkeys(["i1", "i2", "i3"], answer("R1-01", "REJECTED"))
    review(r1=point(priority="LOW"), r2=answer("R1-01", "ACCEPTED"), **refusals)
    cli("decide", "last", "R1-01", "--fix", "Add a timeout.")
    for result in (cli("resume", "last", "--json"), review()):
        assert result.outcome == "unresolved"
        assert result.statuses == {"R1-01": "open"}
    assert review(i1=fix(), r2=RESOLVE).outcome == "clean"


@pytest.mark.parametrize(
    ("first", "then", "status"),
    [(["--dismiss"], ["--fix", "Do it."], "open"), (["--fix", "Do it."], ["--defer"], "deferred")],
)
@pytest.mark.parametrize("reviews_between", [0, 11])
def test_the_latest_ruling_wins_even_in_an_older_review(
    review, cli, first, then, status, reviews_between
):
    older = review("--rounds", 0, r1=point()).json["id"]
    review("--rounds", 0)
    cli("decide", "last", "R1-01", *first)
    for _ in range(reviews_between):
        review("--rounds", 0)
    cli("decide", older, "R1-01", *then)
    assert review("--rounds", 0).statuses == {"R1-01": status}


def test_of_two_rulings_in_one_second_the_later_wins(review, cli, monkeypatch):
    monkeypatch.setattr(
        "drafthouse_tui.store.record._now", lambda: datetime(2026, 1, 1, tzinfo=UTC)
    )
    raised_again = RESOLVE + point()
    first = review("--rounds", 1, r1=point(), i1=fix(), r2=raised_again)
    assert list(first.statuses) == ["R1-01", "R2-01"]
    cli("decide", "last", "R2-01", "--dismiss", "No matter.")
    cli("decide", "last", "R1-01", "--fix", "It does matter.")
    (raised,) = review("--rounds", 0).json["points"]
    assert raised["status"] == "open"
    assert raised["resembles"]["decision"] == "fix"
