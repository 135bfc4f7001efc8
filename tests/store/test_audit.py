"""The ledger, the listeners, `verify`, and the audit screen."""

import asyncio
import json
from contextlib import closing
from datetime import datetime

import pytest

from drafthouse_tui.debate.vocabulary import Priority
from drafthouse_tui.engine.actions import person, revisions
from drafthouse_tui.engine.review import Review
from drafthouse_tui.engine.run.runner import Runner
from drafthouse_tui.errors import StorageError
from drafthouse_tui.git.repository import Repository
from drafthouse_tui.store.record import Record
from drafthouse_tui.text import sha256
from tests.support.debates import (
    REPAIRED_DEBATE,
)
from tests.support.reviews import APPROVE, ROOT, SPEC, commit_all, git
from tests.support.screen import both_sizes, debated, new_record

AS_SOMEONE = ("-c", "user.name=t", "-c", "user.email=t@example.org")


def test_the_ledger_chains_each_result_to_its_dispatch_and_its_reason(review, cli):
    review(**REPAIRED_DEBATE)
    cli("decide", "last", "R1-02", "--dismiss", "Out of scope.")
    result = cli("show", "last", "--json")
    lines = [None, *map(json.loads, result.file("ledger.jsonl").splitlines())]
    reasons = []
    for line in (line for line in lines[1:] if line["kind"] == "result"):
        dispatch = lines[line["cause"]]
        assert sha256(result.file(line["reply_file"])) == line["reply_sha256"]
        assert (sha256(result.file(line["prompt_file"])), dispatch["backend"]) == (
            dispatch["prompt_sha256"],
            "command",
        )
        reasons.append(lines[dispatch["cause"]]["reason"].partition(":")[0])
    assert reasons == [
        "The reviewer has not read the spec yet.",
        "The implementer has to answer R1-01, R1-02, in turn 1 of 3.",
        "Its reply needs repair",
        "The reviewer has to check the answers on R1-01.",
    ]
    (ruling,) = (line for line in lines[1:] if line["kind"] == "action")
    assert (ruling["point"], ruling["decision"], ruling["text"], bool(ruling["by"])) == (
        "R1-02",
        "dismiss",
        "Out of scope.",
        True,
    )
    manual = (ROOT / "docs/audit-a-review.md").read_text()
    assert {field for line in lines[1:] for field in line if f"`{field}`" not in manual} == set()
    assert git(result.folder, "status", "--porcelain") == ""


async def test_a_failed_ledger_write_stops_the_review_and_no_other_listener_can(spec, agent):
    agent.says(r1=["<<EXIT 1>>", APPROVE])
    with closing(new_record(spec, agent.name)) as record:
        heard = []
        review = Review(record)
        record.journal.listeners[:0] = [lambda line: 1 / 0, heard.append]
        (record.folder / ".git/drafthouse-operations.jsonl").unlink()
        for name in ("operations.jsonl", "ledger-journal"):
            (record.folder / f".git/drafthouse-{name}").mkdir()
        with pytest.raises(StorageError, match="off the record"):
            await Runner(review, lambda notice: None).run()
        assert agent.calls == []
        (record.folder / ".git/drafthouse-ledger-journal").rmdir()
        for _ in range(2):
            await Runner(review, lambda notice: None).run()
        await asyncio.to_thread(review.finish)
    assert record.state.stopped.outcome == "clean"
    kinds = [
        getattr(line, "stage", "failure" if getattr(line, "failure", None) else line.kind)
        for line in heard
    ]
    once = ["start", "activation", "routing", "dispatch"]
    assert kinds[3:] == [
        *once,
        "failure",
        "activation",
        "end",
        *once,
        "result",
        "termination",
        "end",
    ]


def rewrite(folder, index, name, old, new, *, reseal=False):
    """Alters a file in one commit and every later one. With `reseal`, the ledger is forged to match."""
    repository = Repository(folder)
    parent = None
    ledger = []
    commits = [
        (commit, {n: repository.read(commit.sha, n) for n in repository.tree(commit.sha)})
        for commit in repository.log()
    ]
    git(folder, "update-ref", "-d", "refs/heads/main")
    for number, (commit, files) in enumerate(commits):
        if number >= index:
            assert old in files[name]
            files[name] = files[name].replace(old, new)
        for line in map(
            json.loads, files["ledger.jsonl"].splitlines()[len(ledger) :] if reseal else ()
        ):
            line |= (
                {"files": {n: sha256(files[n]) for n in line["files"]}} if "files" in line else {}
            )
            ledger.append(json.dumps(line | {"previous": sha256(ledger[-1]) if ledger else ""}))
        files |= {"ledger.jsonl": "".join(f"{line}\n" for line in ledger)} if reseal else {}
        parent = repository.commit(
            parent, commit.subject, commit.trailers, files, datetime.now()
        ).sha
    git(folder, "reset", "-q", "--hard")
    return repository.log()[index].sha[:12]


