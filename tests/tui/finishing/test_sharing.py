"""One key copies the result, and another saves the review as a file."""

import json

from markdown_it import MarkdownIt

from tests.support.debates import DEBATE_WITH_MARKUP
from tests.support.screen import debated


async def test_y_copies_the_result_as_markdown(spec, agent, copied):
    async with debated(spec, agent, shows_result=True) as driver:
        await driver.press("y")
        await driver.sees("Copied the result")
        assert driver.screen.result.is_showing
    lines = copied[0].split("\n")
    assert lines[0].startswith("## Review of ")
    for line in (
        "3 points: 2 fixed, 1 flagged.",
        "- **R1-02** Nobody owns refunds (HIGH)",
        "- **R1-03** Assumes: Gateways are slow (not confirmed)",
        "### What changed (all confirmed by the reviewer, not applied)",
        "- **R1-01** A payment can hang (1 Flow; +4 -4 words)",
    ):
        assert line in lines


async def test_what_agents_wrote_stays_text_in_the_view_and_in_the_copy(spec, agent, copied):
    async with debated(spec, agent, shows_result=True, **DEBATE_WITH_MARKUP) as driver:
        assert "Title <script>" in driver.words(driver.screen.result.view)
        assert "\x1b" not in driver.text()
        await driver.press("y")
    page = MarkdownIt().render(copied[0])
    assert "&lt;script&gt;" in page
    for live in ("<script", "<img", "<a ", "<strong>b<", "@team", "#12", "\x1b"):
        assert live not in page


async def test_s_saves_each_format_and_never_overwrites(spec, agent, tmp_path):
    async with debated(spec, agent) as driver:
        name = driver.review.id
        (tmp_path / f"{name}.md").write_text("Mine")
        for key, file_name in (
            ("m", f"{name}-2.md"),
            ("h", f"{name}.html"),
            ("s", f"{name}.sarif"),
        ):
            await driver.press("S")
            assert file_name in driver.text()
            await driver.press(key)
            await driver.sees("Saved as")
    assert (tmp_path / f"{name}.md").read_text() == "Mine"
    assert "R1-02: Nobody owns refunds" in (tmp_path / f"{name}-2.md").read_text()
    assert "<html" in (tmp_path / f"{name}.html").read_text()
    assert json.loads((tmp_path / f"{name}.sarif").read_text())["version"] == "2.1.0"


async def test_a_file_that_appears_while_the_menu_is_open_is_kept(spec, agent, tmp_path):
    async with debated(spec, agent) as driver:
        await driver.press("S")
        path = tmp_path / f"{driver.review.id}.md"
        path.write_text("Mine")
        await driver.press("enter")
        await driver.sees("To save it somewhere else")
    assert path.read_text() == "Mine"


async def test_a_current_folder_that_is_gone_is_a_clear_error(spec, agent, tmp_path, monkeypatch):
    async with debated(spec, agent) as driver:
        gone = tmp_path / "gone"
        gone.mkdir()
        monkeypatch.chdir(gone)
        gone.rmdir()
        await driver.press("S")
        await driver.sees("Cannot write to the current folder")
