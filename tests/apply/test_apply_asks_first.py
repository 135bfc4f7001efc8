"""On a terminal, `apply last` asks before it writes outside the current repository."""

from contextlib import closing

import pexpect
import pytest

from tests.apply.faults import APPLY, UNDO
from tests.apply.three_files import AFTER, BEFORE, REPLIES, texts_in
from tests.support.reviews import git
from tests.support.terminal import Terminal

QUESTION = "Go on? [y/N]"


@pytest.fixture(autouse=True)
def review_id(review_folder, tmp_path, monkeypatch):
    """Review the folder, and then go into another repository."""
    reviewed = review_folder(**REPLIES)
    git(tmp_path, "init", "-q", "elsewhere")
    monkeypatch.chdir(tmp_path / "elsewhere")
    return reviewed.folder.name


def in_terminal(*arguments, answer=None):
    """Run the command, answer its question if one is expected, and return its code and output."""
    with closing(Terminal(*arguments)) as terminal:
        if answer is not None:
            terminal.sees(QUESTION)
            terminal.process.send(answer)
        terminal.process.expect(pexpect.EOF, timeout=60)
        terminal.process.wait()
        return terminal.process.exitstatus, (terminal.received + terminal.process.before).decode()


@pytest.mark.parametrize(("answer", "code"), [("no\r", 2), ("\r", 2), ("\x04", 2), ("\x03", 130)])
def test_anything_but_yes_writes_nothing(folder, home, answer, code):
    ended, said = in_terminal(*APPLY, answer=answer)
    assert ended == code
    assert [name for name in BEFORE if f"  {folder / name}\r\n" not in said] == []
    assert "Traceback" not in said
    assert texts_in(folder) == BEFORE
    assert not (home / "backups").exists()


def test_yes_applies_and_an_undo_asks_too(folder):
    assert in_terminal(*APPLY, answer="y\r")[0] == 0
    assert in_terminal(*UNDO, answer="n\r")[0] == 2
    assert texts_in(folder) == AFTER
    assert in_terminal(*UNDO, answer="YES\r")[0] == 0
    assert texts_in(folder) == BEFORE


def test_there_is_no_question_for_a_patch_an_id_no_terminal_or_nothing_to_write(
    cli, folder, review_id
):
    for command in ((*APPLY, "--patch"), ("apply", review_id), APPLY):
        code, said = in_terminal(*command)
        assert code == 0
        assert QUESTION not in said
    assert texts_in(folder) == AFTER
    assert cli(*UNDO).err == ""
    assert texts_in(folder) == BEFORE


def test_the_project_is_the_repository_or_else_the_current_folder(folder, monkeypatch):
    monkeypatch.chdir(folder / "specs")
    _, said = in_terminal(*APPLY, answer="n\r")
    assert "design.md" in said
    assert "send/spec.md" not in said
    git(folder, "init", "-q")
    assert in_terminal(*APPLY)[0] == 0
    assert texts_in(folder) == AFTER
