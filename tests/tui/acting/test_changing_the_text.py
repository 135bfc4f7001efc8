"""A person changes the text from the screen with a revert, their editor or a merge."""

import sys

import pytest

from drafthouse_tui.tui.editor import editor_command
from tests.support.reviews import SPEC, answer, fix, point
from tests.support.screen import both_sizes, debated, new_record, on_screen, script


@both_sizes
async def test_a_revert_shows_the_change_and_waits_for_a_yes(spec, agent, size):
    async with debated(spec, agent, size) as driver:
        await driver.select("R1-03")
        await driver.press("u")
        assert driver.styled_as(driver.app.palette.added) == "5"
        await driver.press("escape")
        assert "9 s" in driver.spec
        await driver.press("u", "y")
        await driver.sees("needs your decision on 2 points")
        assert "is 5 s" in driver.spec
        assert "at most 30 s" in driver.spec


@pytest.mark.parametrize(
    ("setting", "arguments"),
    [
        ("vim -u 'my rc'", ["-u", "my rc", "+7", "s.md"]),
        ("code", ["--wait", "--goto", "s.md:7"]),
        ("subl -w", ["-w", "s.md:7"]),
        ("hx", ["s.md:7"]),
    ],
)
def test_each_editor_is_told_the_line_in_its_own_way(tmp_path, monkeypatch, setting, arguments):
    script(tmp_path / "bin" / setting.split()[0], "")
    monkeypatch.setenv("EDITOR", setting)
    assert editor_command("s.md", 7)[1:] == arguments


def use_failing_editor(tmp_path, monkeypatch, old, new):
    """Set EDITOR to a program that replaces some words, saves, and then exits with an error."""
    program = tmp_path / "edit.py"
    program.write_text(
        "import pathlib, sys\n"
        "path = pathlib.Path(sys.argv[-1])\n"
        f"path.write_text(path.read_text().replace({old!r}, {new!r}))\n"
    )
    editor = script(tmp_path / "editor", f'{sys.executable} -S {program} "$@"\nexit 1')
    monkeypatch.setenv("EDITOR", str(editor))


async def test_an_edit_that_failed_or_conflicts_is_never_lost(spec, agent, tmp_path, monkeypatch):
    use_failing_editor(tmp_path, monkeypatch, "until the gateway answers", "a minute")
    agent.says(r1=point(), i1="<<WAIT go>>" + fix(), r2=answer("R1-01", "RESOLVED"))
    async with on_screen(new_record(spec, agent.name)) as driver:
        await driver.press("E")
        await driver.sees("Your edit is kept")
        agent.release("go")
        await driver.stopped()
        await driver.press("E", "t")
        await driver.sees("The review: at most 30 s Yours: a minute", driver.app.screen.view)
        await driver.press("escape", "E", "t", "y")
        await driver.sees("needs your decision on 1 point")
        assert "waits a minute" in driver.spec
        assert driver.statuses == {"R1-01": "flagged"}


async def test_a_missing_editor_is_named(spec, agent, monkeypatch):
    monkeypatch.setenv("EDITOR", "no-such-editor -x")
    async with debated(spec, agent) as driver:
        await driver.press("E")
        await driver.sees("'no-such-editor' was not found")


@both_sizes
async def test_a_save_of_the_original_is_offered_and_merged_only_when_asked(spec, agent, size):
    async with debated(spec, agent, size) as driver:
        for word in ("Anyone", "Nobody"):
            spec.with_name("swap").write_text(SPEC.replace("Support", word))
            spec.with_name("swap").replace(spec)
            await driver.sees("has changed. M merges")
            assert word not in driver.spec
            await driver.press("M")
            assert driver.styled_as(driver.app.palette.added) == word
            await driver.press("y")
            await driver.until(lambda: "M merges" not in driver.text())
            assert word in driver.spec
            assert "at most 30 s" in driver.spec
            assert driver.review.steps[-1].role == "person"
    assert spec.read_text() == SPEC.replace("Support", "Nobody")
