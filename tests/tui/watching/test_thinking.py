"""What a model thinks and reads is shown while it works, and is never taken for its reply."""

from drafthouse_tui.agents.base import Activity, Reset, Text, Thinking
from drafthouse_tui.engine.progress import Streamed
from drafthouse_tui.engine.run.caller import TURN_KEY
from drafthouse_tui.tui.widgets import status_line
from tests.support.reviews import point
from tests.support.screen import new_record, on_screen


async def test_a_drafted_point_becomes_thinking_when_the_reasoning_ends(spec, agent):
    reasoning = f"Let me see.\n{point('Withdrawn')}<<WAIT end>>No.\n</think>\n"
    agent.says(r1=f"{reasoning}{point('Real')}<<WAIT never>>")
    async with on_screen(new_record(spec, agent.name)) as driver:
        await driver.sees("Withdrawn HIGH", driver.panes.debate)
        agent.release("end")
        await driver.sees("Real HIGH", driver.panes.debate)
        await driver.sees("raising point 1")
        assert "Withdrawn HIGH" not in driver.words(driver.panes.debate)
        assert "Let me see." in driver.words(driver.panes.debate)
        assert "think>" not in driver.words()


async def test_thinking_and_reading_stay_when_the_text_is_voided_in_silence(
    spec, agent, monkeypatch
):
    agent.says(r1="I will look at the code.<<WAIT never>>")
    async with on_screen(new_record(spec, agent.name)) as driver:

        def stream(*events):
            for event in events:
                driver.screen.calls.on_progress(Streamed(TURN_KEY, event))

        await driver.sees("I will look at the code.")
        stream(Thinking("**Checking retries**\n\nIt **may** hang."), Thinking("**Next step**\n\n"))
        await driver.sees("Checking retries It may hang. Next step", driver.panes.debate)
        await driver.sees("reviewer thinking")
        with monkeypatch.context() as patches:
            patches.setattr(status_line, "QUIET_SECONDS", 0)
            await driver.sees("reviewer thinking, quiet for 0:0")
        stream(Reset(""), Activity("reading src/pay.py"), Activity())
        await driver.sees("reviewer reading src/pay.py")
        stream(Text('{"points": [{"title": "Real", "location": "§1", "body": "It'))
        await driver.sees("Next step › reading src/pay.py", driver.panes.debate)
        await driver.sees("Real", driver.panes.debate)
        assert "I will look" not in driver.words()
        assert "↻" not in driver.words()
