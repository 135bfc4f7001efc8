"""Into the person's own file: merged, byte for byte, and with a way back."""

import os
import stat
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from drafthouse_tui.spec.decode import decode_spec
from drafthouse_tui.spec.encode import encode_like
from tests.support.debates import (
    CONFIRMED_FIX,
    FIXED_SPEC,
    RESOLVE,
)
from tests.support.reviews import SPEC, answer, commit_all, escalate, fix, git, point
from tests.support.saved_forms import SAVED_AS
from tests.support.screen import REFUNDS, TIMEOUT, both_sizes, debated

TWO = {
    "r1": point() + TIMEOUT,
    "i1": fix() + fix("R1-02", "5 s", "9 s"),
    "r2": answer("R1-01", "RESOLVED") + escalate("R1-02"),
}
CAFE = SPEC.replace("Support", "The café")


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_file_however_saved_gives_the_same_review_and_comes_back_saved_the_same_way(
    cli, agent, tmp_path, form
):
    save = SAVED_AS[form]
    path = tmp_path / "my dócs" / "la spéc.md"
    path.parent.mkdir()
    path.write_bytes(save(CAFE))
    git(tmp_path, "init", "-q")
    agent.says(**CONFIRMED_FIX)
    result = cli(path, "--reviewer", agent.name, "--json")
    fixed = CAFE.replace("until the gateway answers", "at most 30 s")
    assert (result.statuses, result.file("spec.md").rstrip()) == (
        {"R1-01": "resolved"},
        fixed.rstrip(),
    )
    patch = subprocess.check_output(
        [sys.executable, "-m", "drafthouse_tui", "apply", "last", "--patch"]
    )
    assert path.read_bytes() == save(CAFE)
    for command in (["git", "apply"], ["git", "apply", "-R"]):
        subprocess.run(command, input=patch, check=True, capture_output=True)
        assert path.read_bytes() == save(CAFE if "-R" in command else fixed)
    assert (cli("apply", "last").code, path.read_bytes()) == (0, save(fixed))
    shown = cli("show", "last", "--json").json
    assert (shown["unapplied_changes"], shown["original_changed"]) == (False, False)
    assert (cli("apply", "last", "--undo").code, path.read_bytes()) == (0, save(CAFE))
    assert (
        cli("show", "last", "--json").json["unapplied_changes"],
        cli("verify", "last").code,
    ) == (True, 0)


LINES = st.lists(st.sampled_from(["a", "b", "c", "é"]), min_size=1, max_size=8)


@given(
    LINES, LINES, st.lists(st.sampled_from(["\n", "\r\n"]), min_size=8, max_size=8), st.booleans()
)
def test_any_text_is_saved_with_the_files_own_ends(old, new, ends, final):
    data = "".join(map(str.__add__, old, ends)).rstrip("" if final else "\r\n").encode()
    assert encode_like(data, decode_spec(data, "f").text, "f") == data
    saved = encode_like(data, "\n".join(new) + "\n", "f")
    assert (saved.decode().split(), saved.endswith(b"\n")) == (new, final)


@pytest.mark.parametrize(
    ("name", "text", "location"),
    [
        (
            "a.md",
            "---\ntitle: Pay\n---\n\nFlow\n====\n\nIt waits until the gateway answers.\n",
            "Flow",
        ),
        (
            "a.md",
            "# A\n\n## Notes\n\nNone.\n\n## Notes\n\nIt waits until the gateway answers.\n",
            "Notes [2]",
        ),
        ("a.rst", "Flow\n----\n\nIt waits until the gateway answers.\n", "Flow"),
        ("a.adoc", "= Pay\n\n== Flow\n\nIt waits until the gateway answers.\n", "Flow"),
        ("a.txt", "It waits until the gateway answers.\n", "Preamble"),
    ],
)
def test_every_markup_is_reviewed_and_applied(cli, agent, tmp_path, name, text, location):
    (tmp_path / name).write_text(text)
    agent.says(**CONFIRMED_FIX | {"r1": point(location=location), "i1": fix(evidence=location)})
    assert (cli(name, "--reviewer", agent.name, "--json").outcome, cli("apply", "last").code) == (
        "clean",
        0,
    )
    assert (tmp_path / name).read_text() == text.replace(
        "until the gateway answers", "at most 30 s"
    )


def test_a_spec_on_stdin(agent, cli):
    agent.says(**CONFIRMED_FIX)
    command = [sys.executable, "-m", "drafthouse_tui", "-", "--reviewer", agent.name]
    assert (
        subprocess.run(
            command, input=SAVED_AS["utf-16"](SPEC), capture_output=True, check=False
        ).returncode
        == 0
    )
    shown = cli("show", "last", "--json")
    refused = cli("apply", "last")
    assert (shown.file("spec.md"), shown.json["original_changed"]) == (FIXED_SPEC, False)
    assert (refused.code, "came on stdin" in refused.err) == (2, True)
    assert (
        b"stdin is empty"
        in subprocess.run(command, input=b"", capture_output=True, check=False).stderr
    )


