"""Themes are readable, can be switched, and are reloaded when their file is saved."""

from itertools import product

import pytest
from textual.color import Color

from drafthouse_tui.tui.themes import load_theme
from tests.support.screen import configure, new_record, on_screen


async def test_a_theme_of_your_own_is_reloaded_on_save_and_a_broken_one_changes_nothing(spec, home):
    configure(home, 'theme = "my own"')
    (home / "themes").mkdir()
    theme = home / "themes/my own.toml"
    theme.write_text('[base]\nbackground = "#010203"')
    async with on_screen(new_record(spec, "rules")) as driver:

        def paper():
            return driver.panes.spec.render_line(0)._segments[-1].style.bgcolor.name

        await driver.until(lambda: paper() == "#010203")
        theme.write_text('dark = false\n[base]\nbackground = "#f1f2f3"')
        await driver.until(lambda: paper() == "#f1f2f3")
        theme.write_text('[base]\nbackground = "blurple"')
        await driver.sees("is no colour")
        assert paper() == "#f1f2f3"
        for number, colour in enumerate(["#14171d", "#fbfaf7", "#000000", "default"], 1):
            await driver.press("t", str(number))
            await driver.until(lambda colour=colour: paper() == colour)


def luminance(colour):
    """Return a colour's relative luminance, by the formula of WCAG 2."""
    total = 0
    for channel, weight in zip(
        Color.parse(colour).normalized, (0.2126, 0.7152, 0.0722), strict=True
    ):
        if channel <= 0.04045:
            total += weight * (channel / 12.92)
        else:
            total += weight * ((channel + 0.055) / 1.055) ** 2.4
    return total


def contrast(ink, paper):
    """Return the contrast ratio of two colours, from 1 to 21."""
    darker, lighter = sorted([luminance(ink), luminance(paper)])
    return (lighter + 0.05) / (darker + 0.05)


@pytest.mark.parametrize(("name", "least"), [("dark", 4.5), ("light", 4.5), ("high-contrast", 7)])
def test_text_has_the_contrast_that_wcag_asks_for(name, least):

    theme = load_theme(name)
    roles = theme.variables
    inks = [theme.foreground, theme.primary, theme.success, theme.warning, theme.error]
    inks += [roles[role] for role in ("muted", "reviewer", "implementer", "person", "code")]
    pairs = [
        *product(inks, [theme.background, theme.surface]),
        (theme.success, roles["added"]),
        (theme.error, roles["removed"]),
        (theme.foreground, roles["passage"]),
    ]
    for ink, paper in pairs:
        assert contrast(ink, paper) >= least, (ink, paper)
