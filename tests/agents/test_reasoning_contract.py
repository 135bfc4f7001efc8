"""Checks what every backend must do for a model that thinks, and that reads the code."""

from contextlib import closing

import pytest

from drafthouse_tui.agents.base import Thinking
from drafthouse_tui.engine.review import Review
from drafthouse_tui.engine.run.runner import Runner
from tests.support.agents import ACP_AGENTS, APIS, CLIS, write
from tests.support.model_server import Reply, calling
from tests.support.reviews import APPROVE, point
from tests.support.screen import new_record

EVERY_BACKEND = [*APIS, *CLIS, *ACP_AGENTS]
CONTINUE = "\nSIGNAL: CONTINUE\n"


@pytest.mark.parametrize("backend", EVERY_BACKEND)
async def test_thinking_is_shown_and_is_never_read_as_moves(seats, server, spec, backend):
    unopened = f"{point('Withdrawn')}No, that is handled.\n</think>\n\n{point('Real')}{CONTINUE}"
    server.queue(Reply(unopened, thought=point("Pondered")))
    flag_values = seats.prepare(backend)[1::2]
    heard = []

    with closing(new_record(spec, *flag_values, rounds=0)) as record:
        review = Review(record)
        await Runner(review, lambda progress: heard.append(getattr(progress, "event", None))).run()
        review.finish()
    assert [each.title for each in record.state.points.values()] == ["Real"]
    thoughts = "".join(event.text for event in heard if isinstance(event, Thinking))
    # Gemini CLI prints none of its model's thinking.
    assert ("Pondered" in thoughts) == (backend != "gemini-cli")


@pytest.mark.parametrize("backend", APIS)
def test_pings_are_signs_of_life(seats, server, backend):
    # A first call loads the SDK, so that the time which passes is the server's.
    seats.review(backend, APPROVE)
    seats.configure("idle_timeout = 2")
    assert seats.review(backend, Reply(APPROVE, pondering=3)).outcome == "clean"
    assert len(server.requests) == 2


@pytest.mark.parametrize("backend", EVERY_BACKEND)
def test_it_reads_the_code_that_source_names(seats, server, tmp_path, backend):
    write(tmp_path / "code/pay.py", "TIMEOUT = 'never'\n")
    reply = f"{point()}See pay.py:1 and pay.py:99.\n{CONTINUE}"
    flags = ["--source", tmp_path / "code", "--rounds", 0]
    result = seats.review(backend, calling("read_source", path="pay.py"), reply, flags=flags)
    assert result.statuses == {"R1-01": "open"}, result.err
    assert "TIMEOUT = 'never'" in server.sent(1)
    assert f"may read the code in {tmp_path / 'code'}" in result.err
