"""A person's own points, comments and notes reach the agents, and drafts of them are kept."""

from tests.support.reviews import answer, fix, git
from tests.support.screen import both_sizes, debated


@both_sizes
async def test_a_point_raised_on_a_passage_goes_to_the_implementer(spec, agent, size):
    replies = {
        "i2": fix("R2-01", "Support can", "Nobody can", "§2"),
        "r3": answer("R2-01", "RESOLVED"),
    }
    async with debated(spec, agent, size, **replies) as driver:
        await driver.press("v", *["down"] * 4, "right", "right", "P", "tab")
        await driver.type("Too open")
        await driver.until(lambda: driver.statuses.get("R2-01") == "resolved")
        raised = driver.review.state.points["R2-01"].raised
        assert raised.role == "person"
        assert raised.priority == "HIGH"
        assert raised.location == "2 Refunds"
        assert raised.quotes == ("Support can see them.",)
        assert "Too open" in agent.prompts("i2")[0]


@both_sizes
async def test_a_comment_a_note_and_a_reopening_reach_the_next_turn(spec, agent, size):
    replies = {"i2": answer("R1-01", "REJECTED"), "r3": answer("R1-01", "ACCEPTED")}
    async with debated(spec, agent, size, **replies) as driver:
        await driver.select("R1-01")
        await driver.press("c")
        await driver.type("Too long")
        await driver.press("N")
        await driver.type("Be brief")
        await driver.sees("the note waits")
        await driver.press("O", "enter")
        await driver.until(lambda: driver.statuses["R1-01"] == "accepted")
        for words in ("> Too long", "> Be brief", "reopened"):
            assert words in agent.prompts("i2")[0]
        assert "Be brief" not in agent.prompts("r3")[0]
        assert git(driver.review.folder, "log", "--format=%s").count("person") == 3


async def test_a_draft_stays_with_its_passage_and_never_takes_over_a_one_key_ruling(spec, agent):
    async with debated(spec, agent) as driver:
        await driver.press("v", "P", "tab", *"mine", "escape", "down", "P")
        assert "mine" not in driver.text()
        assert "priority: MEDIUM" in driver.text()
        await driver.press("escape", "up", "P")
        assert "mine" in driver.text()
        assert "priority: HIGH" in driver.text()
        await driver.press("escape", "escape", "e", "w", *"half", "escape", "escape", "e")
        assert "a draft is kept: half" in driver.text()
        await driver.click("Hold for review", driver.app.screen.view, times=2)
        await driver.until(lambda: driver.events("ruling"))
        assert driver.events("ruling")[0].text == "Hold for review"
