"""Finding out what happened: the timeline, diffs, search, filters and the mouse."""

import re

import pytest

from drafthouse_tui.tui import keys
from drafthouse_tui.tui.controls import time
from drafthouse_tui.tui.render.spec import SpecPiece
from tests.support.reviews import SPEC, escalate, fix, point
from tests.support.screen import both_sizes, debated, new_record, on_screen


@pytest.fixture
def copied(monkeypatch):
    texts = []

    async def copy(_, text):
        texts.append(text)

    monkeypatch.setattr("drafthouse_tui.tui.terminal.Terminal.copy", copy)
    return texts


async def test_every_action_has_a_handler_and_none_breaks_with_nothing_selected(spec, agent):
    async with debated(spec, agent) as s:
        for key in keys.REVIEW:
            if key.id != "quit":
                await s.press(keys.names_of(key.keys)[0], "escape", "escape")
                assert s.app.screen is s.screen, key.id


@both_sizes
async def test_the_timeline_says_what_each_step_did_and_where_a_point_moved(spec, agent, size):
    async with debated(spec, agent, size) as s:
        await s.press("[")
        assert "▁██▄ 3 open R1 imp 1 fixed, 1 escalated, 1 qualified" in s.words(s.screen.timeline)
        await s.press("l")
        await s.select("R1-01")
        assert "R1-01 raised R1 → fixed R1 → resolved R2" in s.words(s.screen.timeline)
        await s.press("{", "{", "{")
        assert s.screen.scrubber.scrubbed_to == 1
        await s.press("}")
        assert (s.screen.scrubber.scrubbed_to, "◉ R1 imp 2 fixed ◐" in s.text()) == (2, True)
        await s.click("raised R1", s.screen.timeline)
        assert s.screen.scrubber.scrubbed_to == 1


async def test_playback_shows_each_step_at_the_chosen_speed_and_any_scrub_stops_it(
    spec, agent, monkeypatch
):
    async with debated(spec, agent) as s:
        monkeypatch.setattr(time, "SECONDS_A_STEP", 1000)
        await s.press("p", ">", ">", "<")
        assert "▶ 2× the start" in s.text(s.screen.status)
        await s.press("]")
        assert "viewing round 1" in s.text(s.screen.status)
        monkeypatch.setattr(time, "SECONDS_A_STEP", 0.1)
        shown = []
        show = s.panes.show
        monkeypatch.setattr(
            s.panes, "show", lambda steps, at, text: shown.append(at) or show(steps, at, text)
        )
        await s.press("p")
        await s.until(lambda: None in shown)
        assert (list(dict.fromkeys(shown)), "▶" in s.text()) == ([1, 2, None], False)


@both_sizes
async def test_the_diff_of_a_step_or_of_any_two_is_by_words(spec, agent, size, copied):
    async with debated(spec, agent, size) as s:
        await s.press("[", "d")
        assert "From step 1 (R1 rev) to step 2 (R1 imp)" in s.text()
        assert (s.styled_as(s.app.palette.removed), s.styled_as(s.app.palette.added)) == (
            "until the gateway answers 5",
            "at most 30 s 9",
        )
        assert "R1-01 fixed: A payment can hang" in s.words()
        await s.press("y", "]")
        assert "+The service waits at most 30 s." in copied[0]
        await s.sees("The text is the same in both")
        await s.press("{", "{")
        await s.sees("From step 0 (start) to step 3 (R2 rev)")
        await s.press("}", "[")
        await s.sees("From step 1 (R1 rev) to step 2 (R1 imp)")


async def test_next_and_previous_change(spec, agent):
    spec.write_text(SPEC + "".join(f"\n## Part {n}\n\nText {n} here.\n" for n in range(30)))
    edits = "".join(
        f"<find>\nText {n} here\n</find>\n<replace>\nWords {n} there\n</replace>\n"
        for n in range(30)
    )
    async with debated(
        spec, agent, i1=fix(find=None, evidence="") + edits + escalate("R1-02") + escalate("R1-03")
    ) as s:
        await s.press("d", "p")
        assert ("30 of 30 changes" in s.text(), "▌Part 29" in s.text()) == (True, True)
        await s.press("n", "n")
        assert "▌Part 1 " in s.text()


async def test_a_point_shows_only_its_own_diff_with_its_verdicts_and_reservations(spec, agent):
    async with debated(spec, agent) as s:
        assert all(
            words in s.words(s.panes.summary)
            for words in ("Qualified: This bounds it.", "Assumes: Gateways are slow")
        )
        await s.select("R1-03")
        await s.press("d")
        assert (s.styled_as(s.app.palette.removed), s.styled_as(s.app.palette.added)) == ("5", "9")
        assert all(
            words in s.words()
            for words in ("Evidence: §1: changed", "R1-03 resolved", "assumes: Gateways")
        )
        await s.press("tab")
        await s.sees("From step 1")
        await s.press("tab", "tab")
        await s.sees("R1-03 resolved: The timeout")


@both_sizes
async def test_a_line_of_the_spec_says_which_point_changed_it_and_why(spec, agent, size):
    async with debated(spec, agent, size) as s:
        await s.press("v", "down", "down")
        assert "line 5 · changed by R1-01, R1-03" in s.text()
        await s.press("right", "d")
        assert (
            "It hurts customers." in s.words(),
            "This bounds it." in s.words(),
            "R1-03" in s.words(),
        ) == (
            True,
            True,
            False,
        )
        await s.press("escape", "down", "down", "d")
        await s.sees("has not changed this passage")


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


async def test_the_palette_the_action_list_and_the_footer_run_the_same_actions(spec, agent):
    async with debated(spec, agent) as s:
        await s.press("ctrl+p")
        await s.type("needs you")
        assert s.panes.selected == "R1-02"
        await s.press("enter")
        assert ("Comment on the point" in s.text(), "Revert" in s.text()) == (True, False)
        await s.press("!", "l")
        await s.until(lambda: s.review.state.points["R1-02"].priority == "LOW")
        for key, position in (("[", 3), ("]", None)):
            await s.click(key, s.screen.hints)
            assert s.screen.scrubber.scrubbed_to == position
        await s.click("decide", s.screen.hints)
        await s.sees("Your decision")


@pytest.mark.parametrize(
    "block",
    [
        "```python\n" + "".join(f"x{n} = {n}\n" for n in range(5000)) + "```\n",
        "| a | b |\n|---|---|\n" + "".join(f"| x{n} | {n} |\n" for n in range(5000)),
    ],
    ids=["fence", "table"],
)
async def test_a_huge_block_is_rendered_only_where_it_is_in_view(spec, agent, monkeypatch, block):
    lines = []
    render = SpecPiece.render
    monkeypatch.setattr(
        SpecPiece,
        "render",
        lambda self, *a: lines.append(self.source.count("\n")) or render(self, *a),
    )
    spec.write_text(f"# Big\n\n{block}")
    agent.says(r1=point(location="Big", quote="x4321"), i1=escalate())
    async with on_screen(new_record(spec, agent.name)) as s:
        await s.stopped()
        await s.press("n")
        assert ("x4321" in s.styled_as(s.app.palette.passage), "|" in s.text(s.panes.spec)) == (
            True,
            False,
        )
        assert sum(lines) < 500
