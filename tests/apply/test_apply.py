"""`apply` merges the fixes into the person's own file, keeps their edits, and can be undone."""

import stat

import pytest

from tests.support.debates import CONFIRMED_FIX, FIXED_SPEC, RESOLVE
from tests.support.reviews import SPEC, answer, commit_all, escalate, fix, git, point
from tests.support.screen import REFUNDS, TIMEOUT

TWO_FIXES = {
    "r1": point() + TIMEOUT,
    "i1": fix() + fix("R1-02", "5 s", "9 s"),
    "r2": answer("R1-01", "RESOLVED") + escalate("R1-02"),
}
CAFE = SPEC.replace("Support", "The café")


def test_a_symlink_and_the_mode_are_kept_and_a_backup_is_made(review, cli, spec, home, tmp_path):
    real = spec.rename(tmp_path / "real.md")
    real.chmod(0o640)
    spec.symlink_to("real.md")
    review(**CONFIRMED_FIX)
    said = cli("apply", "last").out
    assert spec.is_symlink()
    assert real.read_text() == FIXED_SPEC
    assert stat.S_IMODE(real.stat().st_mode) == 0o640
    (backup,) = home.glob("backups/*/*/before/*")
    assert backup.read_text() == SPEC
    assert str(backup) in said
    assert list(tmp_path.glob(".drafthouse-*")) == []
    assert "Nothing to apply" in cli("apply", "last").out


def test_a_file_edited_during_the_review_is_merged_and_its_edits_stay_out_of_the_review(
    review, cli, spec
):
    review(**CONFIRMED_FIX)
    spec.write_text(SPEC.replace("each call", "every call"))
    assert cli("apply", "last").code == 0
    assert spec.read_text() == FIXED_SPEC.replace("each call", "every call")
    shown = cli("show", "last", "--json")
    assert shown.file("spec.md") == FIXED_SPEC
    assert shown.json["original_changed"] is True
    assert shown.json["unapplied_changes"] is False
    spec.write_text(spec.read_text() + "Later.\n")
    assert cli("apply", "last", "--undo").code == 0
    assert spec.read_text() == SPEC.replace("each call", "every call") + "Later.\n"
    assert cli("apply", "last", "--undo").code == 2


def test_a_conflict_writes_nothing_and_exits_1(review, cli, spec, home):
    review(**TWO_FIXES)
    mine = SPEC.replace("the gateway", "the bank")
    spec.write_text(mine)
    for flags in ([], ["--patch"]):
        result = cli("apply", "last", *flags)
        assert result.code == 1
        assert result.out == ""
        assert "the bank" in result.err
        assert spec.read_text() == mine
    assert cli("apply", "last", "--without", "R1-01").code == 0
    assert spec.read_text() == mine.replace("5 s", "9 s")


def test_a_fix_can_be_left_out_and_taken_later_and_an_unconfirmed_one_is_named(review, cli, spec):
    review(**TWO_FIXES)
    first = cli("apply", "last", "--without", "r1-2")
    assert spec.read_text() == FIXED_SPEC
    assert first.err == ""
    assert cli("show", "last", "--json").json["unapplied_changes"] is True
    second = cli("apply", "last")
    assert spec.read_text() == FIXED_SPEC.replace("5 s", "9 s")
    assert "Not confirmed by a reviewer: R1-02" in second.err
    for text in (FIXED_SPEC, SPEC):
        assert cli("apply", "last", "--undo").code == 0
        assert spec.read_text() == text


def test_an_apply_that_changes_nothing_says_why(review, cli, spec):
    review(**CONFIRMED_FIX)
    assert "with R1-01 left out" in cli("apply", "last", "--without", "R1-01").out
    cli("apply", "last")
    assert "applied already" in cli("apply", "last", "--without", "R1-01").err
    spec.write_text(f"{FIXED_SPEC}\nMore.\n")
    assert "already has" in cli("apply", "last").out
    spec.write_text(SPEC)
    assert "no longer has the fix for R1-01" in cli("apply", "last").out
    assert '"id": "R1-01"' in cli("export", "last", "--format", "sarif").out
    assert cli("apply", "last", "--undo").code == 0
    assert cli("apply", "last").code == 0
    assert spec.read_text() == FIXED_SPEC


def test_the_next_apply_merges_from_the_last(review, cli, spec, agent):
    review(r1=point() + REFUNDS, i1=fix() + escalate("R1-02"), r2=RESOLVE)
    cli("apply", "last")
    spec.write_text(spec.read_text().replace("30 s", "45 s"))
    agent.says(i2=fix("R1-02", "later", "at once", "§2"), r3=answer("R1-02", "RESOLVED"))
    for command in (
        ("decide", "last", "R1-02", "--option", 1),
        ("resume", "last"),
        ("apply", "last"),
    ):
        assert cli(*command).code == 0
    assert spec.read_text() == FIXED_SPEC.replace("30 s", "45 s").replace("later", "at once")


@pytest.mark.parametrize(
    ("trouble", "says"),
    [("encoding", "U+2264, line 5"), ("read-only", "read-only"), ("gone", "no file called")],
)
def test_what_cannot_be_written_is_a_clear_error_and_changes_nothing(
    review, cli, spec, trouble, says
):
    data = CAFE.encode("cp1252")
    spec.write_bytes(data)
    replacement = "waits ≤ 30 s" if trouble == "encoding" else "waits 30 s"
    folder = review(**CONFIRMED_FIX | {"i1": fix(replace=replacement)}).folder
    commits = git(folder, "log")
    if trouble == "read-only":
        spec.chmod(0o444)
    elif trouble == "gone":
        spec.unlink()
    result = cli("apply", "last")
    assert result.code == 2
    assert says in result.err
    assert git(folder, "log") == commits
    if trouble != "gone":
        assert spec.read_bytes() == data


def test_a_patch_from_a_subfolder_applies_at_the_top(review, cli, spec, tmp_path, monkeypatch):
    git(tmp_path, "init", "-q")
    commit_all(tmp_path, "Start")
    review(**CONFIRMED_FIX)
    monkeypatch.chdir(tmp_path / "bin")
    assert cli("apply", "last", "--patch").out.startswith("diff --git a/design.md b/design.md\n")
