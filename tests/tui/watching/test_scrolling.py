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
    async with on_screen(new_record(spec, agent.name, rounds=0)) as s:
        await s.sees("Title 19.")
        await s.press("home", "pagedown")
        first = re.search(r"Title (\d+)", s.words(s.panes.debate))[1]
        agent.release("go")
        await s.stopped()
        assert re.search(r"Title (\d+)", s.words(s.panes.debate))[1] in (first, str(int(first) - 1))


async def test_a_passage_deep_in_a_wide_table_is_brought_into_view(spec, agent):
    rows = [
        [f"Column{n}" for n in range(14)],
        ["---"] * 14,
        *([f"row{r}cell{n}" for n in range(14)] for r in range(40)),
    ]
    spec.write_text("# Table\n\n" + "".join(f"| {' | '.join(row)} |\n" for row in rows))
    agent.says(r1=point(location="Table", quote="row30cell13"), i1=escalate())
    async with on_screen(new_record(spec, agent.name)) as s:
        await s.stopped()
        await s.press("n")
        assert "Column13 row30cell13" in s.words(s.panes.spec)
        await s.press("e")
        dialog = s.words(s.app.screen.query_one("VirtualView"))
        assert all(words in dialog for words in ("Column13 row30cell13", "Which do you want?"))


async def test_selecting_a_point_moves_all_three_panes(spec, agent):
    spec.write_text(SPEC + filler_sections(300))
    agent.says(
        r1="".join(
            point(f"Title {n}.", location=f"Part {n}", quote=f"Paragraph {n} of")
            for n in range(0, 300, 10)
        )
    )
    async with on_screen(new_record(spec, agent.name, rounds=0)) as s:
        await s.stopped()
        await s.press(*"k" * 10)
        assert s.panes.selected == "R1-21"
        assert "▌○ Paragraph 200 of" in s.text(s.panes.spec)
        assert all(
            "▌○ R1-21 HIGH Title 200." in s.text(pane) for pane in (s.panes.debate, s.panes.summary)
        )
        row = next(
            y for y, line in enumerate(s.text(s.panes.summary).split("\n")) if "R1-20" in line
        )
        await s.pilot.click(s.panes.summary, offset=(6, row + 1))
        await s.sees("○ Paragraph 190 of", s.panes.spec)
        assert s.panes.selected == "R1-20"


async def test_the_debate_follows_the_stream_only_while_it_is_at_its_end(spec, agent):
    lines = [f"line {n}\n" for n in range(300)]
    agent.says(
        r1="".join(
            [*lines[:100], "<<WAIT a>>", *lines[100:200], "<<WAIT b>>", *lines[200:], "<<WAIT c>>"]
        )
    )
    async with on_screen(new_record(spec, agent.name)) as s:
        await s.sees("line 99", s.panes.debate)
        await s.press("up", "up")
        before = s.words(s.panes.debate)
        agent.release("a")
        await s.until(lambda: len(s.panes.debate._pieces) > 200)
        assert s.words(s.panes.debate) == before
        await s.press("end")
        agent.release("b")
        await s.sees("line 299", s.panes.debate)


async def test_the_spec_keeps_its_place_when_text_is_added_above(spec, agent):
    spec.write_text(SPEC + filler_sections(100))
    agent.says(
        r1=point(), i1="<<WAIT go>>" + fix(replace="waits.\n\n" + "More.\n\n" * 20), r2=RESOLVE
    )
    async with on_screen(new_record(spec, agent.name)) as s:
        await s.press("shift+tab", "pagedown", "pagedown", "down")
        before = s.words(s.panes.spec)
        agent.release("go")
        await s.stopped()
        assert s.words(s.panes.spec) == before
        assert "Part 2" in before
