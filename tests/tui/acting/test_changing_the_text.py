"""A person changes the text from the screen with a revert, their editor or a merge."""

import os
import sys

import pytest

from drafthouse_tui.tui.editor import editor_command
from tests.support.reviews import SPEC, answer, fix, point
from tests.support.screen import (
    both_sizes,
    debated,
    new_record,
    on_screen,
    script,
)


@both_sizes
async def test_a_revert_shows_the_change_and_waits_for_a_yes(spec, agent, size):
    async with debated(spec, agent, size) as s:
        await s.select("R1-03")
        await s.press("u")
        assert s.styled_as(s.app.palette.added) == "5"
        await s.press("escape")
        assert "9 s" in s.spec
        await s.press("u", "y")
        await s.sees("2 need you")
        assert ("is 5 s" in s.spec, "at most 30 s" in s.spec) == (True, True)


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


def editor(tmp_path, monkeypatch, old, new, first="", last=""):
    program = tmp_path / "edit.py"
    program.write_text(
        f"import pathlib, sys\np = pathlib.Path(sys.argv[-1])\np.write_text(p.read_text().replace({old!r}, {new!r}))"
    )
    monkeypatch.setenv(
        "EDITOR",
        str(script(tmp_path / "editor", f'{first}\n{sys.executable} -S {program} "$@"\n{last}')),
    )


async def test_an_edit_that_failed_or_conflicts_is_never_lost(spec, agent, tmp_path, monkeypatch):
    editor(tmp_path, monkeypatch, "until the gateway answers", "a minute", last="exit 1")
    agent.says(r1=point(), i1="<<WAIT go>>" + fix(), r2=answer("R1-01", "RESOLVED"))
    async with on_screen(new_record(spec, agent.name)) as s:
        await s.press("E")
        await s.sees("Your edit is kept")
        agent.release("go")
        await s.stopped()
        await s.press("E", "t")
        await s.sees("The review: at most 30 s Yours: a minute", s.app.screen.view)
        await s.press("escape", "E", "t", "y")
        await s.sees("1 needs you")
        assert ("waits a minute" in s.spec, s.statuses) == (True, {"R1-01": "flagged"})


async def test_a_missing_editor_is_named(spec, agent, monkeypatch):
    monkeypatch.setenv("EDITOR", "no-such-editor -x")
    async with debated(spec, agent) as s:
        await s.press("E")
        await s.sees("'no-such-editor' was not found")


@both_sizes
async def test_a_save_of_the_original_is_offered_and_merged_only_when_asked(spec, agent, size):
    async with debated(spec, agent, size) as s:
        for word in ("Anyone", "Nobody"):
            spec.with_name("swap").write_text(SPEC.replace("Support", word))
            os.replace(spec.with_name("swap"), spec)  # noqa: PTH105
            await s.sees("has changed. M merges")
            assert word not in s.spec
            await s.press("M")
            assert s.styled_as(s.app.palette.added) == word
            await s.press("y")
            await s.until(lambda: "M merges" not in s.text())
            assert (word in s.spec, "at most 30 s" in s.spec, s.review.steps[-1].role) == (
                True,
                True,
                "person",
            )
    assert spec.read_text() == SPEC.replace("Support", "Nobody")
