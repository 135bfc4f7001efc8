"""An apply of several documents writes all of them or none, and has one undo and one patch."""

import stat

import pytest

from tests.apply.faults import APPLY, UNDO
from tests.apply.three_files import (
    AFTER,
    BEFORE,
    REPLIES,
    git_apply,
    leftovers_in,
    replace_in,
    texts_in,
)
from tests.support import designs
from tests.support.designs import write_files
from tests.support.reviews import APPROVE, git
from tests.support.saved_forms import SAVED_AS


def stamps_in(folder):
    return {path: (path.stat().st_ino, path.stat().st_mtime_ns) for path in folder.rglob("*.md")}


def test_all_are_written_with_one_backup_and_one_undo_keeps_later_edits(
    review_folder, cli, folder, home
):
    review_folder(**REPLIES)
    said = cli(*APPLY).out
    assert texts_in(folder) == AFTER
    assert f"to design.md, specs/send/spec.md and tasks.md in {folder}\n" in said
    (backup,) = home.glob("backups/*/*/before")
    assert f"Backup: {backup}\n" in said
    assert texts_in(backup) == BEFORE
    shown = cli("show", "last", "--json").json
    assert shown["unapplied_changes"] is False
    assert shown["original_changed"] is False
    assert "sending/ already has" in cli(*APPLY).out
    replace_in(folder / "design.md", "30 days", "a month")
    assert "out of design.md, specs/send/spec.md and tasks.md" in cli(*UNDO).out
    mine = BEFORE["design.md"].replace("30 days", "a month")
    assert texts_in(folder) == BEFORE | {"design.md": mine}
    assert leftovers_in(folder) == []
    assert cli("verify", "last").code == 0


@pytest.mark.parametrize("first", range(len(SAVED_AS)))
def test_each_keeps_its_own_form_and_mode_in_a_patch_an_apply_and_an_undo(
    review_folder, cli, folder, tmp_path, first
):
    savers = dict(zip(BEFORE, ([*SAVED_AS.values()] * 2)[first:], strict=False))
    modes = dict(zip(BEFORE, (0o640, 0o755, 0o600), strict=True))

    def saved(texts):
        return {name: savers[name](f"The café’s\n\n{text}") for name, text in texts.items()}

    def on_disk():
        return {name: (folder / name).read_bytes() for name in BEFORE}

    for name, data in saved(BEFORE).items():
        (folder / name).write_bytes(data)
        (folder / name).chmod(modes[name])
    git(tmp_path, "init", "-q")
    review_folder(**REPLIES)
    cli(*APPLY)
    applied = on_disk()
    assert applied == saved(AFTER)
    assert cli("show", "last", "--json").json["original_changed"] is False
    cli(*UNDO)
    assert on_disk() == saved(BEFORE)
    assert {name: stat.S_IMODE((folder / name).stat().st_mode) for name in BEFORE} == modes
    git_apply(tmp_path)
    assert on_disk() == applied


def test_a_fix_of_the_last_line_of_a_file_with_no_final_newline_merges(review_folder, cli, folder):
    tasks = folder / "tasks.md"
    tasks.write_text(BEFORE["tasks.md"].rstrip())
    review_folder(**REPLIES)
    replace_in(tasks, "# Tasks", "# Work")
    assert cli(*APPLY).code == 0
    assert tasks.read_text() == AFTER["tasks.md"].replace("Tasks", "Work").rstrip()
    replace_in(tasks, "# Work", "# Tasks")
    assert cli(*UNDO).code == 0
    assert tasks.read_text() == BEFORE["tasks.md"].rstrip()


@pytest.mark.parametrize("fate", ["kept", "deleted", "binary", "read-only"])
def test_a_document_that_no_fix_touches_is_left_alone(review_folder, cli, folder, fate):
    review_folder(**designs.REPLIES)
    tasks = folder / "tasks.md"
    if fate == "deleted":
        tasks.unlink()
    elif fate == "binary":
        tasks.write_bytes(bytes(range(32)))
    elif fate == "read-only":
        tasks.chmod(0o444)
    stamp = stamps_in(folder).get(tasks)
    for command in ((*APPLY, "--patch"), APPLY, APPLY, UNDO, APPLY):
        assert cli(*command).code == 0
    assert (folder / "design.md").read_text() == AFTER["design.md"]
    assert stamps_in(folder).get(tasks) == stamp


@pytest.mark.parametrize("command", [APPLY, UNDO])
@pytest.mark.parametrize(
    ("trouble", "code", "says"),
    [("conflict", 1, "same place"), ("read-only", 2, "read-only"), ("gone", 2, "no file called")],
)
def test_trouble_in_the_last_file_writes_none_and_names_it(
    review_folder, cli, folder, command, trouble, code, says
):
    review = review_folder(**REPLIES).folder
    if command == UNDO:
        cli(*APPLY)
    tasks = folder / "tasks.md"
    if trouble == "conflict":
        replace_in(tasks, "7 days" if command == UNDO else "30 days", "90 days")
    elif trouble == "read-only":
        tasks.chmod(0o444)
    else:
        tasks.unlink()
    stamps = stamps_in(folder)
    commits = git(review, "log")
    result = cli(*command)
    assert result.code == code
    assert says in result.err
    assert "tasks.md" in result.err
    assert stamps_in(folder) == stamps
    assert git(review, "log") == commits
    assert leftovers_in(folder) == []


