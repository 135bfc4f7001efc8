"""LOW points are folded, and never call for the person, unless they block."""

from drafthouse_tui.engine.hooks import alert_for
from drafthouse_tui.store.record import Record
from tests.support.reviews import answer, escalate, fix, point
from tests.support.screen import TIMEOUT, new_record, on_screen

REPLIES = {
    "r1": point() + TIMEOUT,
    "i1": fix() + escalate("R1-02"),
    "r2": answer("R1-01", "RESOLVED"),
}


def test_a_flagged_low_point_is_listed_and_asks_for_nothing(review, cli):
    result = review(**REPLIES)
    assert (result.outcome, result.statuses["R1-02"]) == ("clean", "flagged")
    assert "R1-02" in result.json["reason"]
    assert ("Needs you" in result.file("summary.md"), "Next:" in cli("resume", "last").out) == (
        False,
        False,
    )
    assert alert_for(Record.open(result.folder, write=False).steps[2]) is None


def test_it_calls_where_low_points_block(review):
    result = review("--fail-on", "low", **REPLIES)
    assert (result.outcome, "Needs you" in result.file("summary.md")) == ("needs_human", True)


async def test_on_screen_it_is_folded_until_it_is_selected(spec, agent):
    agent.says(**REPLIES)
    async with on_screen(new_record(spec, agent.name)) as s:
        await s.stopped()
        assert ("The timeout is short" in s.text(), "Which do you want" in s.text()) == (
            True,
            False,
        )
        assert "needs you" not in s.text().lower()
        await s.press("n")
        await s.sees("Nothing needs you")
        await s.select("R1-02")
        assert "Which do you want" in s.words(s.panes.debate)
        assert "Which do you want" in s.words(s.panes.summary)
