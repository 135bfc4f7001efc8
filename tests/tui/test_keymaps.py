"""A keymap in the config replaces keys everywhere, and the manual names every action for it."""

import pytest

from drafthouse_tui.errors import InputError
from drafthouse_tui.tui import keys
from tests.support.reviews import ROOT
from tests.support.screen import configure, debated


async def test_a_remapped_key_replaces_the_old_one_everywhere(spec, agent, home):
    configure(
        home,
        '[keys]\nescalate = "g"\ndefer = "L"\n'
        'next_point = "k"\nprevious_point = "j"\nrow_down = "ctrl+e"',
    )
    async with debated(spec, agent) as driver:
        await driver.press("e", "k")
        assert driver.app.screen is driver.screen
        assert driver.panes.selected == "R1-02"
        assert "g decide" in driver.text()
        await driver.press("?")
        assert "g Decide the point" in driver.words()
        await driver.press("escape", "g", "f")
        assert "L defer" in driver.text()
        await driver.press("L")
        await driver.until(lambda: driver.statuses["R1-02"] == "deferred")


@pytest.mark.parametrize(
    ("keymap", "says"),
    [
        ({"escalat": "g"}, "Did you mean 'escalate'"),
        ({"escalate": "d"}, "both diff and escalate"),
        ({"escalate": "control-g"}, "is no key"),
        ({"escalate": ""}, "is no key"),
        ({"escalate": ","}, "is no key"),
        ({"defer": "1"}, "both option_1 and defer"),
    ],
)
def test_a_keymap_that_cannot_work_is_refused_by_name(keymap, says):
    with pytest.raises(InputError, match=says):
        keys.check_keymap(keymap)


def test_the_manual_names_every_action():
    manual = (ROOT / "docs/keys.md").read_text()
    # The manual gives the numbered actions as a range, from the first to the last.
    names = [key.id for key in keys.BY_ID.values() if key.id[-1] not in "2345678"]
    assert [name for name in names if f"`{name}`" not in manual] == []