def test_a_character_that_one_file_cannot_hold_writes_none(review_folder, cli, folder):
    (folder / "tasks.md").write_bytes(f"{BEFORE['tasks.md']}\nThe café’s.\n".encode("cp1252"))
    review_folder(**REPLIES | {"i1": REPLIES["i1"].replace("after 7", "after ≤ 7")})
    stamps = stamps_in(folder)
    assert f"{folder / 'tasks.md'} is saved as cp1252" in cli(*APPLY).err
    assert stamps_in(folder) == stamps


def test_a_fix_is_left_out_of_all_its_documents_and_taken_later(review_folder, cli, folder):
    review_folder(**REPLIES)
    assert f"to tasks.md in {folder}, without R1-01" in cli(*APPLY, "--without", "R1-01").out
    only_tasks = BEFORE | {"tasks.md": AFTER["tasks.md"]}
    assert texts_in(folder) == only_tasks
    cli(*APPLY)
    assert texts_in(folder) == AFTER
    for texts in (only_tasks, BEFORE):
        assert cli(*UNDO).code == 0
        assert texts_in(folder) == texts


def test_a_fix_that_one_document_has_lost_is_named(review_folder, cli, folder):
    review_folder(**REPLIES)
    cli(*APPLY)
    write_files(folder, {"tasks.md": BEFORE["tasks.md"]})
    assert "no longer has the fix for R1-02." in cli(*APPLY).out


def test_a_moved_folder_is_followed_and_a_wrong_place_is_refused(
    review_folder, cli, folder, tmp_path
):
    review_folder(**REPLIES)
    moved = folder.rename(tmp_path / "moved")
    assert "--to FOLDER" in cli(*APPLY).err
    picnic = "# Picnic\n\nBring bread, and some cheese to go with it.\n"
    other = write_files(tmp_path / "other", BEFORE | {"tasks.md": picnic})
    for place, says in (
        (other, "tasks.md has less than half"),
        (moved / "design.md", "Give --to a folder"),
        (tmp_path, "has none of the reviewed documents"),
        (tmp_path / "nowhere", "There is no folder"),
    ):
        assert says in cli(*APPLY, "--to", place).err
    assert texts_in(other) == BEFORE | {"tasks.md": picnic}
    assert cli(*APPLY, "--to", "moved").code == 0
    assert texts_in(moved) == AFTER
    assert cli("show", "last", "--json").json["original_changed"] is False
    again = moved.rename(tmp_path / "again")
    assert cli(*UNDO, "--to", again).code == 0
    assert texts_in(again) == BEFORE
    assert cli("verify", "last").code == 0


def test_documents_that_have_become_one_file_cannot_take_different_changes(
    review_folder, cli, folder
):
    both = BEFORE["design.md"] + "\nDelete messages after 30 days\n"
    write_files(folder, {"design.md": both, "tasks.md": both})
    fixes = REPLIES["i1"].replace("<find>", '<find file="tasks.md">')
    review_folder(**REPLIES | {"i1": fixes})
    (folder / "tasks.md").unlink()
    (folder / "tasks.md").symlink_to("design.md")
    assert "are one file" in cli(*APPLY).err
    assert (folder / "design.md").read_text() == both


@pytest.mark.parametrize("fate", ["deleted", "renamed"])
def test_an_undo_follows_a_draft_that_added_and_removed_documents(
    review_folder, cli, agent, folder, fate
):
    review_folder(**REPLIES)
    cli(*APPLY)
    write_files(folder, {"risks.md": "# Risks\n\nFew.\n"})
    if fate == "deleted":
        (folder / "tasks.md").unlink()
    else:
        (folder / "tasks.md").rename(folder / "work.md")
    agent.says(r3=APPROVE)
    cli("recheck", "last")
    said = cli(*UNDO).out
    kept = ("design.md", "specs/send/spec.md")
    assert texts_in(folder) == {name: BEFORE[name] for name in kept}
    if fate == "deleted":
        assert "It also changed tasks.md, which the design no longer has." in said
    else:
        assert (folder / "work.md").read_text() == BEFORE["tasks.md"]
    assert cli("show", "last", "--json").json["original_changed"] is False
    assert cli(*APPLY, "--without", "R1-02").code == 0
    assert texts_in(folder) == {name: AFTER[name] for name in kept}
    if fate == "renamed":
        assert (folder / "work.md").read_text() == BEFORE["tasks.md"]
        cli(*APPLY)
        assert (folder / "work.md").read_text() == AFTER["tasks.md"]
    assert (folder / "risks.md").read_text() == "# Risks\n\nFew.\n"
    assert cli("verify", "last").code == 0


@pytest.mark.parametrize(
    ("repositories", "run_in", "paths_start_at"),
    [
        ([".", "sending/specs"], ".", "."),
        (["sending", "sending/specs"], ".", "sending"),
        (["sending/specs"], ".", "."),
        (["sending/specs"], "sending/specs", "sending"),
        ([], "sending/specs", "sending"),
    ],
)
def test_all_paths_in_a_patch_start_at_one_folder(
    cli, agent, folder, tmp_path, monkeypatch, repositories, run_in, paths_start_at
):
    for repository in repositories:
        git(tmp_path / repository, "init", "-q")
    monkeypatch.chdir(tmp_path / run_in)
    agent.says(**REPLIES)
    cli("review", *(folder / name for name in BEFORE), "--reviewer", agent.name)
    git_apply(tmp_path / paths_start_at)
    assert texts_in(folder) == AFTER
