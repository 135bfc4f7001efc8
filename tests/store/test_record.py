"""The review on disk, and going on after any stop."""

import asyncio
import json
import os
import signal
import stat
import subprocess
import sys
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
from tests.support.debates import (
    CONFIRMED_FIX,
    RESOLVE,
)
from tests.support.reviews import (
    APPROVE,
    SPEC,
    answer,
    escalate,
    fix,
    git,
    is_alive,
    point,
    wait_for,
)
from tests.support.screen import new_record


def test_each_turn_is_a_commit_that_plain_git_can_read(review, home):
    folder = review(**CONFIRMED_FIX).folder
    assert git(folder, "log", "--reverse", "--format=%s").splitlines() == [
        "Round 0: start the review",
        "Round 1 reviewer: 1 raised",
        "Round 1 implementer: 1 fixed",
        "Round 2 reviewer: 1 resolved",
    ]
    assert git(folder, "log", "-1", "--format=%(trailers:key=Round,key=Role)").split() == [
        "Round:",
        "2",
        "Role:",
        "reviewer",
    ]
    assert "+The service waits at most 30 s." in git(
        folder, "diff", "main~2", "main~1", "--", "spec.md"
    )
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
    assert (original["path"], original["bom"], original["line_ends"]) == (str(path), True, "crlf")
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
        for name, path in {
            "DIR": ".git",
            "WORK_TREE": "",
            "INDEX_FILE": ".git/index",
            "OBJECT_DIRECTORY": ".git/objects",
        }.items():
            patch.setenv(f"GIT_{name}", str(other / path))
        result = review(**CONFIRMED_FIX)
    assert result.outcome == "clean"
    assert {path: path.read_bytes() for path in other.rglob("*") if path.is_file()} == before
    assert not (tmp_path / "hook-ran").exists()
    assert len(git(result.folder, "rev-list", "main").split()) == 4
    assert (result.folder / "spec.md").read_bytes() == result.file("spec.md").encode()
    assert "\r" not in result.file("spec.md")


def test_a_checkout_in_the_folder_is_left_alone_and_disturbs_nothing(review, agent, cli):
    folder = review(r1=point(), i1=fix()).folder
    git(folder, "checkout", "--quiet", "main~3")
    agent.says(r2=RESOLVE)
    result = cli("resume", "last", "--json")
    assert (result.outcome, (folder / "spec.md").read_text()) == ("clean", SPEC)
    assert "at most 30 s" in result.file("spec.md")


def test_an_edit_in_the_folder_is_not_overwritten(review, agent, cli):
    folder = review(r1=point()).folder
    (folder / "spec.md").write_text("my own edit")
    agent.says(**CONFIRMED_FIX)
    assert cli("resume", "last", "--json").outcome == "clean"
    assert (folder / "spec.md").read_text() == "my own edit"


def test_a_second_writer_is_refused_by_name_and_readers_are_not(review, cli):
    with closing(Record.open(review(r1=point(), i1=escalate()).folder, write=True)):
        for command in (["resume", "last"], ["decide", "last", "R1-01", "--defer"]):
            refused = cli(*command)
            assert (refused.code, str(os.getpid()) in refused.err) == (2, True)
        assert cli("show", "last", "--json").json["running"] is True
    assert cli("show", "last", "--json").json["running"] is False


def test_resume_repeats_only_the_turn_that_failed(review, agent, cli):
    failed = review(r1=point(), i1=["<<EXIT 3>>", fix()], r2=RESOLVE)
    assert (failed.code, "exited with code 3" in failed.json["reason"]) == (4, True)
    assert cli("resume", "last", "--json").outcome == "clean"
    assert agent.calls == ["r1", "i1", "i1", "r2"]


def test_resume_reuses_a_good_reply_whose_repair_failed(review, agent, cli):
    second = point("Second", location="§2", quote="later")
    failed = review(r1=point() + second, i1=[fix(), "<<EXIT 1>>", escalate("R1-02")], r2=RESOLVE)
    assert failed.statuses == {"R1-01": "open", "R1-02": "open"}
    assert cli("resume", "last", "--json").statuses == {"R1-01": "resolved", "R1-02": "flagged"}
    assert ["needs repair" in prompt for prompt in agent.prompts("i1")] == [False, True, True]


