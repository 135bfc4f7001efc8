"""Text in the panes is selected, searched, filtered and folded, on a wide or a narrow screen."""

import re

from tests.support.reviews import ROOT, SPEC
from tests.support.screen import both_sizes, debated, new_record, on_screen


async def test_a_narrow_screen_shows_one_pane_and_says_that_no_model_read_the_spec():
    record = new_record(ROOT / "examples/payments.md", "rules")
    async with on_screen(record, size=(80, 24)) as driver:
        await driver.stopped()
        assert "no model read this spec" in driver.text(driver.screen.status)
        assert "[Debate]" in driver.text()
        await driver.press("tab")
        assert "No model read this spec" in driver.words(driver.panes.summary)
        await driver.press("n", "tab")
        assert "▌⚑ TODO: decide" in driver.text()
        await driver.pilot.resize_terminal(180, 50)
        await driver.until(lambda: driver.panes.debate.size.width > 0)
        for name in ("Spec", "Debate", "Summary"):
            assert f"─ {name} ─" in driver.text()


async def test_a_passage_is_selected_by_block_by_sentence_or_with_the_mouse(spec, agent, copied):
    spec.write_text(
        SPEC + "\n支付服务 sends **the bold** [link](http://example.org/the) and the end.\n"
    )
    async with debated(spec, agent) as driver:
        await driver.press("v", *["down"] * 4, "right", "right", "y")
        await driver.press("left", "shift+right", "y")
        await driver.press("shift+up", "shift+down", "y")
        assert copied[:2] == [
            "Support can see them.",
            "Refunds are handled later. Support can see them.",
        ]
        assert copied[2].startswith("## 2 Refunds")
        assert copied[2].endswith("## Notes")
        await driver.press("escape")
        await driver.drag("服务", "link and the", driver.panes.spec)
        await driver.press("y")
        assert copied[3] == "服务 sends **the bold** [link](http://example.org/the) and the"
        await driver.drag("Which do", "Refund at", driver.panes.debate)
        await driver.press("y")
        assert copied[4] == "Which do you want?\n  1 Refund at"


@both_sizes
async def test_the_outline_jumps_to_a_section(spec, agent, size):
    spec.write_text(
        SPEC + "".join(f"\n### Part {number}\n\nText {number}.\n" for number in range(300))
    )
    async with debated(spec, agent, size) as driver:
        await driver.press("o")
        assert re.search(r"1 Flow +✓ 2.*\n.*2 Refunds +⚑ 1", driver.text())
        await driver.type("t 217")
        assert driver.spec_words().startswith("Part 217")


async def test_search_in_each_pane_finds_what_is_wrapped_folded_or_far_away(spec, agent):
    spec.write_text(SPEC + "\nFiller.\n" * 500 + "\nA **Needle** in\nthe hay.\n" * 2)
    async with debated(spec, agent) as driver:
        await driver.press("X", "shift+tab", "/", *"needle in the")
        assert "1 of 2" in driver.text()
        assert "Needle in the" in driver.styled_as(driver.app.palette.alert)
        await driver.press("enter")
        assert "2 of 2" in driver.text()
        await driver.press("q")
        assert "no match" in driver.text()
        for pane in (driver.panes.debate, driver.panes.summary):
            await driver.press("escape", "tab")
            if pane is driver.panes.summary:
                await driver.press("X")
            assert "Which do you want" not in driver.words(pane)
            await driver.press("/", *"which do")
            await driver.sees("Which do you want", pane)
            assert "1 of 1" in driver.text()


async def test_filters_folds_and_zoom(spec, agent):
    async with debated(spec, agent) as driver:
        await driver.press("f", "d")
        assert driver.panes.summary.subjects == ["R1-03", "R1-01"]
        assert "⚑" not in driver.text(driver.panes.spec)
        assert "shows 2 of 3 points" in driver.words(driver.panes.summary)
        await driver.press("f", "h")
        assert driver.panes.summary.subjects == ["R1-01"]
        await driver.press("n")
        assert len(driver.panes.summary.subjects) == 3
        await driver.press("x")
        assert "Which do you want" not in driver.words(driver.panes.debate)
        assert "This bounds it" in driver.words(driver.panes.debate)
        await driver.press("X")
        assert "This bounds it" not in driver.words(driver.panes.debate)
        await driver.press("z")
        assert driver.panes.debate.size.width == 178
        await driver.click("Summary")
        assert driver.panes.summary.size.width == 178
        assert driver.panes.debate.display is False
        await driver.press("z")
        assert driver.panes.debate.display
