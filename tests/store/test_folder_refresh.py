"""The files in a review's folder catch up after a full disk, and what a person did there stays."""

import shlex
import subprocess

import pytest

from tests.support.debates import CONFIRMED_FIX, RESOLVE
from tests.support.reviews import SPEC, fix, git, point


@pytest.fixture
def folder(review):
    """Give a folder as a full disk leaves it: git's index is behind, and the files are mixed."""
    folder = review(**CONFIRMED_FIX).folder
    git(folder, "read-tree", "-u", "--reset", "main~2")
    (folder / "debate.jsonl").write_text(git(folder, "show", "main~1:debate.jsonl"))
    (folder / "ledger.jsonl").write_bytes(git(folder, "show", "main:ledger.jsonl").encode()[:4096])
    (folder / "debate.md").write_text("")
    (folder / "summary.md").unlink()
    newest_turn = git(folder, "ls-tree", "-r", "--name-only", "main", "turns").split()[-1]
    (folder / newest_turn).write_text("")
    return folder


def test_resume_refreshes_what_a_full_disk_left(folder, cli):
    assert cli("verify", "last").code == 1
    assert "not up to date" not in cli("resume", "last").out
    assert git(folder, "status", "--porcelain") == ""
    assert cli("verify", "last").code == 0


@pytest.mark.parametrize("is_staged", [False, True])
@pytest.mark.parametrize(
    "mine", ["My own words.\n", SPEC[: SPEC.index("## 1")]], ids=["rewritten", "shortened"]
)
def test_an_edit_stays_while_the_other_files_catch_up(folder, cli, mine, is_staged):
    (folder / "spec.md").write_text(mine)
    if is_staged:
        git(folder, "add", "spec.md")
    cli("resume", "last")
    assert (folder / "spec.md").read_text() == mine
    assert git(folder, "status", "--porcelain").split() == ["M", "spec.md"]


def test_a_staged_note_and_an_old_version_that_was_checked_out_outlast_a_commit(review, cli):
    folder = review(**CONFIRMED_FIX).folder
    (folder / "notes.txt").write_text("Mine.\n")
    git(folder, "add", "notes.txt")
    git(folder, "checkout", "main~3", "--", "spec.md")
    assert cli("apply", "last").code == 0
    assert (folder / "spec.md").read_text() == SPEC
    assert git(folder, "status", "--porcelain").split() == ["A", "notes.txt", "M", "spec.md"]


@pytest.mark.parametrize("command", ["verify", "resume"])
def test_the_printed_remedy_works(folder, cli, home, monkeypatch, command):
    (folder / "spec.md").write_text("My own words.\n")
    monkeypatch.setenv("DRAFTHOUSE_HOME", str(home.rename(home.with_name("a home's name"))))
    said = cli(command, "last").out
    remedy = said[said.index("git -C") :].splitlines()[0]
    subprocess.run(shlex.split(remedy), check=True, capture_output=True)
    assert cli("verify", "last").code == 0
    assert "not up to date" not in cli("resume", "last").out


@pytest.mark.parametrize("how", ["checkout", "edit"])
def test_a_checkout_or_a_stray_edit_in_the_folder_is_pointed_out_and_left_alone(review, cli, how):
    folder = review(**CONFIRMED_FIX | {"i1": ["<<EXIT 1>>", fix()]}).folder
    if how == "checkout":
        git(folder, "checkout", "-q", "main~2")
    else:
        (folder / "spec.md").write_text("Mine.")
    result = cli("resume", "last")
    assert result.code == 0
    assert (folder / "spec.md").read_text() == (SPEC if how == "checkout" else "Mine.")
    assert "are not up to date" in result.out


def test_a_checkout_in_the_folder_is_left_alone_and_disturbs_nothing(review, agent, cli):
    folder = review(r1=point(), i1=fix()).folder
    git(folder, "checkout", "--quiet", "main~3")
    agent.says(r2=RESOLVE)
    result = cli("resume", "last", "--json")
    assert result.outcome == "clean"
    assert (folder / "spec.md").read_text() == SPEC
    assert "at most 30 s" in result.file("spec.md")


def test_an_edit_in_the_folder_is_not_overwritten(review, agent, cli):
    folder = review(r1=point()).folder
    (folder / "spec.md").write_text("my own edit")
    agent.says(**CONFIRMED_FIX)
    assert cli("resume", "last", "--json").outcome == "clean"
    assert (folder / "spec.md").read_text() == "my own edit"