def test_a_saved_reply_is_not_reused_once_its_prompt_has_changed(review, agent, cli):
    review(r1=point() + point("Second"), i1=[fix(), "<<EXIT 1>>", escalate()])
    cli("decide", "last", "R1-02", "--dismiss")
    assert cli("resume", "last", "--json").statuses == {"R1-01": "flagged", "R1-02": "dismissed"}


def test_an_unreadable_reply_is_not_reused(review, agent, cli):
    review(r1=["Sorry.", "Sorry.", APPROVE])
    assert cli("resume", "last", "--json").outcome == "clean"
    assert agent.prompts("r1")[2] == agent.prompts("r1")[0]


def test_resume_with_another_agent_seats_it_in_both_roles_unless_one_was_named(cli, spec, agent):
    agent.says(**CONFIRMED_FIX)
    assert cli(spec, "--reviewer", "command:false", "--json").code == 4
    assert cli("resume", "last", "--reviewer", agent.name, "--json").outcome == "clean"
    assert (
        cli(spec, "--reviewer", "command:false", "--implementer", "command:false", "--json").code
        == 4
    )
    assert "implementer" in cli("resume", "last", "--reviewer", agent.name, "--json").json["reason"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_a_review_goes_on_after_a_signal(cli, spec, agent, number):
    agent.says(r1=point(), i1=["### R1-01: FIX<<WAIT never>>", fix()], r2=RESOLVE)
    command = [sys.executable, "-m", "drafthouse_tui", spec, "--reviewer", agent.name, "--json"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        wait_for(lambda: agent.prompts("i1"))
        process.send_signal(number)
        out, err = process.communicate()
    if number is signal.SIGKILL:
        agent.release("never")
    else:
        assert (process.returncode, json.loads(out)["outcome"], "Traceback" in err) == (
            130,
            "incomplete",
            False,
        )
        assert "interrupted" in json.loads(out)["reason"]
    wait_for(lambda: not is_alive((agent.folder / "pid").read_text()))
    assert cli("resume", "last", "--json").outcome == "clean"
    assert agent.calls == ["r1", "i1", "i1", "r2"]


async def test_a_move_is_set_aside_at_no_cost_if_a_person_got_there_first(spec, agent):
    agent.says(r1=point(), i1="<<WAIT go>>" + fix(), i2=fix(replace="waits a minute"), r3=RESOLVE)
    with closing(new_record(spec, agent.name, rounds=1)) as record:
        runner = Runner(Review(record), lambda notice: None)
        running = asyncio.create_task(runner.run())
        await asyncio.to_thread(wait_for, lambda: agent.prompts("i1"))
        await runner.act(
            lambda record: person.rule(record, ["R1-01"], Decision.FIX, "Wait a minute.")
        )
        agent.release("go")
        await running
        assert "waits a minute" in record.spec_at(record.steps[-1])
    assert agent.calls == ["r1", "i1", "i2", "r3"]
    assert record.state.warnings == (
        "Round 1, implementer: a person changed R1-01 during this turn",
    )
    assert record.state.points["R1-01"].status == "resolved"


REPLIES = st.lists(
    st.sampled_from(
        [
            *(
                point(),
                fix(),
                fix(find="5 s", replace="30 s"),
                fix(find=None),
                escalate(),
                "MEMO: m\n\n",
                "<<EXIT 1>>",
            ),
            *(answer("R1-01", verdict) for verdict in ("RESOLVED", "CONTESTED", "REJECTED")),
        ]
    ),
    min_size=1,
    max_size=2,
).map("".join)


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
    assert [render_summary(step.state) for step in reopened.steps] == [
        record.read(s, "summary.md") for s in record.steps
    ]


def _record_in_new_home(patch, spec, agent):
    patch.setenv("DRAFTHOUSE_HOME", str(Path(tempfile.mkdtemp(dir=spec.parent))))
    return new_record(spec, agent.name)
