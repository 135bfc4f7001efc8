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
    assert result.outcome == "clean"
    assert result.statuses["R1-02"] == "flagged"
    assert "R1-02" in result.json["reason"]
    assert "Needs you" not in result.file("summary.md")
    assert "Next:" not in cli("resume", "last").out
    assert alert_for(Record.open(result.folder, write=False).steps[2]) is None


def test_it_calls_where_low_points_block(review):
    result = review("--fail-on", "low", **REPLIES)
    assert result.outcome == "needs_human"
    assert "Needs you" in result.file("summary.md")


async def test_on_screen_it_is_folded_until_it_is_selected(spec, agent):
    agent.says(**REPLIES)
    async with on_screen(new_record(spec, agent.name)) as screen:
        await screen.stopped()
        assert "The timeout is short" in screen.text()
        assert "Which do you want" not in screen.text()
        assert "needs you" not in screen.text().lower()
        await screen.press("n")
        await screen.sees("Nothing needs you")
        await screen.select("R1-02")
        assert "Which do you want" in screen.words(screen.panes.debate)
        assert "R1-02 LOW · flagged" in screen.words(screen.panes.summary)
