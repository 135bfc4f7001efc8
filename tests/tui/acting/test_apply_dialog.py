"""The apply dialog previews the fixes, leaves some out, applies them and undoes that."""

from tests.support.debates import FIXED_SPEC
from tests.support.reviews import SPEC
from tests.support.screen import both_sizes, debated


@both_sizes
async def test_on_screen_a_previews_leaves_out_applies_and_undoes(spec, agent, size):
    async with debated(spec, agent, size) as driver:
        await driver.press("a")
        assert driver.styled_as(driver.app.palette.added) == "at most 30 s 9"
        await driver.press("j", "space", "d")
        await driver.sees("What would change in")
        assert driver.styled_as(driver.app.palette.added) == "at most 30 s"
        assert spec.read_text() == SPEC
        await driver.press("escape", "enter")
        await driver.sees("Applied to design.md")
        assert spec.read_text() == FIXED_SPEC
        await driver.press("a", "u")
        await driver.sees("taken out")
        assert spec.read_text() == SPEC
        assert "M merges" not in driver.text()
