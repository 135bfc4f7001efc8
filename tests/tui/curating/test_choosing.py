"""The person keeps, drops, rewords and adds comments, and takes them away as a text."""

import pytest

from drafthouse_tui.forge.wording import LONGEST_TEXT
from drafthouse_tui.tui.curating.markup import markup_pieces
from drafthouse_tui.tui.render.rows import text_of
from drafthouse_tui.tui.themes import DARK, Palette, load_theme
from tests.support.screen import script
from tests.tui.curating.support import comments, curating, to_be_sent, unwrapped
from tests.tui.deciding.support import burst

DRAFTED = "**A payment can hang**\n\nIt hurts customers."


@pytest.mark.parametrize("size", [(120, 35), (80, 24)])
async def test_what_is_shown_as_kept_is_what_is_copied_and_saved(
    spec, agent, copied, tmp_path, size
):
    async with curating(spec, agent, size) as driver:
        assert "waits until the gateway answers" in driver.words(comments(driver).about)
        first = to_be_sent(driver)
        await driver.press("a", "d")
        await driver.sees("R1-03 is dropped, which dismisses it. Keeping it undoes that.")
        assert driver.statuses["R1-03"] == "dismissed"
        last = to_be_sent(driver)
        await driver.press("y", "S")
        [saved] = tmp_path.glob("*.comments.md")
        assert [saved.read_text()] == copied
        assert unwrapped(copied[0]).startswith(f"{first} --- {last} --- 2 comments")

        await driver.press("k", "a")
        await driver.sees("R1-03 is kept, and open again.")
        await driver.press("p")
        await driver.sees("not of a pull request")
        await driver.press("escape", "S", "c")
        await driver.sees("-2.comments.md")


async def test_a_held_key_drops_one_comment(spec, agent, clock):
    async with curating(spec, agent) as driver:
        clock.seconds_a_key = 0.03
        await burst(driver, *"dddd")
        await driver.sees("the key was repeated")
        assert driver.statuses == {"R1-01": "dismissed", "R1-02": "open", "R1-03": "open"}


async def test_new_words_outlast_an_escape_and_an_error_and_can_be_taken_back(spec, agent):
    async with curating(spec, agent) as driver:
        await burst(driver, "w", *"[/x]", "escape")
        await driver.sees("Your new words are not saved")
        await driver.press("w")
        driver.app.screen.composer.insert("!" * LONGEST_TEXT)
        await driver.press("enter")
        await driver.sees("Shorten it")
        await driver.press("w")
        composer = driver.app.screen.composer
        assert composer.text == f"{DRAFTED}[/x]{'!' * LONGEST_TEXT}"
        composer.replace_all("Bound it.[/x]")
        await driver.press("ctrl+r")
        assert composer.text == DRAFTED
        await driver.press("ctrl+z", "enter")
        await driver.sees("R1-01 is in your words")
        assert to_be_sent(driver).endswith("Bound it.[/x]")
        assert "not saved" not in driver.words()

        await driver.press("w", "ctrl+r", "enter")
        await driver.sees("R1-01 is as it was drafted")
        assert [event.text for event in driver.events("issue_reworded")] == ["Bound it.[/x]", ""]


async def test_what_an_editor_saved_comes_back_even_if_it_then_fails(
    spec, agent, tmp_path, monkeypatch
):
    saves = r"printf '\357\273\277One.\r\n\r\nTwo.\r\n' > $2; exit 3"
    monkeypatch.setenv("EDITOR", str(script(tmp_path / "editor", saves)))
    async with curating(spec, agent) as driver:
        await driver.press("w", "ctrl+g")
        await driver.sees("exited with code 3")
        assert driver.app.screen.composer.text == "One.\n\nTwo."


async def test_the_person_adds_points_and_comes_back_to_them(spec, agent):
    async with curating(spec, agent) as driver:
        await driver.press("j", "j", "P", "v")
        await driver.sees("Move to the passage")
        await driver.press("escape")
        await driver.sees("About R1-02")
        await driver.press("P", "v", "P")
        await driver.type("Who")
        await driver.sees("About R1-04")
        assert to_be_sent(driver).startswith("design.md:9 (R1-04")
        await driver.press("P", "w")
        await driver.type("Why")
        await driver.sees("About R1-05")
        assert to_be_sent(driver) == "design.md (R1-05, medium priority) **Why**"


def test_colouring_hides_and_changes_nothing():
    palette = Palette(load_theme(DARK))
    lines = [
        r"> **Bold** `co**de` \* [a](b) [/oops] <sub>x</sub> `",
        "",
        "````diff",
        "-old",
        "```",
        "+new",
        "````",
        "+prose",
    ]
    rows = [piece.render(80, palette)[0] for piece in markup_pieces("\n".join(lines))]
    assert list(map(text_of, rows)) == lines
    assert [rows[index][0].style for index in (3, 5, 7)] == [palette.bad, palette.good, None]
    [escape] = markup_pieces("\x1b[31m")
    assert text_of(escape.render(80, palette)[0]) == "␛[31m"
