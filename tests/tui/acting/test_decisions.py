"""A person rules on one point in the decision dialog, or on many in a batch."""

import pytest

from drafthouse_tui.tui.deciding.dialog import DecisionDialog
from tests.support.debates import RESOLVE
from tests.support.reviews import answer, escalate, fix, point
from tests.support.screen import both_sizes, configure, debated, new_record, on_screen, script


@both_sizes
@pytest.mark.parametrize(
    ("keys", "decision", "text"),
    [
        (["9", "1"], "fix", "Refund at once"),
        (["2"], "fix", "Hold for review"),
        (["r"], "fix", ""),
        (["i"], "dismiss", ""),
        (["f"], "defer", ""),
        (["w", "enter", *"if1[r", "enter"], "fix", "if1[r"),
        (["w", "x", "escape", "f"], "defer", ""),
    ],
)
async def test_each_key_of_the_decision_dialog(spec, agent, size, keys, decision, text):
    agent.says(r1=point(), i1=escalate(), i2=escalate())
    async with on_screen(new_record(spec, agent.name), size=size) as driver:
        await driver.stopped()
        await driver.press("e")
        for words in ("Refund at once", "f defer"):
            assert words in driver.words()
        await driver.press(*keys)
        await driver.until(lambda: driver.review.state.points["R1-01"].ruling)
        ruling = driver.review.state.points["R1-01"].ruling
        assert ruling.decision == decision
        assert ruling.text == text


async def test_escalating_flags_the_live_point_even_from_the_past(spec, agent):
    agent.says(r1=point(priority="LOW"), i1=fix(), r2=answer("R1-01", "CONTESTED"))
    async with on_screen(new_record(spec, agent.name)) as driver:
        await driver.stopped()
        await driver.press("n")
        await driver.sees("Nothing needs you")
        await driver.press("[", "[", "j", "e")
        assert isinstance(driver.app.screen, DecisionDialog)
        assert "waits at most 30 s" in driver.words(driver.app.screen.query_one("VirtualView"))
        await driver.press("escape")
        assert driver.statuses == {"R1-01": "flagged"}
        assert driver.screen.scrubber.scrubbed_to is None


async def test_only_a_ruling_reopens_a_finished_point(spec, agent):
    agent.says(r1=point(), i1=fix(), r2=RESOLVE, i2=escalate())
    async with on_screen(new_record(spec, agent.name)) as driver:
        await driver.stopped()
        await driver.press("j", "e", "escape")
        assert driver.statuses == {"R1-01": "resolved"}
        await driver.press("e", "r")
        await driver.until(lambda: driver.statuses == {"R1-01": "flagged"})


@both_sizes
async def test_of_34_points_two_are_questions_and_the_rest_are_one_batch(spec, agent, size):
    names = [f"R1-{number:02}" for number in range(1, 35)]
    asked = ["R1-07", "R1-30"]
    agent.says(
        r1="".join(point(f"Title {name}", "MEDIUM" if name in asked else "HIGH") for name in names),
        i1="".join(escalate(name) if name in asked else answer(name, "REJECTED") for name in names),
        r2="".join(answer(name, "CONTESTED") for name in names if name not in asked),
    )
    async with on_screen(new_record(spec, agent.name, rounds=1), size=size) as driver:
        await driver.stopped()
        assert "needs your decision on 2 points" in driver.text()
        steps = len(driver.review.steps)
        await driver.press("b")
        assert "32 of 34 points ticked" in driver.text()
        assert "2 questions for you" in driver.text()
        await driver.press("end", "space")
        assert "31 of 34" in driver.text()
        await driver.press("space", "f")
        await driver.sees("Deferred: 32 points")
        assert len(driver.review.steps) == steps + 1
        await driver.press("e", "i", "f")
        assert [driver.statuses[name] for name in asked] == ["dismissed", "deferred"]


async def test_a_point_is_handed_off_to_a_file_or_a_command(spec, agent, home, tmp_path):
    tracker = script(
        tmp_path / "tracker",
        f'printf %s "$2" > {tmp_path}/title; cat > {tmp_path}/body; echo ticket-7',
    )
    configure(home, f'handoff = "{tracker} --title {{title}}"')
    with_no_choice = fix() + escalate("R1-02") + fix("R1-03", "5 s", "9 s")
    async with debated(spec, agent, i1=with_no_choice) as driver:
        await driver.press("e", "h", "f")
        await driver.sees("It still waits")
        (brief,) = (path.read_text() for path in tmp_path.glob("*R1-02.md"))
        for words in (
            "design.md",
            "1. Refund at once",
            "Support can see them.",
            "It hurts customers.",
            "Which do you want?",
        ):
            assert words in brief
        await driver.press("e", "h", "r")
        await driver.until(lambda: len(driver.events("issue_handed_off")) == 2)
        assert (tmp_path / "title").read_text() == "R1-02: Nobody owns refunds"
        assert "Which do you want?" in (tmp_path / "body").read_text()
        assert driver.events("issue_handed_off")[1].response == "ticket-7"
        script(tracker, "echo not logged in >&2; exit 4")
        await driver.press("e", "h", "r")
        await driver.sees("not logged in")
        assert len(driver.events("issue_handed_off")) == 2
        assert driver.statuses["R1-02"] == "flagged"
