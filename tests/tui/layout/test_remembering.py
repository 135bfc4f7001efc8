"""The theme is remembered, the config can overrule it, and a faulty file does no harm."""

import pytest

from drafthouse_tui.files.preferences import Preferences
from drafthouse_tui.tui.app import DraftHouseApp
from tests.support.screen import configure, new_record, on_screen


def theme_at_launch():
    return DraftHouseApp(None).theme_name


async def choose_light(spec):
    async with on_screen(new_record(spec, "rules")) as driver:
        await driver.press("t", "2")
        await driver.until(lambda: driver.app.theme_name == "light")


async def test_a_chosen_theme_wins_until_the_config_s_theme_is_edited(spec, home):
    configure(home, 'theme = "terminal"')
    await choose_light(spec)
    assert (home / "config.toml").read_text() == 'theme = "terminal"'
    assert theme_at_launch() == "light"
    configure(home, 'theme = "terminal"\nrounds = 2')
    assert theme_at_launch() == "light"
    configure(home, 'theme = "high-contrast"')
    async with on_screen(new_record(spec, "rules")) as driver:
        assert driver.app.theme_name == "high-contrast"
    configure(home, 'theme = "terminal"')
    assert theme_at_launch() == "terminal"


async def test_no_color_wins_only_while_it_is_set(spec, monkeypatch):
    await choose_light(spec)
    monkeypatch.setenv("NO_COLOR", "1")
    async with on_screen(new_record(spec, "rules")) as driver:
        assert driver.app.theme == "drafthouse-terminal"
    monkeypatch.delenv("NO_COLOR")
    assert theme_at_launch() == "light"


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"\xff\x00{",
        b"[1, 2]",
        pytest.param(b"[" * 100_000, id="deep"),
        b'{"widths": [0, 0, 0], "theme": 3}',
        b'{"widths": [50, "wide", 20], "theme": "since deleted"}',
        b'{"widths": [50, 70], "theme": ["light"]}',
    ],
)
async def test_a_damaged_file_is_ignored_and_then_replaced(home, content):
    home.mkdir(exist_ok=True)
    (home / "screen.json").write_bytes(content)
    app = DraftHouseApp(None)
    assert app.theme_name == "dark"
    assert app.theme_problem is None
    assert app.preferences.widths is None
    app.preferences.keep_widths([60, 30, 30])
    assert Preferences().widths == [60, 30, 30]


async def test_choices_that_cannot_be_saved_last_for_the_run(spec, home):
    (home / "screen.json").mkdir(parents=True)
    async with on_screen(new_record(spec, "rules")) as driver:
        await driver.press(".", "t", "2")
        await driver.sees("This theme could not be remembered")
        assert driver.app.theme_name == "light"
        assert driver.panes.debate.outer_size.width == 60


def test_two_screens_keep_each_other_s_choices():
    first = Preferences()
    second = Preferences()
    first.keep_theme("light")
    second.keep_widths([60, 30, 30])
    assert Preferences().theme(configured=None) == "light"
    assert Preferences().widths == [60, 30, 30]
