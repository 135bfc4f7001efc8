"""The panes keep the reader's place as text arrives, and bring a selected point into view."""

import re

from tests.support.debates import (
    RESOLVE,
    filler_sections,
)
from tests.support.reviews import SPEC, escalate, fix, point
from tests.support.screen import new_record, on_screen


async def test_the_point_being_read_stays_in_view_when_its_turn_settles(spec, agent):
    agent.says(
        r1="".join(point(f"Title {n}.") + "Long. " * 60 + "\n" for n in range(20)) + "<<WAIT go>>"
    )
    async with on_screen(new_record(spec, agent.name, rounds=0)) as driver:
        await driver.sees("Title 19.")
        await driver.press("home", "pagedown")
        first = re.search(r"Title (\d+)", driver.words(driver.panes.debate))[1]
        agent.release("go")
        await driver.stopped()
        assert re.search(r"Title (\d+)", driver.words(driver.panes.debate))[1] in (
            first,
            str(int(first) - 1),
        )


async def test_a_passage_deep_in_a_wide_table_is_brought_into_view(spec, agent):
    rows = [
        [f"Column{n}" for n in range(14)],
        ["---"] * 14,
        *([f"row{r}cell{n}" for n in range(14)] for r in range(40)),
    ]
    spec.write_text("# Table\n\n" + "".join(f"| {' | '.join(row)} |\n" for row in rows))
    agent.says(r1=point(location="Table", quote="row30cell13"), i1=escalate())
    async with on_screen(new_record(spec, agent.name)) as driver:
        await driver.stopped()
        await driver.press("n")
        assert "Column13 row30cell13" in driver.words(driver.panes.spec)
        await driver.press("e")
        dialog = driver.words(driver.app.screen.query_one("VirtualView"))
        for words in ("Column13 row30cell13", "Which do you want?"):
            assert words in dialog


async def test_selecting_a_point_moves_all_three_panes(spec, agent):
    spec.write_text(SPEC + filler_sections(300))
    agent.says(
        r1="".join(
            point(f"Title {n}.", location=f"Part {n}", quote=f"Paragraph {n} of")
            for n in range(0, 300, 10)
        )
    )
    async with on_screen(new_record(spec, agent.name, rounds=0)) as driver:
        await driver.stopped()
        await driver.press(*"k" * 10)
        assert driver.panes.selected == "R1-21"
        assert "▌○ Paragraph 200 of" in driver.text(driver.panes.spec)
        for pane in (driver.panes.debate, driver.panes.summary):
            assert "▌○ R1-21 HIGH Title 200." in driver.text(pane)
        row = next(
            y
            for y, line in enumerate(driver.text(driver.panes.summary).split("\n"))
            if "R1-20" in line
        )
        await driver.pilot.click(driver.panes.summary, offset=(6, row + 1))
        await driver.sees("○ Paragraph 190 of", driver.panes.spec)
        assert driver.panes.selected == "R1-20"


async def test_the_debate_follows_the_stream_only_while_it_is_at_its_end(spec, agent):
    lines = [f"line {n}\n" for n in range(300)]
    agent.says(
        r1="".join(
            [*lines[:100], "<<WAIT a>>", *lines[100:200], "<<WAIT b>>", *lines[200:], "<<WAIT c>>"]
        )
    )
    async with on_screen(new_record(spec, agent.name)) as driver:
        await driver.sees("line 99", driver.panes.debate)
        await driver.press("up", "up")
        before = driver.words(driver.panes.debate)
        agent.release("a")
        await driver.until(lambda: len(driver.panes.debate._pieces) > 200)
        assert driver.words(driver.panes.debate) == before
        await driver.press("end")
        agent.release("b")
        await driver.sees("line 299", driver.panes.debate)


async def test_the_spec_keeps_its_place_when_text_is_added_above(spec, agent):
    spec.write_text(SPEC + filler_sections(100))
    agent.says(
        r1=point(), i1="<<WAIT go>>" + fix(replace="waits.\n\n" + "More.\n\n" * 20), r2=RESOLVE
    )
    async with on_screen(new_record(spec, agent.name)) as driver:
        await driver.press("shift+tab", "pagedown", "pagedown", "down")
        before = driver.words(driver.panes.spec)
        agent.release("go")
        await driver.stopped()
        assert driver.words(driver.panes.spec) == before
        assert "Part 2" in before
