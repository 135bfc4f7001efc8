"""The Summary is a list that can be scanned, and nothing is said in two panes at once."""

import re

import pytest

from drafthouse_tui.tui.render.rows import broken_at_seams, shortened, styled, with_code
from drafthouse_tui.tui.themes import Palette, load_theme
from tests.support.debates import filler_sections
from tests.support.reviews import SPEC, answer, edit, escalate, fix, point
from tests.support.screen import both_sizes, debated, new_record, on_screen

RESOLVED = answer("R1-01", "RESOLVED") + answer("R1-03", "RESOLVED")
LONG_TITLE = "A pod that uses `hostPath` outlives the node that it was first scheduled on"


def rows_of(driver, pane):
    return [row.strip(" ▌▐") for row in driver.text(pane).split("\n")]


def long_review(spec, agent):
    """Return a review of 25 points, of which the first two end flagged and the rest resolved."""
    spec.write_text(SPEC + filler_sections(30))
    raised = ""
    fixes = escalate("R1-01") + escalate("R1-02")
    verdicts = ""
    for number in range(1, 26):
        quote = f"Paragraph {number} of"
        raised += point(f"Fault {number}: {LONG_TITLE}", location=f"Part {number}", quote=quote)
        if number > 2:
            fixes += fix(f"R1-{number:02}", quote, f"Passage {number} of", f"Part {number}")
            verdicts += answer(f"R1-{number:02}", "RESOLVED")
    agent.says(r1=raised, i1=fixes, r2=verdicts)
    return new_record(spec, agent.name)


async def test_25_points_are_in_sight_and_a_finished_one_takes_a_row_cut_at_a_word(spec, agent):
    async with on_screen(long_review(spec, agent)) as driver:
        await driver.stopped()
        summary = driver.panes.summary
        words = driver.words(summary)
        whole_title = LONG_TITLE.replace("`", "")
        assert words.startswith("Needs you 2")
        assert f"⚑ Fault 2: {whole_title} R1-02 HIGH · 2 options Resolved 23" in words
        assert "hostPath" in driver.styled_as(driver.app.palette.code)

        for size in ((180, 50), (120, 60)):
            await driver.pilot.resize_terminal(*size)
            await driver.pilot.pause()
            rows = rows_of(driver, summary)
            first = next(index for index, row in enumerate(rows) if row.startswith("✓"))
            for number, row in enumerate(rows[first : first + 23], 3):
                assert row.endswith("…")
                assert f"✓ Fault {number}: {whole_title}".startswith(row[:-1] + " ")
                assert "A pod that" in row

        await driver.press("k")
        selected = f"{whole_title} R1-25 HIGH · resolved in Part 25 raised, fixed, resolved"
        assert selected in driver.words(summary)
        assert f"R1-25 resolved Fault 25: {whole_title}" in driver.words(driver.panes.debate)


@pytest.mark.parametrize("size", [(120, 35), (150, 40)])
async def test_a_short_list_in_a_narrow_pane_keeps_its_titles_whole(spec, agent, size):
    agent.says(r1=point("A retry can charge the customer twice", "LOW"))
    async with on_screen(new_record(spec, agent.name, rounds=0), size=size) as driver:
        await driver.sees("○ A retry can charge the customer twice", driver.panes.summary)


async def test_a_low_point_takes_one_row_with_its_tags_if_they_fit(spec, agent):
    agent.says(r1=point("Tiny", "LOW"))
    async with on_screen(new_record(spec, agent.name, rounds=0)) as driver:
        await driver.stopped()
        last_row = [row for row in rows_of(driver, driver.panes.summary) if row][-1]
        assert re.fullmatch("○ Tiny +LOW R1-01", last_row)


@both_sizes
async def test_a_thread_is_in_one_pane_and_x_moves_it_to_the_summary(spec, agent, size):
    async with debated(spec, agent, size) as driver:
        await driver.select("R1-02")
        assert driver.words().count("Which do you want?") == 1
        assert "Which do you want?" in driver.words(driver.panes.debate)
        await driver.press("x")
        assert driver.words().count("Which do you want?") == 1
        thread = "It hurts customers. Implementer escalated, round 1 Which do you want? 1 Refund"
        assert thread in driver.words(driver.panes.summary)
        await driver.press("x")
        assert "It hurts customers." not in driver.words(driver.panes.summary)
        await driver.press("X")
        assert thread in driver.words(driver.panes.summary)


