"""A person's own points, comments and notes reach the agents, and drafts of them are kept."""

from tests.support.reviews import answer, fix, git
from tests.support.screen import (
    both_sizes,
    debated,
)


@both_sizes
async def test_a_point_raised_on_a_passage_goes_to_the_implementer(spec, agent, size):
    replies = {
        "i2": fix("R2-01", "Support can", "Nobody can", "§2"),
        "r3": answer("R2-01", "RESOLVED"),
    }
    async with debated(spec, agent, size, **replies) as s:
        await s.press("v", *["down"] * 4, "right", "right", "P", "tab")
        await s.type("Too open")
        await s.until(lambda: s.statuses.get("R2-01") == "resolved")
        raised = s.review.state.points["R2-01"].raised
        assert (raised.role, raised.priority, raised.location, raised.quotes) == (
            "person",
            "HIGH",
            "2 Refunds",
            ("Support can see them.",),
        )
        assert "Too open" in agent.prompts("i2")[0]


@both_sizes
async def test_a_comment_a_note_and_a_reopening_reach_the_next_turn(spec, agent, size):
    async with debated(
        spec, agent, size, i2=answer("R1-01", "REJECTED"), r3=answer("R1-01", "ACCEPTED")
    ) as s:
        await s.select("R1-01")
        await s.press("c")
        await s.type("Too long")
        await s.press("N")
        await s.type("Be brief")
        await s.sees("the note waits")
        await s.press("O", "enter")
        await s.until(lambda: s.statuses["R1-01"] == "accepted")
        assert all(
            words in agent.prompts("i2")[0] for words in ("> Too long", "> Be brief", "reopened")
        )
        assert "Be brief" not in agent.prompts("r3")[0]
        assert git(s.review.folder, "log", "--format=%s").count("person") == 3


async def test_a_draft_stays_with_its_passage_and_never_takes_over_a_one_key_ruling(spec, agent):
    async with debated(spec, agent) as s:
        await s.press("v", "P", "tab", *"mine", "escape", "down", "P")
        assert ("mine" in s.text(), "priority: MEDIUM" in s.text()) == (False, True)
        await s.press("escape", "up", "P")
        assert ("mine" in s.text(), "priority: HIGH" in s.text()) == (True, True)
        await s.press("escape", "escape", "e", "w", *"half", "escape", "escape", "e")
        assert "a draft is kept: half" in s.text()
        await s.click("Hold for review", s.app.screen.view, times=2)
        await s.until(lambda: s.events("ruling"))
        assert s.events("ruling")[0].text == "Hold for review"
