"""The apply dialog previews the fixes, leaves some out, applies them and undoes that."""

from tests.support.debates import (
    FIXED_SPEC,
)
from tests.support.reviews import SPEC
from tests.support.screen import both_sizes, debated


@both_sizes
async def test_on_screen_a_previews_leaves_out_applies_and_undoes(spec, agent, size):
    async with debated(spec, agent, size) as s:
        await s.press("a")
        assert s.styled_as(s.app.palette.added) == "at most 30 s 9"
        await s.press("j", "space", "d")
        await s.sees("What would change in")
        assert (s.styled_as(s.app.palette.added), spec.read_text()) == ("at most 30 s", SPEC)
        await s.press("escape", "enter")
        await s.sees("Applied to design.md")
        assert spec.read_text() == FIXED_SPEC
        await s.press("a", "u")
        await s.sees("taken out")
        assert (spec.read_text(), "M merges" in s.text()) == (SPEC, False)
