"""A scrub shows what its step changed, and the ruler shows where everything lies."""

from contextlib import asynccontextmanager

from tests.support.debates import filler_sections
from tests.support.reviews import SPEC, answer, edit, escalate, fix, point
from tests.support.screen import both_sizes, debated, new_record, on_screen

PARTS = 200


@asynccontextmanager
async def reviewed(spec, agent, size=(180, 50)):
    """Show a long spec with a flagged point in its middle, and a fix in two places below that."""
    spec.write_text(SPEC + filler_sections(PARTS))
    first = point("Vague", location="Part 150", quote="Paragraph 150")
    second = point("Unowned", location="Part 100", quote="Paragraph 100")
    change = fix("R1-01", "150 of the filler", "150 of the design", "Part 150\nEVIDENCE: Part 190")
    change += edit("Paragraph 190 of", "All 190 of")
    agent.says(r1=first + second, i1=change + escalate("R1-02"), r2=answer("R1-01", "RESOLVED"))
    async with on_screen(new_record(spec, agent.name), size=size) as driver:
        await driver.stopped()
        driver.panes.switch_to(driver.panes.spec)
        await driver.press("home")
        yield driver


def ruler_of(driver):
    return [line[-2:] for line in driver.text(driver.panes.spec).split("\n")]


async def click_ruler(driver, y):
    region = driver.panes.spec.content_region
    await driver.pilot.click(offset=(region.right - 1, region.y + y))
    await driver.loaded()


@both_sizes
async def test_a_scrub_brings_the_change_of_its_step_into_view(spec, agent, size):
    async with reviewed(spec, agent, size) as driver:
        palette = driver.app.palette
        await driver.press("[")
        assert "Paragraph 150 of the filler design." in driver.words(driver.panes.spec)
        assert driver.styled_as(palette.removed) == "filler"
        assert driver.styled_as(palette.added) == "design"
        assert "this step: 2 changes" in driver.text()

        await driver.press("home", "[")
        assert driver.styled_as(palette.passage) == "Paragraph 150"
        assert driver.styled_as(palette.added) == ""
        await driver.press("l")
        assert "Paragraph 150 of the design." in driver.words(driver.panes.spec)


async def test_a_scrub_stays_on_a_change_that_is_in_view_already(spec, agent):
    async with reviewed(spec, agent) as driver:
        await driver.press("end", "pageup", "down", "down", "down", "down", "down", "down")
        assert "All 190 of the filler." in driver.words(driver.panes.spec)
        await driver.press("[")
        assert driver.styled_as(driver.app.palette.removed) == "Paragraph"


async def test_the_last_step_shows_its_change_when_it_is_scrubbed_to(spec, agent):
    async with debated(spec, agent) as driver:
        await driver.screen.session.revert("R1-01")
        await driver.sees("waits until the gateway answers.", driver.panes.spec)
        await driver.press("[", "]")
        assert driver.styled_as(driver.app.palette.removed) == "at most 30 s"
        await driver.press("l")
        assert driver.styled_as(driver.app.palette.removed) == ""


async def test_the_ruler_is_to_the_scale_of_the_whole_spec_and_can_be_clicked(spec, agent):
    async with reviewed(spec, agent) as driver:
        ruler = ruler_of(driver)
        marks = {cells: y for y, cells in enumerate(ruler) if cells.strip()}
        assert list(marks) == [" ⚑", "▕✓", "▕ "]
        for y, part in zip(marks.values(), (100, 150, 190), strict=True):
            assert abs(y - len(ruler) * part / PARTS) <= 1

        await click_ruler(driver, marks[" ⚑"])
        assert driver.panes.selected == "R1-02"
        assert "Paragraph 100 of" in driver.words(driver.panes.spec)
        await click_ruler(driver, marks["▕ "])
        assert "All 190 of the filler." in driver.words(driver.panes.spec)
        await click_ruler(driver, 0)
        assert "Payments" in driver.words(driver.panes.spec)


async def test_where_all_the_spec_is_in_view_each_mark_is_beside_its_text(spec, agent):
    async with debated(spec, agent) as driver:
        lines = driver.text(driver.panes.spec).split("\n")
        (line,) = [line for line in lines if line.endswith("⚑")]
        assert "Refunds are handled later" in line


async def test_the_caption_takes_the_colour_of_a_new_theme(spec, agent):
    async with reviewed(spec, agent) as driver:
        await driver.press("[", "t", "2")
        await driver.until(lambda: driver.app.palette.good.color.triplet.green < 150)
        assert "this step: 2 changes" in driver.styled_as(driver.app.palette.good)


async def test_under_tabs_the_first_step_back_opens_the_spec(spec, agent):
    async with debated(spec, agent, size=(80, 24)) as driver:
        await driver.press("[")
        assert "[Spec]" in driver.text()
        await driver.press("tab", "[")
        assert "[Debate]" in driver.text()


async def test_a_point_whose_section_was_deleted_is_found_where_that_stood(spec, agent):
    doomed = "## Extras\n\nWe might also send faxes.\n\n"
    spec.write_text(f"{SPEC}{filler_sections(PARTS)}\n{doomed}## Last\n\nThe end.\n")
    raised = point("Needless", location="Extras", quote="send faxes")
    agent.says(r1=raised, i1=fix("R1-01", doomed, "", "Extras"), r2=answer("R1-01", "RESOLVED"))
    async with on_screen(new_record(spec, agent.name)) as driver:
        await driver.stopped()
        driver.panes.switch_to(driver.panes.spec)
        await driver.press("home", "j")
        assert driver.statuses == {"R1-01": "resolved"}
        assert "The end." in driver.words(driver.panes.spec)