async def test_a_withdrawn_blocker_is_marked_filtered_and_explained(spec, agent):
    agent.says(r1=point(), i1=answer("R1-01", "REJECTED"), r2=answer("R1-01", "ACCEPTED"))
    async with on_screen(new_record(spec, agent.name)) as driver:
        await driver.stopped()
        summary = driver.panes.summary
        assert re.search("Withdrawn 1 ─+ ! A payment can hang", driver.words(summary))
        await driver.press("j")
        assert "A blocker, given up with no change to the text." in driver.words(summary)
        assert "≈ R1-01 withdrawn" in driver.words(driver.panes.debate)
        assert "accepted" not in driver.text()
        await driver.press("f")
        assert re.search("Withdrawn +1", driver.text())
        await driver.press("escape", "?", "end")
        assert "≈ withdrawn" in driver.text()


async def test_a_conversation_about_a_point_goes_with_that_point(spec, agent):
    said = "Holding is safer.\nPROPOSAL: Hold in `pending`."
    async with debated(spec, agent, r2=[RESOLVED, said]) as driver:
        session = driver.screen.session
        await session.ask_about("R1-02", "Which is safer?")
        await session.answer_question("Q1")
        await driver.sees("Proposes: Hold in pending.", driver.panes.debate)
        assert driver.panes.summary.subjects == ["R1-02", "R1-03", "R1-01"]
        await driver.click("Holding is safer.", driver.panes.debate)
        assert driver.panes.selected == "R1-02"
        assert "you asked 1 question" in driver.words(driver.panes.summary)
        await driver.press("x")
        assert re.search("Which is safer.*Holding is safer", driver.words(driver.panes.summary))
        assert "Holding is safer" not in driver.words(driver.panes.debate)


async def test_an_edit_is_shown_in_whole_words_and_a_long_one_is_counted(spec, agent):
    spec.write_text(SPEC + "\nIt calls `POST /hooks/gateway`. The service logs.\n\n- One\n- Two\n")
    edits = (
        edit("The service logs", "The service retries")
        + edit("- Two", "- Between\n- Two")
        + edit("Support can see them.", "Support can see them.\n\n" + "More is said. " * 20)
    )
    agent.says(r1=point(), i1=fix(find=None, evidence="") + edits, r2=answer("R1-01", "RESOLVED"))
    async with on_screen(new_record(spec, agent.name)) as driver:
        await driver.stopped()
        rows = rows_of(driver, driver.panes.debate)
        start = rows.index("− The service logs.")
        assert rows[start + 1 : start + 3] == ["+ The service retries.", "+ - Between"]
        counted = "+ More is said. More is said. More is said. More is… (60 words)"
        assert counted in driver.words(driver.panes.debate)


@pytest.mark.parametrize(
    ("typed", "shown", "code"),
    [
        ("Use `a` or `b c`", "Use a or b c", ["a", "b c"]),
        ("An odd ` stays", "An odd ` stays", []),
        ("`a` and `b", "a and `b", ["a"]),
        ("`` a`b `` [red]\x1b", "a`b [red]␛", ["a`b"]),
    ],
)
def test_code_loses_its_backticks_and_nothing_else_is_markup(typed, shown, code):
    palette = Palette(load_theme("dark"))
    text = with_code(typed, palette)
    assert text.plain == shown
    assert [shown[start:end] for start, end, style in text.spans if style == palette.code] == code


@pytest.mark.parametrize(
    ("title", "cut"),
    [
        ("Exactly twenty cells", "Exactly twenty cells"),
        ("Refunds outlive, at times", "Refunds outlive, at…"),
        ("Refunds outlive, sometimes", "Refunds outlive…"),
        ("A /openid/v1/jwks_uri fails", "A /openid/v1/jwks_…"),
        ("支付服务在网关应答之前一直等待", "支付服务在网关应答…"),
    ],
)
def test_a_title_is_cut_at_a_word_unless_that_leaves_a_stub(title, cut):
    assert shortened(styled(title), 20).plain == cut


def test_a_path_that_is_wider_than_a_row_is_broken_after_a_slash_or_a_hyphen():
    text = broken_at_seams(styled("See /.well-known/openid-configuration now"), 24)
    assert text.plain == "See /.well-known/openid-\nconfiguration now"
