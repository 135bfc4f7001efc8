"""`apply --to FILE` follows a file that has moved, and refuses another document."""

import pytest

from tests.support.debates import CONFIRMED_FIX, FIXED_SPEC
from tests.support.reviews import SPEC, fix, git


@pytest.mark.parametrize("flags", [[], ["--patch"], ["--undo"]])
def test_the_error_for_a_missing_file_names_the_flag(review, cli, spec, flags):
    review(**CONFIRMED_FIX)
    spec.unlink()
    result = cli("apply", "last", *flags)
    assert result.code == 2
    assert "--to FILE" in result.err


def test_the_new_path_is_remembered_once_it_has_been_written_to(review, cli, spec, tmp_path):
    review(**CONFIRMED_FIX)
    moved = spec.rename(tmp_path / "new.md")
    patch = cli("apply", "last", "--patch", "--to", "new.md").out
    assert patch.startswith("diff --git a/new.md b/new.md\n")
    assert cli("apply", "last").code == 2
    assert cli("apply", "last", "--to", "new.md").code == 0
    assert moved.read_text() == FIXED_SPEC
    assert cli("show", "last", "--json").json["original_changed"] is False
    assert cli("apply", "last", "--undo").code == 0
    assert moved.read_text() == SPEC
    assert not spec.exists()
    assert cli("verify", "last").code == 0


def test_an_apply_can_be_undone_after_a_rename_and_an_edit(review, cli, spec, tmp_path):
    review(**CONFIRMED_FIX)
    cli("apply", "last")
    moved = spec.rename(tmp_path / "new.txt")
    moved.write_text(FIXED_SPEC + "More.\n")
    assert cli("apply", "last", "--undo", "--to", moved).code == 0
    assert moved.read_text() == SPEC + "More.\n"
    assert cli("apply", "last").code == 0
    assert moved.read_text() == FIXED_SPEC + "More.\n"


@pytest.mark.parametrize("flags", [[], ["--patch"], ["--undo"]])
def test_another_document_is_refused_even_where_the_merge_has_no_conflict(
    review, cli, tmp_path, flags
):
    last_line = "Nothing else is planned."
    addition = fix(
        find=last_line, replace=f"{last_line}\n\nCalls end after 30 s.", evidence="Notes"
    )
    folder = review(**CONFIRMED_FIX | {"i1": addition}).folder
    if flags == ["--undo"]:
        cli("apply", "last")
    commits = git(folder, "log")
    text = f"# Picnic\n\nBring bread.\n\n{last_line}\n"
    (tmp_path / "picnic.md").write_text(text)
    result = cli("apply", "last", "--to", "picnic.md", *flags)
    assert result.code == 2
    assert "another document" in result.err
    assert (tmp_path / "picnic.md").read_text() == text
    assert git(folder, "log") == commits


def test_a_backup_cannot_be_named(review, cli, home):
    review(**CONFIRMED_FIX)
    cli("apply", "last")
    (backup,) = home.glob("backups/*/*/after/*")
    assert "own copies" in cli("apply", "last", "--undo", "--to", backup).err
    assert backup.read_text() == FIXED_SPEC


def test_a_conflict_in_a_moved_file_does_not_send_the_person_to_the_old_path(
    review, cli, spec, tmp_path
):
    review(**CONFIRMED_FIX)
    spec.rename(tmp_path / "new.md").write_text(SPEC.replace("the gateway", "the bank"))
    result = cli("apply", "last", "--to", "new.md")
    assert result.code == 1
    assert "Edit it by hand" in result.err


def test_an_undo_is_not_used_up_on_a_copy_that_never_had_the_fixes(review, cli, spec, tmp_path):
    review(**CONFIRMED_FIX)
    cli("apply", "last")
    (tmp_path / "copy.md").write_text(SPEC)
    result = cli("apply", "last", "--undo", "--to", "copy.md")
    assert result.code == 2
    assert "nothing was undone" in result.err
    assert cli("apply", "last", "--undo").code == 0
    assert spec.read_text() == SPEC
