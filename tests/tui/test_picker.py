"""The agent picker sends nothing until the person has chosen, and can remember the choice."""

from contextlib import closing

from tests.support.reviews import APPROVE
from tests.support.terminal import Terminal


def test_the_picker_sends_nothing_until_an_agent_is_chosen_and_can_remember_it(
    seats, server, spec, home
):
    server.queue(APPROVE)
    with closing(Terminal(spec)) as terminal:
        terminal.sees("paid by the key in GEMINI_API_KEY")
        terminal.sees("▌rules")
        assert terminal.quit()[0] == 0
    assert server.requests == []
    assert not home.exists()
    seats.configure("# Mine.\n[prices.m]\ninput = 1\noutput = 1\n")
    with closing(Terminal(spec)) as terminal:
        terminal.sees("Estimate: $")
        terminal.process.send("j \r")
        terminal.sees("CLEAN")
        terminal.quit()
    assert (home / "config.toml").read_text().startswith('reviewer = "anthropic"\n# Mine.\n')
    with closing(Terminal(spec)) as terminal:
        terminal.sees("CLEAN")
    assert [request["path"] for request in server.requests] == ["/v1/messages"] * 2
