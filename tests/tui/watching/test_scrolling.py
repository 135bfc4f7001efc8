"""The panes keep the reader's place as text arrives, and bring a selected point into view."""

import re

from tests.support.debates import RESOLVE, filler_sections
from tests.support.reviews import SPEC, escalate, fix, point
from tests.support.screen import new_record, on_screen


def first_title_in_view(driver):
    """Return the number in the first title that the debate pane shows."""
    found = re.search(r"Title (\d+)", driver.words(driver.panes.debate))
    return int(found[1])


async def test_the_point_being_read_stays_in_view_when_its_turn_settles(spec, agent):
    long_points = [point(f"Title {number}.") + "Long. " * 60 + "\n" for number in range(20)]
    agent.says(r1="".join(long_points) + "<<WAIT go>>")
    async with on_screen(new_record(spec, agent.name, rounds=0)) as driver:
        await driver.sees("Title 19.")
        await driver.press("home", "pagedown")
        first = first_title_in_view(driver)
        agent.release("go")
        await driver.stopped()
        assert first_title_in_view(driver) in (first, first - 1)


async def test_a_passage_deep_in_a_wide_table_is_brought_into_view(spec, agent):
    columns = range(14)
    rows = [[f"Column{column}" for column in columns], ["---" for _ in columns]]
    for row in range(40):
        rows.append([f"row{row}cell{column}" for column in columns])
    table = "".join("| " + " | ".join(cells) + " |\n" for cells in rows)
    spec.write_text(f"# Table\n\n{table}")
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
    points = [
        point(f"Title {number}.", location=f"Part {number}", quote=f"Paragraph {number} of")
        for number in range(0, 300, 10)
    ]
    agent.says(r1="".join(points))
    async with on_screen(new_record(spec, agent.name, rounds=0)) as driver:
        await driver.stopped()
        await driver.press(*"k" * 10)
        assert driver.panes.selected == "R1-21"
        assert "▌○ Paragraph 200 of" in driver.text(driver.panes.spec)
        assert "▌○ R1-21 HIGH Title 200." in driver.text(driver.panes.debate)
        assert "▌○ Title 200." in driver.text(driver.panes.summary)
        lines = driver.text(driver.panes.summary).split("\n")
        row = next(index for index, line in enumerate(lines) if "R1-20" in line)
        await driver.pilot.click(driver.panes.summary, offset=(6, row + 1))
        await driver.sees("○ Paragraph 190 of", driver.panes.spec)
        assert driver.panes.selected == "R1-20"


async def test_the_debate_follows_the_stream_only_while_it_is_at_its_end(spec, agent):
    lines = [f"line {number}\n" for number in range(300)]
    parts = [*lines[:100], "<<WAIT a>>", *lines[100:200], "<<WAIT b>>", *lines[200:], "<<WAIT c>>"]
    agent.says(r1="".join(parts))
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
        before = driver.spec_words()
        agent.release("go")
        await driver.stopped()
        assert driver.spec_words() == before
        assert "Part 2" in before
