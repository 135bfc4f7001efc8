"""The panes are searched, filtered, folded and zoomed, and take turns on a narrow screen."""

import re

import pytest

from tests.support.reviews import ROOT, SPEC
from tests.support.screen import both_sizes, debated, new_record, on_screen


async def test_a_narrow_screen_shows_one_pane_and_says_that_no_model_read_the_spec():
    async with on_screen(new_record(ROOT / "examples/payments.md", "rules"), size=(80, 24)) as s:
        await s.stopped()
        assert "no model read this spec" in s.text(s.screen.status)
        assert "[Debate]" in s.text()
        await s.press("tab")
        assert "No model read this spec" in s.words(s.panes.summary)
        await s.press("n", "tab")
        assert "▌⚑ TODO: decide" in s.text()
        await s.pilot.resize_terminal(180, 50)
        await s.until(lambda: s.panes.debate.size.width > 0)
        assert all(f"─ {name} ─" in s.text() for name in ("Spec", "Debate", "Summary"))


@pytest.fixture
def copied(monkeypatch):
    texts = []

    async def copy(_, text):
        texts.append(text)

    monkeypatch.setattr("drafthouse_tui.tui.terminal.Terminal.copy", copy)
    return texts


async def test_a_passage_is_selected_by_block_by_sentence_or_with_the_mouse(spec, agent, copied):
    spec.write_text(
        SPEC + "\n支付服务 sends **the bold** [link](http://example.org/the) and the end.\n"
    )
    async with debated(spec, agent) as s:
        await s.press(
            "v",
            *["down"] * 4,
            "right",
            "right",
            "y",
            "left",
            "shift+right",
            "y",
            "shift+up",
            "shift+down",
            "y",
        )
        assert copied[:2] == [
            "Support can see them.",
            "Refunds are handled later. Support can see them.",
        ]
        assert (copied[2].startswith("## 2 Refunds"), copied[2].endswith("## Notes")) == (
            True,
            True,
        )
        await s.press("escape")
        await s.drag("服务", "link and the", s.panes.spec)
        await s.press("y")
        assert copied[3] == "服务 sends **the bold** [link](http://example.org/the) and the"
        await s.drag("Which do", "Refund at", s.panes.debate)
        await s.press("y")
        assert copied[4] == "Which do you want?\n  1 Refund at"


@both_sizes
async def test_the_outline_jumps_to_a_section(spec, agent, size):
    spec.write_text(SPEC + "".join(f"\n### Part {n}\n\nText {n}.\n" for n in range(300)))
    async with debated(spec, agent, size) as s:
        await s.press("o")
        assert re.search(r"1 Flow +✓ 2.*\n.*2 Refunds +⚑ 1", s.text())
        await s.type("t 217")
        assert s.words(s.panes.spec).startswith("Part 217")


async def test_search_in_each_pane_finds_what_is_wrapped_folded_or_far_away(spec, agent):
    spec.write_text(SPEC + "\nFiller.\n" * 500 + "\nA **Needle** in\nthe hay.\n" * 2)
    async with debated(spec, agent) as s:
        await s.press("X", "shift+tab", "/", *"needle in the")
        assert ("1 of 2" in s.text(), "Needle in the" in s.styled_as(s.app.palette.alert)) == (
            True,
            True,
        )
        await s.press("enter")
        assert "2 of 2" in s.text()
        await s.press("q")
        assert "no match" in s.text()
        for pane in (s.panes.debate, s.panes.summary):
            await s.press("escape", "tab")
            assert "Which do you want" not in s.words(pane)
            await s.press("/", *"which do")
            await s.sees("Which do you want", pane)
            assert "1 of 1" in s.text()


async def test_filters_folds_and_zoom(spec, agent):
    async with debated(spec, agent) as s:
        await s.press("f", "d")
        assert s.panes.summary.subjects == ["R1-03", "R1-01"]
        assert ("⚑" in s.text(s.panes.spec), "shows 2 of 3 points" in s.words(s.panes.summary)) == (
            False,
            True,
        )
        await s.press("f", "h")
        assert s.panes.summary.subjects == ["R1-01"]
        await s.press("n")
        assert len(s.panes.summary.subjects) == 3
        await s.press("x")
        assert ("Which do you want" in s.text(), "This bounds it" in s.text()) == (False, True)
        await s.press("X")
        assert "This bounds it" not in s.text()
        await s.press("z")
        assert s.panes.debate.size.width == 178
        await s.click("Summary")
        assert (s.panes.summary.size.width, s.panes.debate.display) == (178, False)
        await s.press("z")
        assert s.panes.debate.display
