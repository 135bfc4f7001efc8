"""A review is stored as plain git commits that only add to it, by one writer at a time."""

import asyncio
import json
import os
import stat
import tempfile
from contextlib import closing
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from drafthouse_tui.debate.vocabulary import Decision
from drafthouse_tui.engine.actions import person
from drafthouse_tui.engine.review import Review
from drafthouse_tui.engine.run.runner import Runner
from drafthouse_tui.store.record import Record
from drafthouse_tui.views.markdown import render_summary
from tests.support.debates import CONFIRMED_FIX
from tests.support.reviews import answer, escalate, fix, git, point
from tests.support.screen import new_record


def test_each_turn_is_a_commit_that_plain_git_can_read(review, home):
    folder = review(**CONFIRMED_FIX).folder
    assert git(folder, "log", "--reverse", "--format=%s").splitlines() == [
        "Round 0: start the review",
        "Round 1 reviewer: 1 raised",
        "Round 1 implementer: 1 fixed",
        "Round 2 reviewer: 1 resolved",
    ]
    trailers = git(folder, "log", "-1", "--format=%(trailers:key=Round,key=Role)")
    assert trailers.split() == ["Round:", "2", "Role:", "reviewer"]
    diff = git(folder, "diff", "main~2", "main~1", "--", "spec.md")
    assert "+The service waits at most 30 s." in diff
    assert git(folder, "status", "--porcelain") == git(folder, "fsck", "--strict") == ""
    files = {
        ".git",
        "review.json",
        "spec.md",
        "debate.md",
        "debate.jsonl",
        "summary.md",
        "ledger.jsonl",
        "turns",
    }
    assert {path.name for path in folder.iterdir()} == files
    assert len(list((folder / "turns").iterdir())) == 6
    assert stat.S_IMODE(home.stat().st_mode) == 0o700


def test_the_working_copy_keeps_its_extension_and_the_manifest_its_encoding(cli, tmp_path):
    path = tmp_path / "Café design.rst"
    path.write_bytes("Café\r\n====\r\n\r\nText.\r\n".encode("utf-16"))
    result = cli(path, "--json")
    assert result.file("spec.rst") == "Café\n====\n\nText.\n"
    original = json.loads(result.file("review.json"))["original"]
    assert original["path"] == str(path)
    assert original["bom"] is True
    assert original["line_ends"] == "crlf"
    assert result.json["id"].startswith("cafe-design-")


def test_a_hostile_git_set_up_neither_stops_a_review_nor_is_touched(review, tmp_path, monkeypatch):
    other = tmp_path / "other"
    hooks = tmp_path / "hooks"
    git(tmp_path, "init", "--quiet", str(other))
    hooks.mkdir()
    for name in (
        "pre-commit",
        "commit-msg",
        "reference-transaction",
        "post-index-change",
        "post-checkout",
    ):
        (hooks / name).write_text(f"#!/bin/sh\ntouch {tmp_path}/hook-ran\nexit 1\n")
        (hooks / name).chmod(0o755)
    (tmp_path / "everything").write_text("*\n")
    (tmp_path / "attributes").write_text("* text eol=crlf filter=broken\n")
    (tmp_path / "home/.gitconfig").write_text(
        "[commit]\ngpgsign = true\n"
        "[gpg]\nprogram = false\n"
        "[user]\nuseConfigOnly = true\n"
        "[index]\nversion = 4\n"
        f"[core]\nhooksPath = {hooks}\nautocrlf = true\n"
        f"excludesFile = {tmp_path}/everything\nattributesFile = {tmp_path}/attributes\n"
        '[filter "broken"]\nclean = false\nsmudge = false\nrequired = true\n'
        "[init]\ndefaultBranch = trunk\ndefaultObjectFormat = sha256\n"
    )
    before = {path: path.read_bytes() for path in other.rglob("*") if path.is_file()}
    with monkeypatch.context() as patch:
        patch.chdir(other)
        patch.setenv("GIT_DEFAULT_HASH", "sha256")
        patch.setenv("GIT_DIR", str(other / ".git"))
        patch.setenv("GIT_WORK_TREE", str(other))
        patch.setenv("GIT_INDEX_FILE", str(other / ".git/index"))
        patch.setenv("GIT_OBJECT_DIRECTORY", str(other / ".git/objects"))
        result = review(**CONFIRMED_FIX)
    assert result.outcome == "clean"
    assert {path: path.read_bytes() for path in other.rglob("*") if path.is_file()} == before
    assert not (tmp_path / "hook-ran").exists()
    assert len(git(result.folder, "rev-list", "main").split()) == 4
    assert (result.folder / "spec.md").read_bytes() == result.file("spec.md").encode()
    assert "\r" not in result.file("spec.md")


def test_a_second_writer_is_refused_by_name_and_readers_are_not(review, cli):
    with closing(Record.open(review(r1=point(), i1=escalate()).folder, write=True)):
        for command in (["resume", "last"], ["decide", "last", "R1-01", "--defer"]):
            refused = cli(*command)
            assert refused.code == 2
            assert str(os.getpid()) in refused.err
        assert cli("show", "last", "--json").json["running"] is True
    assert cli("show", "last", "--json").json["running"] is False


REPLY_PARTS = [
    point(),
    fix(),
    fix(find="5 s", replace="30 s"),
    fix(find=None),
    escalate(),
    "MEMO: m\n\n",
    "<<EXIT 1>>",
    answer("R1-01", "RESOLVED"),
    answer("R1-01", "CONTESTED"),
    answer("R1-01", "REJECTED"),
]
REPLIES = st.lists(st.sampled_from(REPLY_PARTS), min_size=1, max_size=2).map("".join)


@settings(max_examples=12)
@given(
    st.fixed_dictionaries(dict.fromkeys(["i1", "r2", "i2", "r3"], REPLIES)),
    st.sampled_from(Decision),
)
def test_each_commit_only_adds_to_the_record_and_reopens_as_it_was(spec, agent, replies, decision):
    agent.says(r1=point(), **replies)
    with (
        pytest.MonkeyPatch.context() as patch,
        closing(_record_in_new_home(patch, spec, agent)) as record,
    ):
        asyncio.run(Runner(Review(record), lambda notice: None).run())
        person.rule(record, ["R1-01"], decision)
        asyncio.run(Runner(Review(record), lambda notice: None).run())
    for name in ("debate.md", "debate.jsonl"):
        for earlier, later in pairwise(record.read(step, name) for step in record.steps):
            assert later.startswith(earlier)
            assert later != earlier
    reopened = Record.open(record.folder, write=False)
    assert reopened.steps == record.steps
    for step in reopened.steps:
        assert render_summary(step.state) == record.read(step, "summary.md")


def _record_in_new_home(patch, spec, agent):
    """Start a review in a home of its own, since Hypothesis's examples share the fixtures."""
    patch.setenv("DRAFTHOUSE_HOME", str(Path(tempfile.mkdtemp(dir=spec.parent))))
    return new_record(spec, agent.name)