@pytest.mark.parametrize(
    ("index", "name", "old", "new", "reseal", "says"),
    [
        (
            1,
            "debate.jsonl",
            "It hurts",
            "It helps",
            False,
            "debate.jsonl is not what the ledger says",
        ),
        (
            3,
            "debate.md",
            "It hurts",
            "It helps",
            False,
            "debate.md was changed, and not only added to",
        ),
        (1, "turns/001-round-1-reviewer.reply.md", "HIGH", "LOW", False, "does not have the hash"),
        (
            1,
            "turns/001-round-1-reviewer.prompt.md",
            "reviewer",
            "friend",
            True,
            "does not have the hash",
        ),
        (4, "turns/001-round-1-reviewer.reply.md", "HIGH", "LOW", True, "reply.md was changed"),
        (
            4,
            "debate.jsonl",
            '"verdict":"resolved"',
            '"verdict":"contested"',
            False,
            "not what the ledger says",
        ),
        (
            3,
            "debate.jsonl",
            '"location":"§1","verdict"',
            '"location":"§2","verdict"',
            True,
            "but it is unchanged",
        ),
        (3, "spec.md", "Support", "Nobody", True, "recorded edits do not give"),
        (1, "ledger.jsonl", "has not read", "has read", False, "chain of ledger.jsonl is broken"),
        (4, "summary.md", "needs_human", "clean", False, "summary.md is not what"),
    ],
)
def test_verify_names_the_first_commit_that_was_altered(
    review, cli, index, name, old, new, reseal, says
):
    folder = review(**REPAIRED_DEBATE).folder
    assert cli("verify", "last").out.startswith("Intact: 5 commits, 4 calls, 1 evidence verdict.")
    commit = rewrite(folder, index, name, old, new, reseal=reseal)
    result = cli("verify", "last")
    assert (result.code, f"Altered at commit {commit}" in result.out, says in result.out) == (
        1,
        True,
        True,
    ), result.out


def test_verify_tells_a_stray_edit_from_a_commit_and_allows_a_file_of_your_own(review, cli):
    folder = review(**REPAIRED_DEBATE).folder
    (folder / "notes.txt").write_text("Mine.")
    git(folder, "add", ".")
    commit_all(folder, "My notes")
    cli("decide", "last", "R1-02", "--defer")
    assert cli("verify", "last").code == 0
    (folder / "debate.md").write_text("Nothing happened.")
    git(folder, "add", ".")
    assert "debate.md in the folder differs" in cli("verify", "last").out
    commit_all(folder, "Tidy")
    assert "(Tidy)" in cli("verify", "last").out


def test_verify_catches_a_forged_trailer_and_an_unfinished_ledger_line(review, cli):
    folder = review(**REPAIRED_DEBATE).folder
    message = git(folder, "log", "-1", "--format=%B")
    git(
        folder,
        *AS_SOMEONE,
        "commit",
        "-q",
        "--amend",
        "-m",
        message.replace("Role: reviewer", "Role: person"),
    )
    assert "trailers are not" in cli("verify", "last").out
    git(folder, *AS_SOMEONE, "commit", "-q", "--amend", "-m", message)
    with (folder / "ledger.jsonl").open("a") as ledger:
        ledger.write('{"kind": "action", "by": "boss"}')
    commit_all(folder, "More")
    assert "unfinished" in cli("verify", "last").out


def test_verify_holds_after_every_kind_of_action_and_with_other_wording(
    review, cli, spec, monkeypatch
):
    with closing(Record.open(review(**REPAIRED_DEBATE).folder, write=True)) as record:
        spec.write_text(SPEC + "More.\n")
        revisions.merge_original(record)
        revisions.edit(record, SPEC, SPEC.replace("Support", "Staff"))
        revisions.revert(record, "R1-01")
        person.raise_point(record, None, "Mine", Priority.LOW)
    cli("fork", "last", "--round", 2)
    monkeypatch.setattr("drafthouse_tui.views.markdown.describe", None)
    assert cli("verify", "last").out.startswith("Intact: 10 commits")


@both_sizes
async def test_the_audit_screen_says_why_and_opens_the_prompt_and_the_reply(spec, agent, size):
    async with debated(spec, agent, size) as s:
        await s.press("[", "w")
        assert "▌Round 1 · implementer" in s.text()
        assert "The implementer has to answer R1-01, R1-02, R1-03" in s.words()
        await s.press("r")
        await s.sees("### R1-01: FIXED")
        await s.press("escape", "k", "enter", "/", *"one full reading")
        await s.sees("1 of 1")
        assert "turns/001-round-1-reviewer.prompt.md" in s.text()
