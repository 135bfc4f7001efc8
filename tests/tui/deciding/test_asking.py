"""A decision can be talked through in the dialog, and an answer can become the ruling."""

from drafthouse_tui.debate.vocabulary import Priority
from tests.support.reviews import point
from tests.support.screen import both_sizes, new_record, on_screen
from tests.tui.deciding.support import deciding, rulings, shown

POINT = point("Title of R1-01")
PROPOSES = "Holding is safer.\nPROPOSAL: Hold for a day.\nOUTCOME: ANSWER"


async def ask(driver, text, key="a"):
    await driver.press(key)
    await driver.type(text)


async def answered(driver):
    await driver.until(lambda: not driver.screen.calls.answering)


@both_sizes
async def test_an_answer_streams_under_the_options_and_a_follow_up_continues(spec, agent, size):
    replies = [POINT, "Holding is<<WAIT go>> safer.", PROPOSES]
    async with deciding(spec, agent, points=1, size=size, r1=replies) as driver:
        await ask(driver, "Why?")
        box = driver.app.screen.box
        await driver.sees("2 Hold for review You Why? Reviewer Holding is▍", box)
        await ask(driver, "And?")
        assert "still answering" in shown(driver)
        agent.release("go")
        await driver.sees("Reviewer Holding is safer.", box)
        await answered(driver)
        await driver.press("enter")
        await driver.sees("Proposes: Hold for a day.", box)
        for words in ("Refund at once", "Which do you want?", "Why?", "Holding is safer.", "And?"):
            assert words in agent.prompts("r1")[2]
        await driver.press("t")
        assert driver.app.focused.text == "Hold for a day."
        assert rulings(driver) == {}
        await driver.press("enter")
        assert rulings(driver) == {"R1-01": ("fix", "Hold for a day.")}


async def test_an_answer_with_no_proposal_is_used_whole_for_any_decision(spec, agent):
    async with deciding(spec, agent, points=1, r1=[POINT, "It cannot happen."]) as driver:
        await ask(driver, "Why?")
        await driver.sees("t use the answer")
        await driver.press("t", "escape")
        assert driver.screen._unsent.texts == {}
        await driver.press("t", "tab")
        assert "from the answer: dismiss it" in shown(driver)
        await driver.press("enter")
        assert rulings(driver) == {"R1-01": ("dismiss", "It cannot happen.")}


async def test_a_long_answer_is_followed_until_the_person_scrolls(spec, agent):
    long = "Line.\n\n" * 20 + "Middle<<WAIT go>>\n\n" + "More.\n\n" * 20 + "Last"
    async with deciding(spec, agent, points=1, r1=[POINT, long]) as driver:
        await ask(driver, "Why?")
        await driver.sees("Middle▍", driver.app.screen.view)
        await driver.press("home")
        agent.release("go")
        await driver.sees("t use the answer")
        assert "Which do you want?" in shown(driver)


async def test_an_answer_goes_on_while_the_dialog_is_closed(spec, agent):
    async with deciding(spec, agent, points=1, r1=[POINT, "Half<<WAIT go>> and half."]) as driver:
        await ask(driver, "Why?")
        await driver.press("escape")
        await driver.sees("Half")
        await driver.press("e")
        await driver.sees("Reviewer Half▍", driver.app.screen.view)
        await driver.press("escape")
        agent.release("go")
        await answered(driver)
        await driver.press("e")
        assert "You Why? Reviewer Half and half." in shown(driver)


async def test_a_failed_question_says_why_and_is_offered_again(spec, agent):
    async with deciding(spec, agent, points=1, r1=[POINT, "Hm<<EXIT 3>>", "Because."]) as driver:
        await ask(driver, "Why?")
        await driver.sees("No answer came:", driver.app.screen.view)
        await answered(driver)
        await driver.press("a", "enter")
        await driver.sees("You Why? Reviewer Because.", driver.app.screen.view)
        assert list(driver.review.state.questions) == ["Q1"]


async def test_the_rules_cannot_be_asked(spec):
    async with on_screen(new_record(spec, "rules"), size=(80, 24)) as driver:
        await driver.stopped()
        await driver.press("space")
        step = await driver.screen.session.raise_point(None, "Mine", Priority.HIGH)
        await driver.select(step.entries[0].point_id)
        await driver.press("e", "a")
        assert "cannot answer a question" in shown(driver)
        await driver.type("if so?")
        assert rulings(driver) == {}
        assert driver.review.state.questions == {}


async def test_a_question_is_kept_if_the_budget_runs_out_while_it_is_written(
    spec, agent, monkeypatch
):
    async with deciding(spec, agent, points=1) as driver:
        await driver.press("a", *"Why?")
        monkeypatch.setattr("drafthouse_tui.engine.session.budget_stop", lambda _: "It is spent.")
        await driver.press("enter")
        assert "It is spent." in shown(driver)
        assert driver.app.focused.text == "Why?"
        assert driver.review.state.questions == {}


async def test_the_review_screen_asks_about_the_selected_point(spec, agent):
    replies = [POINT, "First answer.", "Second answer."]
    async with deciding(spec, agent, points=1, size=(180, 50), r1=replies) as driver:
        await driver.press("escape")
        await ask(driver, "Why?", "A")
        await answered(driver)
        assert "Refund at once" in agent.prompts("r1")[1]
        await driver.press("A")
        assert "You Why? Reviewer First answer." in shown(driver)
        await driver.type("And?")
        await answered(driver)
        assert len(driver.review.state.conversation_on("R1-01")) == 2


async def test_the_review_screen_follows_up_the_selected_question(spec, agent):
    replies = [POINT, "First answer.", "Second answer."]
    async with deciding(spec, agent, points=1, r1=replies) as driver:
        await driver.press("escape", "escape")
        await ask(driver, "Why?", "A")
        await answered(driver)
        await ask(driver, "And?", "A")
        await answered(driver)
        assert driver.review.state.questions["Q2"].asked.follows == "Q1"
        assert "First answer." in agent.prompts("r1")[2]