@pytest.mark.parametrize("form", SAVED_AS)
def test_the_config_is_read_however_it_was_saved(cli, spec, home, form):
    home.mkdir()
    (home / "config.toml").write_bytes(SAVED_AS[form]('# Réglages\nbrief = "Café"\nrounds = 1\n'))
    assert '"brief": "Caf\\u00e9"' in cli(spec, "--json").file("review.json")


def test_a_symlink_and_the_mode_are_kept_and_a_backup_is_made(review, cli, spec, home, tmp_path):
    real = spec.rename(tmp_path / "real.md")
    real.chmod(0o640)
    spec.symlink_to("real.md")
    review(**CONFIRMED_FIX)
    said = cli("apply", "last").out
    assert (spec.is_symlink(), real.read_text(), stat.S_IMODE(real.stat().st_mode)) == (
        True,
        FIXED_SPEC,
        0o640,
    )
    (backup,) = home.glob("backups/*/*/before/*")
    assert (backup.read_text(), str(backup) in said, list(tmp_path.glob(".drafthouse-*"))) == (
        SPEC,
        True,
        [],
    )
    assert "Nothing to apply" in cli("apply", "last").out


def test_a_file_edited_during_the_review_is_merged_and_its_edits_stay_out_of_the_review(
    review, cli, spec
):
    review(**CONFIRMED_FIX)
    spec.write_text(SPEC.replace("each call", "every call"))
    assert (cli("apply", "last").code, spec.read_text()) == (
        0,
        FIXED_SPEC.replace("each call", "every call"),
    )
    shown = cli("show", "last", "--json")
    assert (
        shown.file("spec.md"),
        shown.json["original_changed"],
        shown.json["unapplied_changes"],
    ) == (
        FIXED_SPEC,
        True,
        False,
    )
    spec.write_text(spec.read_text() + "Later.\n")
    assert (cli("apply", "last", "--undo").code, spec.read_text()) == (
        0,
        SPEC.replace("each call", "every call") + "Later.\n",
    )
    assert cli("apply", "last", "--undo").code == 2


def test_a_conflict_writes_nothing_and_exits_1(review, cli, spec, home):
    review(**TWO)
    spec.write_text(mine := SPEC.replace("the gateway", "the bank"))
    for flags in ([], ["--patch"]):
        result = cli("apply", "last", *flags)
        assert (result.code, result.out, "the bank" in result.err, spec.read_text()) == (
            1,
            "",
            True,
            mine,
        )
    assert cli("apply", "last", "--without", "R1-01").code == 0
    assert spec.read_text() == mine.replace("5 s", "9 s")


def test_a_fix_can_be_left_out_and_taken_later_and_an_unconfirmed_one_is_named(review, cli, spec):
    review(**TWO)
    first = cli("apply", "last", "--without", "r1-2")
    assert (
        spec.read_text(),
        first.err,
        cli("show", "last", "--json").json["unapplied_changes"],
    ) == (FIXED_SPEC, "", True)
    second = cli("apply", "last")
    assert (spec.read_text(), "Not confirmed by a reviewer: R1-02" in second.err) == (
        FIXED_SPEC.replace("5 s", "9 s"),
        True,
    )
    for text in (FIXED_SPEC, SPEC):
        assert (cli("apply", "last", "--undo").code, spec.read_text()) == (0, text)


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
    assert (cli("apply", "last", "--undo").code, cli("apply", "last").code, spec.read_text()) == (
        0,
        0,
        FIXED_SPEC,
    )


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
    spec.write_bytes(data := CAFE.encode("cp1252"))
    folder = review(
        **CONFIRMED_FIX
        | {"i1": fix(replace="waits ≤ 30 s" if trouble == "encoding" else "waits 30 s")}
    ).folder
    commits = git(folder, "log")
    {"read-only": lambda: spec.chmod(0o444), "gone": spec.unlink}.get(trouble, os.getpid)()
    result = cli("apply", "last")
    assert (result.code, says in result.err, git(folder, "log")) == (2, True, commits)
    assert trouble == "gone" or spec.read_bytes() == data


def test_a_patch_from_a_subfolder_applies_at_the_top(review, cli, spec, tmp_path, monkeypatch):
    git(tmp_path, "init", "-q")
    commit_all(tmp_path, "Start")
    review(**CONFIRMED_FIX)
    monkeypatch.chdir(tmp_path / "bin")
    assert cli("apply", "last", "--patch").out.startswith("diff --git a/design.md b/design.md\n")


@both_sizes
async def test_on_screen_a_previews_leaves_out_applies_and_undoes(spec, agent, size):
    async with debated(spec, agent, size) as s:
        await s.press("a")
        assert s.styled_as(s.app.palette.added) == "at most 30 s 9"
        await s.press("j", "space", "d")
        await s.sees("What would change in")
        assert (s.styled_as(s.app.palette.added), spec.read_text()) == ("at most 30 s", SPEC)
        await s.press("escape", "enter")
        await s.sees("Applied to design.md")
        assert spec.read_text() == FIXED_SPEC
        await s.press("a", "u")
        await s.sees("taken out")
        assert (spec.read_text(), "M merges" in s.text()) == (SPEC, False)
