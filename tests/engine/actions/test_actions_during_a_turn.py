"""What a person does during an agent's turn is kept, and a move that it overtakes is set aside."""

import asyncio
from contextlib import closing

import pytest

from drafthouse_tui.debate.vocabulary import Decision
from drafthouse_tui.engine.actions import person
from drafthouse_tui.engine.review import Review
from drafthouse_tui.engine.run.runner import Runner
from tests.support.debates import QUOTE, RESOLVE
from tests.support.records import edit_as_person, marked_words, statuses, working_text
from tests.support.reviews import SPEC, commit_all, fix, point, wait_for
from tests.support.screen import new_record


async def test_a_move_is_set_aside_at_no_cost_if_a_person_got_there_first(spec, agent):
    agent.says(r1=point(), i1="<<WAIT go>>" + fix(), i2=fix(replace="waits a minute"), r3=RESOLVE)
    with closing(new_record(spec, agent.name, rounds=1)) as record:
        runner = Runner(Review(record), lambda notice: None)
        running = asyncio.create_task(runner.run())
        await asyncio.to_thread(wait_for, lambda: agent.prompts("i1"))
        await runner.act(
            lambda record: person.rule(record, ["R1-01"], Decision.FIX, "Wait a minute.")
        )
        agent.release("go")
        await running
        assert "waits a minute" in record.spec_at(record.steps[-1])
    assert agent.calls == ["r1", "i1", "i2", "r3"]
    assert record.state.warnings == (
        "Round 1, implementer: a person changed R1-01 during this turn",
    )
    assert record.state.points["R1-01"].status == "resolved"


@pytest.mark.parametrize(
    ("turn", "old", "calls"),
    [
        ("i1", "each call", ["r1", "i1", "i2", "r3"]),
        ("r2", "each call", ["r1", "i1", "r2", "r2"]),
        ("i1", "Support can", ["r1", "i1", "r2"]),
    ],
)
async def test_a_move_on_a_section_edited_during_its_turn_is_set_aside_and_asked_again(
    spec, agent, turn, old, calls
):
    replies = {"r1": point(), "i1": fix(), "r2": RESOLVE, "i2": fix(), "r3": RESOLVE}
    agent.says(**replies | {turn: "<<WAIT go>>" + replies[turn]})
    with closing(new_record(spec, agent.name, rounds=1)) as record:
        runner = Runner(Review(record), lambda notice: None)
        running = asyncio.create_task(runner.run())
        await asyncio.to_thread(wait_for, lambda: agent.prompts(turn))
        await runner.act(lambda record: edit_as_person(record, old, "my own words"))
        agent.release("go")
        await running
    assert agent.calls == calls
    assert statuses(record) == ["resolved"]
    assert len(record.state.warnings) == len(calls) - 3
    last_prompt = agent.prompts(calls[-1])[-1]
    assert ("The person has edited that text since" in last_prompt) == (turn == "r2")
    assert "my own words" in working_text(record)
    assert "at most 30 s" in working_text(record)


async def test_a_commit_made_with_git_during_a_turn_loses_nothing(spec, agent):
    agent.says(r1="<<WAIT go>>" + point())
    with closing(new_record(spec, agent.name, rounds=0)) as record:
        running = asyncio.create_task(Runner(Review(record), lambda notice: None).run())
        await asyncio.to_thread(wait_for, lambda: agent.calls)
        (record.folder / "spec.md").write_text(f"Mine.\n\n{SPEC}")
        commit_all(record.folder, "By hand")
        agent.release("go")
        await running
    assert marked_words(record) == [QUOTE]
    assert working_text(record).startswith("Mine.")
    assert agent.calls == ["r1"]
