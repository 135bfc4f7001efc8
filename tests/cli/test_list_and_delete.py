"""`list` says where each design lives, and `delete` removes a review and nothing else."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import closing

import pexpect
import pytest
from jsonschema import Draft202012Validator

from drafthouse_tui.files.scratch import Scratch
from drafthouse_tui.store.lock import WriterLock
from tests.support.debates import CONFIRMED_FIX
from tests.support.designs import REPLIES
from tests.support.reviews import APPROVE, ROOT, SPEC, commit_all, escalate, git, point
from tests.support.terminal import Terminal


def listed_ids(cli):
    return [item["id"] for item in cli("list", "--json").json]


def test_the_json_list_fits_its_schema_and_agrees_with_show(review, review_folder, cli, folder):
    assert cli("list", "--json").out == "[]\n"
    broken = review(r1=APPROVE).folder
    shutil.rmtree(broken / ".git/objects")
    shown = review_folder(r1=REPLIES["r1"], i1=escalate()).json
    items = cli("list", "--json").json
    schema = json.loads((ROOT / "schemas/list.schema.json").read_text())
    Draft202012Validator(schema).validate(items)
    readable, unreadable = items
    assert readable == {
        **{name: shown[name] for name in ("id", "path", "outcome", "round", "running")},
        "problem": None,
        "design": str(folder),
        "ref": None,
        "document_count": 3,
        "point_count": 1,
        "waiting_for_you": 1,
        "waiting_for_author": 0,
        "started": readable["started"],
    }
    assert unreadable["id"] == broken.name
    assert unreadable["problem"]


def test_the_table_says_where_each_design_lives_and_who_is_waited_for(cli, agent, home):
    shop = home.parent / "shop"
    (shop / "send").mkdir(parents=True)
    (shop / "send/design.md").write_text(SPEC)
    git(shop, "init", "-q", "-b", "main")
    commit_all(shop, "First draft")
    os.chdir(shop)
    agent.says(r1=point())
    cli("send/design.md", "--reviewer", agent.name, "--implementer", "none")
    cli("send")
    cli("main:send/design.md")
    lines = cli("list").out.splitlines()[1:]
    places = [line.split()[-1] for line in lines]
    assert places == ["main:~/shop/send/design.md", "~/shop/send/", "~/shop/send/design.md"]
    assert ["waits for author" in line for line in lines] == [False, False, True]
    assert [item["ref"] for item in cli("list", "--json").json] == ["main", None, None]


def test_a_deleted_review_takes_its_edits_and_says_what_was_lost(review, cli, spec, home):
    folder = review(**CONFIRMED_FIX).folder
    scratch = Scratch(folder, "spec.md")
    scratch.begin(SPEC)
    scratch.path.write_text("Half a thought.")
    result = cli("delete", "last")
    assert result.code == 0
    assert f"Deleted {folder.name}." in result.out
    assert "the unapplied fixes for R1-01; what you wrote and did not send" in result.out
    assert list((home / "reviews").iterdir()) == []
    assert list((home / "edits").iterdir()) == []
    assert spec.read_text() == SPEC


def test_a_fork_outlives_its_parent_and_can_undo_the_parents_apply(review, cli, spec):
    parent = review(**CONFIRMED_FIX).folder.name
    cli("apply", parent)
    fork = cli("fork", parent, "--round", 2).out.strip()
    said = cli("delete", parent).out
    assert f"Kept: the backups of its applies, in ~/.drafthouse/backups/{parent}/" in said
    assert "unapplied" not in said
    assert listed_ids(cli) == [fork]
    assert cli("verify", fork).code == 0
    assert cli("apply", fork, "--undo").code == 0
    assert spec.read_text() == SPEC


def test_an_unreadable_review_can_be_deleted(review, cli, home):
    shutil.rmtree(review(r1=APPROVE).folder / ".git/objects")
    assert "cannot be read" in cli("delete", "last").out
    assert list((home / "reviews").iterdir()) == []


def test_a_review_in_use_is_not_deleted(review, cli):
    folder = review(r1=APPROVE).folder
    lock = WriterLock(folder)
    result = cli("delete", "last")
    lock.release()
    assert result.code == 2
    assert "is held by" in result.err
    assert listed_ids(cli) == [folder.name]


def test_a_review_that_is_kept_elsewhere_is_not_deleted(review, cli, tmp_path):
    folder = review(r1=APPROVE).folder
    elsewhere = folder.rename(tmp_path / "kept")
    folder.symlink_to(elsewhere)
    assert "is outside" in cli("delete", elsewhere).err
    assert "is only a link" in cli("delete", folder.name).err
    assert cli("verify", elsewhere).code == 0


def test_a_kill_leaves_no_half_review_and_the_next_delete_clears_up(review, cli, home):
    kept = review(r1=APPROVE).folder
    review(r1=APPROVE)
    killed_at_first_removal = (
        "import os, shutil; from drafthouse_tui.cli.main import main\n"
        "shutil.rmtree = lambda *_, **__: os.kill(os.getpid(), 9)\n"
        "main(['delete', 'last'])"
    )
    assert subprocess.run([sys.executable, "-c", killed_at_first_removal], check=False).returncode
    assert listed_ids(cli) == [kept.name]
    assert len(list((home / "reviews").iterdir())) == 2
    cli("delete", "last")
    assert list((home / "reviews").iterdir()) == []


def test_an_interrupted_apply_is_cleared_up_before_its_review_goes(review, cli, spec):
    review(**CONFIRMED_FIX)
    before = set(spec.parent.iterdir())
    killed_at_commit = (
        "import os; from drafthouse_tui.cli.main import main\n"
        "from drafthouse_tui.git.repository import Repository\n"
        "Repository.commit = lambda *_: os.kill(os.getpid(), 9)\n"
        "main(['apply', 'last'])"
    )
    subprocess.run([sys.executable, "-c", killed_at_commit], check=False)
    assert set(spec.parent.iterdir()) != before
    assert cli("delete", "last").code == 0
    assert set(spec.parent.iterdir()) == before


@pytest.mark.parametrize(("answer", "is_kept"), [("\r", True), ("\x04", True), ("y\r", False)])
def test_a_terminal_is_asked_first(review, answer, is_kept):
    folder = review(**CONFIRMED_FIX).folder
    with closing(Terminal("delete", "last")) as terminal:
        terminal.sees("for good? [y/N]")
        terminal.sees("the unapplied fixes for R1-01")
        terminal.process.send(answer)
        terminal.process.expect(pexpect.EOF)
    assert folder.exists() is is_kept


def test_yes_deletes_without_asking(review):
    folder = review(r1=APPROVE).folder
    with closing(Terminal("delete", "last", "--yes")) as terminal:
        terminal.sees(f"Deleted {folder.name}.")
    assert not folder.exists()
