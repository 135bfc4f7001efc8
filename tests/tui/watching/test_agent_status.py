"""The screen says who pays, what the agents cost and what they are doing."""

from drafthouse_tui.agents.catalog import AgentCatalog
from drafthouse_tui.config.files import load_config
from drafthouse_tui.config.flags import Flags
from drafthouse_tui.config.manifest import Setup
from drafthouse_tui.config.planning import plan_review
from drafthouse_tui.files.original import Design
from drafthouse_tui.store.record import Record
from drafthouse_tui.tui.widgets import status_line
from tests.support.model_server import Reply
from tests.support.reviews import APPROVE, point
from tests.support.screen import new_record, on_screen


async def test_who_pays_and_what_is_spent_show_while_the_reply_streams(seats, server, spec):
    server.queue(Reply("The reply.", "hang", thought="Weighing it up."))
    async with on_screen(new_record(spec, "anthropic")) as driver:
        for words in (
            "paid by the key in ANTHROPIC_API_KEY",
            "Weighing it up.",
            "100 in (60% cached)",
            "$0.000",
            "context 1%",
        ):
            await driver.sees(words)


async def test_a_retry_clears_the_partial_text(seats, server, spec):
    server.queue(Reply("Stale words.", "cut"), Reply("Fresh words.", "hang"))
    async with on_screen(new_record(spec, "openai")) as driver:
        await driver.sees("Fresh words.")
        assert "Stale words." not in driver.words()
        assert "trying again" in driver.words()


async def test_an_agent_that_hangs_shows_its_silence_then_times_out_and_offers_a_retry(
    spec, agent, monkeypatch
):
    monkeypatch.setattr(status_line, "QUIET_SECONDS", 1)
    agent.says(r1=["One line\n<<WAIT never>>", APPROVE])
    setup = Setup(reviewers=tuple(AgentCatalog(idle_timeout=5).resolve([agent.name])))
    async with on_screen(Record.create(Design.of_file(spec), setup)) as driver:
        await driver.sees("reviewer quiet for 0:0")
        await driver.sees(
            "Press r to retry. The reviewer's turn in round 1 failed: "
            "The agent sent nothing for 5 s."
        )
        await driver.press("r")
        await driver.stopped()
        assert "cost unknown" in driver.text(driver.screen.status)


async def test_a_spent_budget_is_said_and_no_key_spends_more(seats, server, spec):
    server.queue(point())
    setup = plan_review(spec, Flags(reviewer=["anthropic"], budget=0.0001), load_config()).setup
    async with on_screen(Record.create(Design.of_file(spec), setup)) as driver:
        await driver.sees("Resume with a higher --budget", driver.screen.query_one("#trouble"))
        await driver.press("space", "s", "r")
        assert "stopped by the budget" in driver.text()
        assert len(server.requests) == 1
